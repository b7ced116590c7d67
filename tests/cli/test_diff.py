"""The rules of comparison, and the command that shows one."""

import json

import pytest

from samples import (ERROR, HOLDS, INCONCLUSIVE, SKIPPED, UNSUPPORTED, VIOLATED, adapter, changes,
                     figure, write_report)

pytestmark = pytest.mark.sanitize

VERDICT, RATE, TIME = "progress.obe", "shared.read_gbps", "barrier.latency_ns"
COUNT, WIDTH, AIMLESS = "occupancy.workgroups", "subgroup.width", "memory.unfenced_reorderings"


def diff(gputraits, before, after, *options, status=0):
    return gputraits.run("diff", write_report(gputraits.home / "before.json", *before),
                         write_report(gputraits.home / "after.json", *after), *options,
                         status=status).stdout


RULES = [
    (VERDICT, HOLDS, HOLDS, None),
    (VERDICT, VIOLATED, VIOLATED, None),
    (VERDICT, SKIPPED, SKIPPED, None),
    (VERDICT, HOLDS, VIOLATED, "changed"),
    (VERDICT, VIOLATED, HOLDS, "changed"),
    (VERDICT, HOLDS, UNSUPPORTED, "changed"),
    (VERDICT, UNSUPPORTED, HOLDS, "changed"),
    (VERDICT, {**VIOLATED, "value": 65535}, {**VIOLATED, "value": 255}, "changed"),
    (VERDICT, HOLDS, INCONCLUSIVE, "unresolved"),
    (VERDICT, VIOLATED, SKIPPED, "unresolved"),
    (VERDICT, UNSUPPORTED, INCONCLUSIVE, "unresolved"),
    (VERDICT, HOLDS, None, "missing"),
    (VERDICT, ERROR, ERROR, "error"),
    (VERDICT, INCONCLUSIVE, INCONCLUSIVE, "excused"),
    (VERDICT, INCONCLUSIVE, HOLDS, "new"),
    (VERDICT, INCONCLUSIVE, VIOLATED, "changed"),
    (VERDICT, None, HOLDS, "new"),
    (VERDICT, None, VIOLATED, "changed"),
    (RATE, figure(100), figure(91), None),
    (RATE, figure(100), figure(80), "worse"),
    (RATE, figure(100), figure(120), "better"),
    (RATE, figure(100, 0.3, noisy=True), figure(70), "excused"),
    (RATE, figure(100, 0.3, noisy=True), figure(50), "worse"),
    (RATE, figure(100), figure(80, 3, noisy=True), "worse"),
    (RATE, figure(100), SKIPPED, "unresolved"),
    (RATE, figure(100, unit="GB/s"), figure(100, unit="MB/s"), "changed"),
    (TIME, figure(100), figure(120), "worse"),
    (TIME, figure(100), figure(80), "better"),
    (TIME, figure(0), figure(0), None),
    (TIME, figure(9, 0.01, {1: 9, 2: 10}), figure(9, 0.01, {2: 12, 1: 9}), "worse"),
    (TIME, figure(9, 0.01, {1: 9, 2: 10}), figure(9, 0.01, {1: 9, 3: 50}), None),
    (TIME, figure(9, 0, {1: 9}), figure(9, 0, {1: 50}), None),
    (COUNT, figure(1056), figure(1055), "worse"),
    (COUNT, figure(1055), figure(1056), "better"),
    (COUNT, figure(8, 0, {1: 8, 2: 4}), figure(9, 0, {1: 9, 2: 3}), "worse"),
    (COUNT, figure(8, 0, {1: 8, 2: 4}), figure(8, 0, {1: 8}), "unresolved"),
    (WIDTH, figure(32), figure(64), "changed"),
    (AIMLESS, figure(20), figure(0), "excused"),
    (AIMLESS, figure(20), None, "missing"),
    ("banks.count", UNSUPPORTED, INCONCLUSIVE, "excused"),
    ("future.rate", figure(100, 0.01), figure(95, 0.01), None),
    ("future.rate", figure(100, 0.01), figure(130, 0.01), "changed"),
]


def test_the_rules(gputraits):
    before, after = ([adapter({rule[0]: rule[side]}) for rule in RULES] for side in (1, 2))
    found = changes(diff(gputraits, before, after, "--json"))
    assert [(*rule[:3], pair.get(rule[0])) for rule, pair in zip(RULES, found)] == RULES


def test_a_cpu_adapter_is_excused_its_timings_alone(gputraits):
    before = adapter({RATE: figure(9), TIME: figure(9), COUNT: figure(2), VERDICT: HOLDS},
                     type="cpu")
    after = adapter({RATE: figure(1), TIME: INCONCLUSIVE, COUNT: figure(1), VERDICT: INCONCLUSIVE},
                    type="cpu")
    assert changes(diff(gputraits, [before], [after], "--json")) == [
        {RATE: "excused", TIME: "excused", COUNT: "worse", VERDICT: "unresolved"}]


def test_adapters_pair_by_device_and_twins_by_address(gputraits):
    fast, slow = (adapter({RATE: figure(rate)}, pci=f"0000:0{rate}:00.0") for rate in (9, 5))
    before = [fast, slow, adapter(name="Old name", device_id=3), adapter(driver_id=24)]
    after = [adapter(name="New name", device_id=3, driver_version="2.0"), slow, fast,
             adapter(name="Other", device_id=9)]
    text = diff(gputraits, before, after, "--json")
    assert changes(text) == [{}] * 5
    assert [(pair.get("before", {}).get("name"), pair.get("after", {}).get("name"))
            for pair in json.loads(text)["adapters"][2:]] == [
        ("Old name", "New name"), ("Sample GPU", None), (None, "Other")]
    text = diff(gputraits, before, after)
    assert "(adapter 1, at 0000:05:00.0)" in text and "was 1.0, and is now 2.0" in text
    assert "missing from the later run" in text


def test_the_table_says_what_changed_and_names_stay_text(gputraits):
    before = adapter({TIME: figure(9, 0.01, {1: 9, 2: 10}, unit="ns", probe_version=1),
                      "subgroup.operations": HOLDS})
    after = adapter({TIME: figure(9, 0.01, {1: 9, 2: 15}, unit="ns", probe_version=2),
                     "subgroup.operations": VIOLATED},
                    name="\033[2J", vendor_id=7)
    text = diff(gputraits, [before], [{**after, "altered_by": ["RADV_DEBUG"]}])
    for part in ("10 ns -> 15 ns", "at size 2: +50.0%, with 16.0% allowed", "from version 1 to 2",
                 "holds -> violated", "it starved", "altered by RADV_DEBUG", "\\x1b[2J",
                 "subgroup_operations was yes, and is now no", "1 changed, 1 worse, 1 same"):
        assert part in " ".join(text.split())
    assert "\033" not in text


def test_two_adapters_of_one_report(gputraits, tmp_path):
    both = write_report(tmp_path / "both.json", adapter({WIDTH: figure(32)}),
                        adapter({WIDTH: figure(64)}, name="Wide", device_id=3))
    for choice in ("1", "wide"):
        result = gputraits.run("diff", both, "--adapter", "0", "--with", choice, "--json")
        assert changes(result.stdout) == [{WIDTH: "changed"}]
    assert "each choose one" in gputraits.run("diff", both, "--with", "1", status=2).stderr
    assert "1: Wide" in gputraits.run("diff", both, both, "--adapter", "2", status=4).stderr


def test_saved_runs(gputraits):
    first = gputraits.probe("lavapipe", only="loop")["id"]
    assert "fewer than two runs" in gputraits.run("diff", status=2).stderr
    second = gputraits.probe("swiftshader", only="loop")["id"]
    for runs in ([], [first[:8]], [first, second]):
        text = gputraits.run("diff", *runs, "--json").stdout
        assert (json.loads(text)["before"], json.loads(text)["after"]) == (first, second)
        assert changes(text) == [{"loop.uncapped": "changed"}]
