from functools import cache

from habitstream import HabitStream


@cache
def cleaner(method="default", fillers=False):
    return HabitStream(habits=False, repair_method=method, remove_fillers=fillers)


def finish(*chunks, stream=None):
    with (stream or cleaner()).session() as session:
        for chunk in chunks:
            session.feed(chunk)
        return session.end_turn()


def clean(text, **settings):
    return finish(text, stream=HabitStream(habits=False, **settings) if settings else None).text
