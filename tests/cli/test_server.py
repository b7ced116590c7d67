"""The API and the operator's commands, on both stores."""

import concurrent.futures
import json
import os
import sqlite3
import time

import pytest

import kills
from harness import probe_versions, validator
from mock_repository import Signer, verified
from servers import (BEHIND_PROXY, HOLDS, LEASE_SECONDS, VIOLATED, Server, operate, payload,
                     retraction, signed, wait_until)

pytestmark = pytest.mark.sanitize

STARVES = {"progress.obe": VIOLATED}


@pytest.fixture
def server(db):
    with Server(db, *BEHIND_PROXY) as running:
        yield running


def snapshot_of(server):
    reply = server.get("/v1/snapshot")
    verified("snapshot", reply.body)
    validator("snapshot").validate(reply.json)
    return reply.json["signed"]


def test_answers_follow_the_operators_rulings(server):
    sent = server.submit()
    assert server.answer() == server.answer(accept="crowd") == "unknown"
    for command, answer in [("trust", "yes"), ("ban", "unknown"), ("trust", "yes"),
                            ("reset", "unknown"), ("trust", "yes")]:
        assert server.operate(command, sent.signer.key.upper()).stderr == ""
        assert server.answer() == answer
    found = server.look_up()
    assert (found["source"], found["match"]) == ("crowd", "exact")
    assert server.answer(driver_info="2.1", accept="version") == "yes"
    assert server.look_up(driver_info="2.1")["outlook"] == "likely"
    assert server.answer(vendor="", device="") == "yes"
    assert server.answer(name="") == server.answer(subject="progress.obe") == "yes"
    for other in ({"driver_info": "2.1"}, {"api": "metal"}, {"driver": "other"}, {"device": "17"}):
        assert server.answer(**other) == "unknown"

    liar = server.submit(STARVES, {"driver_version": "2.1", "driver_info": "2.1"})
    assert (server.answer(), server.answer(driver_info="2.2")) == ("yes", "unknown disputed")
    server.operate("ban", liar.signer.key)
    assert server.answer(driver_info="2.2", accept="version") == "yes"
    assert server.post(signed(liar.signer, "submit", payload())).code == (403, "banned")
    assert server.retract(liar).code == (403, "banned")
    assert server.get(f"/v1/reports/{liar.signer.key}/{liar.id}").status == 404


def test_hints_and_disputes_are_put_before_the_operator(server):
    for client in ("192.0.2.1", "192.0.2.200", "2001:db8:1::1", "2001:db8:1:ffff::2"):
        server.submit(client=client)
    assert server.answer(accept="crowd") == "unknown"
    assert json.loads(server.operate("review", "--json").stdout) == []
    third = server.submit({"subgroup.operations": VIOLATED}, client="198.51.100.1")
    server.submit({"subgroup.operations": VIOLATED}, client="192.0.2.1")
    assert (server.answer(), server.answer(accept="crowd")) == ("unknown hint", "yes hint")
    assert f"{third.signer.key}/{third.id}" in server.operate("review").stdout

    first = server.submit(STARVES, client="203.0.113.1")
    server.submit(signer=first.signer, client="203.0.113.1")
    server.submit(STARVES, client="203.0.113.2")
    assert server.answer(accept="crowd") == "unknown disputed"
    (matter,) = json.loads(server.operate("review", "--json").stdout)
    assert matter["disputed"] == ["persistent_threads", "lookback_by_ticket", "grid_barrier"]
    assert "lookback_by_id" in matter["hint"] and len(matter["disputed_by"]) == 4
    assert matter["no"] == ["subgroup_operations"]
    second = server.submit(STARVES, client="198.51.100.1")
    assert server.answer() == "no"
    server.retract(second)
    assert server.operate("ban", "--network", first.signer.key).stdout == "2 keys are now banned\n"
    assert server.answer() == "unknown hint"
    keys = json.loads(server.operate("keys", "--json").stdout)
    assert (keys[0]["key"], keys[0]["trust"], keys[0]["reports"]) == (first.signer.key, "banned", 2)
    assert (len(keys), len({key["network"] for key in keys})) == (8, 4)


def test_a_forgery_or_a_replay_changes_nothing(server):
    passed = server.submit(trusted=True)
    failed = server.submit(STARVES, signer=passed.signer)
    assert server.answer() == "no"
    sequence = snapshot_of(server)["sequence"]
    forged = failed.body.replace(b"violated", b"holds")
    assert server.post(forged).code == (400, "bad_signature")
    assert server.post(passed.body, client="192.0.2.1").json["status"] == "duplicate"
    assert server.post(signed(passed.signer, "submit", payload(id=failed.id))).status == 409
    assert server.retract(failed, Signer()).code == (404, "unknown_report")
    assert server.post(failed.body, "/v1/retractions").status in (400, 413)
    assert server.post(retraction(failed.signer, failed.id)).code == (400, "bad_signature")
    assert server.post(b"").code == (400, "bad_signature")
    labelled = payload(adapter={"local": {"label": "rack 3"}})
    assert server.post(signed(Signer(), "submit", labelled)).code == (400, "invalid")
    unprobed = payload(identity={"device_id": None})
    assert server.post(signed(passed.signer, "submit", unprobed)).code == (400, "invalid")
    assert (server.answer(), snapshot_of(server)["sequence"]) == ("no", sequence)

    assert server.retract(failed).status == server.retract(failed).status == 200
    assert server.answer() == "yes"
    assert server.retract(passed).status == 200
    assert server.post(passed.body).code == (410, "retracted")
    assert server.get(f"/v1/reports/{passed.signer.key}/{passed.id}").status == 404
    assert (server.answer(), snapshot_of(server)["entries"]) == ("unknown", [])
    assert server.get("/v1/devices").json == {"devices": []}


def test_a_thousand_keys_from_one_address_are_one_voice(server):
    def flood(_):
        connection = server.connect()
        for _ in range(50):
            connection.request("POST", "/v1/reports", signed(Signer(), "submit", payload()))
            assert b"stored" in connection.getresponse().read()

    twin = signed(Signer(), "submit", payload())
    with concurrent.futures.ThreadPoolExecutor(20) as pool:
        assert sorted(pool.map(lambda _: server.post(twin).status, range(20))) == [200] * 19 + [201]
        list(pool.map(flood, range(20)))
    assert server.answer(accept="crowd") == "unknown"
    (entry,) = snapshot_of(server)["entries"]
    assert (entry["reports"], entry["submitters"]) == (1001, {"trusted": 0, "untrusted": 1})


def test_figures_search_and_downloads(server):
    for network, value in enumerate([100, 120, 1e300]):
        server.submit({"occupancy.workgroups": {**HOLDS, "status": "measured", "value": value},
                       "future.trait": VIOLATED},
                      client=f"10.0.{network}.1", trusted=not network,
                      started_at="9999-01-01T00:00:00Z")
    assert server.look_up("occupancy.workgroups")["value"] == 120
    many = payload()
    many["adapters"] = [payload(identity={"name": f"Model B'{number}%", "device_id": number})
                        ["adapters"][0] for number in range(100, 107)]
    assert server.post(signed(Signer(), "submit", many)).status == 201

    names, after = [], {}
    while after is not None:
        page = server.get("/v1/devices", q="LINUX model b'", limit=3, **after).json
        names += [device["identity"]["name"] for device in page["devices"]]
        after = {"after": page["next"]} if "next" in page else None
    assert names == [f"Model B'{number}%" for number in range(100, 107)]
    (found,) = server.get("/v1/devices", q="1234:0010").json["devices"]
    (entry,) = server.get(f"/v1/devices/{found['id']}").json["entries"]
    probed_as = probe_versions()["occupancy"]
    assert entry["figures"] == {"occupancy.workgroups": [120, 100, 1e300, 3, probed_as]}
    assert entry in snapshot_of(server)["entries"] and entry["last_run_at"] < "9999"

    for path in ("/v1/snapshot", "/v1/tables/json", "/v1/tables/c", "/v1/tables/rust"):
        first = server.get(path)
        assert b"model a" in first.body.lower()
        held = {"If-None-Match": "W/" + first.headers["ETag"]}
        assert server.get(path, headers=held)[::2] == (304, b"")
        server.submit(STARVES)
        assert server.get(path, headers=held).status == 200


def test_a_backup_restores_to_either_store(db, tmp_path):
    backup = tmp_path / "backup.db"
    with Server(tmp_path / "first.db") as first:
        kept, withdrawn = first.submit(trusted=True), first.submit(STARVES)
        first.retract(withdrawn)
        before = first.get("/v1/snapshot").json
        first.operate("backup", backup)
        assert "already holds" in first.operate("backup", backup, status=6).stderr
        first.submit()
        latest = snapshot_of(first)["sequence"]
    assert backup.stat().st_mode & 0o077 == 0
    operate(db, "restore", backup)
    operate(db, "restore", backup, status=6)
    operate(db, "backup", tmp_path / "again.db")
    for copy in (db, tmp_path / "again.db"):
        with Server(copy) as second:
            after = second.get("/v1/snapshot").json
            assert (after["key"], after["signed"]["entries"]) == (before["key"],
                                                                  before["signed"]["entries"])
            assert after["signed"]["sequence"] > latest
            assert [second.post(sent.body).status for sent in (kept, withdrawn)] == [200, 410]


def test_two_servers_give_the_same_answers_within_the_lease(db):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda _: Server(db), range(2))
    with one, other:
        signer = one.submit(trusted=True).signer
        for _ in range(2):
            one, other = other, one
            failed = one.submit(STARVES, signer=signer)
            assert one.answer() == "no"
            time.sleep(LEASE_SECONDS)
            assert other.answer() == "no"
            one.retract(failed)
            assert one.answer() == "yes"
            one.operate("ban", signer.key)
            assert (one.answer(), other.answer()) == ("unknown", "unknown")
            one.operate("trust", signer.key)
        one.submit()
        other.submit()
        time.sleep(LEASE_SECONDS)
        assert one.look_up()["evidence"][0]["submitters"] == {"trusted": 1, "untrusted": 1}
        for path in ("/v1/snapshot", "/v1/tables/c", "/"):
            assert one.get(path).body == other.get(path).body


def test_postgres_finds_each_change_by_its_index(postgres):
    def scans():
        counts = postgres.execute(db, "SELECT idx_scan, seq_tup_read FROM pg_stat_user_tables "
                                      "WHERE relid = 'ballots'::regclass")
        return tuple(map(int, counts.split("|")))

    db = postgres.new_database()
    with Server(db) as server:
        for _ in range(30):
            server.submit()
    wait_until(lambda: sum(scans()) >= 10)
    assert scans()[1] == 0


def test_what_was_acknowledged_survives_kill_9(db):
    kills.campaign(db, 3)


def test_a_database_that_is_not_ours_is_left_alone(tmp_path):
    names = ["byte", "foreign.db", "newer.db", "notes.txt"]
    byte, foreign, newer, text = (tmp_path / name for name in names)
    assert "has sent nothing yet" in operate(newer, "trust", "a" * 64).stderr
    byte.write_text("x")
    text.write_text("not a database\n" * 50)
    for path, sql in [(foreign, "CREATE TABLE runs (id)"),
                      (newer, "UPDATE repository SET version = 99")]:
        with sqlite3.connect(path) as connection:
            connection.execute(sql)
    for path, message in [(foreign, "other tables"), (newer, "newer"), (text, "not a database"),
                          (byte, "not a database")]:
        before = path.read_bytes()
        assert message in operate(path, "--listen", "0", status=6).stderr
        assert path.read_bytes() == before
    for command in (["ban", "a" * 64], ["keys"], ["review"], ["backup", tmp_path / "copy.db"]):
        assert "No such file" in operate(tmp_path / "typo.db", *command, status=6).stderr
    assert "64 hexadecimal" in operate(tmp_path / "typo.db", "trust", "abc", status=2).stderr
    assert sorted(os.listdir(tmp_path)) == names
