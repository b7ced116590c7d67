"""litmus run."""

import json

import pytest

from harness import shared_file


def wait_for(location):
    return {"loc": location, "check": 0, "jump": 0, "exchange": None}


def release(location, jump=1):
    return {"loc": location, "check": 0, "jump": jump, "exchange": 7}


def count_to(location):
    """Eight instructions, of which only the last lets another thread go."""
    return [{**release(0, pc + 1), "exchange": pc} for pc in range(7)] + [release(location, 8)]


SUITE = json.dumps([
    {"id": "forward", "threads": [[release(0)], [wait_for(0)]]},
    {"id": "backward", "threads": [[wait_for(0)], [release(0)]]},
    {"id": "never\x1b[31m", "threads": [[wait_for(1)]]},
    {"id": "relay", "threads": [count_to(1), [wait_for(1), release(2, 2)],
                                [wait_for(2), release(3, 2)], [wait_for(3)]]},
])


def run(gputraits, driver, *options, suite=SUITE, **setting):
    result = gputraits.run("litmus", "run", "-", "--json", *options, stdin=suite, drivers=[driver],
                           **setting)
    (adapter,) = json.loads(result.stdout)["adapters"]
    return adapter


@pytest.mark.sanitize
def test_stalls_are_found_confirmed_and_judged(gputraits):
    adapter = run(gputraits, "mesa26", "--iterations", 2, "--mapping", "round_robin", validate=True)
    stalled = {test["id"]: test["violates"] for test in adapter["tests"]
               if test["mappings"]["round_robin"]["confirmed"]}
    assert stalled == {"backward": ["weak_fair"], "never\x1b[31m": []}
    assert adapter["stalled"] == {"round_robin": 2}
    assert all(test["mappings"]["round_robin"]["stalls"] == 1 for test in adapter["tests"]
               if test["id"] == "never\x1b[31m")
    assert adapter["violations"] == {
        "weak_hsa": 0, "weak_obe": 0, "weak_hsa_obe": 0, "weak_lobe": 0, "weak_fair": 1}


def test_a_shuffle_does_not_count_against_models_that_use_ids(gputraits):
    adapter = run(gputraits, "swiftshader", "--iterations", 8, "--mapping", "random", "--separate",
                  "--workgroups", 1200, "--seed", 1, suite=json.dumps(json.loads(SUITE)[:1]))
    assert adapter["workgroups"] == 1200
    assert adapter["tests"][0]["violates"] == ["weak_fair"]


def test_the_text_gives_the_smallest_witness(gputraits):
    text = gputraits.run("litmus", "run", "-", "--iterations", 1, "--mapping", "lanes", "-v",
                         stdin=SUITE, drivers=["swiftshader"]).stdout
    assert "thread 0: while (m0 == 0) {}" in text or "thread 1: while (m0 == 0) {}" in text
    assert "never" in text and "\x1b" not in text


def test_lanes_of_one_subgroup_starve_as_published(gputraits):
    suite = shared_file("progress/suite.json").read_text()
    adapter = run(gputraits, "mesa26", "--iterations", 1, "--mapping", "lanes", suite=suite)
    assert adapter["violations"]["weak_fair"] == 196
    assert adapter["violations"]["weak_lobe"] == 0


@pytest.mark.parametrize("fault, reason", [
    ("crash kernel=progress_litmus", "crash"), ("drop kernel=progress_litmus from=9", "no trace"),
    ("push kernel=loop_count word=2 value=1000 from=2", "cuts loops short")])
def test_an_adapter_that_cannot_run_the_suite_says_why(gputraits, fault, reason):
    adapter = run(gputraits, "swiftshader", faults=fault, status=5)
    assert reason in adapter["unfinished"]
    assert len(adapter["tests"]) < 4


def test_a_slow_gpu_is_refused_a_grid_that_would_take_too_long(gputraits):
    adapter = run(gputraits, "swiftshader", "--workgroups", 65532, status=5,
                  faults="rename type=discrete; slow times=30 kernel=progress_")
    assert not adapter["tests"]
    assert "too slow" in adapter["unfinished"] or "giving up" in adapter["unfinished"]
