"""Limits, proxies, tokens, stopping, and the command line."""

import base64
import contextlib
import re
import socket
import subprocess
import time

import pytest

from mock_repository import Signer
from servers import (ASKED, OPENAPI, PROGRAM, Server, operate, payload, signed, wait_until)

pytestmark = pytest.mark.sanitize


@pytest.fixture
def db(tmp_path):
    return tmp_path / "repository.db"


def submission():
    return signed(Signer(), "submit", payload())


def begin(server, text=b"", source="127.0.0.1"):
    link = socket.create_connection(server.address, 60, (source, 0))
    link.sendall(text)
    return link


def post_head(length, *headers):
    lines = ["POST /v1/reports HTTP/1.1", "Host: x", f"Content-Length: {length}", *headers]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def begin_upload(server, length, *headers):
    """Returns once the server is waiting for the body."""
    link = begin(server, post_head(length, "Expect: 100-continue", *headers))
    assert link.recv(1000).startswith(b"HTTP/1.1 100")
    return link


def is_closed(link):
    try:
        return link.recv(1000) == b""
    except ConnectionError:
        return True


def test_slow_and_idle_clients_are_cut_off_while_others_are_served(db):
    with Server(db, "--timeout", "2") as server:
        idle = begin(server)
        dribblers = [begin(server, b"GET / HTTP/1.1\r\nX-Slow: "), begin(server, post_head(99999))]
        deadline = time.monotonic() + 60
        while dribblers:
            assert server.get("/health").status == 200 and time.monotonic() < deadline
            time.sleep(0.1)
            for link in list(dribblers):
                try:
                    link.send(b"a")
                except OSError:
                    dribblers.remove(link)
        assert is_closed(idle)
        assert server.metric("gputraits_connections_timed_out_total") >= 3


def test_oversized_and_malformed_requests_are_refused(db):
    with Server(db) as server:
        assert server.post(b"x" * (256 * 1024)).code == (400, "bad_signature")
        assert server.post(b"x" * (256 * 1024 + 1)).code == (413, "too_large")
        assert server.post(iter([b"x" * 100000] * 3)).code == (413, "too_large")
        assert server.post(bytes([byte]) for byte in submission()).status == 201
        assert begin(server, post_head(10 ** 12)).recv(1000).startswith(b"HTTP/1.1 413")
        with pytest.raises(OSError):
            server.post(iter([b"x" * 100000] * 300))
        assert server.get("/", headers={"X-Long": "x" * 32700}).status == 431
        assert server.post(Signer().seal("submit", b"[" * 100000)).code == (400, "invalid")
        assert server.get("/nothing").code == (404, "not_found")
        for path, home in (("/nothing", b'"./"'), ("/a/b/", b'"./../../"')):
            reply = server.get(path, headers={"Accept": "text/html,*/*;q=0.8"})
            assert reply.status == 404 and b"<a href=" + home + b">Search" in reply.body
        assert server.get("/v1/reports").headers["Allow"] == "POST"
        assert server.request("DELETE", "/v1/snapshot").code == (405, "bad_method")
        assert server.request("HEAD", "/v1/snapshot")[::2] == (200, b"")
        for path in ("reports/", "reports/a/b", "reports/%ff/%00", "devices/x", "tables/go",
                     "tables/c%00.txt"):
            assert server.get(f"/v1/{path}").status == 404
        for query in ("advice", "advice?name=a&oss=b", "advice?name=a&name=b", "advice?name=a%00b",
                      "advice?vendor=zz", "advice?name=a&subject=x", "advice?name=a&accept=all",
                      "advice?name=a&accept=crowd,all", "advice?name=a&type=gpu",
                      "devices?limit=0", "devices?limit=201", "devices?limit=1x"):
            assert server.get(f"/v1/{query}").code == (400, "invalid"), query
        assert server.get("/v1/advice?name=%ff%22&").status == 200
        assert server.metric('gputraits_requests_total{route="/v1/reports",status="413"}') == 3


def test_one_network_cannot_take_every_connection(db):
    with Server(db, "--connections", "12", "--trusted-proxy", "127.0.0.0/31") as server:
        held = [begin(server, source=f"127.0.5.{host}") for host in (1, 2, 3)]
        assert is_closed(begin(server, source="127.0.5.4"))
        held += [begin_upload(server, 9, "X-Forwarded-For: 192.0.2.1") for _ in range(3)]
        assert server.post(submission(), client="192.0.2.2").code == (429, "rate_limited")
        assert server.post(submission(), client="198.51.100.1").status == 201
        for link in held:
            link.close()
        wait_until(lambda: server.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status == 200)


def test_rates_are_by_network_and_believe_only_a_trusted_proxy(db):
    options = ("--write-rate", "2", "--read-rate", "2", "--trusted-proxy", "127.0.0.1")
    with Server(db, *options) as server:
        invented = [f"10.{number}.0.1" for number in range(3)]
        for setting in ([{"client": f"{name}, 192.0.2.1"} for name in invented],
                        [{"client": name, "source": "127.0.9.1"} for name in invented]):
            replies = [server.post(submission(), **each) for each in setting]
            assert [reply.status for reply in replies] == [201, 201, 429]
            assert 1 <= int(replies[2].headers["Retry-After"]) <= 30
        assert server.look_up()["evidence"][0]["submitters"]["untrusted"] == 2
        assert [server.get("/v1/advice", **ASKED).status for _ in range(2)] == [200, 429]
        asker = {"X-Forwarded-For": "203.0.113.1"}
        assert [server.get("/v1/advice", headers=asker, **{**ASKED, **more}).status
                for more in ({"subject": "progress.obe"}, {})] == [200, 429]
        assert server.get("/health").status == 200
        assert server.messages().count("--trusted-proxy") == 1
    assert b"192.0.2" not in db.read_bytes()


def test_tokens_guard_reading_and_writing_alike(db, tmp_path):
    tokens = tmp_path / "tokens"
    tokens.write_text("first\xa0\r\n\r\n# the farm\r\n  second", encoding="utf-16")
    paths = [path for path in OPENAPI["paths"] if path != "/health"]
    with Server(db, "--tokens", str(tokens)) as server:
        for path in [*paths, "/", "/device", "/trait", "/traits", "/compare", "/downloads"]:
            assert server.get(path).code == (401, "unauthorized")
        for header, status in [("Bearer first", 201), ("bearer second", 201), ("Bearer firs", 401),
                               ("Bearer ", 401), ("first", 401), ("Bearer # the farm", 401),
                               ("Basic " + base64.b64encode(b"me:first").decode(), 201),
                               ("Basic " + base64.b64encode(b"first:").decode(), 401)]:
            assert server.post(submission(), headers={"Authorization": header}).status == status
        assert server.get("/health").json == {"status": "ok"}
    for text, message in [("# none\n", "holds no token"), ("a\nb c\n", "line 2")]:
        tokens.write_text(text)
        assert message in operate(db, "--tokens", tokens, "--listen", "0", status=2).stderr


def test_sigterm_lets_a_request_finish(db):
    def refuses():
        with contextlib.suppress(ConnectionError):
            begin(server).close()
            return False
        return True

    body = submission()
    with Server(db, "--timeout", "600") as server:
        idle, upload = begin(server), begin_upload(server, len(body))
        server.process.terminate()
        wait_until(refuses)
        upload.sendall(body)
        assert upload.recv(1000).startswith(b"HTTP/1.1 201")
        assert is_closed(idle) and server.process.wait(60) == 0
    with Server(db) as server:
        assert server.post(body).status == 200


def test_the_command_line(db):
    def run(*arguments):
        return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)

    commands = re.findall(r"^  ([a-z]+)   ", run("--help").stdout, re.M)
    options = {option for command in commands for option
               in re.findall(r"^ {6}(--[a-z-]+)", run(command, "--help").stdout, re.M)}
    assert len(commands) == 8 and "--listen" in options
    assert "--db" in run("--listen", "0").stderr
    assert "did you mean 'trust'" in run("trsut").stderr
    for arguments in (["--listen", "127.0.0.1:99999"], ["--listen", "::1"],
                      ["--trusted-proxy", "0.0.0.0/0"], ["--trusted-proxy", "proxy"]):
        assert arguments[0] in operate(db, *arguments, status=2).stderr
    assert not db.exists()
    with Server(db, listen="0") as server:
        assert server.address[0] == "127.0.0.1"
        assert server.get("/v1/openapi.json").json == OPENAPI
        assert "in use" in operate(db, "--listen", server.address[1], status=6).stderr


def test_openapi_describes_every_route_of_the_api(db):
    with Server(db) as server:
        routes = set(re.findall(r'route="(/v1/.*?|/health|/metrics)"',
                                server.get("/metrics").body.decode()))
    assert routes == {path.partition("{")[0] for path in OPENAPI["paths"]}
