from contextlib import ExitStack
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus

from habitstream.server import make_token
from tests.service.running import SECRET, Server, ask, eventually, habitstream


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    options = "--allow-host", "speech.example", "--allow-origin", "https://App.example:443/"
    with Server("--store", tmp_path_factory.mktemp("guarded"), *options, HABITSTREAM_SECRET=SECRET) as running:
        yield running


def status(server, query="", **options):
    try:
        with server.connect(query, **options) as websocket:
            assert ask(websocket, "feed", "はい")["text"] == "はい"
    except InvalidStatus as error:
        return error.response.status_code
    return 101


def bearer(value):
    return {"additional_headers": {"Authorization": f"Bearer {value}"}}


def test_it_listens_on_loopback(server):
    assert "ws://127.0.0.1:" in server.output


def test_only_its_own_pages_may_connect(server):
    assert status(server, origin=f"http://127.0.0.1:{server.port}") == 101
    for origin in ("https://other.example", "null", "http://127.0.0.1", f"http://127.0.0.1:{server.port}.example"):
        assert status(server, origin=origin) == 403


def test_foreign_host_names_are_refused(server):
    for host in ("localhost", f"LOCALHOST:{server.port}", "[::1]:80", "127.0.0.1"):
        assert server.get("/", Host=host)[0] == 200
    for host in ("other.example", "localhost.example", "127.0.0.1.example", "a@localhost", "192.0.2.1", ""):
        assert [server.get(path, Host=host)[0] for path in ("/", "/health", "/ws")] == [403] * 3


def test_a_proxy_needs_a_secret(server, guarded):
    assert server.get("/", X_Forwarded_Host="speech.example")[0] == 403
    assert guarded.get("/", X_Forwarded_Host="speech.example")[0] == 200


@pytest.mark.parametrize(
    "query", ["user=" + "x" * 1001, "user=%93%63%92%86", "user=+8190", "user=taro+shop@example.com"]
)
def test_a_bad_user_id_is_refused(server, query):
    assert status(server, query) == 400


def test_an_encoded_plus_is_a_plus_and_a_form_encoded_space_a_space(guarded):
    for user in ("+8190", "山田 太郎", "taro+shop@example.com"):
        assert status(guarded, urlencode({"user": user, "token": make_token(SECRET, user)})) == 101
    assert "%2B" in guarded.get("/ws?user=+8190")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "needs a secret"),
        (["--host", ""], "needs a secret"),
        (["--allow-host", "speech.example"], "needs a secret"),
        (["--secret", "short"], "at least 16"),
        (["--secret", SECRET + "\n"], "line break"),
        (["--allow-origin", "app.example"], "not an origin"),
    ],
)
def test_unsafe_settings_stop_it_before_it_listens(options, cause, tmp_path):
    result = habitstream("serve", "--port", 0, "--store", tmp_path, *options)
    assert result.returncode == 1
    assert cause in result.stderr


def test_the_secret_speaks_for_anyone_but_never_from_a_url(guarded):
    assert status(guarded, "user=a", **bearer(SECRET)) == status(guarded, **bearer(SECRET)) == 101
    assert status(guarded) == status(guarded, **bearer(SECRET[:-1])) == status(guarded, f"token={SECRET}") == 401


def test_a_token_is_good_for_one_user_until_it_expires(guarded):
    token = make_token(SECRET, "田中")
    assert status(guarded, f"user=%E7%94%B0%E4%B8%AD&token={token}") == 101
    assert status(guarded, "user=%E7%94%B0%E4%B8%AD", **bearer(token)) == 101
    assert status(guarded, f"token={make_token(SECRET, None)}") == 101
    for query in (
        f"user=b&token={token}",
        f"token={token}",
        f"user=a&token={make_token(SECRET, None)}",
        f"user=a&user=b&token={make_token(SECRET, 'a')}",
        f"user=a&token={make_token(SECRET, 'a', -5)}",
        f"user=a&token=9{make_token(SECRET, 'a', -5)}",
        f"user=a&token={make_token(SECRET + 'x', 'a')}",
        "user=a&token=%E3%81%82",
    ):
        assert status(guarded, query) == 401


def test_one_token_cannot_take_all_the_connections(guarded):
    query = f"user=greedy&token={make_token(SECRET, 'greedy')}"
    with ExitStack() as held:
        for _ in range(16):
            held.enter_context(guarded.connect(query))
        assert status(guarded, query) == 429
        assert status(guarded, "user=greedy", **bearer(SECRET)) == 101
    eventually(lambda: status(guarded, query) == 101)


def test_each_anonymous_visitor_has_a_limit_of_their_own(guarded):
    greedy, other = (make_token(SECRET, None) for _ in range(2))
    with ExitStack() as held:
        for _ in range(16):
            held.enter_context(guarded.connect(f"token={greedy}"))
        assert [status(guarded, f"token={token}") for token in (greedy, other)] == [429, 101]
        assert status(guarded, f"token={greedy.replace('-', '-0')}") == 401


def test_metrics_need_the_secret(server, guarded):
    assert server.get("/metrics")[0] == guarded.get("/metrics", Authorization=f"Bearer {SECRET}")[0] == 200
    assert guarded.get("/metrics")[0] == 401
    assert guarded.get("/metrics", Authorization=f"Bearer {make_token(SECRET, None)}")[0] == 401
    assert server.get("/metrics", Host="other.example")[0] == 403


def test_a_secret_does_not_open_it_to_any_site(guarded):
    assert [guarded.get("/health", Host=host)[0] for host in ("speech.example", "192.0.2.1:80")] == [200, 200]
    assert guarded.get("/health", Host="other.example")[0] == 403
    assert status(guarded, origin="https://app.example", **bearer(SECRET)) == 101
    assert status(guarded, origin="http://app.example", **bearer(SECRET)) == 403
