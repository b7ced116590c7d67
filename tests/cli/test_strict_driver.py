"""Vulkan allows a driver much that those here never do. The fault layer does it for them."""

import json
import resource

import pytest

from processes import probing, wait_for

PHONE = ("limit least heap_mib=512; memory; version minor=1; hide feature=all;"
         "timestamps bits=36 period=52.08 wrap")
HOST_STAGE, TRANSFER_STAGE, COMPUTE_STAGE = 0x4000, 0x1000, 0x800


def loop(gputraits, faults, **setting):
    return gputraits.traits("swiftshader", only="loop", faults=faults, **setting)["loop.uncapped"]


def test_a_whole_run_keeps_its_verdicts_on_the_least_of_drivers(gputraits):
    plain = gputraits.traits("swiftshader")
    strict = gputraits.traits("swiftshader", faults=PHONE, validate=True)
    assert strict.keys() == plain.keys()
    # A busy host may leave any verdict open, on either side.
    decided = [name for name in plain
               if {plain[name]["status"], strict[name]["status"]} <= {"holds", "violated"}]
    assert {name: strict[name]["status"] for name in decided} == {
        name: plain[name]["status"] for name in decided}
    assert len(decided) > 15
    assert strict["timing.valid_bits"]["value"] == 36
    assert strict["local_size.max_invocations"]["value"] == 128
    assert strict["shared.max_bytes"]["value"] == 16384


@pytest.mark.sanitize
@pytest.mark.parametrize("faults", ["memory; queues families=2", "memory coherent; queues each=2"])
def test_any_arrangement_of_memory_and_queues_will_do(gputraits, faults):
    assert loop(gputraits, f"{faults}; limit least", validate=True)["status"] == "holds"


@pytest.mark.parametrize("fault", ["memory ignore=invalidate",
                                   f"memory; unorder stages={HOST_STAGE}"])
def test_the_host_cache_really_goes_stale(gputraits, fault):
    assert "did not read back" in loop(gputraits, fault, status=5)["reason"]


def test_what_the_host_writes_is_lost_without_a_flush(gputraits):
    traits = gputraits.traits("swiftshader", only="local_size", faults="memory ignore=flush",
                              status=None)
    assert traits["local_size.advertised_works"]["status"] in ("violated", "error")


@pytest.mark.parametrize("stages", [TRANSFER_STAGE, COMPUTE_STAGE])
def test_validation_notices_a_missing_barrier(gputraits, stages):
    with pytest.raises(AssertionError, match="SYNC-HAZARD"):
        gputraits.traits("swiftshader", only="timing", faults=f"unorder stages={stages}",
                         validate="beneath", status=None)


def test_validation_holds_the_program_to_what_the_faults_advertise(gputraits):
    with pytest.raises(AssertionError, match="maxComputeSharedMemorySize|06530"):
        gputraits.traits("swiftshader", only="fence", faults="limit shared_bytes=1", validate=True,
                         status=None)


def test_a_counter_that_wraps_is_not_taken_for_a_slow_one(gputraits):
    """The delay makes every span look short, so that the judge compares across submissions."""
    traits = gputraits.traits("swiftshader", only="timing",
                              faults="timestamps bits=36 wrap; delay at=submit ms=12")
    assert traits["timing.timestamps"]["status"] == "inconclusive"


def test_no_buffer_is_larger_than_one_allocation_may_be(gputraits):
    traits = gputraits.traits("swiftshader", only="bandwidth", level="standard",
                              faults="limit allocation_mib=20")
    assert "no room" in traits["bandwidth.read_gbps"]["reason"]


@pytest.mark.sanitize
def test_a_loss_that_the_wait_hides_is_still_a_loss(gputraits):
    trait = loop(gputraits, "vanish from=2", status=5)
    assert (trait["status"], trait["failure"]) == ("error", "device_lost")


@pytest.mark.sanitize
def test_a_wait_that_runs_out_of_memory_is_no_loss_and_ends_all_work(gputraits, tmp_path):
    later = tmp_path / "later"
    faults = f"exhaust kernel=fence_; delay ms=0 kernel=barrier_ mark={later}"
    (adapter,) = gputraits.probe("swiftshader", only="barrier", faults=faults, status=5)["adapters"]
    trait = adapter["traits"]["fence.in_branch"]
    assert (trait["status"], trait["failure"]) == ("error", "driver")
    assert "vkWaitForFences gave VK_ERROR_OUT_OF_HOST_MEMORY" in trait["reason"]
    assert adapter["advice"]["grid_barrier"]["answer"] == "unknown"
    assert not later.exists()


def test_a_host_that_is_out_of_threads_is_not_a_driver_that_refuses(gputraits, tmp_path):
    mark = tmp_path / "opening"
    with probing(gputraits, faults=f"delay at=device ms=300 mark={mark}") as process:
        wait_for(lambda: mark.exists() and mark.read_text(), "the adapter to be opened")
        # Each new thread asks for a stack of this size, which no system can map.
        resource.prlimit(int(mark.read_text()), resource.RLIMIT_STACK,
                         (1 << 60, resource.RLIM_INFINITY))
        output, _ = process.communicate()
    assert json.loads(output)["adapters"][0]["traits"]["loop.uncapped"]["status"] == "holds"
