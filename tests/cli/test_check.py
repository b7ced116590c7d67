"""The gate on report files: its exit codes, its files, the expectations and --update."""

import json

import junitparser
import markdown_it
import pytest

from harness import ROOT, validator
from samples import (ERROR, HOLDS, INCONCLUSIVE, SKIPPED, UNSUPPORTED, VIOLATED, adapter, changes,
                     figure, write_report)

pytestmark = pytest.mark.sanitize

VERDICT, RATE, AIMLESS = "progress.obe", "shared.read_gbps", "memory.unfenced_reorderings"
USUAL = {VERDICT: HOLDS, RATE: figure(100), AIMLESS: figure(20)}


def gpu(traits=(), **identity):
    return adapter({**USUAL, **dict(traits)}, **identity)


def check(gputraits, adapters, *options, status, baseline=(gpu(),), **members):
    return gputraits.run(
        "check", "--baseline", write_report(gputraits.home / "baseline.json", *baseline),
        "--report", write_report(gputraits.home / "today.json", *adapters, **members), *options,
        status=status)


def expecting(gputraits, traits, **members):
    path = gputraits.home / "expectations.json"
    path.write_text(json.dumps({"format": "gputraits-expectations", "format_version": 1,
                                "traits": traits, **members}))
    return "--expectations", path


def endings(path):
    """The JUnit cases that did not pass, once each suite's totals are seen to be right."""
    found = {}
    for suite in junitparser.JUnitXml.fromfile(str(path)):
        stated = (suite.tests, suite.failures, suite.errors, suite.skipped)
        suite.update_statistics()
        assert stated == (suite.tests, suite.failures, suite.errors, suite.skipped)
        found.update({case.name: type(case.result[0]).__name__ for case in suite if case.result})
    return found


@pytest.mark.parametrize("adapters, options, members, status, cases", [
    ([gpu(driver_version="2.0"), gpu(name="Other", device_id=3)], [], {}, 0, {}),
    ([gpu({AIMLESS: figure(0), "future.thing": HOLDS})], [], {}, 0, {AIMLESS: "Skipped"}),
    ([gpu({RATE: figure(80)})], [], {}, 1, {RATE: "Failure"}),
    ([gpu({VERDICT: VIOLATED})], [], {}, 1, {VERDICT: "Failure"}),
    ([gpu({VERDICT: INCONCLUSIVE, RATE: SKIPPED})], [], {}, 1,
     {VERDICT: "Failure", RATE: "Failure"}),
    ([gpu({AIMLESS: None})], [], {}, 1, {AIMLESS: "Failure"}),
    ([gpu(name="llvmpipe", device_id=0)], [], {}, 1, {"adapter": "Failure"}),
    ([], [], {}, 4, {"check": "Error", "adapter": "Failure"}),
    ([gpu()], ["--expect-adapter", "H100"], {}, 4, {"check": "Error", "adapter": "Failure"}),
    ([gpu(), gpu(name="H100", device_id=3)], ["--expect-adapter", "H100"], {}, 4,
     {"check": "Error", "adapter": "Failure"}),
    ([gpu()], ["--expect-adapter", "1:2"], {}, 0, {}),
    ([gpu({VERDICT: ERROR})], [], {}, 5, {"check": "Error", VERDICT: "Error"}),
    ([gpu()], [], {"complete": False}, 5, {"check": "Error"}),
    ([gpu()], [], {"level": "thorough"}, 0, {}),
    ([{**gpu(), "altered_by": ["RADV_DEBUG"]}], [], {}, 1, {"check": "Error"}),
])
def test_the_exit_code_and_every_output_agree(gputraits, tmp_path, adapters, options, members,
                                              status, cases):
    junit, summary = tmp_path / "junit.xml", tmp_path / "summary.md"
    text = check(gputraits, adapters, "--junit", junit, "--markdown", summary, *options,
                 status=status, **members).stdout
    assert {name: ending for name, ending in endings(junit).items() if " on " not in name} == cases
    for output in (text, summary.read_text()):
        assert ("Failed" if status else "Passed") in output
        assert all(name in output for name in cases if "." in name)
    result = check(gputraits, adapters, "--json", *options, status=status, **members)
    assert json.loads(result.stdout)["passed"] == (status == 0)
    assert not gputraits.db.exists()


def test_a_run_that_could_not_tell_is_not_called_a_change(gputraits):
    assert "lacks results" in check(gputraits, [gpu({VERDICT: INCONCLUSIVE})], status=1).stdout


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_a_lower_level_neither_passes_nor_becomes_the_baseline(gputraits, tmp_path, options):
    baseline = write_report(tmp_path / "baseline.json", gpu(), level="standard")
    before = baseline.read_text()
    result = gputraits.run("check", "--baseline", baseline, *options,
                           "--report", write_report(tmp_path / "today.json", gpu()), status=1)
    assert "--level standard" in " ".join(result.stdout.split())
    assert baseline.read_text() == before


def test_only_an_alteration_that_the_baseline_lacks_fails(gputraits):
    one, both = ({**gpu(), "altered_by": names} for names in (["A"], ["A", "VK_LAYER_B"]))
    assert "VK_LAYER_B altered" in check(gputraits, [both], baseline=[one], status=1).stdout
    check(gputraits, [both], "--update", baseline=[one], status=0)
    check(gputraits, [one], baseline=[one], status=0)
    check(gputraits, [gpu()], baseline=[one], status=0)


def test_one_of_two_identical_gpus_is_missed(gputraits):
    assert "missing" in check(gputraits, [gpu()], baseline=[gpu(), gpu()], status=1).stdout


def test_hostile_text_stays_text(gputraits, tmp_path):
    name = '<script>"&amp;]]> | `a` *b* _c_ [d](e) \\| ~~f~~ é\033[2J\uffff\n# g'
    shown = name.replace("\033", "\\x1b").replace("\n", "\\x0a").replace("\uffff", r"\xef\xbf\xbf")
    junit, summary = tmp_path / "junit.xml", tmp_path / "summary.md"
    violated = {**VIOLATED, "reason": name, "witness": name}
    result = check(gputraits, [gpu({VERDICT: violated}, name=name, driver_name=name)],
                   "--junit", junit, "--markdown", summary, status=1)
    assert "\033" not in result.stdout
    suite = list(junitparser.JUnitXml.fromfile(str(junit)))[1]
    (failure,) = [case.result[0] for case in suite if case.result]
    assert suite.name == shown and shown in failure.message and failure.text.endswith(shown)
    tokens = markdown_it.MarkdownIt().enable(["table", "strikethrough"]).parse(summary.read_text())
    spans = [span for token in tokens for span in token.children or []]
    assert {span.type for span in spans} == {"text", "strong_open", "strong_close"}
    assert [span.content for span in spans].count(shown) == 2  # the heading and the table's cell


def test_the_most_specific_expectation_applies(gputraits):
    later = gpu({VERDICT: INCONCLUSIVE, RATE: figure(80), AIMLESS: figure(40)})
    traits = {RATE: {"tolerance_percent": 25}, "shared": {"tolerance_percent": 1},
              AIMLESS: {"tolerance_percent": 50},
              "progress": {"skip": True, "reason": "a busy rack"}}
    result = check(gputraits, [later], "--json", *expecting(gputraits, traits), status=1)
    assert changes(result.stdout) == [{VERDICT: "excused", AIMLESS: "changed"}]
    del traits[AIMLESS]
    text = check(gputraits, [later], *expecting(gputraits, traits), status=0).stdout
    assert "the expectations skip it: progress.obe (a busy rack)" in text


def test_a_tolerance_for_all_covers_timings_alone(gputraits):
    size = "shared.max_bytes"
    result = check(gputraits, [gpu({RATE: figure(80), AIMLESS: figure(40), size: figure(80)})],
                   "--json", *expecting(gputraits, {"*": {"tolerance_percent": 25}}),
                   baseline=[gpu({size: figure(100)})], status=1)
    assert changes(result.stdout) == [{AIMLESS: "excused", size: "worse"}]


@pytest.mark.parametrize("before, after", [(figure(9), UNSUPPORTED), (UNSUPPORTED, figure(9)),
                                           (VIOLATED, figure(9)), (VIOLATED, INCONCLUSIVE)])
def test_noise_excuses_a_figure_but_not_a_verdict(gputraits, before, after):
    check(gputraits, [gpu({AIMLESS: after})], baseline=[gpu({AIMLESS: before})], status=1)
    check(gputraits, [gpu({RATE: after}, type="cpu")], baseline=[gpu({RATE: before}, type="cpu")],
          status=int(before == VIOLATED))


def test_a_skip_excuses_no_new_violation_and_no_error(gputraits):
    skip = expecting(gputraits, {VERDICT: {"skip": True}})
    check(gputraits, [gpu({VERDICT: VIOLATED})], *skip, status=1)
    check(gputraits, [gpu({VERDICT: ERROR})], *skip, status=5)
    check(gputraits, [gpu()], *skip, baseline=[gpu({VERDICT: VIOLATED})], status=0)


def test_the_example_expectations_are_valid_as_windows_saves_them(gputraits, tmp_path):
    text = (ROOT / "examples/farm/expectations.json").read_text()
    validator("expectations").validate(json.loads(text))
    (tmp_path / "saved.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    check(gputraits, [gpu({"bandwidth.read_gbps": figure(80)})], "--expectations",
          tmp_path / "saved.json", baseline=[gpu({"bandwidth.read_gbps": figure(100)})], status=0)


@pytest.mark.parametrize("traits, members, message", [
    ({RATE: {"tolerance": 0.2}}, {}, "tolerance: unknown key"),
    ({RATE: {"tolerance_percent": "20%"}}, {}, "tolerance_percent"),
    ({RATE: {"tolerance_percent": -1}}, {}, "negative"),
    ({RATE: {"skip": True, "tolerance_percent": 1}}, {}, "either"),
    ({RATE: {}}, {}, "either"),
    ({"shared.*": {"skip": True}}, {}, "no such trait"),
    ({}, {"format_version": 2}, "format_version"),
    ({}, {"skips": []}, "skips: unknown key"),
])
def test_bad_expectations_are_refused_by_field(gputraits, traits, members, message):
    options = expecting(gputraits, traits, **members)
    assert message in check(gputraits, [gpu()], *options, status=2).stderr
    assert not validator("expectations").is_valid(json.loads(options[1].read_text()))


def test_a_baseline_that_could_not_fail_is_refused(gputraits, tmp_path):
    blind = adapter({"loop.uncapped": INCONCLUSIVE})
    assert "no adapter" in check(gputraits, [gpu()], baseline=[], status=2).stderr
    assert "nothing would be" in check(gputraits, [blind], baseline=[blind], status=2).stderr
    skip = expecting(gputraits, {"*": {"skip": True}})
    assert "nothing would be" in check(gputraits, [gpu()], *skip, status=2).stderr
    cut = write_report(tmp_path / "cut.json", gpu(), complete=False)
    assert "interrupted" in gputraits.run("check", "--baseline", cut, status=2).stderr
    assert "cannot read" in gputraits.run("check", "--baseline", "absent", status=2).stderr
    assert "needs --baseline" in gputraits.run("check", status=2).stderr


@pytest.mark.parametrize("name", ["baseline.json", "link.json"])
def test_a_file_is_not_checked_against_itself(gputraits, tmp_path, name):
    baseline = write_report(tmp_path / "baseline.json", gpu())
    (tmp_path / "link.json").symlink_to(baseline)
    result = gputraits.run("check", "--baseline", baseline, "--report", tmp_path / name, status=2)
    assert "--baseline and --report name the same file" in result.stderr


def test_an_output_never_replaces_an_input_and_a_lost_one_exits_with_6(gputraits, tmp_path):
    for path in (tmp_path / "baseline.json", tmp_path / "today.json", gputraits.db):
        assert "--junit" in check(gputraits, [gpu()], "--junit", path, status=2).stderr
    result = check(gputraits, [gpu()], "--junit", tmp_path / "no/junit.xml", "--markdown", "-",
                   status=6)
    assert "cannot write" in result.stderr and result.stdout.startswith("## ")


@pytest.mark.parametrize("adapters, members, status", [
    ([gpu({VERDICT: VIOLATED, RATE: figure(50)}), gpu(name="Other", device_id=3)], {}, 0),
    ([gpu({VERDICT: INCONCLUSIVE})], {}, 1),
    ([gpu({VERDICT: None})], {}, 1),
    ([gpu(name="llvmpipe", device_id=0)], {}, 1),
    ([gpu({VERDICT: ERROR})], {}, 5),
    ([gpu()], {"complete": False}, 5),
])
def test_only_a_whole_run_becomes_the_baseline(gputraits, tmp_path, adapters, members, status):
    result = check(gputraits, adapters, "--update", baseline=[gpu({"retired.trait": HOLDS})],
                   status=status, **members)
    baseline = json.loads((tmp_path / "baseline.json").read_text())
    assert (baseline["id"], len(baseline["adapters"])) == ("baseline" if status else "today", 1)
    assert ("left the baseline alone" if status else "Updated the baseline") in result.stdout
