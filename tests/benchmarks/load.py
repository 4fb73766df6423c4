"""The service's CPU, reply times and memory, beside a bare `websockets` echo server's. It needs Linux.

Every connection is a user of its own, who sends five interims a second and ends a turn every five seconds. Messages
leave on schedule whether or not replies have come, so a stall counts against every message that it delays.
"""

import argparse
import gc
import heapq
import json
import os
import random
import resource
import select
import socket
import statistics
import tempfile
import time
from collections import deque
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.uri import parse_uri

from habitstream import HabitStream
from habitstream.files import bundled
from habitstream.logs import read_logs
from tests.service.running import Server, ask
from tests.shared import SHARED, scorer, speech_turns

TURN_SECONDS = 5
INTERIMS = 25  # in a turn
WARM_UP_SECONDS = 5
MEMORY_SAMPLES = 10
NEW_WORD_TURNS = 30_000  # the caches are full long before
ECHO_SERVER = """
import asyncio, websockets
async def echo(websocket):
    async for message in websocket:
        await websocket.send(message)
async def main():
    async with websockets.serve(echo, "127.0.0.1", 0, compression=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/ws", flush=True)
        await server.serve_forever()
asyncio.run(main())
"""


class Figures(NamedTuple):
    cpu: float  # microseconds a message
    p99: float  # milliseconds


class Caller:
    def __init__(self, server, query):
        self.socket = socket.create_connection(("127.0.0.1", server.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.protocol = ClientProtocol(parse_uri(f"{server.url}?{query}"))
        self.protocol.send_request(self.protocol.connect())
        self.unanswered = deque()
        self.receive()
        while not self.receive(read=True):
            pass

    def send(self, message):
        self.protocol.send_text(json.dumps(message, ensure_ascii=False).encode())
        (data,) = self.protocol.data_to_send()
        self.unanswered.append((time.perf_counter(), message["type"]))
        self.socket.sendall(data)

    def receive(self, read=False):
        if read:
            if not (data := self.socket.recv(65536)):
                raise ConnectionError("the server hung up")
            self.protocol.receive_data(data)
        for data in self.protocol.data_to_send():  # the request, and pongs
            self.socket.sendall(data)
        return self.protocol.events_received()


def spoken_turns():
    if SHARED.is_dir():
        return [scorer().view(turn, "text")[0] for turn in speech_turns()]
    return [turn.text for turn in read_logs(sorted((bundled("demo") / "conversations").glob("*.jsonl")))]


def schedule(texts, connections, seconds):
    """Yield (when, connection, message) for every message, in order of time."""

    def talk(connection, start, first):
        for turn in count():
            text = texts[(first + turn) % len(texts)]
            for number in range(INTERIMS + 1):
                if (when := start + TURN_SECONDS * (turn + min(number, INTERIMS - 0.5) / INTERIMS)) >= seconds:
                    return
                if when >= 0 and number < INTERIMS:
                    yield when, connection, {"type": "preview", "text": text[: len(text) * number // INTERIMS + 1]}
                elif when >= 0:
                    yield when, connection, {"type": "end_turn", "text": text, "id": str(turn)}

    chance = random.Random(0)
    return heapq.merge(
        *(talk(n, chance.uniform(-TURN_SECONDS, 0), chance.randrange(len(texts))) for n in range(connections))
    )


@cache
def processes(server):
    return [Path(f"/proc/{pid}") for pid in [server.process.pid, *server.children()]]


def usage(server):
    """Return the CPU seconds so far, and the megabytes of memory less mapped files such as the dictionary."""
    seconds = megabytes = 0
    for process in processes(server):
        ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
        _, resident, mapped, *_ = map(int, (process / "statm").read_text().split())
        seconds += sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
        megabytes += (resident - mapped) * resource.getpagesize() / 1e6
    return seconds, megabytes


def measure(name, server, texts, options):
    callers = [Caller(server, "" if options.anonymous else f"user=caller-{n}") for n in range(options.connections)]
    by_descriptor, poller = {caller.socket.fileno(): caller for caller in callers}, select.epoll()
    for descriptor in by_descriptor:
        poller.register(descriptor, select.EPOLLIN)
    end = WARM_UP_SECONDS + options.seconds
    plan = schedule(texts, options.connections, end)
    due, times, samples = next(plan), {"preview": [], "end_turn": []}, []
    errors = waiting = sampled_replies = 0
    processes(server)  # found now, since that takes milliseconds
    start = time.perf_counter()
    while (due or waiting) and (now := time.perf_counter() - start) < end + 30:
        if now > WARM_UP_SECONDS + len(samples) * options.seconds / MEMORY_SAMPLES:
            samples.append(usage(server))
        while due and due[0] <= now:
            callers[due[1]].send(due[2])
            due, waiting = next(plan, None), waiting + 1
        for descriptor, _ in poller.poll(0.001):
            caller = by_descriptor[descriptor]
            for frame in caller.receive(read=True):
                if frame.opcode is Opcode.TEXT:
                    waiting -= 1
                    errors += frame.data.startswith(b'{"type":"error"') or b'"save_error":"' in frame.data
                    sampled_replies += bool(samples)
                    asked, kind = caller.unanswered.popleft()
                    if asked > start + WARM_UP_SECONDS:
                        times[kind].append(1000 * (time.perf_counter() - asked))
    samples = [*samples[:MEMORY_SAMPLES], usage(server)]
    for caller in callers:
        caller.socket.close()
    if min(map(len, times.values())) < 2:
        raise SystemExit(f"{name} left {waiting:,} messages unanswered")
    times["all"] = times["preview"] + times["end_turn"]
    cpu = 1e6 * (samples[-1][0] - samples[0][0]) / sampled_replies
    print(f"{name}: {len(times['all']):,} replies, {errors + waiting} errors, {cpu:.0f} µs of CPU each")
    for kind, spans in times.items():
        median, p99 = percentile(spans, 50), percentile(spans, 99)
        print(f"  {kind:9} p50 {median:.2f} ms, p99 {p99:.2f} ms, slowest {max(spans):.0f} ms")
    print(f"  memory by tenth {' '.join(f'{memory:.0f}' for _, memory in samples)} MB")
    return Figures(cpu, percentile(times["all"], 99))


def percentile(values, percent):
    return statistics.quantiles(values, n=100)[percent - 1]


def sessions_alone(texts, options):
    """Return the microseconds of CPU that a message of the same load costs in a session, with no network or store."""
    stream, spent, timed = HabitStream(), 0.0, 0
    sessions = [stream.session() for _ in range(options.connections)]
    for when, connection, message in schedule(texts, options.connections, WARM_UP_SECONDS + min(options.seconds, 20)):
        session, started = sessions[connection], time.thread_time()
        if message["type"] == "preview":
            session.preview(message["text"])
        else:
            session.feed(message["text"])
            session.end_turn()
        if when > WARM_UP_SECONDS:
            spent, timed = spent + time.thread_time() - started, timed + 1
    return 1e6 * spent / timed


def compare(server, options):
    texts = spoken_turns()
    with Server(program=("-c", ECHO_SERVER)) as echo_server:
        echo = measure("echo", echo_server, texts, options)
    service = measure("habitstream", server, texts, options)
    print(f"CPU is {service.cpu / echo.cpu:.2f} times the echo server's, and p99 {service.p99 / echo.p99:.1f} times")
    print(f"The sessions alone take {sessions_alone(texts, options):.0f} µs of CPU a message")


def say_new_words(server):
    """Fill every cache, and one user's profile, with turns of random kanji and kana."""
    chance, memory = random.Random(0), [usage(server)[1]]
    scripts = [[chr(code) for code in range(*ends)] for ends in [(0x3041, 0x3094), (0x30A1, 0x30F4), (0x4E00, 0x9FA0)]]
    with server.connect("user=new-words") as websocket:
        for turn in range(1, NEW_WORD_TURNS + 1):
            words = ("".join(chance.choices(chance.choice(scripts), k=chance.randint(1, 4))) for _ in range(10))
            text = "".join(word + chance.choice(["", "の", "を", "、", f"、{word}"]) for word in words)
            assert ask(websocket, "end_turn", text)["saved"]
            if turn % (NEW_WORD_TURNS // MEMORY_SAMPLES) == 0:
                memory.append(usage(server)[1])
    print(f"{NEW_WORD_TURNS:,} turns of new words: memory by tenth {' '.join(f'{size:.0f}' for size in memory)} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=1000)
    parser.add_argument("--seconds", type=int, help=f"for each server, after {WARM_UP_SECONDS} to warm up: 60")
    parser.add_argument("--anonymous", action="store_true", help="save nothing")
    parser.add_argument("--store", help="the default is a temporary SQLite file")
    parser.add_argument("--workers", type=int, default=1)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--memory", action="store_true", help="load the service alone, for ten minutes")
    instead.add_argument("--new-words", action="store_true", help="show its memory on words that it has never seen")
    options = parser.parse_args()
    options.seconds = options.seconds or (600 if options.memory else 60)
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    gc.disable()  # a pause here would count against the servers
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--store", options.store or folder, "--workers", options.workers) as server,
    ):
        if options.new_words:
            say_new_words(server)
        elif options.memory:
            measure("habitstream", server, spoken_turns(), options)
        else:
            compare(server, options)
