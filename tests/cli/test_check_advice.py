"""What the gate's outputs begin with, and text that must not become a line of a CI log."""

import json
import re
import shlex

import junitparser
import pytest

from samples import HOLDS, VIOLATED, adapter, write_report

pytestmark = pytest.mark.sanitize

WIDTH, OPERATIONS = "subgroup.width_as_advertised", "subgroup.operations"
REPEAT = "gputraits probe --only {} --level quick --seed 7 --adapter {}"


@pytest.fixture
def files(tmp_path):
    """The first adapter has a fix. The second has a fix and, after it, a regression."""
    def run(name, first, second):
        return write_report(tmp_path / name, adapter({OPERATIONS: first}),
                            adapter({OPERATIONS: first, WIDTH: second}, name="Other", device_id=3))

    return run("before.json", VIOLATED, HOLDS), run("after.json", HOLDS, VIOLATED)


@pytest.mark.parametrize("options", [[], ["--markdown", "-"], ["--junit", "-"], ["--json"], None])
def test_advice_comes_first_and_regressions_before_fixes(gputraits, files, options):
    before, after = files
    text = (gputraits.run("diff", before, after) if options is None else gputraits.run(
        "check", "--baseline", before, "--report", after, *options, status=1)).stdout
    places = [text.index(REPEAT.format(*change)) for change in (
        ("fixed_subgroup_width", "0001:0003"), ("subgroup_operations", "0001:0002"),
        ("subgroup_operations", "0001:0003"))]
    assert places == sorted(places)
    assert text.rindex(WIDTH) > places[-1]
    if options not in (["--junit", "-"], ["--json"]):
        assert text.rindex(WIDTH) < text.rindex(OPERATIONS)


def test_scripts_and_ci_services_get_the_advice(gputraits, files, tmp_path):
    result = gputraits.run("check", "--baseline", files[0], "--report", files[1], "--json",
                           "--junit", tmp_path / "junit.xml", status=1)
    assert json.loads(result.stdout)["advice"][0] == {
        "name": "fixed_subgroup_width", "adapter": 1, "before": "yes", "after": "no",
        "because": [WIDTH], "repeat": REPEAT.format("fixed_subgroup_width", "0001:0003")}
    case = next(iter(next(iter(junitparser.JUnitXml.fromfile(str(tmp_path / "junit.xml"))))))
    assert case.name == "fixed_subgroup_width on Other"
    assert "was yes, and is now no" in case.result[0].message


@pytest.mark.parametrize("api, route", [("vulkan", "--runtime wgpu"), ("metal", "--api metal")])
def test_the_command_takes_the_route_of_the_run(gputraits, tmp_path, api, route):
    before, after = (write_report(tmp_path / f"{result['status']}.json",
                                  adapter({OPERATIONS: result}, api=api, runtime="wgpu 27.0.4"),
                                  format_version=2) for result in (HOLDS, VIOLATED))
    for command in (("diff", before, after), ("show", "--verbose", after)):
        assert f"Repeat: gputraits probe {route} --only subgroup" in gputraits.run(*command).stdout


def test_the_command_repeats_the_regression(gputraits, tmp_path):
    setting = {"drivers": ["lavapipe", "swiftshader"],
               "faults": f"swap op=334 to=335 adapter=Swift after={tmp_path}/broken"}
    command = "check", "--baseline", tmp_path / "baseline.json"
    gputraits.run(*command, "--update", "--level", "quick", "--only", "subgroup", **setting)
    (tmp_path / "broken").touch()
    (change,) = json.loads(gputraits.run(*command, "--json", status=1, **setting).stdout)["advice"]
    again = gputraits.run(*shlex.split(change["repeat"])[1:], "--json", **setting)
    (found,) = json.loads(again.stdout)["adapters"]
    assert found["advice"]["subgroup_operations"]["answer"] == "no"


@pytest.mark.parametrize("text", [
    "GPU\n::error::x", "GPU\nPassed.", "::error::x", "w" * 99 + " ::error::x", "a ##[error]x",
    "a ##vso[task.complete]x"], ids=["line", "forged", "start", "wrapped", "github", "azure"])
def test_a_drivers_text_is_neither_a_line_nor_a_command(gputraits, tmp_path, text):
    broken = {**VIOLATED, "reason": text, "witness": text.replace("Passed", "")}
    before = write_report(tmp_path / "before.json", adapter({OPERATIONS: HOLDS}))
    after = write_report(tmp_path / "after.json", adapter(
        {OPERATIONS: broken}, name=text, driver_name=text, driver_info=text, driver_version=text))
    check = "check", "--baseline", before, "--report", after
    for command in (check, (*check, "--markdown", "-"), (*check, "--junit", "-"),
                    (*check, "--expect-adapter", "absent"), ("diff", before, after),
                    ("show", after, "--verbose")):
        result = gputraits.run(*command, status=None)
        output = result.stdout + result.stderr
        assert result.returncode != 2, output
        assert not re.search(r"^\s*(::|Passed)|##\w*\[", output, re.MULTILINE), command


def test_a_live_drivers_name_stays_on_its_line(gputraits):
    for command in (["list"], ["probe", "--only", "loop"], ["history"], ["query"]):
        result = gputraits.run(*command, drivers=["swiftshader"], status=None,
                               faults="rename name=::error::x")
        assert "error::x" in result.stdout
        assert not re.search(r"(^|\s)::", result.stdout + result.stderr), command


def test_what_a_driver_logs_is_passed_on_as_text(gputraits):
    """A character and a command are each cut in two, and the last line has no end."""
    pieces = {"device": "::error::x%0d%0a%1b[2J%09caf%c3", "compile": "%a9%20#",
              "dispatch": "#[error]x%0alast"}
    faults = "; ".join(f"print at={at} text={text} end= only=1" for at, text in pieces.items())
    result = gputraits.run("probe", "--only", "loop", drivers=["swiftshader"], faults=faults)
    assert "\\x3a:error::x\n\\x1b[2J caf\u00e9 \\x23#[error]x\n" in result.stderr
    assert "last\n" in result.stderr
