"""The database, through the commands that use it."""

import contextlib
import json
import os
import sqlite3

import pytest

import made_reports
from harness import checked_report, validator

pytestmark = pytest.mark.sanitize


def execute(path, script):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_reading_creates_nothing(gputraits, tmp_path):
    assert "no runs" in gputraits.run("show", status=2).stderr
    assert json.loads(gputraits.run("history", "--json").stdout) == {"runs": []}
    assert json.loads(gputraits.run("export", "--all").stdout) == []
    assert not list(tmp_path.iterdir())
    gputraits.db.parent.mkdir(parents=True)
    gputraits.db.touch()
    gputraits.run("history")
    gputraits.run("forget", "abc", status=2)
    assert gputraits.db.stat().st_size == 0


READERS = [["history"], ["show"], ["show", "abc"], ["diff"], ["export"], ["forget", "abc"],
           ["export", "--all", "-o", "BACKUP"], ["table", "--format", "c", "-o", "BACKUP"],
           ["query", "--name", "Model A"], ["submit", "--dry-run"]]


@pytest.mark.parametrize("make", [
    lambda path: None,
    lambda path: path.touch(),
    lambda path: path.symlink_to("unmounted/farm.db"),
], ids=["missing", "empty", "dangling"])
def test_a_named_database_must_be_there(gputraits, tmp_path, make):
    path, backup = tmp_path / "farm.db", tmp_path / "backup.json"
    make(path)
    backup.write_text("last night's")
    before = sorted(tmp_path.iterdir())
    for words in READERS:
        words = [backup if word == "BACKUP" else word for word in words]
        for result in (gputraits.run(*words, "--db", path, status=6),
                       gputraits.run(*words, env={"GPUTRAITS_DB": str(path)}, status=6)):
            assert f"no database at {path}" in result.stderr and not result.stdout
    assert sorted(tmp_path.iterdir()) == before and backup.read_text() == "last night's"


def test_importing_nothing_makes_an_empty_database(gputraits, tmp_path):
    gputraits.db = tmp_path / "new/empty.db"
    gputraits.run("import", "-", stdin="[]")
    gputraits.run("query", "persistent_threads", "--name", "Model A", status=3)


@pytest.mark.parametrize("link, status", [("gputraits", 6), ("gputraits/traits.db", 6),
                                          ("gputraits/overrides.json", 2)])
def test_a_default_behind_a_dangling_link_is_not_empty(gputraits, tmp_path, link, status):
    path = tmp_path / ".local/share" / link
    path.parent.mkdir(parents=True)
    path.symlink_to(tmp_path / "unmounted/data")
    gputraits.run("query", "persistent_threads", "--name", "Model A", status=status)


def test_runs_come_back_as_they_were_reported(gputraits):
    first = gputraits.probe("swiftshader", only="loop", options=["--label", "rack 4"])
    second = gputraits.probe("swiftshader", only="loop")
    assert checked_report(gputraits.run("export").stdout) == second
    assert checked_report(gputraits.run("export", first["id"][:8]).stdout) == first
    everything = json.loads(gputraits.run("export", "--all").stdout)
    assert everything == [first, second]
    validator("report").validate(everything[0])

    runs = json.loads(gputraits.run("history", "--json").stdout)["runs"]
    assert [run["id"] for run in runs] == [second["id"], first["id"]]
    assert runs[0]["adapters"][0]["advice"] == second["adapters"][0]["advice"]
    latest = gputraits.run("history", "-n", 1).stdout
    assert second["id"] in latest and first["id"] not in latest
    assert "rack 4" in gputraits.run("show", first["id"]).stdout

    refused = gputraits.run("export", "-o", gputraits.db, status=2)
    assert "would overwrite the database" in refused.stderr
    execute(gputraits.db, "UPDATE results SET traits = '{'")
    assert "damaged" in gputraits.run("show", status=6).stderr


def test_the_default_database_is_in_the_data_folder(gputraits, tmp_path):
    gputraits.probe("swiftshader", only="loop")
    path = tmp_path / ".local/share/gputraits/traits.db"
    assert "SwiftShader" in gputraits.run("--db", path, "history").stdout


@pytest.mark.parametrize("content, message", [
    (b"x", "not a gputraits database"),
    (b"Notes that matter.\n" * 99, "not a gputraits database"),
    ("CREATE TABLE runs (x)", "not a gputraits database"),
    ("PRAGMA journal_mode = WAL; PRAGMA user_version = 1", "not a gputraits database"),
    ("PRAGMA application_id = 0x47505554; PRAGMA user_version = 99", "newer gputraits"),
], ids=["byte", "text", "other", "other-wal", "newer"])
def test_another_file_is_refused_untouched(gputraits, tmp_path, content, message):
    gputraits.db = tmp_path / "traits.db"
    if isinstance(content, bytes):
        gputraits.db.write_bytes(content)
    else:
        execute(gputraits.db, content)
    before = gputraits.db.read_bytes()
    for command in (["history"], ["probe", "--only", "loop"]):
        assert message in gputraits.run(*command, status=6, drivers=["swiftshader"]).stderr
        assert gputraits.db.read_bytes() == before
        assert list(tmp_path.glob("traits.db*")) == [gputraits.db]


def test_writing_needs_no_temporary_folder(gputraits, tmp_path):
    """A container may have none. SQLite removes its files at once, so the folder's time tells."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    os.utime(folder, (0, 0))
    reports = [made_reports.report(identity={"device_id": number}) for number in range(500)]
    env = {"SQLITE_TMPDIR": str(folder)}
    gputraits.run("import", "-", stdin=json.dumps(reports), env=env)
    gputraits.probe("swiftshader", only="loop", env=env)
    gputraits.run("forget", reports[0]["id"], env=env)
    assert folder.stat().st_mtime == 0


def test_a_database_whose_maker_was_killed_reads_as_empty(gputraits, tmp_path):
    path, mark = tmp_path / "farm.db", tmp_path / "farm.db-creating"
    path.touch()
    gputraits.run("--db", path, "history", status=6)
    mark.touch()
    assert gputraits.run("--db", path, "export", "--all").stdout == "[]\n"
    gputraits.run("--db", path, "import", "-", stdin="[]")
    assert not mark.exists()
