"""The examples of docs/service.md that need a server."""

import json
import re
import shlex
import shutil
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from habitstream.server import make_token
from tests.service.running import SECRET, Server, ask, eventually, free_port, is_listening
from tests.service.talk import REPAIR, REPAIRED

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "service.md").read_text(encoding="utf-8")


def blocks(fence):
    return re.findall(f"^```{fence}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_client_example(server, capsys):
    (example,) = blocks('python title="tested elsewhere"')
    exec(example.replace("8765", str(server.port)), {})
    assert capsys.readouterr().out == "[] \n"


def test_the_message_example(server):
    message, shown = map(json.loads, blocks("json"))
    with server.connect("user=manual") as websocket:
        reply = ask(websocket, **message)
    shown["removed"][0]["confidence"] = reply["removed"][0]["confidence"]
    assert reply == shown


@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="nginx or openssl is missing")
def test_the_tls_proxy_example(tmp_path):
    subject = "-subj /CN=speech.example.com -addext subjectAltName=DNS:speech.example.com"
    certificate = f"openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem {subject}"
    subprocess.run(certificate.split(), cwd=tmp_path, check=True, capture_output=True)
    (command,) = (block for block in blocks("sh") if "--allow-host" in block)
    options, port = shlex.split(command.partition("habitstream serve")[2]), free_port()

    def through_proxy(query, origin):
        plain = socket.create_connection(("127.0.0.1", port))
        trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        with connect(f"wss://speech.example.com/ws?{query}", sock=plain, ssl=trust, origin=origin) as websocket:
            return ask(websocket, "end_turn", REPAIR)["text"]

    with Server("--store", tmp_path, *options, HABITSTREAM_SECRET=SECRET) as server:
        site = blocks("nginx")[0].replace("443", f"127.0.0.1:{port}").replace("8765", str(server.port))
        folders = "".join(
            f"{use}_temp_path {tmp_path};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; error_log stderr; events {{}} "
            f"http {{ access_log off; {folders} {site.replace('/etc/ssl/speech', str(tmp_path))} }}"
        )
        with subprocess.Popen(["nginx", "-c", tmp_path / "nginx.conf"]) as nginx:
            try:
                eventually(lambda: is_listening(port))
                for origin in ("https://app.example.com", "https://speech.example.com"):
                    assert through_proxy(f"user=a&token={make_token(SECRET, 'a')}", origin) == REPAIRED
                with pytest.raises(InvalidStatus, match="401"):
                    through_proxy("user=a", None)
            finally:
                nginx.terminate()
