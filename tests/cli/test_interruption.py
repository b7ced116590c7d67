"""Signals, kill -9 and other runs."""

import json
import os
import random
import signal
import subprocess
import time

import pytest

from harness import SEED, checked_report
from processes import entries, hung_in_timing, living, probing, wait_for


def traits_of(text):
    return checked_report(text)["adapters"][0]["traits"]


@pytest.mark.sanitize
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_what_was_finished_and_leaves_nothing(gputraits, number):
    with hung_in_timing(gputraits) as process:
        os.killpg(process.pid, number)
        assert process.wait() == 128 + number
        assert not living(gputraits)
        output, messages = process.communicate()
    assert "Sanitizer" not in messages
    assert not entries(gputraits)
    for text in (output, gputraits.run("export").stdout):
        traits = traits_of(text)
        assert traits["loop.uncapped"]["status"] == "holds"
        assert traits["timing.timestamps"]["status"] == "skipped"
        assert json.loads(text)["complete"] is False


def test_a_closed_terminal_still_gets_the_file_written(gputraits, tmp_path):
    mark, report = tmp_path / "hung", tmp_path / "report.json"
    window, terminal = os.openpty()
    command = gputraits.command("probe", "--level", "quick", "--only", "timing", "-o", report)
    with subprocess.Popen(
            ["setsid", "--ctty", *command], stdin=terminal, stdout=terminal, stderr=terminal,
            env=gputraits.environment(["swiftshader"], f"hang kernel=timing_ mark={mark}"),
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)):
        os.close(terminal)
        wait_for(mark.exists, "the driver to hang")
        os.close(window)
    assert traits_of(report.read_text())["loop.uncapped"]["status"] == "holds"


def test_a_run_under_nohup_outlasts_a_hangup(gputraits):
    with hung_in_timing(gputraits, on_hangup=signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.2)
        process.terminate()
        assert process.wait() == 143


def test_ctrl_c_ends_a_hung_enumeration(gputraits, tmp_path):
    mark = tmp_path / "hung"
    with probing(gputraits, faults=f"hang at=enumerate mark={mark}") as process:
        wait_for(mark.exists, "the driver to hang")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert not living(gputraits)


def test_the_timeout_still_writes_the_report(gputraits):
    report = gputraits.probe("swiftshader", only="loop", faults="hang", options=["--timeout", "2"],
                             status=5)
    loop = report["adapters"][0]["traits"]["loop.uncapped"]
    assert loop["status"] == "skipped" and "--timeout" in loop["reason"]


def test_time_spent_stopped_is_not_a_hang(gputraits, tmp_path):
    mark = tmp_path / "waiting"
    faults = f"delay ms=300 only=1 mark={mark}"
    with probing(gputraits, "--deadline", "2", faults=faults) as process:
        wait_for(lambda: mark.exists() and mark.read_text(), "the first dispatch")
        both = (process.pid, int(mark.read_text()))
        for pid in both:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(2.5)
        for pid in both:
            os.kill(pid, signal.SIGCONT)
        output, _ = process.communicate()
    assert process.returncode == 0
    assert traits_of(output)["loop.uncapped"]["status"] == "holds"


def test_a_hung_worker_ends_with_its_supervisor_and_clears_the_journal(gputraits):
    with hung_in_timing(gputraits) as process:
        assert len(living(gputraits)) == 2 and entries(gputraits)
        os.killpg(process.pid, signal.SIGKILL)
    wait_for(lambda: not living(gputraits), "the worker to end")
    assert not entries(gputraits)
    assert traits_of(gputraits.run("export").stdout)["loop.uncapped"]["status"] == "holds"


def test_every_finished_result_outlasts_kill_9(gputraits):
    drivers = ("swiftshader", "lavapipe")
    began = time.monotonic()
    whole = gputraits.probe(*drivers, only="timing")
    duration = time.monotonic() - began
    steps = [(index, [name for name in adapter["traits"] if name.startswith(family)])
             for index, adapter in enumerate(whole["adapters"]) for family in ("loop.", "timing.")]

    moments, checked = random.Random(SEED), 0
    for seed in range(50):
        if seed % 5 == 0:  # Some runs are killed as they make the database.
            gputraits.db = gputraits.home / f"{seed}.db"
        with probing(gputraits, "--seed", seed, drivers=drivers) as process:
            # Counting from a line of the log reaches every stage, however busy the host is.
            log = [process.stderr.readline() for _ in range(moments.randrange(len(steps) + 1))]
            time.sleep(moments.uniform(0, duration / len(steps)))
            process.kill()
            log += process.stderr.readlines()
        finished = steps[:max(sum(line.startswith("[") for line in log) - 1, 0)]
        history = gputraits.run("history", status=None)
        assert history.returncode == 0 or (not finished and "no database at" in history.stderr)
        if finished:
            report = checked_report(gputraits.run("export").stdout)
            assert report["seed"] == seed
            for index, names in finished:
                assert set(names) <= set(report["adapters"][index]["traits"])
            checked += 1
    assert checked >= 20
    wait_for(lambda: not living(gputraits), "the workers to end")
    gputraits.probe("swiftshader", only="timing")


def test_a_second_run_waits_for_the_gpu(gputraits):
    as_gpu = "rename type=discrete"
    with hung_in_timing(gputraits, faults=as_gpu) as first:
        with probing(gputraits, faults=as_gpu) as second:
            assert "waiting for another run" in second.stderr.readline()
            first.kill()
            assert traits_of(second.stdout.read())["loop.uncapped"]["status"] == "holds"


def test_other_users_can_lock_the_gpu_whatever_the_umask(gputraits):
    subprocess.run(gputraits.command("probe", "--only", "loop", "--level", "quick"), umask=0o077,
                   env=gputraits.environment(["lavapipe"], "rename type=discrete"), check=True)
    assert {lock.stat().st_mode & 0o444 for lock in gputraits.home.glob("*.lock")} == {0o444}


def test_independent_gpus_are_probed_at_once(gputraits, tmp_path):
    marks = [tmp_path / "llvmpipe", tmp_path / "SwiftShader"]
    faults = ";".join(f"rename adapter={mark.name} type=discrete uuid={index + 1};"
                      f"hang adapter={mark.name} mark={mark}" for index, mark in enumerate(marks))
    with probing(gputraits, "--deadline", "600", drivers=("lavapipe", "swiftshader"),
                 faults=faults):
        wait_for(lambda: all(mark.exists() for mark in marks), "both adapters to be reached")
        assert len(entries(gputraits)) == 2
