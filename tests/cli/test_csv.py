"""export --format csv, and how a format is chosen."""

import csv
import io
import json
import os
import subprocess

import pytest

from samples import HOLDS, HOSTILE, VIOLATED, adapter, figure, report, spelt_out

pytestmark = pytest.mark.sanitize


def parse(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))


def rows_of(gputraits, run):
    text = gputraits.run("export", "-", "--format", "csv", stdin=json.dumps(run)).stdout
    rows = parse(text)
    assert text.count("\n") == len(rows) + 1
    assert all(None not in row and None not in row.values() for row in rows)
    return rows


def test_a_row_for_each_adapter_and_trait(gputraits):
    traits = {"progress.obe": VIOLATED, "future.drift": figure(-1.25e-7, 0.5, unit="ns")}
    other = {**adapter(name="Other, \"GPU\" é"), "altered_by": ["a"]}
    run = report(adapter(traits), other, label="n1")
    rows = rows_of(gputraits, run)
    assert [(row["adapter"], row["trait"]) for row in rows] == [
        (str(i), name) for i, one in enumerate(run["adapters"]) for name in one["traits"]]
    assert rows[2] == {
        "run": run["id"], "started_at": run["started_at"], "label": "n1", "level": "quick",
        "complete": "true", "adapter": "0", "name": "Sample GPU", "api": "vulkan",
        "vendor_id": "0x0001", "device_id": "0x0002", "type": "discrete", "driver_name": "",
        "driver_version": "1.0", "os": "", "runtime": "", "altered": "false",
        "trait": "future.drift",
        "status": "measured", "failure": "", "value": "-1.25e-07", "unit": "ns", "spread": "0.5",
        "noisy": "false", "trials": "0", "probe_version": "1", "reason": ""}
    assert (rows[1]["status"], rows[1]["value"], rows[1]["reason"]) == (
        "violated", "", "it starved")
    assert (rows[-1]["name"], rows[-1]["altered"]) == ("Other, \"GPU\" é", "true")


@pytest.mark.parametrize("text, expected", [
    *((text, "'" + text) for text in ["=1+1", "+1", "-1+2", "@SUM(A1)", "  =1", "＝1", '"=1']),
    ("a;=1+1", "a;'=1+1"), ("\t=1", r"\x09=1"), ("\r=1", r"\x0d=1"), ("a-b=c", "a-b=c"),
    *((text, spelt_out(text)) for text in HOSTILE if text != "=1+1")])
def test_text_stays_text(gputraits, text, expected):
    traits = {"future.rate": figure(1, unit=text, reason=text)}
    run = report(adapter(traits, name=text, driver_version=text), label=text)
    row = rows_of(gputraits, run)[-1]
    for column in ("name", "driver_version", "label", "unit", "reason"):
        assert row[column] == expected


def test_all_has_one_header_and_every_run(gputraits):
    assert parse(gputraits.run("export", "--all", "--format", "csv").stdout) == []
    runs = [report(adapter({"progress.obe": HOLDS}), day=day) for day in (2, 1)]
    gputraits.run("import", "-", stdin=json.dumps(runs))
    rows = parse(gputraits.run("export", "--all", "--format", "csv").stdout)
    assert [row["run"] for row in rows] == [runs[1]["id"]] * 2 + [runs[0]["id"]] * 2


def wide_run(adapters, traits, **head):
    """Each of its rows repeats 16 KB."""
    texts = dict.fromkeys(["name", "driver_name", "driver_version", "os"], "\1" * 1000)
    return report(*[adapter({f"future.t{n}": HOLDS for n in range(traits)}, **texts)] * adapters,
                  **head)


def test_a_run_with_long_rows_is_whole_and_in_its_place(gputraits):
    runs = [report(adapter(), day=1), wide_run(2, 40, day=2), report(adapter(), day=3)]
    gputraits.run("import", "-", stdin=json.dumps(runs))
    assert [(row["run"], row["trait"])
            for row in parse(gputraits.run("export", "--all", "--format", "csv").stdout)] == [
        (run["id"], name) for run in runs for one in run["adapters"] for name in one["traits"]]


@pytest.mark.parametrize("which", [(), ("--all",)])
def test_long_rows_are_not_held_in_memory(gputraits, which):
    gputraits.run("import", "-", stdin=json.dumps(wide_run(40, 600)))  # 384 MB of CSV
    with subprocess.Popen(gputraits.command("export", "--format", "csv", *which),
                          env=gputraits.environment(), stdout=subprocess.DEVNULL) as export:
        _, status, usage = os.wait4(export.pid, 0)
    assert status == 0 and usage.ru_maxrss < 300 << 10


@pytest.mark.parametrize("name, options, start", [
    ("a.csv", (), "run,"), ("a.HTML", (), "<!DOCTYPE"), ("a.htm", (), "<!DOCTYPE"),
    ("a.csv.json", (), "{"), ("csv", (), "{"), ("a.html", ("--format", "json"), "{")])
def test_the_extension_chooses_the_format(gputraits, tmp_path, name, options, start):
    gputraits.run("export", "-", "-o", tmp_path / name, *options,
                  stdin=json.dumps(report(adapter())))
    assert (tmp_path / name).read_text().startswith(start)
