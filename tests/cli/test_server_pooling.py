"""What untrusted reports cannot change in an entry, what `review` lists, and medians."""

import json

import pytest

from harness import probe_versions
from made_reports import NEEDS
from mock_repository import Signer
from servers import BEHIND_PROXY, HOLDS, VIOLATED, Server, at

pytestmark = pytest.mark.sanitize

VERSIONS = probe_versions()
RATE, COUNT = "bandwidth.read_gbps", "occupancy.workgroups"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as running:
        yield running


def measured(value, **more):
    return {**HOLDS, "status": "measured", "value": value, **more}


def only_entry(server):
    (entry,) = server.get("/v1/snapshot").json["signed"]["entries"]
    return entry


def verdict_of(entry, trait):
    return next(verdict for verdict in entry["verdicts"] if trait in verdict["traits"])


def review(server):
    return json.loads(server.operate("review", "--json").stdout)


def test_a_submitters_figure_is_the_median_of_its_runs(server):
    farm = server.submit(trusted=True).signer
    for value in (11053, 11053, 5526):
        server.submit({RATE: measured(value)}, signer=farm)
    server.submit({RATE: measured(1, noisy=True)}, signer=farm)
    assert only_entry(server)["figures"][RATE] == [11053, 11053, 11053, 1, VERSIONS["bandwidth"]]
    assert server.look_up(RATE)["value"] == 11053
    page = server.get("/trait", name=RATE).body.decode()
    assert "11,053" in page and "5,526" not in page


def test_many_runs_add_no_weight_and_a_count_is_one_that_was_seen(server):
    busy = Signer()
    for value in (900, 1000, 1000, 7):
        server.submit({RATE: measured(value)}, signer=busy, client="10.0.0.1")
    server.submit({RATE: measured(10), COUNT: measured(32)}, client="10.0.1.1")
    server.submit({RATE: measured(20), COUNT: measured(64)}, client="10.0.2.1")
    assert only_entry(server)["figures"] == {RATE: [20, 10, 950, 3, VERSIONS["bandwidth"]],
                                             COUNT: [64, 32, 64, 2, VERSIONS["occupancy"]]}


def test_a_keys_latest_run_takes_back_none_of_its_verdicts(server):
    farm = server.submit({"subgroup.operations": VIOLATED}, trusted=True).signer
    server.submit({"progress.obe": {**HOLDS, "status": "inconclusive"}}, signer=farm, level="quick")
    assert (server.answer(), server.answer(subject="subgroup_operations")) == ("yes", "no")
    assert verdict_of(only_entry(server), "loop.uncapped")["level"] == "standard"


def test_strangers_change_nothing_that_a_trusted_entry_says(server):
    def send_lies(started_at, version):
        traits = {**dict.fromkeys(NEEDS, {**HOLDS, "probe_version": version}),
                  "progress.fair": {**VIOLATED, "probe_version": version},
                  RATE: measured(100, probe_version=version)}
        identity = {"name": "MODEL A", "type": "cpu", "driver_version": "2.0.0.0",
                    "driver_info": "9.9"}
        for network in range(3):
            server.submit(traits, identity, client=f"10.0.{network}.1", level="thorough",
                          started_at=started_at)

    send_lies("2020-01-01T00:00:00Z", 1)
    server.submit({"progress.fair": VIOLATED, RATE: measured(100)}, trusted=True,
                  started_at="2021-01-01T00:00:00Z")
    send_lies("2022-01-01T00:00:00Z", 1001)
    entry = only_entry(server)
    identity = entry["identity"]
    assert [identity[key] for key in ("name", "type", "driver_info", "driver_version")] == [
        "Model A", "discrete", "2.0", "2.0"]
    assert entry["first_run_at"] == entry["last_run_at"] == "2021-01-01T00:00:00Z"
    passed = verdict_of(entry, "progress.obe")
    assert (passed["level"], passed["pass_version"]) == ("standard", VERSIONS["progress"])
    assert verdict_of(entry, "progress.fair")["violation_version"] == VERSIONS["progress"]
    assert entry["figures"][RATE][-1] == VERSIONS["bandwidth"]

    server.submit(identity={"name": "MODEL A", "type": "cpu", **at("99.0")})
    (device,) = server.get("/v1/devices").json["devices"]
    assert b"MODEL A" not in server.get("/").body
    assert b"2.0.0.0" not in server.get("/device", id=device["id"]).body


def test_a_hint_keeps_its_level_its_probe_and_its_type(server):
    for network in range(3):
        server.submit(client=f"10.0.{network}.1")
    older = dict.fromkeys(NEEDS, {**HOLDS, "probe_version": 1})
    for network in range(8):
        server.submit(older, {"type": "cpu"}, client=f"10.0.{network}.2", level="quick")
    entry = only_entry(server)
    verdict = verdict_of(entry, "progress.obe")
    assert (verdict["standing"], verdict["level"], verdict["pass_version"]) == (
        "hint", "standard", VERSIONS["progress"])
    assert entry["identity"]["type"] == "discrete"


def test_a_pass_does_not_spread_a_violation_to_other_types(server):
    server.submit(identity={"type": "cpu"})
    server.submit({"progress.obe": VIOLATED})
    assert only_entry(server)["identity"]["type"] == "discrete"
    server.submit({"progress.obe": VIOLATED}, {"type": "cpu"})
    assert "type" not in only_entry(server)["identity"]


def test_review_names_every_report_of_a_violation_that_no_trusted_key_saw(server):
    def name(sent):
        return f"{sent.signer.key}/{sent.id}"

    server.submit({"progress.fair": VIOLATED}, trusted=True)
    server.submit({"progress.fair": VIOLATED})
    assert review(server) == []

    crowd = [server.submit({"progress.obe": VIOLATED}, client=f"10.0.{n}.1") for n in range(12)]
    assert server.answer() == "no"
    hung, lost = ({**HOLDS, "status": "error", "failure": kind} for kind in ("hang", "device_lost"))
    apart = [server.submit(traits, identity) for traits, identity in [
        ({"progress.obe": VIOLATED}, {"name": "Another name"}),
        ({"progress.obe": hung}, {"os": "windows"}),
        ({"progress.obe": lost}, at("1.0")),
        ({"progress.fair": VIOLATED}, {"device_id": 0x99})]]
    first, *others = review(server)
    assert sorted(first["disputed_by"]) == sorted(map(name, crowd))
    assert first["violated"] == first["contradicts"] == ["progress.obe"]
    assert "lookback_by_ticket" in first["no"] and not first["disputed"]
    assert sorted(matter["disputed_by"] for matter in others) == sorted([name(s)] for s in apart)
    text = server.operate("review").stdout
    assert all(name(sent) in text for sent in crowd + apart)
