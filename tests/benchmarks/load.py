"""Reply times of the service beside a bare `websockets` echo server's, under the same load. It needs Linux.

Every connection is a user of its own, who sends five interims a second and ends a turn every five seconds. Messages
leave on schedule whether or not replies have come, so a stall counts against every message that it delays.
"""

import argparse
import gc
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
from itertools import count
from pathlib import Path

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.uri import parse_uri

from habitstream.files import bundled
from habitstream.logs import read_logs
from tests.service.running import Server
from tests.shared import SHARED, scorer, speech_turns

TURN_SECONDS = 5
INTERIMS = 25  # in a turn
WARM_UP_SECONDS = 5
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


def schedule(connections, seconds):
    """Return (when, connection, frame) for every message, in order of time."""
    texts, generator, plan = spoken_turns(), random.Random(0), []
    for connection in range(connections):
        start, first = generator.uniform(-TURN_SECONDS, 0), generator.randrange(len(texts))
        for turn in count():
            if (begins := start + turn * TURN_SECONDS) > seconds:
                break
            text = texts[(first + turn) % len(texts)]
            messages = [{"type": "preview", "text": text[: len(text) * n // INTERIMS + 1]} for n in range(INTERIMS)]
            messages.append({"type": "end_turn", "text": text, "id": str(turn)})
            for number, message in enumerate(messages):
                if 0 <= (when := begins + min(number, INTERIMS - 0.5) * TURN_SECONDS / INTERIMS) < seconds:
                    frame = Frame(Opcode.TEXT, json.dumps(message, ensure_ascii=False).encode())
                    plan.append((when, connection, frame.serialize(mask=True)))
    return sorted(plan)


def usage(server):
    """Return the server's CPU seconds so far, and its megabytes of memory, less mapped files such as the dictionary."""
    process = Path(f"/proc/{server.process.pid}")
    ticks = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
    _, resident, mapped, *_ = map(int, (process / "statm").read_text().split())
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), (resident - mapped) * resource.getpagesize() / 1e6


def measure(name, server, plan, options):
    callers = [Caller(server, "" if options.anonymous else f"user=caller-{n}") for n in range(options.connections)]
    by_descriptor, poller = {caller.socket.fileno(): caller for caller in callers}, select.epoll()
    for descriptor in by_descriptor:
        poller.register(descriptor, select.EPOLLIN)
    times, samples, errors, deferred, sent, answered = [], [], 0, 0, 0, 0
    start = time.perf_counter()
    while answered < len(plan) and (now := time.perf_counter() - start) < plan[-1][0] + 30:
        if now > WARM_UP_SECONDS + len(samples) * options.seconds / 4:
            samples.append(usage(server))
        while sent < len(plan) and plan[sent][0] <= now:
            _, connection, frame = plan[sent]
            callers[connection].unanswered.append(time.perf_counter())
            callers[connection].socket.sendall(frame)
            sent += 1
        for descriptor, _ in poller.poll(0.001):
            caller = by_descriptor[descriptor]
            for frame in caller.receive(read=True):
                if frame.opcode is Opcode.TEXT:
                    answered += 1
                    errors += frame.data.startswith(b'{"type":"error"') or b'"save_error":"' in frame.data
                    deferred += b'"deferred":true' in frame.data
                    if (asked := caller.unanswered.popleft()) > start + WARM_UP_SECONDS:
                        times.append(1000 * (time.perf_counter() - asked))
    samples = [*samples[:4], usage(server)]
    for caller in callers:
        caller.socket.close()
    if len(times) < 2:
        raise SystemExit(f"{name} answered only {answered:,} of {len(plan):,} messages")
    cuts, cpu = statistics.quantiles(times, n=100), samples[-1][0] - samples[0][0]
    print(
        f"{name:12} {len(times):,} replies, {errors + len(plan) - answered} errors, "
        f"{deferred / answered:.0%} deferred, p50 {cuts[49]:.2f} ms, "
        f"p99 {cuts[98]:.2f} ms, slowest {max(times):.0f} ms, {1e6 * cpu / len(times):.0f} µs of CPU each, "
        f"memory by quarter {' '.join(f'{memory:.0f}' for _, memory in samples)} MB"
    )
    return cuts[98]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60, help=f"for each server, after {WARM_UP_SECONDS} to warm up")
    parser.add_argument("--anonymous", action="store_true", help="save nothing")
    parser.add_argument("--store", help="the default is a temporary SQLite file")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    plan = schedule(options.connections, WARM_UP_SECONDS + options.seconds)
    gc.disable()  # a pause here would count against the servers
    with Server(program=("-c", ECHO_SERVER)) as server:
        echo = measure("echo", server, plan, options)
    with tempfile.TemporaryDirectory() as folder, Server("--store", options.store or folder) as server:
        service = measure("habitstream", server, plan, options)
    print(f"p99 is {service / echo:.1f} times the echo server's")
