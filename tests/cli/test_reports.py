"""Reading reports, and what show, export and traits make of them."""

import json
import os
import pty
import subprocess

import pytest

from harness import checked_report, current

pytestmark = pytest.mark.sanitize

NEEDS = ["loop.uncapped", "progress.obe", "progress.obe_across_barrier", "progress.queue_leader",
         "progress.queue_batched", "progress.mutex", "progress.work_queue", "fence.in_branch",
         "barrier.grid", "memory.message_passing", "memory.coherence"]


def report(traits=(), name="Sample GPU", **members):
    holding = {need: {"status": "holds", "trials": 9} for need in NEEDS}
    return json.dumps({
        "format": "gputraits-report", "format_version": 1, "id": "abc", "tool_version": "0.1.0",
        "started_at": "2027-01-02T07:00:00Z", "level": "quick", "seed": 7,
        "adapters": [{"identity": {"api": "vulkan", "name": name, "device_id": 4294967295},
                      "traits": current({**holding, **dict(traits)}),
                      "advice": {"lane_spin_lock": {"answer": "yes", "because": []}}}],
        **members}, indent=1)


VIOLATED = {"progress.obe": {"status": "violated", "reason": "It starved.",
                             "witness": "first line\nsecond line"}}
SWEPT = {"future.rate": {"status": "measured", "value": 33350.5, "unit": "GB/s", "spread": 0.01,
                         "series": [{"width": 16, "value": 12345.25}]}}


def test_advice_is_derived_and_unknown_traits_are_kept(gputraits):
    text = gputraits.run("export", "-", stdin=report(SWEPT)).stdout
    (adapter,) = checked_report(text)["adapters"]
    assert adapter["advice"]["persistent_threads"]["answer"] == "yes"
    assert adapter["advice"]["persistent_threads"]["because"] == NEEDS
    assert adapter["advice"]["lane_spin_lock"]["answer"] == "unknown"
    assert adapter["traits"]["future.rate"] == current(SWEPT)["future.rate"]
    assert gputraits.run("show", "--json", "-", stdin=text).stdout == text


def test_the_summary_leads_with_advice_and_verbose_has_the_rest(gputraits):
    text = report({**VIOLATED, **SWEPT}, complete=False)
    summary = gputraits.run("show", "-", stdin=text).stdout
    assert summary.index("no       persistent_threads") < summary.index("It starved.")
    assert "WGSL" in summary and "incomplete" in summary
    everything = gputraits.run("show", "-v", "-", stdin=text).stdout
    for detail in ("33,351 GB/s", "12,345", "second line",
                   "--only progress --level quick --seed 7"):
        assert detail in everything and detail not in summary


def test_the_summary_has_no_row_for_what_was_skipped(gputraits):
    skipped = {"status": "skipped", "reason": "The level leaves it out."}
    text = report({"shared.read_gbps": skipped})
    summary = " ".join(gputraits.run("show", "-", stdin=text).stdout.split())
    assert "You can use these here yes persistent_threads" in summary
    assert "shared.read_gbps" not in summary and "1 skipped" in summary
    assert "The level leaves it out." in gputraits.run("show", "-v", "-", stdin=text).stdout


def test_what_the_adapter_lacks_is_told_once(gputraits):
    text = report({"float16.correct": {"status": "unsupported", "reason": "unadvertised"}})
    assert gputraits.run("show", "-", stdin=text).stdout.count("unadvertised") == 1


def test_one_crash_is_told_once(gputraits):
    crashed = {"status": "error", "failure": "crash", "reason": "The driver crashed."}
    text = report({f"future.t{i}": crashed for i in range(30)})
    summary = gputraits.run("show", "-", stdin=text).stdout
    assert summary.count("The driver crashed.") == 1 and "likewise 29 more" in summary


def on_terminal(gputraits, *arguments, **setting):
    reader, writer = pty.openpty()
    with subprocess.Popen(gputraits.command(*arguments), env=gputraits.environment(**setting),
                          stdout=writer, stderr=writer) as process:
        os.close(writer)
        output = b""
        with pytest.raises(OSError):
            while True:
                output += os.read(reader, 4096)
    os.close(reader)
    assert process.returncode == 0
    return output.decode()


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False),
                                           ({"NO_COLOR": ""}, True), ({"TERM": "dumb"}, False)])
def test_colour_is_optional_and_names_stay_text(gputraits, tmp_path, env, coloured):
    path = tmp_path / "report.json"
    path.write_text(report(name="a\033[2J\u009b\u202e\n%s\u00e9"))
    output = on_terminal(gputraits, "show", path, env=env)
    assert ("\033" in output) == coloured
    assert "a\\x1b[2J\\xc2\\x9b\\xe2\\x80\\xae\\x0a%s\u00e9" in output


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(gputraits):
    probe = ("probe", "--only", "loop", "--level", "quick")
    progress, _ = on_terminal(gputraits, *probe, drivers=["swiftshader"]).split("Run ", 1)
    assert "[" + " " * 20 + "]" in progress and "\n" not in progress
    assert "\r\033[K" in progress.rsplit("]", 1)[1]
    log = gputraits.run(*probe, drivers=["swiftshader"]).stderr
    assert "[1/1] " in log and "\033" not in log


def test_a_file_saved_on_windows_reads_the_same(gputraits, tmp_path):
    path = tmp_path / "report.json"
    path.write_text(report(), encoding="utf-8-sig", newline="\r\n")
    assert gputraits.run("show", path).stdout == gputraits.run("show", "-", stdin=report()).stdout


@pytest.mark.parametrize("text, message", [
    (report()[:200], "ends early"),
    (report(format_version=3), "format_version: 3 is newer"),
    (report(format="other"), "not a report"),
    (report(seed=-1), "seed: expected a whole number"),
    (report(name=3), "adapters[0].identity.name: expected a string, found a number"),
    (report({"a.b": {"status": "Holds"}}), "adapters[0].traits.a.b.status: expected one of"),
    (report({"a.b": {"status": "measured"}}), "a.b.value: missing"),
    (f"[{report()}, {report()}]", "where one report was expected"),
    ('{"a": [' + "0," * 2000000 + "0]}", "limit of 2000000 values"),
    (" " * (33 << 20), "limit of 32 MiB"),
], ids=lambda value: value[:24] if len(value) < 99 else "")
def test_a_bad_report_is_refused_by_field_and_replaces_nothing(gputraits, tmp_path, text, message):
    source, target = tmp_path / "in.json", tmp_path / "out.json"
    source.write_text(text)
    target.write_text("precious")
    complaint = gputraits.run("export", source, "-o", target, status=2).stderr
    assert message in complaint and "in.json" in complaint
    assert target.read_text() == "precious"
    assert sorted(tmp_path.iterdir()) == [source, target]


def test_output_follows_a_link_and_keeps_permissions(gputraits, tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    gputraits.run("export", "-", "-o", link, stdin=report())
    assert checked_report(target.read_text())["id"] == "abc"
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    gputraits.run("export", "-", "-o", tmp_path / "no/folder", stdin=report(), status=6)


def test_traits_explains_everything_or_one_thing(gputraits):
    everything = json.loads(gputraits.run("traits", "--json").stdout)
    assert {"persistent_threads", "grid_barrier"} < set(everything["advice"])
    text = gputraits.run("traits").stdout
    assert all(name in text and trait["meaning"] for name, trait in everything["traits"].items())
    picked = json.loads(gputraits.run("traits", "lane_spin_lock", "--json").stdout)
    assert list(picked["advice"]) == ["lane_spin_lock"]
    needs = picked["advice"]["lane_spin_lock"]["needs"]
    assert {"loop.uncapped"} <= set(picked["traits"]) <= set(needs)
