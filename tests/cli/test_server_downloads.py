"""Slow and stalled downloads hold a bounded number of the server's files."""

import contextlib
import http.client
import json
import os
import pathlib
import socket

import pytest

from made_reports import IDENTITY
from mock_repository import Signer, verified
from servers import UNLIMITED, VIOLATED, Server, payload, signed, wait_until

pytestmark = pytest.mark.sanitize

MOST_REPLACED = 8
PATHS = ["/v1/snapshot", "/v1/tables/json", "/v1/tables/c", "/v1/tables/rust"]


@pytest.fixture
def server(tmp_path):
    """Each of its downloads is more than a narrow connection's buffers take."""
    with Server(tmp_path / "repository.db", *UNLIMITED, "--timeout", "600") as running:
        for first in range(0, 1280, 32):
            adapters = [{"identity": {**IDENTITY, "device_id": 1 + n, "name": f"{n} " + "x" * 240},
                         "traits": {"progress.obe": VIOLATED}} for n in range(first, first + 32)]
            report = {**payload(), "adapters": adapters}
            assert running.post(signed(Signer(), "submit", report)).status == 201
        yield running


def temporary_files(server):
    """The inode behind each descriptor of a file that has no name, its own log apart."""
    inodes = []
    for path in pathlib.Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if int(path.name) > 2 and os.readlink(path).endswith("(deleted)"):
                inodes.append(path.stat().st_ino)
    return inodes


def stall(server, path):
    """Gives a reply of which only the headers are read."""
    with socket.socket() as link:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        # The sender's buffer grows with the segment size.
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
        link.settimeout(60)
        link.connect(server.address)
        link.sendall(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        response = http.client.HTTPResponse(link)
    response.begin()
    assert response.status == 200
    return response


def test_stalled_downloads_hold_few_files(server):
    stalled = []
    for _ in range(6):
        stalled += [stall(server, path) for path in PATHS for _ in range(2)]
        server.submit()
    assert len(temporary_files(server)) == MOST_REPLACED + len(PATHS)
    verified("snapshot", server.get("/v1/snapshot").body)
    with pytest.raises(http.client.IncompleteRead):
        stalled[0].read()
    assert json.loads(stalled[-2 * len(PATHS)].read())["signed"]["entries"]
    for response in stalled:
        response.close()
    wait_until(lambda: len(temporary_files(server)) == len(PATHS))


def test_a_slow_download_outlasts_any_number_of_quick_ones(server):
    slow = stall(server, "/v1/snapshot")
    for _ in range(MOST_REPLACED + 2):
        server.submit()
        assert server.request("HEAD", "/v1/snapshot").status == 200
    verified("snapshot", slow.read())
