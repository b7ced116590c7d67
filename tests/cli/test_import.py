"""import and forget."""

import contextlib
import copy
import json
import resource
import sqlite3
import subprocess

import pytest

from harness import current, validator

pytestmark = pytest.mark.sanitize


def make_report(run="run1"):
    holds = {"status": "holds", "trials": 9}
    return {
        "format": "gputraits-report", "format_version": 1, "id": run, "tool_version": "0.1.0",
        "started_at": "2027-01-02T07:00:00Z", "level": "standard", "seed": 7, "complete": True,
        "adapters": [{
            "identity": {"api": "vulkan", "name": 'Test "]}, \\', "vendor_id": 0xfffffff0,
                         "device_id": 0, "driver_id": 3, "driver_version": "1.2",
                         "driver_name": "test", "os": "linux"},
            "advertised": {"max_invocations": 256, "unified_memory": True},
            "traits": current({
                "subgroup.operations": holds,
                "future.verdict": {**holds, "reason": "é\n"},
                "future.figure": {"status": "measured", "value": 0.1 + 0.2, "spread": 0.5,
                                  "series": [{"y": 1, "x": 2.5, "value": -1e-300}]},
            }),
        }],
    }


def traits(report):
    return report["adapters"][0]["traits"]


def take(gputraits, content, status=0):
    """The counts that are not zero."""
    text = content if isinstance(content, str) else json.dumps(content)
    counts = json.loads(gputraits.run("import", "--json", "-", stdin=text, status=status).stdout)
    return {key: count for key, count in counts.items() if count}


def saved(gputraits):
    reports = json.loads(gputraits.run("export", "--all").stdout)
    for report in reports:
        validator("report").validate(report)
        for adapter in report["adapters"]:
            del adapter["advice"]
    return reports


def rows(gputraits):
    with contextlib.closing(sqlite3.connect(gputraits.db)) as connection:
        return [connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                for table in ("runs", "adapters", "results", "identities", "outcomes",
                              "sightings", "evidence", "family_evidence")]


def test_a_round_trip_loses_nothing_and_exports_no_origin(gputraits, tmp_path):
    gputraits.probe("swiftshader", only="loop", options=["--label", "rack 4"])
    take(gputraits, make_report())
    assert make_report() in saved(gputraits)
    path, other = tmp_path / "secret-place.json", tmp_path / "other.db"
    gputraits.run("export", "--all", "-o", path)
    assert gputraits.run("--db", other, "import", path).stdout == "2 runs added\n"
    assert gputraits.run("--db", other, "export", "--all").stdout == path.read_text()
    runs = json.loads(gputraits.run("--db", other, "history", "--json").stdout)["runs"]
    assert [run["origin"] for run in runs] == [str(path)] * 2
    assert take(gputraits, path.read_text()) == {"known": 2}


def test_layout_does_not_matter(gputraits):
    reports = [make_report(f"run{number}") for number in range(300)]
    assert take(gputraits, reports) == {"added": 300}
    pretty = json.dumps(reports, indent="\t", sort_keys=True).replace("\n", "\r\n")
    assert take(gputraits, "\ufeff\n" + pretty + "\n\n") == {"known": 300}
    assert take(gputraits, " [ ] ") == {}


def test_advice_is_derived(gputraits):
    report = make_report()
    report["adapters"][0]["advice"] = {"persistent_threads": {"answer": "yes", "because": []}}
    take(gputraits, report)
    advice = json.loads(gputraits.run("export").stdout)["adapters"][0]["advice"]
    assert advice["persistent_threads"]["answer"] == "unknown"
    assert advice["subgroup_operations"]["answer"] == "yes"


def test_a_fuller_report_completes_its_run(gputraits):
    whole, early = make_report(), {**make_report(), "complete": False}
    del traits(early)["future.verdict"]
    assert take(gputraits, early) == {"added": 1}
    assert take(gputraits, whole) == {"completed": 1}
    assert take(gputraits, early) == {"known": 1}
    assert saved(gputraits) == [whole]
    assert rows(gputraits) == [1] * 8
    labelled = copy.deepcopy(whole)
    labelled["adapters"][0]["local"] = {"label": "rack 4"}
    assert take(gputraits, [labelled, whole]) == {"completed": 1, "known": 1}


def test_a_redacted_report_is_known_again(gputraits):
    report = make_report()
    traits(report)["future.verdict"]["reason"] = "see /home/someone/log"
    assert take(gputraits, [report, report]) == {"added": 1, "known": 1}


@pytest.mark.parametrize("complete", [True, False])
def test_a_contradiction_keeps_both(gputraits, complete):
    first, second = {**make_report(), "complete": complete}, make_report()
    traits(first)["subgroup.operations"] = {"status": "violated", "probe_version": 1}
    take(gputraits, first)
    before = saved(gputraits)
    assert take(gputraits, second) == {"renamed": 1}
    assert take(gputraits, [second, first]) == {"known": 2}
    kept, renamed = saved(gputraits)
    assert [kept] == before
    assert renamed["id"].startswith("run1-") and {**renamed, "id": "run1"} == second


GOOD = json.dumps(make_report("good"))
NEXT = json.dumps(make_report("next"))
TRAIT = "adapters[0].traits.subgroup.operations"


def after_a_good_one(old, new):
    return f"[{GOOD},\n{NEXT.replace(old, new, 1)}]"


@pytest.mark.parametrize("text, message", [
    ("", "empty"),
    (GOOD[:-9], "ends early"),
    (f"[{GOOD}", "ends early"),
    (f"[{GOOD},\n{NEXT[:200]}", "report 2, which starts on line 2"),
    (f"[{GOOD},,]", "expected an object"),
    (f"[{GOOD} {NEXT}]", "expected a comma"),
    (f"[{GOOD}]]", "outside the JSON"),
    (f"{GOOD}\n{NEXT[:-1]}", "report 2, which starts on line 2"),
    ("[" * 9999, "ends early"),
    (f"[{GOOD}," + '{"a":' * 9999, "nested too deeply"),
    (after_a_good_one('"seed": 7', '"seed": "7"'), "seed: expected a number"),
    (after_a_good_one('"trials": 9', '"trials": 0'), f"{TRAIT}.trials"),
    (after_a_good_one('"trials": 9', '"failure": "hang", "trials": 9'), f"{TRAIT}.failure"),
    (after_a_good_one('"trials": 9', '"witness": "x", "trials": 9'), f"{TRAIT}.witness"),
    (after_a_good_one('"vulkan"', '"metal"'), "only on a probed adapter"),
    (after_a_good_one('"device_id": 0,', ""), "only on a probed adapter"),
], ids=range(16))
def test_a_bad_file_leaves_nothing_and_spares_the_others(gputraits, tmp_path, text, message):
    paths = [tmp_path / f"{name}.json" for name in ("before", "bad", "after")]
    for path in paths:
        path.write_text(text if path.stem == "bad" else json.dumps(make_report(path.stem)))
    result = gputraits.run("import", *paths, status=2)
    assert f"{paths[1]}: " in result.stderr and message in result.stderr
    assert result.stdout == "2 runs added, 1 file refused\n"
    assert rows(gputraits) == [2, 2, 2, 1, 1, 2, 1, 1]


def test_an_oversized_or_unreadable_file_is_refused(gputraits, tmp_path):
    text = f'[{GOOD}, {{"a": "{"x" * (33 << 20)}"}}]'
    result = gputraits.run("import", "-", tmp_path, tmp_path / "none", stdin=text, status=2)
    for cause in ("limit of 32 MiB", "Is a directory", "No such file"):
        assert cause in result.stderr
    assert saved(gputraits) == []


def test_waiting_for_input_keeps_no_writer_waiting(gputraits):
    with subprocess.Popen(gputraits.command("import", "-"), env=gputraits.environment(),
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as waiting:
        assert take(gputraits, GOOD) == {"added": 1}
        assert waiting.communicate(GOOD)[0] == "0 runs added, 1 already saved\n"


def test_a_file_that_is_half_read_keeps_no_writer_waiting(gputraits):
    half = json.dumps([make_report(f"run{number}") for number in range(1000)])[:-1]
    with subprocess.Popen(gputraits.command("import", "-"), env=gputraits.environment(),
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as waiting:
        waiting.stdin.write(half)  # More than a pipe holds, so most of it has been read.
        waiting.stdin.flush()
        assert take(gputraits, GOOD) == {"added": 1}
        assert rows(gputraits)[0] == 1
        assert waiting.communicate(f",{GOOD}]")[0] == "1000 runs added, 1 already saved\n"
    assert not list(gputraits.db.parent.glob("*-import-*"))


def test_long_files_are_judged_in_order_and_each_alone(gputraits, tmp_path):
    paths = [tmp_path / f"{name}.json" for name in ("a", "bad", "b", "worse", "c")]
    for path in paths:
        reports = [make_report(f"{path.stem}{number}") for number in range(400)]
        for number in {"bad": (390, 395), "worse": (3,)}.get(path.stem, ()):
            reports[number]["seed"] = "x"
        path.write_text(json.dumps(reports))
    result = gputraits.run("import", *paths, status=2)
    first, second = result.stderr.splitlines()
    assert "bad.json: in report 391," in first and "worse.json: in report 4," in second
    assert [run["id"] for run in json.loads(gputraits.run("export", "--all").stdout)] == [
        f"{name}{number}" for name in "abc" for number in range(400)]


def test_a_run_that_could_not_be_loaded_again_is_refused(gputraits):
    report = make_report()
    traits(report)["future.verdict"]["reason"] = "\x7f" * (6 << 20)  # Each is stored as \u007f.
    result = gputraits.run("import", "-", stdin=json.dumps(report, ensure_ascii=False), status=2)
    assert "as it would be stored" in result.stderr
    assert saved(gputraits) == []


def test_a_full_disk_takes_none_of_a_file(gputraits):
    take(gputraits, GOOD)
    result = subprocess.run(
        gputraits.command("import", "-"), env=gputraits.environment(), capture_output=True,
        input=json.dumps([make_report(f"run{number}") for number in range(2000)]), text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 19, 1 << 19)),
        restore_signals=False)
    assert result.returncode == 6 and "disk is full" in result.stderr
    assert rows(gputraits)[0] == 1


def test_forget_removes_all_of_the_runs_or_none(gputraits):
    assert "no saved run" in gputraits.run("forget", "a", status=2).stderr
    assert not gputraits.db.exists()
    take(gputraits, [make_report(run) for run in ("a1", "a2", "b1")])
    for runs, message in ((["b", "c"], "no saved run"), (["a1", "a"], "more than one"),
                          ([""], "not the start")):
        assert message in gputraits.run("forget", *runs, status=2).stderr
    assert gputraits.run("forget", "b", "a2", "b1").stdout == "forgot b1\nforgot a2\n"
    assert saved(gputraits) == [make_report("a1")]
    gputraits.run("forget", "a")
    assert rows(gputraits) == [0] * 8


def test_a_forgotten_run_no_longer_answers(gputraits):
    passed, failed = make_report("passed"), make_report("failed")
    traits(failed)["subgroup.operations"]["status"] = "violated"
    take(gputraits, [passed, failed])
    query = ("query", "subgroup_operations", "--vendor", 0xfffffff0, "--os", "linux",
             "--name", passed["adapters"][0]["identity"]["name"], "--driver-info", "1.2",
             "--driver", "test")
    for run, status in (("failed", 1), ("passed", 0)):
        gputraits.run(*query, status=status)
        gputraits.run("forget", run)
    gputraits.run(*query, status=3)
