"""The gate on real drivers: what it probes, measures again and saves."""

import concurrent.futures
import json
import signal
import subprocess

import pytest

from harness import checked_report
from processes import wait_for
from samples import changes

AS_GPU = "rename type=discrete"
ONE_WRONG_TRIAL = "corrupt kernel=fence_ only=8 value=5"  # the last
RATE = "shared.read_gbps"


def baseline(gputraits, *drivers, only="loop", edit=lambda traits: None, **setting):
    report = gputraits.probe(*drivers, only=only, options=["--no-save"], **setting)
    edit(report["adapters"][0]["traits"])
    path = gputraits.home / "baseline.json"
    path.write_text(json.dumps(report))
    return path


def tries(result, family):
    return result.stderr.count(f": {family}\n")


def test_a_new_mesa_lifts_the_loop_cap(gputraits):
    path = baseline(gputraits, "lavapipe")
    result = gputraits.run("check", "--baseline", path, drivers=["mesa26"], status=1)
    assert "loop.uncapped" in result.stdout and "-> holds" in result.stdout
    assert tries(result, "loop") == 3
    gputraits.run("check", "--baseline", path, "--update", drivers=["mesa26"])
    gputraits.run("check", "--baseline", path, drivers=["mesa26"])
    gputraits.run("check", "--baseline", path, drivers=["lavapipe"], status=1)


@pytest.mark.sanitize
def test_it_probes_as_the_baseline_did_and_saves_one_run(gputraits, tmp_path):
    path, output = baseline(gputraits, "lavapipe", only="fence"), tmp_path / "report.json"
    result = gputraits.run("check", "--baseline", path, "-o", output, "--expect-adapter", "llvm",
                           drivers=["swiftshader", "lavapipe"])
    assert "Not checked, as the baseline lacks it: SwiftShader" in result.stdout
    before, after = json.loads(path.read_text()), checked_report(output.read_text())
    assert all(before[key] == after[key] for key in ("level", "families", "seed"))
    assert json.loads(gputraits.run("export", "--all").stdout) == [after]


def test_a_vanished_gpu_fails_and_never_replaces_the_baseline(gputraits):
    path = baseline(gputraits, "swiftshader")
    before = path.read_text()
    for command in (["check", "--baseline", path], ["check", "--baseline", path, "--update"]):
        gputraits.run(*command, drivers=["lavapipe"], status=1)
        gputraits.run(*command, status=4)
    for command in (["check", "--baseline", path], ["probe"]):
        result = gputraits.run(*command, "--expect-adapter", "swift", drivers=["lavapipe"],
                               status=4)
        assert "expected adapter is absent" in result.stderr and "llvmpipe" in result.stderr
    assert path.read_text() == before and not gputraits.db.exists()


def test_a_figure_that_stays_slow_fails_after_its_family_alone_is_repeated(gputraits):
    def edit(traits):
        traits[RATE].update(value=1e9, spread=0)
        for name in ("timing.timestamps", "shared.write_gbps"):
            del traits[name]

    path = baseline(gputraits, "lavapipe", only="shared", edit=edit, faults=AS_GPU)
    for options, count in (([], 3), (["--tries", "1"], 1)):
        result = gputraits.run("check", "--baseline", path, "--json", *options,
                               drivers=["lavapipe"], faults=AS_GPU, status=1)
        assert changes(result.stdout)[0][RATE] == "worse"
        assert (tries(result, "shared"), tries(result, "loop")) == (count, 1)


@pytest.mark.sanitize
def test_an_inconclusive_result_is_measured_again_and_that_is_told(gputraits, tmp_path):
    trouble = tmp_path / "trouble"
    faults = f"{ONE_WRONG_TRIAL} after={trouble}"
    path = baseline(gputraits, "swiftshader", only="fence", faults=faults)
    trouble.touch()
    environment = gputraits.environment(["swiftshader"], faults)
    command = gputraits.command("check", "--baseline", path, "--json", "--tries", "100")
    with subprocess.Popen(command, env=environment, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        assert any("measuring fence again" in line for line in process.stderr)
        trouble.unlink()
        output, messages = process.communicate()
    assert process.returncode == 0, messages
    assert "fence.in_branch (at first inconclusive)" in json.loads(output)["notes"][0]
    (run,) = json.loads(gputraits.run("export", "--all").stdout)
    assert run["complete"] and run["adapters"][0]["traits"]["fence.in_branch"]["status"] == "holds"


def test_a_result_that_never_comes_fails_and_a_violation_in_a_later_try_stands(gputraits, tmp_path):
    path = baseline(gputraits, "swiftshader", only="fence", faults=f"crash after={tmp_path}/never")
    command = "check", "--baseline", path, "--json"
    result = gputraits.run(*command, drivers=["swiftshader"], faults=ONE_WRONG_TRIAL, status=1)
    assert changes(result.stdout) == [{"fence.in_branch": "unresolved"}]
    assert (tries(result, "fence"), tries(result, "loop")) == (30, 1)
    worsening = (f"{ONE_WRONG_TRIAL} mark={tmp_path}/done;"
                 f"corrupt kernel=fence_ value=5 after={tmp_path}/done")
    result = gputraits.run(*command, drivers=["swiftshader"], faults=worsening, status=1)
    assert changes(result.stdout) == [{"fence.in_branch": "changed"}]
    assert tries(result, "fence") == 2


@pytest.mark.sanitize
def test_a_failed_or_interrupted_run_is_reported_and_is_no_baseline(gputraits, tmp_path):
    path = baseline(gputraits, "swiftshader")
    before, junit, mark = path.read_text(), tmp_path / "junit.xml", tmp_path / "hung"
    command = ["check", "--baseline", path, "--update", "--junit", junit]
    result = gputraits.run(*command, drivers=["swiftshader"], faults="crash", status=5)
    assert tries(result, "loop") == 1 and "error: crash" in junit.read_text()
    gputraits.run(*command, "--timeout", "1", drivers=["swiftshader"], faults="hang", status=5)
    assert "--timeout" in junit.read_text()
    junit.unlink()
    environment = gputraits.environment(drivers=["swiftshader"], faults=f"hang mark={mark}")
    with subprocess.Popen(gputraits.command(*command), env=environment) as process:
        wait_for(mark.exists, "the driver to hang")
        process.send_signal(signal.SIGTERM)
    assert process.returncode == 143 and "interrupted" in junit.read_text()
    assert path.read_text() == before


def test_update_makes_a_first_baseline(gputraits, tmp_path):
    path, report = tmp_path / "first.json", baseline(gputraits, "lavapipe")
    gputraits.run("check", "--baseline", path, "--update", drivers=["lavapipe"], faults="crash",
                  status=5)
    assert not path.exists()
    gputraits.run("check", "--baseline", path, "--update", "--report", report)
    gputraits.run("check", "--baseline", path, drivers=["lavapipe"])


def test_update_takes_a_level_and_families_but_never_fewer(gputraits, tmp_path):
    path = tmp_path / "baseline.json"

    def check(*options, status=0):
        return gputraits.run("check", "--baseline", path, *options, drivers=["lavapipe"],
                             status=status).stdout

    assert "Made the baseline" in check("--update", "--level", "quick", "--only", "loop")
    check("--level", "standard", status=2)
    check("--update", "--level", "standard", "--only", "fence")
    check("--update", "--level", "quick", status=1)
    check("--update", "--only", "loop", status=1)
    made = checked_report(path.read_text())
    assert (made["level"], made["families"]) == ("standard", ["loop", "fence"])


def test_a_driver_setting_fails_a_check(gputraits):
    result = gputraits.run("check", "--baseline", baseline(gputraits, "lavapipe"),
                           drivers=["lavapipe"], env={"LP_NUM_THREADS": "1"}, status=1)
    assert "LP_NUM_THREADS altered" in result.stdout


def test_sixteen_probes_at_once_lose_nothing(gputraits):
    with concurrent.futures.ThreadPoolExecutor(16) as pool:
        reports = list(pool.map(lambda _: gputraits.probe("lavapipe", only="fence"), range(16)))
    saved = json.loads(gputraits.run("export", "--all").stdout)
    assert len(saved) == 16
    assert {run["id"]: run for run in saved} == {run["id"]: run for run in reports}
