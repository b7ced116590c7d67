"""The spin-waiting families on real drivers, whose answers are known."""

import json

import pytest

from made_reports import VIOLATED, report, store
from waiting import all_are, settle, until_decided

FAMILIES = "memory,progress,barrier"

ON_EVERY_SOUND_DRIVER = {
    "fence.in_branch": "holds",
    **all_are("holds", "progress", "obe", "mutex", "work_queue", "lookback_by_ticket",
              "lookback_packed"),
    **all_are("violated", "progress", "fair", "subgroups_independent", "lanes_independent"),
    **all_are("holds", "memory", "message_passing", "coherence", "message_passing_fences",
              "message_passing_model", "message_passing_fences_rmw", "message_passing_model_rmw"),
    **all_are("measured", "memory", "unfenced_reorderings", "instances_per_second"),
    **all_are("measured", "barrier", "latency_ns", "dispatch_latency_ns"),
    "barrier.grid": "holds",
    "progress.lookback_by_ticket_ns": "measured",
}


def test_swiftshader_starves_lower_ids(gputraits):
    traits = settle(gputraits, "swiftshader", only=FAMILIES, validate=True, expected={
        **ON_EVERY_SOUND_DRIVER,
        **all_are("violated", "progress", "hsa", "hsa_obe", "lobe", "lookback_by_id",
                  "obe_across_barrier", "queue_leader", "queue_batched")})
    assert "while (m0 == 0) {}" in traits["progress.fair"]["witness"]
    series = traits["progress.lookback_by_ticket_ns"]["series"]
    assert {(point["wait_free"], point["percentile"]) for point in series} == {
        (0, 50), (0, 100), (1, 50), (1, 100)}


def test_current_lavapipe_runs_workgroups_in_order(gputraits):
    settle(gputraits, "mesa26", only=FAMILIES, validate=True, expected={
        **ON_EVERY_SOUND_DRIVER,
        **all_are("holds", "progress", "hsa", "hsa_obe", "lobe", "lookback_by_id",
                  "obe_across_barrier", "queue_leader", "queue_batched")})


@pytest.mark.parametrize("driver, queues", [("swiftshader", "no"), ("mesa26", "yes")])
def test_a_queue_without_discovery_is_advised_apart_from_the_barrier(gputraits, driver, queues):
    expected = {"persistent_threads": queues, "grid_barrier": "yes"}

    def probe():
        (adapter,) = gputraits.probe(driver, only=",".join(expected))["adapters"]
        return adapter["advice"]

    def is_decided(advice, name):
        assert advice[name]["answer"] in (expected[name], "unknown")
        return advice[name]["answer"] != "unknown"

    until_decided(probe, expected, is_decided)


def test_a_stall_at_a_barrier_that_an_earlier_release_stored_gives_no(gputraits):
    store(gputraits, report({"progress.obe_across_barrier": VIOLATED,
                             "progress.queue_leader": None, "progress.queue_batched": None}))
    (adapter,) = json.loads(gputraits.run("show", "--json").stdout)["adapters"]
    assert adapter["advice"]["persistent_threads"]["answer"] == "no"
    assert adapter["advice"]["grid_barrier"]["answer"] == "yes"


def test_a_loop_cap_gives_no_and_no_false_violation(gputraits):
    (adapter,) = gputraits.probe("lavapipe", only=FAMILIES, validate=True)["adapters"]
    if not adapter["identity"]["driver_info"].startswith("Mesa 22."):
        pytest.skip("this system's lavapipe is not known to have a cap")
    traits = adapter["traits"]
    for advice in ("persistent_threads", "lookback_by_id", "lookback_by_ticket", "lane_spin_lock",
                   "grid_barrier"):
        assert adapter["advice"][advice]["answer"] == "no"
    assert traits["progress.obe"]["status"] in ("holds", "inconclusive")
    assert traits["progress.hsa"]["status"] in ("holds", "inconclusive")
    assert traits["progress.fair"]["status"] == "inconclusive"
    assert traits["fence.in_branch"]["status"] == "violated"
    assert traits["barrier.grid"]["status"] == "skipped"


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_occupancy_is_the_number_of_threads(gputraits, threads):
    """A busy host can hide a thread from one run, and can never add one."""
    name = "occupancy.workgroups"
    decided = until_decided(
        lambda: gputraits.traits("lavapipe", only="occupancy",
                                 env={"LP_NUM_THREADS": str(threads)}),
        [name], lambda traits, name: traits[name].get("value", 0) >= threads)
    assert decided[name][name]["value"] == threads


def test_one_workgroup_at_a_time_proves_nothing(gputraits):
    (adapter,) = gputraits.probe("mesa26", only=FAMILIES, env={"LP_NUM_THREADS": "1"})["adapters"]
    for name in ("progress.obe", "progress.mutex", "barrier.grid", "memory.message_passing"):
        assert adapter["traits"][name]["status"] == "inconclusive"
    assert adapter["advice"]["persistent_threads"]["answer"] == "unknown"


def test_occupancy_is_swept_over_shared_memory(gputraits):
    trait = gputraits.traits("swiftshader", only="occupancy", level="standard",
                             validate=True)["occupancy.workgroups"]
    shapes = {(point["local_size"], point["shared_bytes"]) for point in trait["series"]}
    assert {(32, 0), (256, 0), (64, 16384), (256, 32768)} <= shapes
