"""A damaged database gives up every run that is still sound, and costs no backup."""

import contextlib
import json
import os
import random
import sqlite3

import pytest

from harness import SEED, Gputraits
from made_reports import HOLDS, report, store

pytestmark = pytest.mark.sanitize

RUNS = ["first", "second", "third"]


@pytest.fixture
def backup(gputraits, tmp_path):
    store(gputraits, *(report({"future.a": {**HOLDS, "reason": f"of {run}"}},
                              {"name": f"GPU {run}"}, id=run) for run in RUNS))
    gputraits.run("export", "--all", "-o", tmp_path / "backup.json")
    return tmp_path / "backup.json"


def execute(gputraits, sql):
    with contextlib.closing(sqlite3.connect(gputraits.db)) as connection, connection:
        return connection.execute(sql).fetchall()


def replace_bytes(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


def ids(text):
    return [run["id"] for run in json.loads(text)]


@pytest.mark.parametrize("kind", ["json", "csv", "html"])
def test_the_sound_runs_are_exported_and_the_old_file_stays(gputraits, backup, tmp_path, kind):
    replace_bytes(gputraits.db, b'"of second"', b'"of"second"')
    path, partial = tmp_path / f"all.{kind}", tmp_path / f"all.{kind}.partial"
    assert "run second is damaged" in gputraits.run("export", "--all", "-o", path, status=6).stderr
    sound = path.read_text()
    assert [f"GPU {run}" in sound for run in RUNS] == [True, False, True]
    assert gputraits.run("export", "--all", "--format", kind, status=6).stdout.count("GPU third")

    path.write_text("last night's")
    assert str(partial) in gputraits.run("export", "--all", "-o", path, status=6).stderr
    assert (path.read_text(), partial.read_text()) == ("last night's", sound)


@pytest.mark.parametrize("sql", [
    "UPDATE results SET traits = replace(traits, 'progress.obe', 'progress.obf') WHERE id = 2",
    "UPDATE results SET traits = replace(traits, 'trials', 'trialt') WHERE id = 2",
    "DELETE FROM results WHERE id = 2",
    "UPDATE adapters SET description = substr(description, 2) WHERE id = 2",
    "UPDATE runs SET level = 'standart' WHERE id = 2",
    "UPDATE results SET traits = replace(traits, 'of second', 'of sekond') WHERE id = 2",
    "UPDATE runs SET seed = seed + 1 WHERE id = 2",
    "UPDATE runs SET checksum = '0' WHERE id = 2",
], ids=range(8))
@pytest.mark.parametrize("remedy", ["forget", "import"])
def test_a_damaged_run_is_found_and_removed_or_mended(gputraits, backup, sql, remedy):
    execute(gputraits, sql)
    result = gputraits.run("history", "--json", status=6)
    assert [run["id"] for run in json.loads(result.stdout)["runs"]] == ["third", "first"]
    assert "run second is damaged" in result.stderr
    gputraits.run(remedy, "second" if remedy == "forget" else backup)
    assert sorted(ids(gputraits.run("export", "--all").stdout)) == [
        run for run in RUNS if remedy == "import" or run != "second"]


@pytest.mark.parametrize("name", ["runs_by_time", "results_by_adapter", "identities", "outcomes",
                                  "sqlite_autoindex_adapters_1"])
def test_a_lost_page_that_only_repeats_the_runs_loses_none(gputraits, backup, name):
    ((page, size),) = execute(gputraits, "SELECT rootpage, page_size FROM sqlite_master, "
                                         f"pragma_page_size WHERE name = '{name}'")
    with open(gputraits.db, "r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    result = gputraits.run("export", "--all", status=6)
    assert result.stdout == backup.read_text() and "file is damaged" in result.stderr


@pytest.mark.parametrize("text", [b"CREATE TRIGGER", b"CREATE TABLE results", b"tool_version TEXT"])
def test_a_damaged_schema_loses_no_run(gputraits, backup, text):
    gputraits.db.write_bytes(gputraits.db.read_bytes().replace(text, b")" + text[1:]))
    assert gputraits.run("export", "--all", status=6).stdout == backup.read_text()


def test_the_runs_beyond_a_lost_page_are_exported(gputraits):
    store(gputraits, *(report({"future.a": {**HOLDS, "reason": f"<{number}>"}}, id=f"run{number}")
                       for number in range(60)))
    content = bytearray(gputraits.db.read_bytes())
    start = content.index(b"<30>") // 4096 * 4096
    lost = {f"run{n}" for n in range(60) if f"<{n}>".encode() in content[start:start + 4096]}
    content[start:start + 4096] = bytes(4096)
    gputraits.db.write_bytes(content)
    result = gputraits.run("export", "--all", status=6)
    assert set(ids(result.stdout)) == {f"run{n}" for n in range(60)} - lost
    assert all(f"run {run} is damaged" in result.stderr for run in lost)


def test_any_flipped_byte_leaves_an_export_that_imports(gputraits, backup, tmp_path):
    """Set GPUTRAITS_FLIPS to try more bytes. The header, which says whose file it is, stays."""
    whole, chance = gputraits.db.read_bytes(), random.Random(SEED)
    used = [offset for offset in range(100, len(whole)) if whole[offset]]
    for offset in chance.sample(used, min(int(os.environ.get("GPUTRAITS_FLIPS", 60)), len(used))):
        content = bytearray(whole)
        content[offset] ^= chance.choice([1, 4, 0x20, 0x80, 0xff])
        gputraits.db = tmp_path / "flipped.db"
        gputraits.db.write_bytes(content)
        result = gputraits.run("export", "--all", status=None)
        assert result.returncode in (0, 6), offset
        if result.stdout:
            count = len(ids(result.stdout))
            assert result.stdout == backup.read_text() or result.returncode == 6, offset
            other = Gputraits(tmp_path)
            other.db = tmp_path / "restored.db"
            assert other.run("import", "-", stdin=result.stdout).stdout.startswith(f"{count} run")
            other.db.unlink()
        else:
            assert result.returncode == 6, offset


def test_no_runs_do_not_replace_a_backup(gputraits, backup):
    before = backup.read_text()
    gputraits.db.write_bytes(b"")
    assert "left as it is" in gputraits.run("export", "--all", "-o", backup, status=6).stderr
    assert backup.read_text() == before
    backup.write_text("[]\n")
    gputraits.run("export", "--all", "-o", backup)


@pytest.mark.parametrize("spare, status", [(0, 0), (-1, 2)])
def test_a_run_at_the_limit_of_size_imports_again(gputraits, tmp_path, spare, status):
    def padded(size):
        made = report(id="large")
        made["adapters"] = [report({"future.a": {**HOLDS, "reason": "x" * share}})["adapters"][0]
                            for share in (size // 2, size - size // 2)]
        return json.dumps(made, separators=(",", ":"))

    small = json.loads(gputraits.run("export", "-", stdin=padded(2)).stdout)
    for adapter in small["adapters"]:
        del adapter["advice"]
    room = (32 << 20) - len(json.dumps(small, separators=(",", ":"))) + 2
    gputraits.run("import", "-", stdin=padded(room - spare), status=status)
    exported = gputraits.run("export", "--all").stdout
    gputraits.db = tmp_path / "restored.db"
    assert gputraits.run("import", "-", stdin=exported).stdout[0] == ("0" if status else "1")
