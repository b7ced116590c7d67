"""A server that has lost its database says so, soon, and never yes."""

import concurrent.futures
import time

import pytest

import kills
from mock_repository import Signer
from servers import (ASKED, BEHIND_PROXY, LEASE_SECONDS, Postgres, Server, operate, payload, signed,
                     wait_until)


@pytest.mark.sanitize
def test_servers_recover_when_postgres_restarts(postgres):
    db, acknowledged = postgres.new_database(), []
    with Server(db, *BEHIND_PROXY) as one, Server(db) as idle:
        acknowledged.append(one.submit(trusted=True))
        assert idle.answer() == "yes"
        doubtful = kills.load_until(one, postgres.crash, acknowledged)
        try:
            time.sleep(LEASE_SECONDS)
            for reply in (one.get("/health"), one.get("/v1/advice", **ASKED), one.get("/"),
                          one.get("/v1/snapshot"), one.post(doubtful[0].body)):
                assert reply.code == (503, "unavailable") and reply.headers["Retry-After"]
            assert one.metric("gputraits_database_up") == 0
        finally:
            postgres.start()
        wait_until(lambda: idle.get("/health").status == 200)
        kills.assert_each_once(idle, acknowledged, doubtful)
        wait_until(lambda: one.get("/health").status == 200
                   and one.post(doubtful[0].body).status == 200)
        time.sleep(LEASE_SECONDS)
        assert one.get("/v1/snapshot").body == idle.get("/v1/snapshot").body
        assert "PostgreSQL" in one.messages() and postgres.password not in one.messages()


def test_a_hung_postgres_holds_up_no_request_for_good(postgres):
    with Server(postgres.new_database(), *BEHIND_PROXY) as server:
        sent = server.submit(trusted=True)
        body = signed(Signer(), "submit", payload())
        requests = [lambda: server.get("/v1/advice", **ASKED), lambda: server.get("/health"),
                    lambda: server.get("/v1/snapshot"), lambda: server.post(body),
                    lambda: server.get(f"/v1/reports/{sent.signer.key}/{sent.id}")]
        with concurrent.futures.ThreadPoolExecutor(80) as pool, postgres.frozen():
            time.sleep(LEASE_SECONDS)
            for reply in pool.map(lambda request: request(), 16 * requests):
                assert reply.code == (503, "unavailable")
        wait_until(lambda: server.get("/health").status == 200 and server.post(body).status < 300)
        assert server.answer() == "yes"


def test_a_standby_does_not_stand_in_for_the_primary():
    with Postgres("-c", "fsync=off") as postgres, Server(postgres.new_database()) as server:
        server.submit(trusted=True)
        postgres.crash()
        (postgres.folder / "data/standby.signal").touch()
        postgres.start()
        assert "standby" in server.operate("keys", status=6).stderr
        operate(server.db + "&target_session_attrs=any", "keys")
        time.sleep(5 * LEASE_SECONDS)
        assert server.get("/v1/advice", **ASKED).code == (503, "unavailable")


@pytest.mark.sanitize
def test_a_file_that_was_replaced_is_neither_served_nor_harmed(tmp_path):
    db, backup = tmp_path / "repository.db", tmp_path / "backup.db"
    with Server(db, *BEHIND_PROXY) as server:
        server.operate("backup", backup)
        server.submit(trusted=True)
        before = backup.read_bytes()
        backup.replace(db)
        time.sleep(LEASE_SECONDS)
        assert server.get("/v1/advice", **ASKED).code == (503, "unavailable")
        assert server.post(signed(Signer(), "submit", payload())).code == (503, "unavailable")
        assert "restart the server" in server.messages()
    assert db.read_bytes() == before


@pytest.mark.sanitize
@pytest.mark.parametrize("password", ["secret%zz", "secret/word", "word@secret"])
def test_a_mistyped_url_does_not_show_its_password(postgres, password):
    url = f"postgresql://tester:{password}@{postgres.host}:5439/postgres"
    complaint = operate(url, "keys", status=6).stderr
    assert "%40" in complaint and "secret" not in complaint
