"""The files in tests/fixtures: how a release writes them, and what is read back from them.
Run as a program, it adds those of the build in $GPUTRAITS_BUILD."""

import contextlib
import gzip
import json
import pathlib
import re
import socket
import subprocess
import tempfile
import urllib.parse

import made_reports
from harness import BUILD, ROOT, Gputraits
from mock_repository import Signer
from servers import (ASKED, BEHIND_PROXY, HOLDS, VIOLATED, Postgres, Server, at, operate, payload,
                     wait_until)

FOLDER = ROOT / "tests/fixtures"
VERSIONS = sorted(path.name for path in FOLDER.iterdir() if path.is_dir())

# A client's queue, pin and key all belong to one URL.
ADDRESS = ("127.71.80.85", 8470)
URL = "http://{}:{}".format(*ADDRESS)

UNDER_WGPU = {"api": "d3d12", "runtime": "wgpu 27.0.4"}

# Traits, and not advice, since a later version may rightly ask more for the same advice.
# Before 0.3.0, a figure from another driver version was given without being accepted.
QUESTIONS = [{**ASKED, "driver_info": version, **subject}
             for version in ("2.0", "3.0", "4.0", "5.0", "6.0", "7.0")
             for subject in ({"subject": "progress.obe"},
                             {"subject": "occupancy.workgroups", "accept": "version"})]


def address_is_free():
    with socket.socket() as trial, contextlib.suppress(OSError):
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        trial.bind(ADDRESS)
        return True


def serve(db, *options):
    wait_until(address_is_free)
    return Server(db, *options, listen="{}:{}".format(*ADDRESS))


def unpack(version, name, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((FOLDER / version / f"{name}.gz").read_bytes()))
    return path


def hash_verdicts(text):
    """As a client's database holds it beside them."""
    digest = 0xcbf29ce484222325
    for byte in text.encode():
        digest = (digest ^ byte) * 0x100000001b3 % 2**64
    return digest >> 1


def give_key(gputraits):
    path = gputraits.home / ".local/share/gputraits/submitter.key"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    path.write_text("01" * 32 + "\n")


def stored_part(value):
    """Without what is worked out afresh on each reading."""
    if isinstance(value, dict):
        return {key: stored_part(inner) for key, inner in value.items()
                if key not in ("advice", "to_settle")}
    return list(map(stored_part, value)) if isinstance(value, list) else value


def read_client(gputraits):
    def ask(subject, **identity):
        options = (f"--{name.replace('_', '-')}={value}" for name, value in identity.items())
        reply = gputraits.run("query", "--json", subject, *options, status=None)
        return json.loads(reply.stdout)["advice"][subject]

    return stored_part({
        "export": json.loads(gputraits.run("export", "--all").stdout),
        "history": json.loads(gputraits.run("history", "--json").stdout),
        "answers": [ask(**question) for question in QUESTIONS],
        "key": gputraits.run("submit", "--show-key", "--to", URL).stdout.strip()})


def read_server(server, reports):
    snapshot = server.get("/v1/snapshot").json
    return stored_part({
        "key": snapshot["key"], "entries": snapshot["signed"]["entries"],
        "keys": json.loads(server.operate("keys", "--json").stdout),
        "devices": server.get("/v1/devices").json,
        "answers": [server.look_up(**question) for question in QUESTIONS],
        "reports": {name: server.get(f"/v1/reports/{name}").json for name in reports}})


def figure(value):
    return {"occupancy.workgroups": {**HOLDS, "status": "measured", "value": value}}


def fill_server(server):
    """Gives each submission, by what became of it."""
    starves, farm = {"progress.obe": VIOLATED}, Signer()
    sent = {"trusted": server.submit(figure(96), signer=farm, trusted=True),
            "violated": server.submit(starves, at("3.0"), signer=farm),
            "retracted": server.submit(starves, signer=farm),
            "banned": server.submit(starves, client="203.0.113.1"),
            "disputed": server.submit(starves, at("4.0"), client="198.51.100.1")}
    for network in range(3):
        sent[f"hint {network}"] = server.submit(figure(100 + network), at("5.0"),
                                                client=f"10.0.{network}.1")
    sent["runtime"] = server.submit(figure(32), UNDER_WGPU, signer=farm)
    assert server.retract(sent["retracted"]).status == 200
    server.operate("ban", sent["banned"].signer.key)
    server.operate("trust", sent["disputed"].signer.key)
    server.operate("reset", sent["disputed"].signer.key)
    return sent


def dump(postgres, db):
    """SQL that makes the schema `kept`, whoever runs it."""
    schema = urllib.parse.unquote(db).rpartition("=")[2]
    text = subprocess.check_output([postgres.programs / "pg_dump", "--no-owner", "--inserts",
                                    "--schema", schema, db], text=True)
    return re.sub(r"(?m)^(--.*|\\.*|SET .*|)\n", "", text).replace(schema, "kept")


def write_fixtures(home):
    gputraits, db = Gputraits(home), home / "repository.db"
    gputraits.db = home / "traits.db"
    give_key(gputraits)
    probed = gputraits.probe("swiftshader", only="loop,timing", options=["--label", "rack 4"])
    subprocess.run([BUILD / "tests/example/first_launch", home / "cache", "loop.uncapped"],
                   check=True, env=gputraits.environment(["swiftshader"]))
    made_reports.store(
        gputraits,
        made_reports.report(figure(64), at("6.0"), {"local": {"label": "rack 5"}}),
        made_reports.report({"progress.obe": VIOLATED}, at("7.0"), complete=False),
        made_reports.report(figure(32), {**at("6.0"), **UNDER_WGPU}, format_version=2))
    with serve(db, *BEHIND_PROXY) as server:
        sent = fill_server(server)
        gputraits.run("submit", "--to", URL, "--yes")
        gputraits.run("sync", "--from", URL)
        reports = [f"{each.signer.key}/{each.id}" for fate, each in sent.items()
                   if fate not in ("retracted", "banned")]
        expected = {"server": read_server(server, reports),
                    "sequence": server.get("/v1/snapshot").json["signed"]["sequence"],
                    "sent": {fate: sent[fate].body.decode()
                             for fate in ("trusted", "retracted", "banned")}}
    # Refused for want of a token, it stays queued.
    (home / "tokens").write_text("a-token-that-the-client-lacks\n")
    with serve(db, "--tokens", home / "tokens"):
        gputraits.run("submit", "--to", URL, "--yes", "-", status=6,
                      stdin=json.dumps({**payload(identity=at("8.0")), "complete": True}))
    expected["client"] = read_client(gputraits)
    gputraits.run("export", probed["id"], "-o", home / "report.json")
    with Postgres() as postgres:
        restored = postgres.new_database()
        operate(restored, "restore", db)
        (home / "repository.sql").write_text(dump(postgres, restored))
    (home / "expected.json").write_text(json.dumps(expected))

    folder = FOLDER / gputraits.run("--version").stdout.split()[-1]
    folder.mkdir()
    (folder / "report.json").write_bytes((home / "report.json").read_bytes())
    example = re.search(r"```json\n(.*?)```", (ROOT / "docs/overrides.md").read_text(), re.S)[1]
    (folder / "overrides.jsonc").write_text(example)
    (cached,) = (home / "cache").glob("*.json")
    (folder / "cached.json").write_bytes(cached.read_bytes())
    for name in ("traits.db", "repository.db", "repository.sql", "expected.json"):
        assert not (home / f"{name}-wal").exists()
        (folder / f"{name}.gz").write_bytes(gzip.compress((home / name).read_bytes(), mtime=0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_fixtures(pathlib.Path(scratch))
