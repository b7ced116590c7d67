"""Outlooks, as a user of query meets them. unit/test_policy.c has the rules one by one."""

import json

import pytest

from made_reports import HOLDS, overrides, report, store

pytestmark = pytest.mark.sanitize

RTX_4090 = ["--vendor", "0x10de", "--name", "NVIDIA GeForce RTX 4090"]


def ask(gputraits, *options, about="persistent_threads", status=3, **setting):
    result = gputraits.run("query", about, "--json", *options, status=status, **setting)
    return json.loads(result.stdout)["advice"][about]


def test_a_pass_of_an_old_driver_gives_no_yes_to_a_new_one(gputraits):
    def at(version, *options, status):
        return ask(gputraits, "--name", "Model A", "--driver", "acme", "--driver-info", version,
                   *options, about="subgroup_operations", status=status)

    store(gputraits, report())
    assert "outlook" not in at("2.0", status=0)
    for reply in at("32767.0", status=3), at("2.1", "--accept", "version", status=0):
        assert (reply["outlook"], reply["basis"]) == ("likely", "version")
        assert reply["evidence"][0]["driver_version"] == "2.0"
    at("2.1", "--accept", "crowd,family,published", status=3)


def test_published_evidence_is_shown_with_its_link_and_its_api(gputraits):
    reply = ask(gputraits, *RTX_4090, "--api", "d3d12")
    assert (reply["answer"], reply["outlook"], reply["basis"]) == ("unknown", "likely", "published")
    text = gputraits.run("query", "persistent_threads", *RTX_4090, "--api", "d3d12",
                         status=3).stdout
    assert "likely (basis published)" in text and "--accept published" in " ".join(text.split())
    for item in reply["evidence"]:
        assert item["link"] in text and item["reason"] in " ".join(text.split())
        assert item["crosses_api"] == (item["seen_under"] != "d3d12")
    assert any(item["crosses_api"] for item in reply["evidence"]) and "another API" in text
    for bases in "published", "likely", "Family, Published":
        assert ask(gputraits, *RTX_4090, "--accept", bases, status=0)["basis"] == "published"


@pytest.mark.parametrize("identity", [
    {"name": "Apple M2", "vendor_id": 0x106b}, {"name": "Mali-G715", "vendor_id": 0x13b5},
    {"name": "PowerVR Rogue", "vendor_id": 0x1010}, {"type": "cpu"},
    {"name": "AMD Radeon RX 6800", "vendor_id": 0x1002, "type": "integrated"}])
def test_not_even_its_own_runs_make_waiting_likely_on_a_risky_adapter(gputraits, identity):
    run = report(identity=identity)
    store(gputraits, run)
    options = ["--name", run["adapters"][0]["identity"]["name"], "--driver", "acme",
               "--accept", "likely"]
    ask(gputraits, *options, "--driver-info", "2.0", status=0)
    advice = json.loads(gputraits.run("query", "--json", *options, "--driver-info", "2.1").stdout)
    for name in "persistent_threads", "grid_barrier", "lookback_by_id", "lookback_by_ticket":
        reply = advice["advice"][name]
        assert reply["answer"] == "unknown" and reply.get("outlook") != "likely"
        assert reply["outlook_reason"]


def test_ids_that_llvmpipe_shares_with_an_apple_gpu_are_not_likely(gputraits):
    ids = ["--vendor", "0x10005", "--device", "0", "--driver-info", "Mesa 99.0.0"]
    assert ask(gputraits, *ids, "--driver", "llvmpipe")["outlook"] == "likely"
    assert "outlook" not in ask(gputraits, *ids)


def test_an_override_names_an_advice_and_touches_no_other(gputraits):
    rules = overrides({"traits": [], "advice": ["persistent_threads"], "status": "yes"},
                      {"traits": ["Lookback_By_Id"], "status": "no"})
    advice = json.loads(gputraits.run("query", "--json", "--name", "Model A", "--overrides", "-",
                                      stdin=rules).stdout)["advice"]
    assert {name: reply["answer"] for name, reply in advice.items()
            if reply["answer"] != "unknown"} == {"persistent_threads": "yes",
                                                 "lookback_by_id": "no"}


def test_an_override_against_the_grid_barrier_still_forbids_persistent_threads(gputraits):
    ask(gputraits, "--vendor", "0x10de", "--device", "0x2330", "--driver", "NVIDIA",
        "--driver-info", "580.178.04", "--overrides", "-", status=1,
        stdin=overrides({"traits": ["barrier.grid"]}))


def test_the_built_in_run_of_swiftshader_is_not_of_every_build(gputraits):
    reply = ask(gputraits, "--vendor", "0x1ae0", "--device", "0xc0de", "--driver",
                "SwiftShader driver", "--driver-info", "5.0.0", about="grid_barrier")
    assert (reply["outlook"], reply["basis"]) == ("likely", "version")


def test_a_limit_in_a_paste_answers_as_advertised(gputraits):
    line = ("ggml_vulkan: 0 = Model A (acme) | uma: 0 | fp16: 1 | warp size: 64 | "
            "shared memory: 32768 | matrix cores: none\n")
    reply = ask(gputraits, "--describe", "-", about="shared.max_bytes", status=0, stdin=line)
    assert (reply["answer"], reply["value"], reply["unit"]) == ("advertised", 32768, "bytes")
    text = gputraits.run("query", "subgroup.width", "--describe", "-", stdin=line).stdout
    assert "64 lanes, as advertised" in text
    ask(gputraits, "--describe", "-", about="local_size.max_x", stdin=line)
    store(gputraits, report({"shared.max_bytes": {**HOLDS, "status": "measured", "value": 16384}}))
    reply = ask(gputraits, "--describe", "-", "--driver-info", "2.0", about="shared.max_bytes",
                status=0, stdin=line)
    assert (reply["answer"], reply["value"]) == ("measured", 16384)
