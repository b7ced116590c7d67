"""A machine that went down in mid-probe says nothing against its adapter."""

import contextlib
import json
import sqlite3

import pytest

import kept
from made_reports import HOLDS, IDENTITY, report, store
from test_journal import die_in_timing

HANG = {"status": "error", "failure": "hang", "probe_version": 1,
        "reason": "the driver hung, with no answer for 15 s"}
POWER_CUT = {**HANG, "reason": "the machine went down when progress last ran on this adapter, so "
                               "it is left out until --retry-crashed"}
CUT = ["progress.obe", "progress.mutex"]


def answer(gputraits, trait, *asked):
    asked = asked or ("--name", IDENTITY["name"], "--driver", "acme", "--driver-info", "2.0",
                      "--os", "linux")
    result = gputraits.run("query", trait, "--json", *asked, drivers=["swiftshader"], status=None)
    return json.loads(result.stdout)["advice"][trait]["answer"]


def cut_report(**head):
    return report({**dict.fromkeys(CUT, POWER_CUT), "memory.coherence": HANG}, **head)


def test_a_power_cut_is_no_fault_here_or_in_what_is_submitted(gputraits):
    die_in_timing(gputraits, reboot=True)
    gputraits.probe("swiftshader", only="timing", status=5)
    assert answer(gputraits, "timing.timestamps", "--adapter", 0) != "no"
    payload = gputraits.run("submit", "--dry-run").stdout
    assert "loop.uncapped" in payload and "timing." not in payload

    gputraits.probe("swiftshader", only="timing", level="standard", options=["--retry-crashed"])
    assert answer(gputraits, "timing.timestamps", "--adapter", 0) == "yes"


def test_an_old_report_is_read_without_the_hang(gputraits, tmp_path):
    path = tmp_path / "old.json"
    path.write_text(json.dumps(cut_report()))
    traits = json.loads(gputraits.run("export", path).stdout)["adapters"][0]["traits"]
    assert traits["progress.obe"] == {"status": "skipped", "probe_version": 1,
                                      "reason": POWER_CUT["reason"]}
    assert traits["memory.coherence"] == HANG
    sent = json.loads(gputraits.run("submit", "--dry-run", path).stdout)["adapters"][0]["traits"]
    assert not set(CUT) & set(sent) and sent["memory.coherence"]["failure"] == "hang"
    gputraits.run("import", path)
    assert answer(gputraits, "progress.obe") == "unknown"


def write_as_0_2_0(gputraits, runs):
    """Adds runs to a database of that release, each queued for a repository too."""
    kept.unpack("0.2.0", "traits.db", gputraits.db)

    def text(value):
        return json.dumps(value, separators=(",", ":"))

    with contextlib.closing(sqlite3.connect(gputraits.db)) as db, db:
        def add(table, **row):
            return db.execute(f"INSERT INTO {table} ({','.join(row)}) "
                              f"VALUES ({','.join('?' * len(row))})", list(row.values())).lastrowid

        identity = {**IDENTITY, "name": "Model Z", "device_id": 0x99}
        known = add("identities", json=text(identity), name="Model Z", vendor_id=0x1234,
                    device_id=0x99)
        for run_id, traits in runs.items():
            verdicts = "".join(f"{name} {trait['status']} {trait.get('failure', '-')} 1\n"
                               for name, trait in traits.items())
            run = add("runs", report_id=run_id, started_at="2027-01-02T07:00:00Z", level="standard",
                      tool_version="0.2.0", seed=1, complete=1, origin="farm")
            adapter = add("adapters", run=run, position=0, identity=known,
                          outcome=add("outcomes", hash=kept.hash_verdicts(verdicts),
                                      verdicts=verdicts),
                          description=text({"identity": identity}))
            for name, trait in traits.items():
                add("results", adapter=adapter, traits=text({name: trait}))
            sent = {name: {key: value for key, value in trait.items() if key != "reason"}
                    for name, trait in traits.items()}
            add("parcels", repository="http://127.0.0.1:9", remote_id=run_id, kind="report",
                run_id=run_id, payload=text({"id": run_id, "adapters": [{"traits": sent}]}))


@pytest.mark.sanitize
@pytest.mark.parametrize("state", ["read-only", "unwritten", "upgraded"])
def test_a_stored_power_cut_stops_counting(gputraits, state):
    cut, passed = dict.fromkeys(CUT, POWER_CUT), {**HOLDS, "probe_version": 1}
    write_as_0_2_0(gputraits, {"cut": cut, "cut-again": cut, "retried": {"progress.obe": passed},
                               "mixed": {**cut, "barrier.grid": HANG},
                               "hung": {"memory.coherence": HANG}})
    if state == "upgraded":
        store(gputraits, report())
    elif state == "read-only":
        gputraits.db.chmod(0o444)
    before = gputraits.db.read_bytes()

    asked = ("--name", "Model Z", "--driver", "acme", "--driver-info", "2.0", "--os", "linux")
    assert [answer(gputraits, trait, *asked) for trait in (*CUT, "barrier.grid", "memory.coherence")
            ] == ["yes", "unknown", "no", "no"]
    for run_id in ("cut-again", "mixed"):
        traits = json.loads(gputraits.run("export", run_id).stdout)["adapters"][0]["traits"]
        assert [traits[name]["status"] for name in CUT] == ["skipped", "skipped"]
    queued = gputraits.run("submit", "--dry-run", "--to", "http://127.0.0.1:9").stdout.splitlines()
    assert [json.loads(line)["id"] for line in queued if '"hang"' in line] == ["hung"]
    assert gputraits.db.read_bytes() == before


@pytest.mark.parametrize("result, upgraded", [(HANG, False), (POWER_CUT, True)])
def test_a_reader_upgrades_a_large_file_only_to_mend_it(gputraits, result, upgraded):
    write_as_0_2_0(gputraits, {"large": {"progress.obe": result,
                                         "future.a": {**HANG, "reason": "x" * (5 << 20)}}})
    with contextlib.closing(sqlite3.connect(gputraits.db)) as db, db:
        db.execute("DELETE FROM parcels")
    before = gputraits.db.read_bytes()
    asked = ("--name", "Model Z", "--driver", "acme", "--driver-info", "2.0", "--os", "linux")
    assert answer(gputraits, "progress.obe", *asked) == ("unknown" if upgraded else "no")
    assert (gputraits.db.read_bytes() != before) == upgraded


def test_the_upgrade_gives_checksums_to_the_sound_runs_alone(gputraits):
    write_as_0_2_0(gputraits, {"sound": {"progress.obe": HANG}, "broken": {"future.a": HANG}})
    with contextlib.closing(sqlite3.connect(gputraits.db)) as db:
        db.executescript("UPDATE results SET traits = '{}' WHERE instr(traits, 'future.a')")
        store(gputraits, report())
        assert db.execute("SELECT report_id FROM runs WHERE checksum IS NULL AND complete"
                          ).fetchall() == [("broken",)]
        db.executescript("UPDATE runs SET seed = 2 WHERE report_id = 'sound'")
    assert "run sound is damaged" in gputraits.run("export", "--all", status=6).stderr
