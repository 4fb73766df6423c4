from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.frameworks.call import Call
from tests.frameworks.contract import Fragile
from tests.frameworks.pages import run_example

STREAM = HabitStream(habits=False)
DIGITS = st.lists(st.text("12 ", max_size=3), max_size=5)


@given(DIGITS, DIGITS, st.sampled_from(["", " "]))
def test_the_frameworks_message_keeps_its_words_whatever_finals_were_heard(stray, finals, joint):
    call, message = Call(STREAM, None), joint.join(finals)
    for final in stray + finals:
        call.hear(final)
    assert call.peek(message).replace(" ", "") == call.end_turn(message).replace(" ", "") == message.replace(" ", "")


def test_the_manuals_steering():
    names = {"HabitStream": HabitStream, "drugs": ["ロキソニン"], "session": None}
    call = run_example("call.configure", attach=lambda _, stream, user: Call(stream, user), **names)["call"]
    assert [call.end_turn(text) for text in ("佐々木、佐々木です", "かしこ、かしこまりました")] == [
        "佐々木、佐々木です",
        "かしこまりました",
    ]


def test_settings_outlast_a_fault_and_a_muted_final_does_not_delay_them():
    call = Call(HabitStream(repair_method=Fragile()), None)
    call.hear("もしもし")
    call.configure(remove_fillers=True)
    for message, read in [("えーと、はい", "はい"), ("えーと、故障です", "えーと、故障です"), ("えーと、はい", "はい")]:
        call.hear(message)
        assert call.peek(message) == call.end_turn(message) == read
