"""One network cannot overflow the snapshot, and a snapshot that is too large loses no objection."""

import concurrent.futures
import json

import pytest

from harness import current
from made_reports import IDENTITY
from mock_repository import Signer
from servers import ASKED, BEHIND_PROXY, HOLDS, VIOLATED, Server, at, operate, payload, signed

STARVES = {"progress.obe": VIOLATED}
FLOODER = "192.0.2.1"


def many(identities, traits):
    adapters = [{"identity": {**IDENTITY, **each}, "traits": current(traits)}
                for each in identities]
    return {**payload(), "adapters": adapters}


@pytest.mark.sanitize
def test_a_network_brings_only_its_quota_of_devices(db, tmp_path):
    options = ("--trusted-proxy", "127.0.0.1", "--device-quota", "6")

    def bring(*versions, status=HOLDS, signer=None, client=FLOODER):
        report = many(map(at, versions), {"progress.obe": status})
        return server.post(signed(signer or Signer(), "submit", report), client=client)

    with Server(db, *options) as server:
        farm = server.submit(trusted=True).signer
        first = server.submit(identity=at("3.0"), client=FLOODER)
        with concurrent.futures.ThreadPoolExecutor(20) as pool:
            replies = list(pool.map(lambda n: bring(f"4.{n}", f"5.{n}"), range(20)))
        assert sorted(reply.status for reply in replies) == [201] * 2 + [403] * 18
        assert bring("6.0").status == 201
        assert bring("7.0").code == bring("2.0", "7.0").code == (403, "too_many_devices")
        assert server.post(first.body, client=FLOODER).json["status"] == "duplicate"
        server.retract(first)
        assert bring("7.0").status == bring("3.0").status == 403

        assert server.answer() == "yes"
        assert bring("2.0", status=VIOLATED).status == 201
        assert server.answer() == "unknown disputed"
        assert bring("7.0", signer=farm).status == 201
        assert bring("8.0", client="198.51.100.1").status == 201
    operate(db, "backup", tmp_path / "backup.db")
    with Server(tmp_path / "backup.db", *options) as server:
        assert bring("9.0").status == 403


@pytest.mark.sanitize
def test_a_spent_quota_still_lets_a_violation_through(tmp_path):
    def bring(traits, *identities):
        return server.post(signed(Signer(), "submit", many(identities, traits))).status

    crashes = {"progress.obe": {"status": "error", "failure": "crash"}}
    with Server(tmp_path / "repository.db", "--device-quota", "3") as server:
        farm = server.submit(trusted=True).signer
        for device in (0x11, 0x12, 0x13):
            server.submit(identity={"device_id": device}, signer=farm)
        # The farm was not trusted when it sent its first.
        assert bring(STARVES, {"device_id": 1}, {"device_id": 2}) == 201
        assert bring(STARVES, {"device_id": 3}) == 403
        assert bring({"progress.obe": HOLDS}, at("3.0")) == 403
        assert bring({"progress.fair": VIOLATED}, at("3.0")) == 403

        assert server.answer(driver_info="3.0", accept="version") == "yes"
        assert bring(STARVES, at("3.0")) == 201
        assert server.answer(driver_info="3.0") == "unknown disputed"
        assert bring(STARVES, at("4.0")) == 403
        assert bring(crashes, {"device_id": 0x11, **at("3.0")}) == 403
        assert bring(STARVES, {"device_id": 0x11, **at("3.0")}) == 201
        # A known device's violation is not refused for the new one beside it.
        assert bring(STARVES, {"device_id": 4}, {"device_id": 0x12}) == 201
        assert server.answer(device="0x12") == "unknown disputed"
        assert bring(STARVES, {"device_id": 0x13, **at("3.0")}) == 403


def test_the_quota_is_on_by_default_and_holds_up_no_other_report(gputraits, tmp_path):
    with Server(tmp_path / "repository.db") as server:
        for first in range(0, 1000, 25):
            report = many(({"device_id": 1 + n} for n in range(first, first + 25)), STARVES)
            assert server.post(signed(Signer(), "submit", report)).status == 201
        reports = [payload(identity=at("3.0")), payload()]
        result = gputraits.run("submit", "--to", server.url, "--yes", "-", status=6,
                               stdin=json.dumps(reports))
        assert "trust your key" in result.stderr
        assert server.metric("gputraits_results") == 1001


def test_a_thinned_snapshot_gives_the_servers_answers(gputraits, tmp_path):
    def flood(major):
        identities = ({**twin, **at(f"{major}.{minor}")} for minor in range(32))
        connection = server.connect()
        traits = {"progress.obe": HOLDS, "loop.uncapped": {"status": "skipped"}}
        connection.request("POST", "/v1/reports",
                           signed(stranger, "submit", many(identities, traits)))
        assert connection.getresponse().status == 201

    twin, stranger = {"device_id": 0x11}, Signer()
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        server.submit({"occupancy.workgroups": {**HOLDS, "status": "measured", "value": 8}},
                      trusted=True)
        server.submit({"progress.obe": {"status": "skipped", "probe_version": 1}}, at("1.0"))
        server.submit(STARVES, at("3.0"))
        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            list(pool.map(flood, range(100000 // 32)))
        assert gputraits.run("sync", "--from", server.url).stdout.startswith("synced: 2 ")
        for subject, changes, answer in [
                ("persistent_threads", {}, "yes"), ("occupancy.workgroups", {}, "measured"),
                ("persistent_threads", {"driver_info": "3.1"}, "unknown"),
                # The name fits the twin too, against which nothing is known.
                ("persistent_threads", {"vendor": "", "device": ""}, "yes")]:
            options = [f"--{name.replace('_', '-')}={value}"
                       for name, value in {**ASKED, **changes}.items() if value]
            offline = gputraits.run("query", "--json", subject, *options, status=None).stdout
            assert json.loads(offline)["advice"][subject]["answer"] == answer
            assert server.look_up(subject, **changes)["answer"] == answer
