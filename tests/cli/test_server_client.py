"""The real client against the real server."""

import json

import pytest

from harness import Gputraits
from mock_repository import MockRepository
from servers import ASKED, BEHIND_PROXY, VIOLATED, Server, at, payload
from test_library import Guest


def query(gputraits, *arguments):
    return json.loads(gputraits.run("query", "--json", *arguments, status=None).stdout)["advice"]


def test_one_persons_probe_answers_anothers_query(gputraits, tmp_path):
    (tmp_path / "other").mkdir()
    other = Gputraits(tmp_path / "other")
    report = gputraits.probe("swiftshader", only="loop", options=["--label", "rack-seven"])
    identity = report["adapters"][0]["identity"]
    asked = ["loop.uncapped", "--name", identity["name"], "--driver", identity["driver_name"],
             "--driver-info", identity["driver_version"], "--os", "linux"]

    def source():
        other.run("sync", "--from", server.url)
        found = query(other, *asked)["loop.uncapped"]
        return {record["source"] for record in found["evidence"] if found["answer"] == "yes"}

    with Server(tmp_path / "repository.db") as server:
        gputraits.run("submit", "--to", server.url, "--yes")
        assert "crowd" not in source()
        (submitter,) = json.loads(server.operate("keys", "--json").stdout)
        server.operate("trust", submitter["key"])
        assert "crowd" in source()
        assert query(other, *asked)["loop.uncapped"]["source"] == "crowd"
        stored = server.get(f"/v1/reports/{submitter['key']}/{report['id']}").body
        assert identity["name"].encode() in stored and b"rack-seven" not in stored
        gputraits.run("submit", "--to", server.url, "--yes", "--retract", report["id"])
        assert "crowd" not in source()


def send_to_both(gputraits, path, first, second):
    """Gives the report and the retraction that `first` holds; `second` trusts the sender."""
    for url in (first.url, second.url):
        gputraits.run("submit", "--to", url, "--yes", path)
    key = gputraits.run("submit", "--show-key", "--to", second.url).stdout.strip()
    second.operate("trust", key)
    gputraits.run("submit", "--to", first.url, "--yes", "--retract", path)
    return [request.body for request in first.requests]


def test_a_run_from_the_librarys_cache_can_be_submitted(gputraits, tmp_path):
    guest = Guest(gputraits)
    guest.launch("fence.in_branch", faults=None)
    (path,) = guest.reports()
    with Server(tmp_path / "repository.db") as server:
        gputraits.run("submit", "--to", server.url, "--yes", path)
        (submitter,) = json.loads(server.operate("keys", "--json").stdout)
        sent = json.loads(gputraits.run("submit", "--dry-run", path).stdout)
        stored = server.get(f"/v1/reports/{submitter['key']}/{sent['id']}")
        assert b"fence.in_branch" in stored.body


def test_a_retraction_cannot_be_replayed_at_another_repository(gputraits, tmp_path):
    violation = tmp_path / "violation.json"
    violation.write_text(json.dumps(payload({"progress.obe": VIOLATED})))
    with MockRepository() as first, Server(tmp_path / "repository.db") as second:
        second.submit(trusted=True)
        report, retraction = send_to_both(gputraits, violation, first, second)
        assert second.answer() == "no"
        assert second.post(retraction, "/v1/retractions").code == (404, "unknown_report")
        assert second.answer() == "no"
        assert second.post(report).status == 201
        assert second.post(retraction, "/v1/retractions").status == 200
        assert second.answer() == "no"
        gputraits.run("submit", "--to", second.url, "--yes", "--retract", violation)
        assert second.answer() == "yes"


def test_a_forwarded_report_brings_back_no_trusted_pass(gputraits, tmp_path):
    passing = tmp_path / "pass.json"
    passing.write_text(json.dumps(payload()))
    with MockRepository() as first, Server(tmp_path / "repository.db") as second:
        report, _ = send_to_both(gputraits, passing, first, second)
        assert second.answer() == "yes"
        gputraits.run("submit", "--to", second.url, "--yes", "--retract", passing)
        assert second.answer() == "unknown"
        assert second.post(report).status == 201
        assert second.answer() == "unknown"


def test_the_server_and_a_synced_client_agree(gputraits, tmp_path):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        farm = server.submit(trusted=True).signer
        server.submit({"progress.obe": VIOLATED}, at("3.0"))
        server.submit({"loop.uncapped": VIOLATED}, at("4.0"), signer=farm)
        for network in range(3):
            server.submit(identity=at("5.0"), client=f"10.0.{network}.1")
        gputraits.run("sync", "--from", server.url)
        seen = set()
        for version in ("1.0", "2.0", "2.5", "3.0", "4.5", "5.0"):
            for accept in ({}, {"accept": "crowd"}):
                asked = {**ASKED, "driver_info": version, **accept}
                offline = query(gputraits, *(f"--{name.replace('_', '-')}={value}"
                                             for name, value in asked.items()))
                for found in offline.values():
                    found.pop("family", None)
                    for record in found["evidence"]:
                        del record["repository"]
                assert server.get("/v1/advice", **asked).json["advice"] == offline
                seen.add(offline["persistent_threads"]["answer"])
        assert seen == {"yes", "no", "unknown"}
        for form in ("json", "c", "rust"):
            table = gputraits.run("table", "--format", form).stdout
            assert server.get(f"/v1/tables/{form}").body.decode() == table


def test_a_version_whose_probe_was_skipped_is_not_likely(tmp_path):
    with Server(tmp_path / "repository.db") as server:
        farm = server.submit(trusted=True).signer
        assert server.answer(driver_info="3.0", accept="version") == "yes"
        server.submit({"progress.obe": {"status": "skipped", "probe_version": 1}},
                      {"driver_version": "3.0", "driver_info": "3.0"}, signer=farm)
        assert server.answer(driver_info="3.0", accept="version") == "unknown"


def test_a_stranger_cannot_move_a_violation_out_of_its_family(gputraits, tmp_path):
    sibling = {"name": "Model B", "device_id": 0x11}
    described = tmp_path / "vulkaninfo.txt"
    described.write_text("GPU0:\n\tvendorID = 0x1234\n\tdeviceID = 0x12\n\tdeviceName = Model C\n"
                         "\tdeviceType = PHYSICAL_DEVICE_TYPE_DISCRETE_GPU\n"
                         "\tdriverName = acme\n\tdriverInfo = 2.0\n")

    def guess():
        gputraits.run("sync", "--from", server.url)
        return query(gputraits, "--describe", described, "--os", "linux", "--accept",
                     "family")["persistent_threads"]["answer"]

    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        server.submit(trusted=True)
        server.submit(identity={**sibling, "type": "cpu"}, client="10.0.0.1")
        assert guess() == "yes"
        for client in ("10.0.1.1", "10.0.2.1"):
            server.submit({"progress.obe": VIOLATED}, sibling, client=client)
        assert guess() == "unknown"


@pytest.mark.sanitize
def test_the_server_and_a_synced_client_agree_on_families(gputraits, tmp_path):
    def answers(*subject, **changes):
        asked = {**ASKED, "device": "0x99", "name": "Model Z", "accept": "family", **changes}
        offline = query(gputraits, *subject, *(f"--{name.replace('_', '-')}={value}"
                                               for name, value in asked.items()))
        online = server.get("/v1/advice", **asked, subject="".join(subject)).json["advice"]
        assert online == offline
        return online[subject[0] if subject else "persistent_threads"]["answer"]

    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        farm = server.submit(trusted=True).signer
        for other in ({"type": "integrated", "device_id": 1}, {"vendor_id": 0x1235},
                      {"driver_name": "other"}):
            server.submit({"progress.obe": VIOLATED}, other, signer=farm)
        for network in range(3):
            server.submit(identity={"type": "virtual", "device_id": 2}, client=f"10.0.{network}.1")
        server.submit(identity={"driver_name": "MoltenVK", "driver_id": 14}, signer=farm)
        gputraits.run("sync", "--from", server.url)
        for subject in ((), ("persistent_threads",), ("progress.obe",)):
            assert answers(*subject, type="discrete") == "yes"
            assert answers(*subject) == answers(*subject, type="virtual") == "unknown"
            assert answers(*subject, type="virtual", accept="crowd,family") == "yes"
        assert server.answer(device="0x99", name="Model Z", type="discrete") == "unknown"
        assert answers(type="discrete", api="metal") == "unknown"
        assert answers(driver="MoltenVK") == "unknown"
        assert answers("lane_spin_lock", driver="MoltenVK") == "yes"
        assert answers(vendor="0x10de", driver="NVIDIA", driver_info="999.0") == "yes"


def test_a_candidates_pass_is_not_pooled_as_the_releases(gputraits, tmp_path):
    candidate = payload(identity={"driver_version": "25.2.0", "driver_info": "Mesa 25.2.0~rc2-1"})
    with Server(tmp_path / "repository.db") as server:
        gputraits.run("submit", "--to", server.url, "--yes", "-", stdin=json.dumps(candidate))
        key = gputraits.run("submit", "--to", server.url, "--show-key").stdout.strip()
        server.operate("trust", key)
        assert server.look_up(driver_info="Mesa 25.2.0")["match"] == "device"
        assert server.answer(driver_info="Mesa 25.2.0~rc3") == "unknown"


def test_the_client_names_a_repositorys_file_and_a_wrong_url(gputraits, tmp_path):
    with Server(tmp_path / "repository.db") as server:
        assert "for gputraits-server" in gputraits.run("history", "--db", server.db,
                                                       status=6).stderr
        assert "base URL" in gputraits.run("sync", "--from", f"{server.url}/v1", status=6).stderr
