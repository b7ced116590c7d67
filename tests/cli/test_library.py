"""libgputraits, through its example and through tests/library/guest.c."""

import contextlib
import json
import os
import pathlib
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest

from harness import BUILD, DRIVERS, ROOT, checked_report

sys.path.append(str(ROOT / "tests/bench"))
from launches import GUEST, read_launch  # noqa: E402

FIRST_LAUNCH = BUILD / "tests/example/first_launch"
FENCE = "fence.in_branch"  # It holds on SwiftShader, and takes only the families loop and fence.
BREAK_FENCE = "corrupt kernel=fence words=1"
IN_FENCE = "kernel=fence"
NO, YES = "no", "yes"
OUTLOOKS = {"0": None, "1": "unlikely", "2": "likely"}


class Guest:
    def __init__(self, gputraits):
        self.gputraits = gputraits
        self.cache = gputraits.home / "a game/caché"
        self.program = BUILD / GUEST
        self.prepare = None  # runs in the new process, before the program

    def start(self, *arguments, driver="swiftshader", faults="", own_runs=True, **setting):
        """The fault layer is always there, since a cache tells layers apart."""
        if faults is not None:
            faults = faults or "delay ms=0 kernel=none"
        return subprocess.Popen(
            [self.program, f"--cache={self.cache}", *["--own-runs"] * own_runs, *arguments],
            env=self.gputraits.environment([driver], faults=faults, **setting), text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=self.prepare)

    @staticmethod
    def finish(process, dies=False):
        output, errors = process.communicate(timeout=120)
        if not dies:
            assert (process.returncode, errors) == (0, "")
        assert "Validation" not in output
        return read_launch(output)

    def launch(self, *arguments, dies=False, **setting):
        return self.finish(self.start(*arguments, **setting), dies)

    def ask(self, *arguments, **setting):
        """The only result, with the count of devices that the launch made."""
        launch = self.launch(*arguments, **setting)
        (result,) = launch.results
        assert launch.totals["devices_left"] == 0
        return {**result, "devices": launch.totals["devices"]}

    def outcome(self, *arguments, **setting):
        result = self.ask(*arguments, **setting)
        return result["answer"], result["devices"]

    def reports(self):
        return sorted(self.cache.glob("gputraits-*.json"))


@pytest.fixture
def guest(gputraits):
    return Guest(gputraits)


def overrides(answer, **subject):
    return json.dumps({"format": "gputraits-advisories", "format_version": 1, "rules": [
        {"id": "mine", "when": {"api": "vulkan"}, "status": answer, "reason": "We know.",
         **subject}]})


@pytest.mark.sanitize
def test_the_first_launch_probes_and_the_next_makes_no_device(guest):
    first = guest.launch(FENCE, validate=True)
    assert first.answers == {FENCE: YES}
    assert [step["family"] for step in first.progress] == ["loop", "fence", ""]
    assert [float(step["fraction"]) for step in first.progress] == [0, 0.5, 1]
    for _ in range(2):
        later = guest.launch(FENCE)
        assert (later.totals["devices"], later.progress) == (0, [])
        assert {**later.results[0], "ms": 0} == {**first.results[0], "ms": 0, "probed": "0"}


def test_the_command_line_reads_the_cache(guest, gputraits):
    guest.launch(FENCE, "timing.valid_bits", faults=None)
    (path,) = guest.reports()
    assert checked_report(path.read_text())["complete"]
    assert "SwiftShader" in gputraits.run("show", path).stdout
    gputraits.run("import", path)
    gputraits.run("query", FENCE, drivers=["swiftshader"])


@pytest.mark.parametrize("name, status", [
    (FENCE, 0), ("subgroup.width", 0), ("lane_spin_lock", 1), ("no_such_advice", 2)])
def test_the_example_exits_as_query_does(gputraits, name, status):
    env = gputraits.environment(["lavapipe" if status == 1 else "swiftshader"])
    result = subprocess.run([FIRST_LAUNCH, gputraits.home / "cache", name], capture_output=True,
                            env=env)
    assert result.returncode == status, result


def test_a_look_up_alone_agrees_with_query(guest, gputraits):
    for driver in ("lavapipe", "swiftshader"):
        advice = json.loads(gputraits.run("query", "--json", drivers=[driver]).stdout)["advice"]
        for _ in range(2):
            launch = guest.launch("--never-probe", *advice, driver=driver, own_runs=False,
                                  faults=None)
            assert launch.totals["devices"] == 0
            for result in launch.results:
                expected = advice[result["name"]]
                assert result["answer"] == expected["answer"]
                assert OUTLOOKS[result["outlook"]] == expected.get("outlook")


@pytest.mark.parametrize("question", [
    ["shared.advertised_works"], ["--at-least=1", "shared.max_bytes"]])
def test_a_built_in_run_gives_no_yes_to_an_altered_driver(guest, question):
    def look_up(**env):
        return guest.outcome("--never-probe", *question, driver="lavapipe", own_runs=False,
                             faults=None, env=env)

    assert [look_up(), look_up(GALLIVM_PERF="nopt")] == [(YES, 0), ("unknown", 0)]


def test_a_figure_is_advertised_until_it_is_measured(guest):
    claim = guest.ask("--never-probe", "subgroup.width")
    assert (claim["answer"], claim["hint"]) == ("advertised", "1")
    for devices in (1, 0):
        figure = guest.ask("subgroup.width")
        assert (figure["answer"], figure["value"], figure["unit"], figure["hint"],
                figure["devices"]) == ("measured", "4", "lanes", "0", devices)


@pytest.mark.sanitize
def test_a_figure_is_tested_as_by_query(guest):
    assert guest.outcome("--never-probe", "--is=4", "subgroup.width") == ("unknown", 0)
    assert guest.outcome("--is=65536", "local_size.max_x") == (NO, 0)
    assert guest.outcome("--is=4", "subgroup.width") == (YES, 1)
    for _ in range(2):
        assert guest.outcome("--is=32", "subgroup.width") == (NO, 0)
        assert guest.outcome("--is=4", "subgroup.width") == (YES, 0)
        assert guest.outcome("subgroup.width") == ("measured", 0)
    for question in (["--is=1", FENCE], ["--is=nan", "subgroup.width"]):
        assert guest.ask(*question)["invalid"] == "1"


@pytest.mark.sanitize
def test_overrides_outrank_a_cached_answer(guest):
    assert guest.outcome(FENCE) == (YES, 1)
    assert guest.outcome(f"--overrides={overrides(NO, traits=[FENCE])}", FENCE) == (NO, 0)
    path = guest.cache / "overrides.json"
    path.write_text("\ufeff// Ours.\r\n" + overrides("unknown", traits=[FENCE]) + "\r\n")
    assert guest.outcome(FENCE) == ("unknown", 0)
    path.write_text("{")
    faulty = guest.ask(FENCE)
    assert (faulty["answer"], faulty["invalid"]) == ("unknown", "1")
    assert "overrides.json" in faulty["reason"]
    path.unlink()
    assert guest.outcome(FENCE) == (YES, 0)


def test_only_a_standard_run_clears_the_failure_of_an_earlier_version(guest):
    def version(major):
        return f"rename driver_version={major << 22}"

    broken = guest.ask(FENCE, faults=f"{version(6)}; {BREAK_FENCE}")
    assert broken["answer"] == NO and "breaks barrier()" in broken["reason"]
    assert guest.outcome("--never-probe", FENCE, faults=version(7)) == (NO, 0)
    assert guest.outcome(FENCE, faults=version(7)) == (YES, 1)
    assert [json.loads(path.read_text())["level"] for path in guest.reports()] == [
        "quick", "standard"]


def test_an_outlook_is_accepted_only_where_nothing_can_be_measured(guest):
    later = {"faults": f"rename driver_version={7 << 22}; {BREAK_FENCE}", "own_runs": False}
    outlook = guest.ask("--never-probe", FENCE, **later)
    assert (outlook["answer"], OUTLOOKS[outlook["outlook"]]) == ("unknown", "likely")
    assert guest.outcome("--never-probe", "--accept=8", FENCE, **later) == ("unknown", 0)
    assert guest.outcome("--never-probe", "--accept=1", FENCE, **later) == (YES, 0)
    assert guest.outcome("--accept=1", FENCE, **later) == (NO, 1)


def test_an_outlook_is_not_accepted_after_a_crash_in_a_prerequisite(guest):
    later = f"rename driver_version={7 << 22}"
    guest.launch(FENCE, faults=f"{later}; crash kernel=loop", own_runs=False, dies=True)
    assert guest.outcome("--accept=1", FENCE, faults=later, own_runs=False) == ("unknown", 0)


def test_an_outlook_is_not_accepted_while_its_probe_hangs(guest):
    with guest.start("--accept=1", "--cancel-in=loop", FENCE, own_runs=False,
                     faults=f"rename driver_version={7 << 22}; hang at=device") as process:
        answer = next(line for line in process.stdout if line.startswith("name="))
        process.kill()
    assert "answer=unknown\toutlook=2" in answer


def test_a_new_build_of_swiftshader_is_probed_again(guest, gputraits):
    library = shutil.copy(DRIVERS["swiftshader"].with_name("libvk_swiftshader.so"), gputraits.home)
    manifest = shutil.copy(DRIVERS["swiftshader"], gputraits.home)
    assert [guest.outcome(FENCE, driver=manifest) for _ in range(2)] == [(YES, 1), (YES, 0)]
    with open(library, "ab") as file:
        file.write(b"\0")
    assert guest.outcome("--never-probe", FENCE, driver=manifest) == ("unknown", 0)
    assert guest.outcome(FENCE, driver=manifest) == (YES, 1)


def test_a_driver_setting_is_probed_apart(guest):
    def under(value):
        return guest.outcome(FENCE, env={"SWIFTSHADER_SOMETHING": value})

    for devices in (1, 0):
        assert [under(value) for value in ("", "1", "2")] == [(YES, devices)] * 3
    assert [under("/tmp/one"), under("/tmp/another")] == [(YES, 1), (YES, 0)]
    assert guest.outcome("--minor=1", FENCE) == (YES, 1)


@pytest.mark.parametrize("fault", [
    f"crash {IN_FENCE}", f"exit {IN_FENCE}", "crash at=device", "crash at=submit",
    f"crash at=compile {IN_FENCE}", f"hang {IN_FENCE}", f"hang at=compile {IN_FENCE}"])
def test_a_probe_that_did_not_come_back_is_off_until_a_reset(guest, fault):
    hit = guest.gputraits.home / "hit"
    process = guest.start("--budget=2000", FENCE, faults=f"{fault} mark={hit}")
    if fault.startswith(("hang", "exit")):  # The library would wait five seconds more.
        while not hit.exists() and process.poll() is None:
            time.sleep(0.01)
        if "hang" in fault:
            assert any("The time budget ran out" in line for line in process.stdout)
        process.kill()
    assert not guest.finish(process, dies=True).totals
    after = guest.ask(FENCE)
    assert (after["answer"], after["devices"]) == ("unknown", 0)
    assert "an earlier launch ended while it ran" in after["reason"]
    checked_report(guest.reports()[0].read_text())
    if IN_FENCE in fault:
        assert guest.outcome("loop.uncapped") == (YES, 0)
    assert guest.outcome("--reset", FENCE) == (YES, 1)


@pytest.mark.sanitize
@pytest.mark.parametrize("fault", [f"drop {IN_FENCE}", f"refuse {IN_FENCE}", "lose at=device"])
def test_what_stays_open_is_tried_once_a_launch_and_three_times_in_all(guest, fault):
    launches = [guest.launch("--repeats=2", FENCE, faults=fault) for _ in range(4)]
    assert [len(launch.progress) > 0 for launch in launches] == [True, True, True, False]
    assert len(guest.reports()) == 3
    assert {result["answer"] for launch in launches for result in launch.results} == {"unknown"}
    assert "not tried again" in launches[-1].results[0]["reason"]


@pytest.mark.parametrize("fault, answer", [
    (f"lose {IN_FENCE}", NO), (f"vanish {IN_FENCE}", NO), (BREAK_FENCE, NO),
    ("lose kernel=loop", "unknown"), ("corrupt kernel=loop", "unknown"),
    (f"exhaust {IN_FENCE}", "unknown")])
def test_a_faulty_driver_never_gets_a_yes(guest, fault, answer):
    first = guest.launch(FENCE, faults=fault)
    assert first.answers == {FENCE: answer}
    assert first.totals["closed"] == (first.totals["devices_left"] == 0)
    after = guest.launch(FENCE, faults=fault)
    assert after.answers == {FENCE: answer}
    if answer == NO or "lose" in fault:
        assert after.totals["devices"] == 0


@pytest.mark.parametrize("fault, answer", [
    ("unorder", YES), ("push word=0 value=1 kernel=fence", NO), ("slow times=3", YES),
    ("workgroups x=0 y=0 z=0 kernel=fence", "unknown"),
    ("specialize id=0 value=4 kernel=fence", NO), ("swap op=128 to=130", "unknown"),
    ("limit least", YES), ("memory ignore=invalidate", "unknown"),
    ("queues families=2 each=2", YES),
    ("hide feature=all extension=all", YES), ("version minor=1", YES), ("timestamps scale=0", YES),
    ("require extension=VK_KHR_portability_subset", "unknown")])
def test_an_odd_driver_gets_the_answer_of_the_command_line(guest, gputraits, fault, answer):
    found = gputraits.traits("swiftshader", only="fence", faults=fault, status=None)[FENCE]
    assert guest.launch(FENCE, faults=fault).answers == {FENCE: answer}, found
    assert (found["status"] == "holds") == (answer == YES)


SLOW_FENCE = f"delay ms=300 {IN_FENCE} only=1"


@pytest.mark.sanitize
def test_cancelling_does_not_wait_for_the_driver_and_costs_no_try(guest):
    for fault in [SLOW_FENCE, f"{SLOW_FENCE} at=compile"] * 2:
        launch = guest.launch("--cancel-in=fence", "--repeats=2", FENCE, faults=fault)
        assert [result["reason"].partition(".")[0] for result in launch.results] == [
            "Probing was cancelled"] * 2
        assert (launch.totals["closed"], launch.totals["devices_left"]) == (1, 0)
    assert guest.outcome(FENCE) == (YES, 1)


@pytest.mark.parametrize("place", ["device", "compile", "submit"])
def test_cancelling_returns_although_the_driver_never_does(guest, place):
    with guest.start("--cancel-in=loop", FENCE, faults=f"hang at={place}") as process:
        answer = next(line for line in process.stdout if line.startswith("name="))
        process.kill()
    assert "Probing was cancelled" in answer


def test_cancelling_drops_the_kernels_that_are_waiting_to_be_compiled(guest):
    launch = guest.launch("--cancel-in=loop", "persistent_threads",
                          faults="rename type=discrete; delay ms=200 at=compile")
    assert launch.answers == {"persistent_threads": "unknown"}
    assert launch.totals["kernels"] <= 4 * len(os.sched_getaffinity(0))
    assert not guest.reports()


def test_quitting_in_mid_probe_is_no_death(guest, gputraits):
    guest.launch("--exit-in=fence", FENCE, faults=SLOW_FENCE)
    assert guest.outcome(FENCE) == (YES, 1)

    hit = gputraits.home / "hit"
    command = [FIRST_LAUNCH, gputraits.home / "other", FENCE]
    env = gputraits.environment(["swiftshader"], faults=f"{SLOW_FENCE} mark={hit}")
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL) as process:
        while not hit.exists():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
    assert subprocess.run(command, env=env, capture_output=True).returncode == 0


def test_a_cancelled_run_hides_no_other(guest):
    guest.launch("loop.uncapped")
    guest.launch(FENCE, faults=f"crash {IN_FENCE}", dies=True)
    guest.reports()[0].write_text("")  # Its place is the next to be used.
    guest.launch("--cancel-in=timing", "timing.valid_bits",
                 faults="delay ms=300 kernel=timing only=1")
    assert len(guest.reports()) == 1
    assert guest.outcome(FENCE) == ("unknown", 0)


def test_a_budget_that_is_too_short_is_not_spent_at_every_launch(guest):
    for _ in range(3):
        late = guest.ask("--budget=400", FENCE, faults="delay ms=500 at=device")
        assert late["answer"] == "unknown" and "budget" in late["reason"]
    assert guest.outcome(FENCE) == ("unknown", 0)


def test_a_kill_at_any_moment_leaves_a_right_answer_or_none(guest):
    start = time.monotonic()
    guest.launch(FENCE)
    whole = time.monotonic() - start
    for _ in range(50):
        shutil.rmtree(guest.cache, ignore_errors=True)
        process = guest.start(FENCE)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(random.uniform(0, whole))
        process.kill()
        guest.finish(process, dies=True)
        assert guest.outcome(FENCE) in [(YES, 0), (YES, 1), ("unknown", 0)]


@pytest.mark.sanitize
@pytest.mark.parametrize("damage", [
    lambda text: b"", lambda text: text[:len(text) // 2], lambda text: b"\0" * len(text),
    lambda text: text.replace(b'"violated"', b'"holds"').replace(b'"answer":1', b'"answer":2')])
def test_a_damaged_cache_is_probed_again_once(guest, damage):
    assert guest.outcome(FENCE, faults=BREAK_FENCE) == (NO, 1)
    for path in guest.cache.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert [guest.outcome(FENCE, faults=BREAK_FENCE) for _ in range(2)] == [(NO, 1), (NO, 0)]


@pytest.mark.sanitize
def test_nothing_is_probed_without_a_cache_that_can_be_written(guest):
    for folder in (ROOT / "README.md/beneath a file", ""):
        result = guest.ask(f"--cache={folder}", FENCE)
        assert (result["answer"], result["devices"]) == ("unknown", 0)
        assert "cache folder" in result["reason"]
    guest.launch(FENCE)
    (path,) = guest.reports()
    path.unlink()
    path.mkdir()
    assert guest.outcome(FENCE) == ("unknown", 0)


def test_a_disk_with_room_for_the_marker_alone_is_not_probed_at_every_launch(guest):
    name = "subgroup.width"  # Its family has a long result.
    # These would meet the limit too: SwiftShader's memory, and Mesa's own cache.
    setting = {"driver": "lavapipe", "env": {"MESA_SHADER_CACHE_DISABLE": "true"}}
    guest.launch(name, **setting)
    (path,) = guest.reports()
    room = path.stat().st_size - 200
    path.unlink()

    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    guest.prepare = limit_files
    assert [guest.ask(name, **setting)["devices"] for _ in range(4)] == [1, 1, 1, 0]


def test_faulty_built_in_knowledge_gives_no_answer(guest, gputraits):
    assert guest.outcome(FENCE) == (YES, 1)
    whole = guest.program.read_bytes()
    guest.program = pathlib.Path(shutil.copy(guest.program, gputraits.home))
    guest.program.write_bytes(whole.replace(b'"rules":', b'"rules";'))
    launch = guest.launch(FENCE, "grid_barrier")
    assert launch.totals["devices"] == 0
    for result in launch.results:
        assert (result["answer"], result["invalid"]) == ("unknown", "1")
        assert "faulty db/advisories.json" in result["reason"]


def test_processes_that_ask_at_once_probe_once(guest):
    processes = [guest.start(FENCE, faults=SLOW_FENCE) for _ in range(3)]
    launches = [guest.finish(process) for process in processes]
    assert [launch.answers for launch in launches] == [{FENCE: YES}] * 3
    assert sum(launch.totals["devices"] for launch in launches) == 1


@pytest.mark.sanitize
def test_an_instance_that_is_too_old_is_named(guest):
    result = guest.ask("--minor=0", FENCE)
    assert (result["answer"], result["invalid"]) == ("unknown", "1")
    assert "1.1" in result["reason"]


def test_a_program_may_trap_floating_point_errors(guest):
    """A rate that fails is divided by no time."""
    assert guest.outcome("--trap-floats", "float32.gflops", faults="drop kernel=float32") == (
        "unknown", 1)


@pytest.mark.parametrize("form", ["libgputraits.so", "libgputraits.a"])
def test_it_shows_only_its_own_symbols(form):
    dynamic = ["--dynamic"] * form.endswith(".so")
    listing = subprocess.check_output(["nm", "--extern-only", *dynamic, BUILD / form], text=True)
    symbols = [line.split()[-2:] for line in listing.splitlines() if len(line.split()) > 1]
    shown = {name for kind, name in symbols if kind not in "Uw"}
    assert "gputraits_ask" in shown
    assert not [name for name in shown if not name.startswith("gputraits_")]
    assert not [name for _, name in symbols if name.startswith(("vk", "uv_", "sqlite3"))]


def test_it_is_under_a_megabyte(tmp_path):
    subprocess.run(["strip", "-o", tmp_path / "stripped", BUILD / "libgputraits.so"], check=True)
    assert (tmp_path / "stripped").stat().st_size < 1_000_000


def test_it_shares_a_program_with_volk_cjson_a_table_and_a_decimal_comma(gputraits):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", gputraits.home / "comma"],
                   check=True)
    env = gputraits.environment(["swiftshader"], env={"LOCPATH": gputraits.home, "LANG": "comma"})
    command = [BUILD / "tests/library/neighbours", gputraits.home / "cache", "subgroup.width"]
    for how in ("probed", "cached"):
        assert subprocess.check_output(command, env=env, text=True) == f"measured 4,0 {how}\n"


@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c99"], ["c++", "-xc++"]])
def test_its_header_and_a_generated_table_share_a_source_file(gputraits, compiler):
    gputraits.run("table", "--format", "c", "--output", gputraits.home / "table.h")
    headers = ['#include "table.h"\n', "#include <gputraits/vulkan.h>\n"]
    for order in (headers, headers[::-1]):
        subprocess.run([*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror",
                        f"-I{ROOT}/include", f"-I{gputraits.home}", "-"],
                       input="".join(order), text=True, check=True)


def test_query_probes_what_is_missing_and_no_more(gputraits):
    def query(*arguments, **setting):
        result = gputraits.run("query", "--json", *arguments, drivers=["swiftshader"], **setting)
        return json.loads(result.stdout)["advice"][FENCE]["answer"], result.stderr

    assert query(FENCE, status=3)[0] == "unknown"
    answer, progress = query(FENCE, "--probe")
    assert answer == YES and "[2/2]" in progress
    assert query(FENCE, "--probe") == (YES, "")
    refusal = gputraits.run("query", "--probe", "--name", "Mali-G78", status=2).stderr
    assert "this machine" in refusal
