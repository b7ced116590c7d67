"""Everything at once, and then SIGTERM. It is meant for a build with ThreadSanitizer too."""

import concurrent.futures
import contextlib
import http.client
import itertools
import os
import random
import time

import pytest

from mock_repository import Signer
from servers import ASKED, BEHIND_PROXY, HOLDS, VIOLATED, Server, wait_until

pytestmark = pytest.mark.sanitize

SECONDS = float(os.environ.get("GPUTRAITS_STRESS_SECONDS", 1))
FIGURE = {"occupancy.workgroups": {**HOLDS, "status": "measured", "value": 8}}


def test_no_mixture_of_requests_shows_a_wrong_yes(db):
    farm, numbers = Signer(), itertools.count(0x100)

    def new_devices():
        sent = server.submit(FIGURE, {"device_id": next(numbers)},
                             client=f"10.0.{random.randrange(4)}.1")
        assert server.get(f"/v1/reports/{sent.signer.key}/{sent.id}").status == 200
        server.operate(random.choice(["trust", "ban"]), sent.signer.key)

    def own_writes():
        device = next(numbers)
        server.submit(identity={"device_id": device}, signer=farm)
        assert server.answer(device=device) == "yes"
        failed = server.submit({"progress.obe": VIOLATED}, {"device_id": device}, signer=farm)
        assert server.answer(device=device) == "no"
        assert server.retract(failed).status == 200
        assert server.answer(device=device) == "yes"

    def passes():
        assert server.retract(server.submit(FIGURE, signer=farm)).status == 200

    def look_ups():
        subject = random.choice(["persistent_threads", "progress.obe"])
        assert server.answer(subject=subject) == "no"
        assert server.answer(subject=subject, device=1, accept="family") == "unknown"

    def reads(*paths):
        def read():
            for path in paths:
                assert server.get(path).status == 200
        return read

    def rude_clients():
        with contextlib.closing(server.connect()) as connection:
            connection.request("GET", "/v1/snapshot")
        with contextlib.closing(server.connect()) as connection:
            connection.request("POST", "/v1/reports", headers={"Content-Length": "99"})
        # Without waiting for some reply, this would fill the queue of connections.
        assert server.get("/v1/snapshot").status == 200

    def repeat(job):
        try:
            while True:
                job()
                rounds[job] += 1
        except (OSError, http.client.HTTPException):
            if not stopping:
                raise

    with Server(db, *BEHIND_PROXY) as server:
        server.submit({"progress.obe": VIOLATED}, signer=farm, trusted=True)
        (device,) = (found["id"] for found in server.get("/v1/devices").json["devices"])
        downloads = ("/v1/snapshot", "/v1/tables/c", "/v1/tables/json", "/v1/tables/rust")
        pages = ("/", f"/device?id={device}", f"/compare?a={device}&b={device}", "/traits",
                 "/trait?name=progress.obe", "/downloads", "/manual/README.md",
                 "/advice?name=grid_barrier", f"/v1/devices/{device}", "/metrics",
                 f"/v1/advice?name={ASKED['name'][0]}", "/v1/devices", "/health")
        jobs = [new_devices, own_writes, passes, look_ups, rude_clients, reads(*downloads),
                reads(*pages)]
        rounds, stopping = dict.fromkeys(jobs, 0), False
        with concurrent.futures.ThreadPoolExecutor(2 * len(jobs)) as pool:
            running = [pool.submit(repeat, job) for job in 2 * jobs]
            try:
                time.sleep(SECONDS)
                wait_until(lambda: min(rounds.values()) >= 2 or any(job.done() for job in running))
            finally:
                stopping = True
                server.process.terminate()
            for job in running:
                job.result()
        assert server.process.wait(60) == 0
