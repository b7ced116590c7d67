"""A probe that takes the machine down is remembered, and a GPU is not probed where it cannot be."""

import ctypes
import fcntl
import json
import os
import pathlib
import shutil
import subprocess

import pytest

from harness import checked_report
from processes import entries, hung_in_timing, living, probing, wait_for

BOOT = pathlib.Path("/proc/sys/kernel/random/boot_id")
AS_GPU = "rename type=discrete"
RAN = ("holds", "violated", "inconclusive")
PTRACE_SEIZE = 0x4206
LOOP = ("probe", "--json", "--level", "quick", "--only", "loop", "--no-save")


def timestamps(gputraits, driver="swiftshader", **setting):
    return gputraits.traits(driver, only="timing", **setting)["timing.timestamps"]


def die(gputraits, run, reboot):
    """Leaves the journal as it was while `run` hung, as if every process had ended at once."""
    with run:
        (entry,) = entries(gputraits)
        record = entry.read_text()
    wait_for(lambda: not living(gputraits), "the worker to end")
    boot = BOOT.read_text().strip()
    assert boot in record
    entry.write_text(record.replace(boot, boot[::-1]) if reboot else record)


def die_in_timing(gputraits, reboot, **setting):
    die(gputraits, hung_in_timing(gputraits, "--no-save", **setting), reboot)


def unwritable(gputraits, *variables):
    """Settings that lead beneath a file, where not even root can write."""
    blocker = gputraits.home / "file"
    blocker.touch()
    return {name: str(blocker / name) for name in ("XDG_DATA_HOME", "GPUTRAITS_DB", *variables)}


@pytest.mark.sanitize
def test_a_probe_that_took_the_machine_down_is_left_out_until_retried(gputraits):
    die_in_timing(gputraits, reboot=True)
    gputraits.traits("swiftshader", only="loop", options=["--retry-crashed"])
    assert timestamps(gputraits, "lavapipe")["status"] in RAN
    # A retry whose prerequisite fails has not tried it.
    assert timestamps(gputraits, faults="drop", options=["--retry-crashed"],
                      status=5)["status"] == "skipped"
    for _ in range(2):
        trait = timestamps(gputraits, faults="crash kernel=timing_", status=5)
        assert trait["status"] == "skipped" and "failure" not in trait
        assert "--retry-crashed" in trait["reason"]
    assert timestamps(gputraits, options=["--retry-crashed"])["status"] in RAN
    assert not entries(gputraits)


def test_a_mark_is_seen_while_another_run_reads_it(gputraits):
    die_in_timing(gputraits, reboot=True)
    with entries(gputraits)[0].open() as entry:
        fcntl.flock(entry, fcntl.LOCK_SH)
        assert "went down" in timestamps(gputraits, status=5)["reason"]


def test_a_run_killed_whole_is_not_a_reboot(gputraits):
    die_in_timing(gputraits, reboot=False)
    assert timestamps(gputraits)["status"] in RAN
    assert not entries(gputraits)


def test_another_machines_journal_is_not_ours(gputraits):
    die_in_timing(gputraits, reboot=True)
    folder = entries(gputraits)[0].parent
    folder.rename(folder.with_name("journal-another-machine"))
    assert timestamps(gputraits)["status"] in RAN
    assert entries(gputraits)


def test_a_live_run_is_not_a_reboot_and_keeps_its_entry(gputraits):
    with hung_in_timing(gputraits):
        before = entries(gputraits)
        assert timestamps(gputraits)["status"] in RAN
        assert entries(gputraits) == before


def test_a_worker_that_outlasts_its_kill_keeps_its_entry_until_it_ends(gputraits):
    """The end of a traced process is hidden from its parent until the tracer has waited for it."""
    with hung_in_timing(gputraits) as process:
        (worker,) = set(living(gputraits)) - {process.pid}
        if ctypes.CDLL(None).ptrace(PTRACE_SEIZE, worker, None, None) != 0:
            pytest.skip("this user cannot trace a process of its own")
        process.terminate()
        process.wait()
    (entry,) = entries(gputraits)
    assert timestamps(gputraits)["status"] in RAN
    assert entries(gputraits) == [entry]

    os.waitpid(worker, 0)
    # Nothing may reap an orphan in a container, so the ID of a process that is gone stands in.
    entry.write_text(entry.read_text().replace(f" {worker} ", f" {process.pid} "))
    timestamps(gputraits)
    assert not entries(gputraits)


def test_an_adapter_that_took_the_machine_down_as_it_opened_is_not_opened_again(gputraits):
    opened = gputraits.home / "opened"
    die(gputraits, hung_in_timing(gputraits, faults=f"hang at=device mark={gputraits.home}/hung"),
        reboot=True)
    traits = gputraits.traits("swiftshader", only="timing", status=5,
                              faults=f"delay at=device ms=0 mark={opened}")
    assert not opened.exists()
    assert [trait["status"] for trait in traits.values()] == ["skipped"] * 3
    assert all("--retry-crashed" in trait["reason"] for trait in traits.values())
    assert timestamps(gputraits, options=["--retry-crashed"])["status"] in RAN
    assert not entries(gputraits)


@pytest.mark.sanitize
def test_with_nowhere_to_write_only_a_gpu_is_left_alone(gputraits):
    opened = gputraits.home / "opened"
    faults = f"{AS_GPU} adapter=Swift; delay at=device ms=0 adapter=Swift mark={opened}"
    setting = {"drivers": ["swiftshader", "lavapipe"], "env": unwritable(gputraits, "TMPDIR"),
               "faults": faults}
    result = gputraits.run(*LOOP, status=6, **setting)
    found = {adapter["identity"]["type"]: adapter["traits"]["loop.uncapped"]
             for adapter in checked_report(result.stdout)["adapters"]}
    assert found["discrete"]["status"] == "skipped" and not opened.exists()
    assert found["cpu"]["status"] in ("holds", "violated")
    assert "--allow-no-journal" in result.stderr and str(gputraits.home) in result.stderr
    assert str(gputraits.home) not in result.stdout

    result = gputraits.run(*LOOP, "--allow-no-journal", **setting)
    assert opened.exists() and "would not be remembered" in result.stderr


def test_a_gate_or_a_suite_without_a_journal_fails_as_storage_does(gputraits, tmp_path):
    baseline, suite = tmp_path / "baseline.json", tmp_path / "suite.json"
    baseline.write_text(json.dumps(gputraits.probe("swiftshader", only="loop", faults=AS_GPU)))
    suite.write_text(gputraits.run("litmus", "generate", "--instructions", 2, "--json").stdout)
    for command in (["check", "--baseline", baseline, "--no-save"], ["litmus", "run", suite]):
        result = gputraits.run(*command, drivers=["swiftshader"], faults=AS_GPU, status=6,
                               env=unwritable(gputraits, "TMPDIR"))
        assert "--allow-no-journal" in result.stderr


def test_without_a_home_the_journal_is_among_the_temporary_files(gputraits):
    homeless = unwritable(gputraits)
    result = gputraits.run(*LOOP, drivers=["swiftshader"], faults=AS_GPU, env=homeless)
    assert "survives a restart" in result.stderr
    die_in_timing(gputraits, reboot=True, env=homeless)
    assert entries(gputraits)[0].parents[1] == gputraits.home / f"gputraits-{os.geteuid()}"
    assert "went down" in timestamps(gputraits, status=5)["reason"]


def test_a_temporary_folder_that_is_a_link_is_not_used(gputraits):
    (gputraits.home / f"gputraits-{os.geteuid()}").symlink_to(gputraits.home)
    gputraits.run(*LOOP, drivers=["swiftshader"], faults=AS_GPU, env=unwritable(gputraits),
                  status=6)


def test_a_full_data_folder_gives_way_to_the_next(gputraits):
    data = gputraits.home / "data"
    data.mkdir()
    script = 'mount -t tmpfs -o size=4k none "$0" && echo full > "$0/full" && exec "$@"'
    mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, data]
    if subprocess.run([*mounted, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a small file system of its own")
    result = subprocess.run(
        mounted + gputraits.command(*LOOP), capture_output=True, text=True,
        env=gputraits.environment(["swiftshader"], AS_GPU, env={
            "XDG_DATA_HOME": str(data), "GPUTRAITS_DB": str(gputraits.home / "traits.db")}))
    assert result.returncode == 0 and "journal" not in result.stderr


def test_a_journal_that_fails_in_mid_run_stops_a_gpu(gputraits):
    with hung_in_timing(gputraits, faults=AS_GPU) as first:
        with probing(gputraits, faults=AS_GPU) as second:
            assert "waiting for another run" in second.stderr.readline()
            shutil.rmtree(entries(gputraits)[0].parent)
            first.kill()
            (adapter,) = checked_report(second.stdout.read())["adapters"]
            assert second.wait() == 6
    assert {trait["status"] for trait in adapter["traits"].values()} == {"skipped"}
