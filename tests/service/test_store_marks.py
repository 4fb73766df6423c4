"""Each store adds just the turns that its marks do not stand for, in batches of any size."""

import random
from collections import defaultdict
from contextlib import closing

from habitstream.store import open_store
from habitstream.store.base import Record


def random_record(chance):
    id = bytes([chance.randrange(150), 0]) * 4
    return Record(chance.randbytes(9), chance.choice([b"", id, id + bytes([chance.randrange(2), 255, 0])]))


def test_a_turn_is_added_unless_a_mark_starts_with_its_own_or_is_its_start(store):
    chance, kept = random.Random(0), defaultdict(list)

    def is_known(key, mark):
        return any(old.mark and (old.mark.startswith(mark) or mark.startswith(old.mark)) for old in kept[key])

    with closing(open_store(store)) as opened, opened.kept_open():
        for size in [1, 1, 3, 150, 1, 2]:
            batch = {key * 16: [random_record(chance) for _ in range(size)] for key in (b"\0", b"a")}
            appended = opened.append(batch)
            for key, records in batch.items():
                before = len(kept[key])
                for record in records:
                    if not (record.mark and is_known(key, record.mark)):
                        kept[key].append(record)
                history = opened.read(key, None)
                assert history.changes == [record.change for record in kept[key]]
                assert appended[key] == (history.head, len(kept[key]) - before)
                assert (history.head.length, history.head.change_bytes) == (len(kept[key]), 9 * len(kept[key]))
