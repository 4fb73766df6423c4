"""Kills the service at random moments, and checks that each acknowledged turn is counted exactly once."""

import argparse
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from websockets.exceptions import WebSocketException

from habitstream import HabitStream
from tests.service.running import Server, ask

USERS = 4
TEXT = "なんか、やっぱり、ちょっと遠いかもしれないですね"


def kill_repeatedly(store, kills, seed=0):
    """Return the turns acknowledged, those of them that a kill lost, and the turns that were counted twice."""
    generator = random.Random(seed)
    acknowledged, lost, doubled = [0] * USERS, 0, 0

    def talk(server, user):
        # The first turn has the id of the one that the last kill left unanswered, so it is a resent turn.
        with suppress(WebSocketException, OSError), server.connect(f"user=caller-{user}") as websocket:
            while True:
                reply = ask(websocket, "end_turn", TEXT, id=f"turn-{acknowledged[user]}")
                acknowledged[user] += reply["saved"]

    for _ in range(kills):
        with Server("--store", store) as server, ThreadPoolExecutor(USERS) as threads:
            talking = [threads.submit(talk, server, user) for user in range(USERS)]
            time.sleep(generator.uniform(0.02, 0.8))
            server.process.kill()
            for thread in talking:
                thread.result()
        with HabitStream(store=store) as stream:
            stored = [(stream.export(f"caller-{user}") or {"turns": 0})["turns"] for user in range(USERS)]
        for answered, counted in zip(acknowledged, stored, strict=True):
            lost = max(lost, answered - counted)
            doubled = max(doubled, counted - answered - 1)  # one may be saved and not yet answered
    return sum(acknowledged), lost, doubled


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--store", help="an empty store; the default is a temporary SQLite file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        turns, lost, doubled = kill_repeatedly(options.store or f"{folder}/profiles.db", options.kills)
    print(f"{options.kills} kills, {turns:,} turns acknowledged, {lost} lost, {doubled} counted twice")
    raise SystemExit(bool(lost or doubled))
