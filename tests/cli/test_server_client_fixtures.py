"""What each release stored still opens, whole."""

import json

import pytest

import kept
import made_reports
from servers import Server, at, operate

pytestmark = [pytest.mark.sanitize, pytest.mark.parametrize("version", kept.VERSIONS)]


@pytest.fixture
def expected(version, tmp_path):
    return json.loads(kept.unpack(version, "expected.json", tmp_path / "expected.json").read_text())


def assert_keeps(old, new, where="."):
    """A later version may add fields, and may not lose or change one."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{where}/{key} is gone"
            assert_keeps(old[key], new[key], f"{where}/{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for index, pair in enumerate(zip(old, new)):
            assert_keeps(*pair, f"{where}/{index}")
    else:
        assert old == new, where


def test_the_reports(version, gputraits):
    paths = list((kept.FOLDER / version).glob("*.json"))
    assert paths
    for path in paths:
        old = kept.stored_part(json.loads(path.read_text()))
        assert_keeps(old, json.loads(gputraits.run("export", path).stdout))
        gputraits.run("import", path)
        assert_keeps(old, json.loads(gputraits.run("export", old["id"]).stdout))


def test_the_report_as_a_baseline(version, gputraits):
    baseline = kept.FOLDER / version / "report.json"
    result = gputraits.run("check", "--json", "--baseline", baseline, drivers=["swiftshader"])
    assert json.loads(result.stdout)["totals"]["same"] >= 2


def test_the_overrides(version, gputraits):
    overrides = kept.FOLDER / version / "overrides.jsonc"

    def answer(api):
        reply = gputraits.run("query", "persistent_threads", "--json", "--api", api, "--name", "A",
                              "--overrides", overrides, status=None)
        return json.loads(reply.stdout)["advice"]["persistent_threads"]["answer"]

    assert (answer("d3d12"), answer("vulkan")) == ("no", "unknown")


def test_the_clients_database(version, expected, gputraits, tmp_path):
    kept.give_key(gputraits)
    before = kept.unpack(version, "traits.db", gputraits.db).read_bytes()
    assert_keeps(expected["client"], kept.read_client(gputraits))
    assert gputraits.db.read_bytes() == before

    # Only a command that writes upgrades the file.
    made_reports.store(gputraits, made_reports.report(id="passing"))
    gputraits.run("forget", "passing")
    assert_keeps(expected["client"], kept.read_client(gputraits))

    with kept.serve(tmp_path / "stranger.db"):
        assert expected["server"]["key"] in gputraits.run("sync", "--from", kept.URL,
                                                          status=6).stderr
    with kept.serve(kept.unpack(version, "repository.db", tmp_path / "repository.db")) as server:
        results = server.metric("gputraits_results")
        gputraits.run("submit", "--to", kept.URL, "--yes")
        assert server.metric("gputraits_results") == results + 1
        server.operate("trust", expected["client"]["key"])
        assert server.look_up("progress.obe", driver_info="8.0")["match"] == "exact"
        gputraits.run("sync", "--from", kept.URL)


def assert_serves(db, expected):
    with Server(db) as server:
        assert_keeps(expected["server"], kept.read_server(server, expected["server"]["reports"]))
        assert server.get("/v1/snapshot").json["signed"]["sequence"] > expected["sequence"]
        replies = {fate: server.post(body).status for fate, body in expected["sent"].items()}
        assert replies == {"trusted": 200, "retracted": 410, "banned": 403}
        server.submit(identity=at("9.0"), trusted=True)
        assert server.answer(driver_info="9.0") == "yes"


def test_the_servers_database_and_a_backup(version, expected, tmp_path):
    assert_serves(kept.unpack(version, "repository.db", tmp_path / "repository.db"), expected)
    backup = kept.unpack(version, "repository.db", tmp_path / "backup.db")
    before = backup.read_bytes()
    operate(tmp_path / "restored.db", "restore", backup)
    assert backup.read_bytes() == before
    assert_serves(tmp_path / "restored.db", expected)


def test_the_servers_database_in_postgres(version, expected, postgres, tmp_path):
    script = kept.unpack(version, "repository.sql", tmp_path / "repository.sql")
    db = postgres.new_database().rpartition("%3D")[0] + "%3Dkept"
    postgres.execute(db, "DROP SCHEMA IF EXISTS kept CASCADE;\n" + script.read_text())
    assert_serves(db, expected)
