"""Baselines that an earlier gputraits made."""

import json

import pytest

from samples import HOLDS, INCONCLUSIVE, SKIPPED, VIOLATED, adapter, changes, write_report

BY_ID, QUEUE, HSA = "progress.lookback_by_id", "progress.queue_leader", "progress.hsa"
UNSAFE = {**SKIPPED, "reason": "it may hang; --allow-device-loss runs it"}
LOOKBACK_WORKS = {name: HOLDS for name in (
    HSA, BY_ID, "progress.lookback_packed", "memory.message_passing", "memory.coherence")}


def check(gputraits, before, after, status, earlier_version=1, **identity):
    def run(name, traits, version, **identity):
        stamped = {name: {**trait, "probe_version": version if "progress" in name else 1}
                   for name, trait in traits.items()}
        return write_report(gputraits.home / name, adapter(stamped, **identity))

    return gputraits.run("check", "--json", "--baseline", run("old.json", before, earlier_version),
                         "--report", run("new.json", after, 2, **identity), status=status).stdout


@pytest.mark.sanitize
@pytest.mark.parametrize("before, after", [
    ({}, {QUEUE: VIOLATED}),
    ({BY_ID: HOLDS}, {BY_ID: VIOLATED}),
    ({BY_ID: INCONCLUSIVE}, {BY_ID: VIOLATED}),
    ({"progress.obe_across_barrier": HOLDS}, {"progress.obe_across_barrier": VIOLATED}),
    ({"progress.mutex": VIOLATED}, {"progress.mutex": HOLDS}),
    ({"progress.mutex": HOLDS}, {"progress.mutex": UNSAFE}),
])
def test_a_newer_probe_is_an_excuse_on_the_same_driver_alone(gputraits, before, after):
    runs = {HSA: VIOLATED, **before}, {HSA: VIOLATED, **after}
    assert changes(check(gputraits, *runs, status=0)) == [dict.fromkeys(after, "excused")]
    check(gputraits, *runs, status=1, driver_version="2.0")
    check(gputraits, *runs, status=1, driver_info="another build")
    check(gputraits, *runs, status=1, earlier_version=2)


@pytest.mark.sanitize
@pytest.mark.parametrize("trait, result, change", [
    (HSA, VIOLATED, "changed"), (BY_ID, VIOLATED, "changed"), (HSA, INCONCLUSIVE, "unresolved"),
    (HSA, SKIPPED, "unresolved")])
def test_a_regression_still_fails(gputraits, trait, result, change):
    text = check(gputraits, LOOKBACK_WORKS, {**LOOKBACK_WORKS, trait: result}, status=1)
    assert changes(text) == [{trait: change}]


def test_swiftshader_passes_a_baseline_like_those_of_the_last_release(gputraits, tmp_path):
    today = gputraits.probe("swiftshader", only="progress")
    old = json.loads(json.dumps(today))
    traits = old["adapters"][0]["traits"]
    assert traits.pop(QUEUE)["status"] == "violated"
    del traits["progress.queue_batched"]
    traits[BY_ID] = dict(HOLDS)
    for name, trait in traits.items():
        if name.startswith("progress."):
            trait["probe_version"] = 1
    for name, report in (("old.json", old), ("today.json", today)):
        (tmp_path / name).write_text(json.dumps(report))
    result = gputraits.run("check", "--baseline", tmp_path / "old.json",
                           "--report", tmp_path / "today.json")
    assert f"{QUEUE} (violated)" in " ".join(result.stdout.split())
