import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

from habitstream import HabitStream
from habitstream.frameworks.call import Call
from tests.frameworks.contract import turns_counted

STREAM = HabitStream(habits=False)
DIGITS = st.lists(st.text("12 ", max_size=3), max_size=5)

HANG_UP = """
import sqlite3, sys, threading
from habitstream import HabitStream
from habitstream.frameworks.call import Call

call = Call(HabitStream(store=sys.argv[1]), "user", mirror=False, shadow=False, on_turn=None)
call.session.receipt.result()
lock = sqlite3.connect(sys.argv[1], check_same_thread=False)
lock.execute("BEGIN EXCLUSIVE")
release = threading.Timer(0.3, lock.close)
release.daemon = True
release.start()
call.end_turn("予約したいです")
call.hang_up()
"""


@given(DIGITS, DIGITS, st.sampled_from(["", " "]))
def test_the_frameworks_message_keeps_its_words_whatever_finals_were_heard(stray, finals, joint):
    call, message = Call(STREAM, None, mirror=False, shadow=False, on_turn=None), joint.join(finals)
    for final in stray + finals:
        call.hear(final)
    assert call.peek(message).replace(" ", "") == call.end_turn(message).replace(" ", "") == message.replace(" ", "")


def test_a_process_that_exits_at_a_hang_up_saves_its_last_turn(tmp_path):
    subprocess.run([sys.executable, "-c", HANG_UP, tmp_path / "profiles.db"], check=True)
    with HabitStream(store=tmp_path / "profiles.db") as stream:
        assert turns_counted(stream) == 1
