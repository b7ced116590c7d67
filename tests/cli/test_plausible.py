"""Results that no probe could have given are no evidence, wherever they come from."""

import contextlib
import json
import re
import sqlite3

import pytest

import kept
from harness import probe_versions
from made_reports import HOLDS, VIOLATED, report, store
from mock_repository import Signer
from servers import Server, payload, signed

pytestmark = pytest.mark.sanitize

MODEL_A = ("--vendor", "0x1234", "--device", "0x10", "--driver", "acme", "--driver-info", "2.0",
           "--os", "linux")
YES, NO, UNKNOWN = 0, 1, 3
CRASHED = {"status": "error", "failure": "crash"}


def ask(gputraits, subject="subgroup_operations"):
    return gputraits.run("query", subject, *MODEL_A, status=None).returncode


@pytest.mark.parametrize("traits, head, message", [
    ({"subgroup.barriers": {"status": "violated"}}, {}, "its part subgroup.barriers"),
    ({"subgroup.quad": CRASHED}, {}, "its part subgroup.quad"),
    ({"memory.message_passing_model": {"status": "inconclusive"}}, {}, "its part memory."),
    ({"subgroup.width": HOLDS}, {}, "it is a figure"),
    ({"progress.obe": {"status": "measured", "value": 1}}, {}, "it is a verdict"),
    ({"progress.obe": {"status": "skipped", "failure": "hang"}}, {}, "has no failure"),
    *[({}, {"started_at": time}, "no such time") for time in (
        "2027-99-99T99:99:99Z", "2026-02-29T00:00:00Z", "2026-00-01T00:00:00Z",
        "2026-04-31T00:00:00Z", "2026-01-01T24:00:00Z", "2026-01-01T00:60:00Z")],
])
def test_every_way_in_refuses(gputraits, tmp_path, traits, head, message):
    text = json.dumps(report(traits, **head))
    assert message in gputraits.run("import", "-", stdin=text, status=2).stderr
    assert message in gputraits.run("submit", "--dry-run", "-", stdin=text, status=2).stderr
    assert ask(gputraits) == UNKNOWN
    with Server(tmp_path / "repository.db") as server:
        reply = server.post(signed(Signer(), "submit", {**payload(traits), **head}))
        assert reply.status in (400, 422) and message in reply.json["error"]["message"]


def test_what_a_probe_can_give_is_taken(gputraits):
    store(gputraits, report({"subgroup.quad": {"status": "unsupported"}},
                            started_at="2024-02-29T23:59:59Z"))
    assert ask(gputraits) == YES


def test_a_file_that_is_only_shown_gives_no_yes(gputraits):
    text = json.dumps(report({"subgroup.barriers": VIOLATED}))
    (adapter,) = json.loads(gputraits.run("show", "--json", "-", stdin=text).stdout)["adapters"]
    assert adapter["advice"]["subgroup_operations"]["answer"] == "unknown"


def test_a_model_does_not_hold_over_a_weaker_one(gputraits):
    store(gputraits, report({"progress.obe": VIOLATED, "progress.lobe": HOLDS}))
    assert (ask(gputraits, "progress.obe"), ask(gputraits, "progress.lobe")) == (NO, UNKNOWN)


@pytest.mark.parametrize("later", [False, True], ids=["missing", "future"])
@pytest.mark.parametrize("result, answer", [(HOLDS, "unknown"), (VIOLATED, "no")])
def test_of_an_unknown_probe_only_a_violation_counts(gputraits, tmp_path, result, answer, later):
    made = report({"subgroup.operations": result})
    trait = made["adapters"][0]["traits"]["subgroup.operations"]
    del trait["probe_version"]
    if later:
        trait["probe_version"] = probe_versions()["subgroup"] + 1
    backup = json.dumps(made)
    for name in ("first.db", "restored.db"):
        gputraits.db = tmp_path / name
        said = gputraits.run("import", "-", stdin=backup).stderr
        assert ("do not count" in said) == (result == HOLDS)
        assert ask(gputraits) == {"unknown": UNKNOWN, "no": NO}[answer]
        assert ask(gputraits, "progress.obe") == YES
        backup = gputraits.run("export", "--all").stdout
        (adapter,) = json.loads(backup)[0]["adapters"]
        assert trait.items() <= adapter["traits"]["subgroup.operations"].items()
        assert adapter["advice"]["subgroup_operations"]["answer"] == answer


def test_importing_again_counts_a_pass_whose_probe_has_become_known(gputraits):
    made = report()
    store(gputraits, made)
    with contextlib.closing(sqlite3.connect(gputraits.db)) as connection, connection:
        (verdicts,) = connection.execute("SELECT verdicts FROM outcomes").fetchone()
        fewer = re.sub(r"subgroup\.operations .*\n", "", verdicts)
        connection.execute("UPDATE outcomes SET verdicts = ?, hash = ?",
                           (fewer, kept.hash_verdicts(fewer)))
    assert ask(gputraits) == UNKNOWN
    assert "1 completed" in gputraits.run("import", "-", stdin=json.dumps(made)).stdout
    assert ask(gputraits) == YES


def test_a_run_from_the_future_hides_nothing_and_gives_no_yes(gputraits):
    ahead = report({"progress.obe": VIOLATED}, started_at="2999-01-01T00:00:00Z")
    store(gputraits, ahead)
    assert (ask(gputraits), ask(gputraits, "progress.obe")) == (UNKNOWN, NO)
    fresh = gputraits.probe("swiftshader", only="loop")
    assert json.loads(gputraits.run("show", "--json").stdout)["id"] == fresh["id"]
    listed = json.loads(gputraits.run("history", "--json").stdout)["runs"]
    assert [run["started_at"] for run in listed] == [fresh["started_at"], ahead["started_at"]]


@pytest.mark.parametrize("script", [
    """UPDATE results SET traits = replace(traits, 'subgroup.zzz', 'subgroup.barriers');
       UPDATE outcomes SET verdicts = replace(verdicts, 'subgroup.zzz', 'subgroup.barriers')""",
    """UPDATE runs SET started_at = '2027-99-99T99:99:99Z';
       UPDATE sightings SET started_at = '2027-99-99T99:99:99Z'""",
], ids=["contradiction", "impossible time"])
def test_such_a_run_that_is_already_stored(gputraits, tmp_path, script):
    store(gputraits, report({"subgroup.zzz": VIOLATED}))
    assert ask(gputraits) == YES
    with contextlib.closing(sqlite3.connect(gputraits.db)) as connection:
        connection.create_function("hash_verdicts", 1, kept.hash_verdicts)
        connection.executescript(f"""{script}; UPDATE runs SET checksum = NULL;
                                     UPDATE outcomes SET hash = hash_verdicts(verdicts)""")
    assert ask(gputraits) == UNKNOWN
    backup = gputraits.run("export", "--all").stdout
    assert json.loads(backup)[0]["adapters"][0]["advice"]["subgroup_operations"]["answer"] != "yes"
    assert "1 already saved" in gputraits.run("import", "-", stdin=backup).stdout
    gputraits.db = tmp_path / "restored.db"
    assert gputraits.run("import", "-", stdin=backup).stdout == "1 run added\n"
    assert ask(gputraits) == UNKNOWN
