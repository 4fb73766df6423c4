"""Real server processes on loopback, for tests and benchmarks."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest
from websockets.sync.client import connect

SECRET = "only-for-tests-0123456789"
needs_redis = pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed")


def environment(**variables):
    return {name: value for name, value in os.environ.items() if not name.startswith("HABITSTREAM_")} | variables


def habitstream(*arguments, **variables):
    command = [sys.executable, "-m", "habitstream", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, env=environment(**variables))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def ask(websocket, type, text=None, **fields):
    websocket.send(json.dumps({"type": type, "text": text, **fields}))
    return json.loads(websocket.recv(20))


class Server:
    """`habitstream serve`, or another Python program that prints its address as that does."""

    def __init__(self, *options, port=0, program=("-m", "habitstream", "serve"), **variables):
        self.process = subprocess.Popen(
            [sys.executable, *program, "--port", str(port), *map(str, options)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=environment(**variables),
        )
        self.output = ""
        while not (address := re.search(r"ws://\S+:(\d+)/ws", self.output)):
            self.output += (line := self.process.stdout.readline())
            assert line, f"the server did not start:\n{self.output}"
        self.port = int(address[1])
        self.url = f"ws://127.0.0.1:{self.port}/ws"

    def connect(self, query="", **options):
        return connect(f"{self.url}?{query}", proxy=None, close_timeout=1, **options)

    def get(self, path, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=20)
        connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def children(self):
        """Return the ids of the processes that it started. It needs Linux."""
        found = []
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(OSError):  # a process that has just ended
                if f"\nPPid:\t{self.process.pid}\n".encode() in status.read_bytes():
                    found.append(int(status.parent.name))
        return found

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        if not self.process.stdout.closed:
            self.process.terminate()
            self.process.wait(30)
            with self.process.stdout as rest:
                self.output += rest.read()
        return self.process.returncode

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()


class Redis:
    """A redis-server that keeps an append-only file in `folder`, and can be stopped and started again."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = "--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes", "--rdbcompression", "no"
        self.process = subprocess.Popen(["redis-server", *options], cwd=self.folder, stdout=subprocess.DEVNULL)
        eventually(lambda: is_listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
