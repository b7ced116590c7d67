"""Results under a runtime, through the store, the gate and a repository."""

import json

import pytest

from made_reports import VIOLATED, report, store
from mock_repository import Signer
from servers import BEHIND_PROXY, Server, payload, signed

pytestmark = pytest.mark.sanitize

WGPU = {"runtime": "wgpu 27.0.4"}
MODEL_A = ["--name", "Model A", "--driver", "acme", "--driver-info", "2.0"]
PASTE = ('AdapterInfo { name: "Model A", vendor: 4660, device: 16, device_type: DiscreteGpu, '
         'driver: "acme", driver_info: "2.0", backend: Vulkan }\n')
NO_FENCES = {"memory.message_passing": None, "fence.in_branch": None}


def answer(gputraits, *options, about="persistent_threads", **setting):
    result = gputraits.run("query", about, "--json", *options, status=None, **setting)
    return json.loads(result.stdout)["advice"][about]["answer"]


def test_a_yes_stays_with_its_runtime(gputraits):
    store(gputraits, report(NO_FENCES, WGPU))
    assert [answer(gputraits, *MODEL_A, "--runtime", runtime)
            for runtime in ("wgpu 27.0.4", "wgpu", "wgpu 27.0", "wgpu 28.0.0")] == [
        "yes", "yes", "unknown", "unknown"]
    assert answer(gputraits, *MODEL_A) == "unknown"
    exported = json.loads(gputraits.run("export").stdout)
    (adapter,) = exported["adapters"]
    assert (exported["format_version"], adapter["identity"]["runtime"]) == (2, "wgpu 27.0.4")
    assert adapter["advice"]["persistent_threads"]["answer"] == "yes"
    assert "through wgpu 27.0.4" in " ".join(gputraits.run("show").stdout.split())
    assert ',"wgpu 27.0.4"' in gputraits.run("export", "--format", "csv").stdout


def test_a_direct_run_stays_at_version_1_and_says_nothing_of_a_runtime(gputraits):
    store(gputraits, report())
    assert json.loads(gputraits.run("export").stdout)["format_version"] == 1
    assert answer(gputraits, *MODEL_A, "--runtime", "wgpu") == "unknown"


def test_a_paste_of_wgpu_prefers_runs_through_wgpu(gputraits):
    store(gputraits, report())
    assert answer(gputraits, "--describe", "-", stdin=PASTE) == "yes"
    store(gputraits, report({"memory.one_word": VIOLATED}, WGPU))
    assert answer(gputraits, "--describe", "-", stdin=PASTE) == "no"
    assert answer(gputraits, *MODEL_A) == "yes"


def test_metal_has_no_ids(gputraits):
    metal = report(NO_FENCES, {**WGPU, "api": "metal", "os": "macos", "driver_version": "15.1"})
    for field in "vendor_id", "device_id", "driver_name", "driver_info":
        del metal["adapters"][0]["identity"][field]
    store(gputraits, metal)
    options = ["--api", "metal", "--name", "Model A", "--runtime", "wgpu", "--driver-info"]
    assert [answer(gputraits, *options, each) for each in ("15.1", "15.2")] == ["yes", "unknown"]


def test_the_gate_follows_a_runtime_through_an_update_but_not_to_direct_vulkan(gputraits):
    def check(identity, traits, status):
        today = gputraits.home / "today.json"
        today.write_text(json.dumps(report(traits, identity)))
        return gputraits.run("check", "--baseline", baseline, "--report", today, status=status)

    baseline = gputraits.home / "baseline.json"
    baseline.write_text(json.dumps(report(identity=WGPU)))
    updated = {"runtime": "wgpu 28.0.0"}
    check(updated, {}, 0)
    assert "persistent_threads" in check(updated, {"memory.one_word": VIOLATED}, 1).stdout
    check({}, {}, 1)


def test_a_repository_keeps_runtimes_from_clients_that_cannot_tell_them(gputraits, db):
    with Server(db) as server:
        farm = server.submit(identity=WGPU, trusted=True, format_version=2).signer
        server.submit(identity={"device_id": 0x11}, signer=farm)
        assert (server.answer(**WGPU), server.answer()) == ("yes", "unknown")
        for headers, version, runtimes in [({}, 1, {None}), ({"Gputraits-Snapshot-Version": "2"}, 2,
                                                             {None, "wgpu 27.0.4"})]:
            snapshot = server.get("/v1/snapshot", headers=headers).json["signed"]
            assert snapshot["format_version"] == version
            assert {entry["identity"].get("runtime") for entry in snapshot["entries"]} == runtimes
        gputraits.run("sync", "--from", server.url)
        asked = [*MODEL_A, "--vendor", "0x1234", "--device", "0x10"]
        assert answer(gputraits, *asked, "--runtime", "wgpu") == "yes"
        assert answer(gputraits, *asked) == "unknown"
        mine = report(identity={"api": "d3d12", "runtime": "wgpu 29.0.1 (/home/ann)"})
        sent = gputraits.run("submit", "--dry-run", "-", stdin=json.dumps(mine)).stdout
        assert '"wgpu 29.0.1"' in sent
        gputraits.run("submit", "--to", server.url, "--yes", "-", stdin=json.dumps(mine))


BROWSER = {"api": "webgpu", "runtime": "chromium 156", "name": "nvidia ampere",
           "driver_name": "nvidia ampere", "vendor_id": 0x10de}
STALLED = {"progress.obe": {"status": "violated", "trials": 3}}
IN_BROWSER = ["--api", "webgpu", "--name", "nvidia ampere", "--os", "linux"]


def visit(server, traits, name=BROWSER["name"], **setting):
    made = payload({**NO_FENCES, **traits}, format_version=2)
    made["adapters"][0]["identity"] = {**BROWSER, "name": name, "os": "linux"}
    signer = Signer()
    assert server.post(signed(signer, "submit", made), **setting).status == 201
    return signer, made


def outlook(gputraits, *options):
    result = gputraits.run("query", "persistent_threads", "--json", *options, status=None)
    reply = json.loads(result.stdout)["advice"]["persistent_threads"]
    return reply["answer"], reply.get("outlook"), reply.get("basis")


@pytest.mark.parametrize("traits, lean", [({}, "likely"), (STALLED, "unlikely")])
def test_visitors_give_an_outlook_and_never_an_answer(gputraits, tmp_path, traits, lean):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        for network in range(4):
            signer, made = visit(server, traits, client=f"10.0.{network}.1")
            if network == 3:
                server.operate("trust", signer.key)
            reply = server.get("/v1/advice", api="webgpu", name=BROWSER["name"], os="linux").json
            assert reply["advice"]["persistent_threads"]["answer"] == "unknown"
        assert reply["advice"]["persistent_threads"]["outlook"] == lean
        gputraits.run("sync", "--from", server.url)
    assert outlook(gputraits, *IN_BROWSER) == ("unknown", lean, "crowd")
    store(gputraits, {**made, "complete": True})
    assert outlook(gputraits, *IN_BROWSER, "--runtime", "chromium 156")[:2] == ("unknown", lean)


def test_a_name_that_a_visitor_gives_does_not_touch_the_device_of_that_name(tmp_path):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as server:
        server.submit(identity={"vendor_id": 0x10de}, trusted=True)
        before = server.look_up(vendor="0x10de")
        for network in range(3):
            visit(server, STALLED, "Model A", client=f"10.0.{network}.1")
        assert before["answer"] == "yes" and server.look_up(vendor="0x10de") == before
        reply = server.get("/v1/advice", api="webgpu", name="Model A", os="linux").json
        assert reply["advice"]["persistent_threads"]["outlook"] == "unlikely"
