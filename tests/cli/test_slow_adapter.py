"""With dispatches a hundred times slower, work shrinks and no verdict turns false."""

import collections

from known_answers import falsehoods


def test_a_gpu_is_spared_what_it_cannot_do_in_time(gputraits):
    log = gputraits.home / "submissions.log"
    (adapter,) = gputraits.probe("swiftshader", level="standard", only="tiling,bandwidth",
                                 faults=f"rename type=discrete; slow times=100 log={log}"
                                 )["adapters"]
    assert not falsehoods("swiftshader", adapter)
    for name in ("tiling.speedup", "bandwidth.read_gbps"):
        assert "too slow" in adapter["traits"][name]["reason"]
    submissions = collections.Counter(line.split()[0] for line in log.read_text().splitlines())
    assert submissions["tiling_fill"] and not submissions["tiling_plain"]
    assert submissions["bandwidth_blocks"] <= 3


def test_a_starved_cpu_driver_proves_no_stall(gputraits):
    """Its lanes truly starve one another, but it is granted too little time to show that."""
    (adapter,) = gputraits.probe("swiftshader", only="progress",
                                 faults="slow times=100 kernel=progress_lock")["adapters"]
    assert not falsehoods("swiftshader", adapter)
    assert adapter["traits"]["progress.lanes_independent"]["status"] == "inconclusive"


def test_a_slow_cpu_driver_is_given_no_grid_that_looks_like_a_hang(gputraits):
    """Its stall is left in doubt, and it could need minutes to start 65,535 workgroups."""
    faults = ("slow times=25 kernel=progress_litmus; slow times=25 kernel=progress_chain;"
              "crash kernel=progress_chain least_grid=2000")
    (adapter,) = gputraits.probe("swiftshader", only="progress", faults=faults)["adapters"]
    assert not falsehoods("swiftshader", adapter)
    assert adapter["traits"]["progress.fair"]["status"] in ("inconclusive", "violated")
