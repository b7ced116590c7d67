"""sync, against scripted repositories."""

import contextlib
import gzip
import json
import socket
import sqlite3
import threading

import pytest

from harness import validator
from mock_repository import MockRepository, Signer, entry, verdict

pytestmark = pytest.mark.sanitize

OLD = entry(verdict(["subgroup.operations"], violations=(1, 0)), name="Old")
NEW = entry(verdict(["subgroup.operations"], passes=(1, 0)), name="New")


@pytest.fixture
def repository():
    with MockRepository() as server:
        server.publish(5, OLD)
        yield server


@pytest.fixture
def sync(gputraits, repository):
    def run(*arguments, url=repository.url, **setting):
        return gputraits.run("sync", "--from", url, *arguments, **setting)
    return run


def names(gputraits):
    with contextlib.closing(sqlite3.connect(gputraits.db)) as database:
        return sorted(name for name, in database.execute("SELECT name FROM crowd_entries"))


def test_it_pins_then_fetches_only_changes(gputraits, repository, sync):
    validator("snapshot").validate(json.loads(repository.snapshot))
    first = sync(env={"GPUTRAITS_TOKEN": "secret"})
    assert repository.signer.key in first.stderr and first.stdout.startswith("synced: 1 device ")
    assert "Authorization" not in repository.requests[0].headers, "a public repository got a token"
    assert sync().stdout.startswith("up to date: 1 device ")
    assert repository.requests[1].headers["If-None-Match"]
    repository.script = [(200, gzip.compress(repository.signer.snapshot(6, [NEW, NEW])),
                          {"Content_Encoding": "gzip"})]
    assert sync().stderr == ""
    assert names(gputraits) == ["New", "New"]


def test_a_bad_snapshot_changes_nothing(gputraits, repository, sync):
    sync()
    signer = repository.signer
    good = signer.snapshot(6, [NEW])
    content = good.partition(b'"signed":')[2][:-1]
    for body, complaint in [
            (good.replace(b"New", b"Now"), "signature does not match"),
            (good[:-20] + b"}", "signature does not match"),
            (signer.seal("submit", content), "signature does not match"),
            (content, "not a signed"),
            (b"", "not a signed"),
            (Signer().snapshot(6, [NEW]), f"not by the pinned key {signer.key}"),
            (signer.snapshot(4, [NEW]), "older"),
            (signer.snapshot(6, [NEW], version=3), "update it"),
            (signer.snapshot(6, [NEW, {**NEW, "verdicts": 3}]), "entry 2: verdicts"),
            (signer.snapshot(6, [{**NEW, "more": "x" * 65536}]), "limit of 64 KiB"),
            (signer.snapshot(6, [entry(verdict(map(str, range(513))))]), "limit of 512"),
            (signer.seal("snapshot", content[:-3]), "does not end")]:
        repository.script = [(200, body, {"ETag": '"new"'})]
        assert complaint in sync(status=6).stderr
        assert names(gputraits) == ["Old"]
    repository.script = [(200, good, {"Content_Length": 1 << 28})]
    assert "larger than the limit" in sync(status=6).stderr
    repository.script = [(200, signer.snapshot(5, [NEW]), {})]
    assert sync().stdout.startswith("up to date")
    assert names(gputraits) == ["Old"]


def test_a_refused_first_snapshot_pins_nothing(repository, sync):
    repository.script = [(200, Signer().snapshot(9, [{}]), {}), (304, b"", {})]
    sync(status=6)
    sync(status=6)
    sync("--server-key", Signer().key, status=6)
    sync("--server-key", "abc", status=2)
    assert repository.signer.key in sync().stderr


def test_a_cut_download_is_tried_again(gputraits, repository, sync):
    repository.script = [(200, repository.snapshot[:300], {"Content_Length": 1000})]
    assert "trying again" in sync().stderr
    assert names(gputraits) == ["Old"]


def test_a_proxys_large_page_of_error_is_tried_again(gputraits, repository, sync):
    repository.script = [(503, b"", {"Content_Length": 1 << 28})]
    assert "HTTP 503" in sync().stderr
    assert names(gputraits) == ["Old"]


def test_a_cut_handshake_is_tried_again(sync):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=lambda: listener.accept()[0].shutdown(socket.SHUT_RDWR)).start()
        url = f"https://127.0.0.1:{listener.getsockname()[1]}"
        assert "trying again" in sync("--timeout", 2, url=url, status=6).stderr


def test_a_new_key_is_taken_only_when_named(gputraits, repository, sync):
    sync()
    repository.publish(4, NEW)
    sync("--server-key", repository.signer.key, status=6)
    repository.signer = Signer()
    repository.publish(1, NEW)
    sync(status=6)
    sync("--server-key", repository.signer.key.upper())
    sync()
    assert names(gputraits) == ["New"]


def test_each_repository_has_its_own_snapshot(gputraits, sync):
    with MockRepository() as other:
        other.publish(1, NEW)
        sync()
        sync(url=other.url)
    assert names(gputraits) == ["New", "Old"]
    sync("--forget")
    assert names(gputraits) == ["New"]
    sync("--forget", status=2)
