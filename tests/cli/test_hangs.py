"""Only a driver that had its time and gave no answer is said to hang."""

import contextlib
import os
import pathlib
import signal
import subprocess
import time

from harness import Gputraits, checked_report
from processes import probing, wait_for

AS_GPU = "rename type=discrete"
LINE = "x" * 7000


def traits_of(output):
    return checked_report(output)["adapters"][0]["traits"]


def failures(output):
    return {trait["failure"] for trait in traits_of(output).values() if "failure" in trait}


def loop_trait(process):
    return traits_of(process.communicate()[0])["loop.uncapped"]


def worker_at(mark):
    wait_for(lambda: mark.exists() and mark.read_text(), "the driver to be reached")
    return int(mark.read_text().split()[0])


def test_of_the_ways_to_be_silent_only_a_hang_is_one(tmp_path):
    """The runs wait side by side, at the default deadline, for as long as the hang takes."""
    ways = {"stopped": "delay ms=500 only=1", "unread": f"print text={LINE}", "hung": "hang"}
    with contextlib.ExitStack() as stack:
        runs, workers = {}, {}
        for index, (way, fault) in enumerate(ways.items()):
            home = tmp_path / str(index)
            home.mkdir()
            runs[way] = stack.enter_context(
                probing(Gputraits(home), faults=f"{AS_GPU}; {fault} mark={home}/mark"))
            workers[way] = worker_at(home / "mark")
            if way == "stopped":
                os.kill(workers[way], signal.SIGSTOP)
        try:
            assert loop_trait(runs["hung"])["failure"] == "hang"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.kill(workers["stopped"], signal.SIGCONT)
        for way in ("stopped", "unread"):
            assert not failures(runs[way].communicate()[0]), way


def test_a_reader_that_pauses_costs_nothing_and_misses_nothing(gputraits, tmp_path):
    mark = tmp_path / "printed"
    with probing(gputraits, "--deadline", "2", faults=f"print text={LINE} mark={mark}") as process:
        worker_at(mark)
        time.sleep(4)
        assert process.poll() is None
        output, messages = process.communicate()
    assert not failures(output)
    assert messages.count("x") >= len(LINE) * len(mark.read_text().split())


def test_a_slow_compiler_is_waited_for(gputraits):
    traits = gputraits.traits("swiftshader", only="loop", options=["--deadline", "2"],
                              faults="delay at=compile ms=3500 only=1")
    assert traits["loop.uncapped"]["status"] == "holds"


def test_a_short_deadline_ends_the_wait_and_condemns_nothing(gputraits):
    (adapter,) = gputraits.probe("swiftshader", only="loop", faults="delay ms=60000", status=5,
                                 options=["--deadline", "2"])["adapters"]
    assert "--deadline" in adapter["traits"]["loop.uncapped"]["reason"]
    assert "no" not in {advice["answer"] for advice in adapter["advice"].values()}


def test_a_worker_killed_for_memory_condemns_nothing(gputraits, tmp_path):
    with probing(gputraits, faults=f"hang mark={tmp_path}/mark") as process:
        os.kill(worker_at(tmp_path / "mark"), signal.SIGKILL)
        trait = loop_trait(process)
    assert trait["failure"] == "crash" and "memory" in trait["reason"]


def test_a_device_lost_across_a_suspension_condemns_nothing(gputraits, tmp_path):
    with probing(gputraits, faults=f"delay ms=1000 mark={tmp_path}/mark; lose") as process:
        both = (process.pid, worker_at(tmp_path / "mark"))
        for pid in both:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(4.2)
        for pid in both:
            os.kill(pid, signal.SIGCONT)
        assert loop_trait(process)["failure"] == "driver"


def processor_seconds(pid):
    fields = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_a_worker_that_gets_no_core_is_not_hung(gputraits, tmp_path):
    """Its driver spins, as a slow one does, but at the lowest priority beside a busy loop."""
    core = {min(os.sched_getaffinity(0))}
    with probing(gputraits, "--deadline", "1", faults=f"spin mark={tmp_path}/mark") as process:
        worker = worker_at(tmp_path / "mark")
        with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as rival:
            try:
                os.sched_setaffinity(rival.pid, core)
                os.sched_setaffinity(worker, core)
                os.sched_setscheduler(worker, os.SCHED_IDLE, os.sched_param(0))
                used, until = 0, time.monotonic() + 3
                with contextlib.suppress(OSError):
                    while time.monotonic() < until:
                        used = processor_seconds(worker)
                        time.sleep(0.02)
                # A scheduler that shares cores out by session gives it one all the same.
                assert process.poll() is None or used > 0.8
            finally:
                rival.kill()
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(worker, os.sched_getaffinity(0))
        assert loop_trait(process)["failure"] == "driver"
