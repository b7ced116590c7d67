"""The spin-waiting families under faults: each trait is made to fail."""

import pytest

from waiting import all_are, settle, until_decided

OP_ATOMIC_STORE, OP_ATOMIC_EXCHANGE, OP_ATOMIC_OR = 228, 229, 241
PUSH_MODE, STATE_WRONG, ROOT_RUNS = 4, 225, 97


def test_lost_stores_starve_every_algorithm(gputraits):
    kernels = ("chain", "mutex", "queue", "leader", "batches", "lookback", "handover")
    faults = ";".join(f"remove op={OP_ATOMIC_STORE} kernel=progress_{name}" for name in kernels)
    settle(gputraits, "mesa26", only="progress", faults=faults, expected=all_are(
        "violated", "progress", "obe", "hsa", "hsa_obe", "lobe", "mutex", "work_queue",
        "queue_leader", "queue_batched", "lookback_by_ticket", "lookback_packed", "lookback_by_id",
        "obe_across_barrier"))


@pytest.mark.parametrize("kernel, trait", [("leader", "progress.queue_leader"),
                                           ("batches", "progress.queue_batched")])
def test_a_task_that_runs_twice_is_violated(gputraits, kernel, trait):
    faults = f"corrupt before binding=1 first={ROOT_RUNS} words=1 value=1 kernel=progress_{kernel}"
    traits = settle(gputraits, "mesa26", only="progress", faults=faults,
                    expected={trait: "violated"})
    assert "read 0x00000001 instead of 0x00000000" in traits[trait]["witness"]


def test_the_litmus_engine_finds_what_the_directed_kernels_miss(gputraits):
    """An exchange that cannot clear a word leaves some tests spinning for ever."""
    faults = f"swap op={OP_ATOMIC_EXCHANGE} to={OP_ATOMIC_OR} kernel=progress_litmus"
    traits = settle(gputraits, "swiftshader", only="progress", level="standard", faults=faults,
                    expected={"progress.obe": "violated"})
    assert "thread 1:" in traits["progress.obe"]["witness"]


@pytest.mark.sanitize
def test_wrong_data_is_violated_with_what_was_read(gputraits):
    faults = "corrupt before binding=1 value=3 kernel=memory_"
    traits = settle(gputraits, "swiftshader", only="memory", faults=faults, expected=all_are(
        "violated", "memory", "message_passing", "coherence", "message_passing_fences",
        "message_passing_model", "message_passing_fences_rmw", "message_passing_model_rmw"))
    assert "read 0x00000003" in traits["memory.message_passing"]["witness"]


@pytest.mark.parametrize("idiom", ["kernel=memory_model", "kernel=memory_ constant5=1"])
def test_one_broken_idiom_is_enough_for_no(gputraits, idiom):
    faults = f"corrupt before binding=1 value=3 {idiom} constant4=0"
    (adapter,) = gputraits.probe("swiftshader", only="memory", faults=faults)["adapters"]
    assert adapter["traits"]["memory.message_passing_fences"]["status"] != "violated"
    assert adapter["advice"]["persistent_threads"]["answer"] == "no"


def test_a_barrier_that_does_not_wait_is_violated(gputraits):
    """Counters that start far ahead let every workgroup through at once."""
    faults = "corrupt before binding=0 first=1056 words=1 value=1000 kernel=barrier_model"
    traits = settle(gputraits, "mesa26", only="barrier", faults=faults,
                    expected={"barrier.grid": "violated", "barrier.latency_ns": "skipped"})
    assert "instead of" in traits["barrier.grid"]["witness"]


def test_a_positive_control_that_does_not_fire_is_inconclusive(gputraits):
    traits = gputraits.traits("swiftshader", only="progress",
                              faults=f"push kernel=progress_ word={PUSH_MODE} value=0")
    for name in ("progress.obe", "progress.mutex", "progress.lookback_by_ticket"):
        assert traits[name]["status"] == "inconclusive"
    assert "positive control" in traits["progress.mutex"]["reason"]


@pytest.mark.parametrize("family, trait", [
    ("fence", "fence.in_branch"), ("occupancy", "occupancy.workgroups"),
    ("memory", "memory.message_passing"), ("progress", "progress.obe"),
    ("barrier", "barrier.grid")])
@pytest.mark.parametrize("fault", ["drop", "drop from=7", "corrupt binding=0 value=1 from=7"])
def test_a_dropped_or_corrupted_dispatch_never_holds(gputraits, family, trait, fault):
    traits = gputraits.traits("swiftshader", only=family, faults=f"{fault} kernel={family}_",
                              status=None)
    assert traits[trait]["status"] in ("error", "violated")


def test_workgroups_that_nobody_asked_for_are_an_error(gputraits):
    traits = gputraits.traits("swiftshader", only="progress", status=5,
                              faults="workgroups add=1 kernel=progress_mutex")
    assert traits["progress.mutex"]["status"] == "error"


@pytest.mark.sanitize
def test_the_smallest_adapter_is_probed_as_a_gpu(gputraits):
    """A GPU's kernels are compiled ahead, and its budgets are short, so little is asserted."""
    faults = ("rename type=discrete; version minor=1; hide feature=all extension=all;"
              "limit least heap_mib=256; queues families=2")
    traits = gputraits.traits("swiftshader", only="memory,progress,barrier", faults=faults,
                              validate=True)
    assert traits["memory.message_passing_model"]["status"] == "unsupported"
    assert not [name for name, trait in traits.items() if trait["status"] == "error"]


@pytest.mark.parametrize("fault, failure", [("crash", "crash"), ("hang", "driver")])
def test_a_compiler_that_fails_ahead_of_time_costs_only_its_family(gputraits, fault, failure):
    traits = gputraits.traits("swiftshader", only="timing,fence", status=5,
                              options=["--deadline", "1"],
                              faults=f"rename type=discrete; {fault} at=compile kernel=fence_")
    assert traits["timing.valid_bits"]["status"] == "measured"
    assert traits["fence.in_branch"]["failure"] == failure


@pytest.mark.parametrize("fault, status", [
    ("lose", "error"), (f"corrupt first={STATE_WRONG} words=3 value=1", "violated")])
def test_what_goes_wrong_while_the_barrier_is_timed_gives_no(gputraits, fault, status):
    """Only the timed kernel carries one word for each workgroup."""
    def probe():
        (adapter,) = gputraits.probe("swiftshader", only="barrier", status=None,
                                     faults=f"{fault} kernel=barrier_model constant4=1")["adapters"]
        return adapter

    def is_decided(adapter, name):
        return adapter["traits"][name]["status"] != "inconclusive"

    adapter = until_decided(probe, ["barrier.grid"], is_decided)["barrier.grid"]
    assert adapter["traits"]["barrier.grid"]["status"] == status
    assert adapter["advice"]["grid_barrier"]["answer"] == "no"


def test_an_occupancy_that_is_not_known_sizes_no_grid(gputraits):
    traits = gputraits.traits("swiftshader", only="barrier", faults="refuse kernel=occupancy_")
    assert traits["occupancy.workgroups"]["status"] == "inconclusive"
    assert traits["barrier.grid"]["status"] == "skipped"


def test_a_broken_fence_keeps_the_kernels_that_need_it_from_running(gputraits):
    (adapter,) = gputraits.probe("swiftshader", only="barrier",
                                 faults="corrupt kernel=fence_ first=9 words=1")["adapters"]
    assert adapter["traits"]["fence.in_branch"]["status"] == "violated"
    assert adapter["traits"]["barrier.grid"]["status"] == "skipped"
    assert adapter["advice"]["grid_barrier"]["answer"] == "unknown"
