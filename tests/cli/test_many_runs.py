"""With many runs, export and query take short cuts, which must change nothing."""

import contextlib
import json
import sqlite3

import pytest

from harness import current
from made_reports import HOLDS, VIOLATED, report, store

pytestmark = pytest.mark.sanitize

LIKE_JSON = ',"series":[{"status":"violated"}],"repeat":{"a.b":{"status":"'
SWEPT = {"status": "measured", "value": 0.1, "spread": 0.5, "reason": LIKE_JSON, "unit": ",",
         "series": [{"status": 1, "series": 2, "]}" + LIKE_JSON: 3, "value": 4}]}
TRAITS = {"future.first": SWEPT, "future.next": SWEPT, "future.fault": VIOLATED,
          "future.last": SWEPT}


def change(gputraits, sql):
    with contextlib.closing(sqlite3.connect(gputraits.db)) as connection, connection:
        connection.execute(sql)
        connection.execute("UPDATE runs SET checksum = NULL")


@pytest.fixture
def runs(gputraits):
    made = [report(TRAITS, id=f"run{number:03}", seed=number) for number in range(200)]
    store(gputraits, *made)
    return made


@pytest.mark.parametrize("stored_with_repeat", [True, False])
def test_all_gives_what_each_file_gives(gputraits, runs, stored_with_repeat):
    if not stored_with_repeat:
        change(gputraits, """UPDATE results
                             SET traits = json_remove(traits, '$."future.fault".repeat')""")
    whole = json.loads(gputraits.run("export", "--all").stdout)
    assert [run["id"] for run in whole] == [run["id"] for run in runs]
    sheet = gputraits.run("export", "--all", "--format", "csv").stdout
    for number in (0, 150):
        text = json.dumps(runs[number])
        assert whole[number] == json.loads(gputraits.run("export", "-", stdin=text).stdout)
        rows = gputraits.run("export", "-", "--format", "csv", stdin=text).stdout
        assert rows.partition("\n")[2] in sheet


def test_all_derives_advice_afresh(gputraits):
    store(gputraits, report(), report(identity={"driver_name": "MoltenVK"}))
    assert [run["adapters"][0]["advice"]["persistent_threads"]["answer"]
            for run in json.loads(gputraits.run("export", "--all").stdout)] == ["yes", "unknown"]


def test_all_redacts_a_path_that_was_stored_after_a_uuid(gputraits):
    store(gputraits, report({"future.a": {**HOLDS, "reason": "PLACE"}}))
    change(gputraits, "UPDATE results SET traits = replace(traits, 'PLACE', '[...]/home/ann')")
    assert "/home/ann" not in gputraits.run("export", "--all").stdout


def test_history_stops_at_its_limit(gputraits, runs):
    listed = json.loads(gputraits.run("history", "--json", "--limit", 70).stdout)["runs"]
    assert [run["id"] for run in listed] == [run["id"] for run in runs[::-1][:70]]


def ask(gputraits, subject):
    result = gputraits.run("query", subject, "--json", "--vendor", "0x1234", "--device", "0x10",
                           "--driver", "acme", "--driver-info", "2.0", "--os", "linux", status=None)
    return json.loads(result.stdout)["advice"][subject]


def on_day(day, traits, **head):
    return report(traits, id=f"day{day}", started_at=f"2027-01-0{day}T07:00:00Z", **head)


def test_runs_that_differ_in_other_traits_are_one_group(gputraits):
    store(gputraits, on_day(3, {}), on_day(5, {"future.a": HOLDS}), on_day(1, {"future.b": HOLDS}),
          on_day(2, {"future.b": VIOLATED}), on_day(4, {}), on_day(6, {}, level="quick"))
    assert [(each["level"], each["runs"], each["first_run_at"][:10], each["last_run_id"])
            for each in ask(gputraits, "persistent_threads")["evidence"]] == [
        ("standard", 5, "2027-01-01", "day5"), ("quick", 1, "2027-01-06", "day6")]
    store(gputraits, on_day(7, {"progress.obe": VIOLATED}))
    found = ask(gputraits, "persistent_threads")
    assert (found["answer"], found["runs"]) == ("no", 1)


def test_a_later_run_without_a_figure_does_not_hide_it(gputraits):
    figure = {"status": "measured", "value": 64}
    store(gputraits, on_day(1, {"subgroup.width": figure}), on_day(2, {"progress.obe": None}))
    assert ask(gputraits, "subgroup.width")["value"] == 64


@pytest.mark.parametrize("last", [False, True])
def test_a_cited_trait_is_whole(gputraits, last):
    wanted = current({"subgroup.width": SWEPT})
    store(gputraits, report({**TRAITS, **wanted} if last else {**wanted, **TRAITS}))
    assert ask(gputraits, "subgroup.width")["evidence"][0]["traits"] == wanted
