"""submit, against scripted repositories."""

import email.utils
import gzip
import hashlib
import json
import os
import pty
import socket
import subprocess
import time

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

from harness import validator
from mock_repository import MockRepository, refusal, verified, write_certificate
from samples import HOLDS, SKIPPED, VIOLATED, adapter, figure, write_report

pytestmark = pytest.mark.sanitize

FIRST, SECOND = "1" * 24, "2" * 24
TOKEN = "hunter2-token"
UUID = "123e4567-e89b-12d3-a456-426614174000"


@pytest.fixture
def repository():
    with MockRepository() as server:
        yield server


@pytest.fixture
def report(tmp_path):
    return write_report(tmp_path / f"{FIRST}.json", adapter())


@pytest.fixture
def submit(gputraits, repository):
    def run(*arguments, to=repository.url, **setting):
        return gputraits.run("submit", "--to", to, "--yes", *arguments, **setting)
    return run


def test_what_goes_is_signed_and_is_what_a_dry_run_prints(gputraits, repository, submit, report):
    dry = submit("--dry-run", report)
    assert (repository.requests, list(gputraits.home.iterdir())) == ([], [report])
    result = submit(report, to=repository.url + "/traits/")
    (request,) = repository.requests
    key, content = verified("submit", request.body)
    assert (request.path, content + "\n") == ("/traits/v1/reports", dry.stdout)
    assert key + "\n" == submit("--show-key", to=repository.url + "/traits").stdout
    assert "CC0" in dry.stderr and "CC0" in result.stderr and "Sample GPU" in result.stderr
    assert result.stdout == f"{FIRST} submitted\n"


def test_nothing_private_goes(repository, submit, tmp_path):
    secret = f"alice on node17 /home/alice/x C:\\Users\\alice {UUID} 0000:65:00.0"
    source = adapter({"progress.obe": {**VIOLATED, "reason": secret, "witness": secret},
                      "shared.read_gbps": {**figure(5), "unit": secret,
                                           "series": [{"node17": 1, "value": 2}]},
                      "barrier.grid": {**SKIPPED, "reason": secret}, "alice.node17": HOLDS},
                     pci="0000:65:00.0", name=f"GPU /home/alice/x {UUID} alice@node17 0000:65:00.0",
                     driver_name="Sample 65:00.0", driver_info=f"Mesa 26.1.0-devel {secret}",
                     driver_version="26.0.99+alice", os_version="6.1.0-node17")
    source["advertised"] = {"api_version": "1.3 alice"}
    submit(write_report(tmp_path / "node17-alice.json", source, tool_version="0.1.0+alice",
                        families=["node17"]))
    (request,) = repository.requests
    wire = request.path + str(request.headers) + request.body.decode()
    for private in ("alice", "node17", "rack", "/home", "Users", UUID, "65:00"):
        assert private not in wire
    payload = json.loads(request.body)["signed"]
    validator("payload").validate(payload)
    (sent,) = payload["adapters"]
    assert sent["identity"]["driver_info"] == "Mesa 26.1.0-devel"
    assert sent["traits"]["progress.obe"].keys() == {"status", "probe_version"}
    assert sent["traits"]["barrier.grid"].keys() == {"status", "probe_version"}
    assert sent["traits"]["shared.read_gbps"]["value"] == 5


def test_unnamed_are_this_machines_unaltered_runs_once(gputraits, repository, submit, report):
    gputraits.run("import", report)
    gputraits.probe("lavapipe", only="fence", faults="rename vendor=1")
    assert "altered by" in submit(status=2).stderr
    run = gputraits.probe("lavapipe", only="fence", options=["--label", "rack-9"])
    submit()
    assert "nothing new" in submit(to=repository.url.upper() + "/").stderr
    assert repository.sent_ids() == [run["id"]]
    validator("payload").validate(json.loads(repository.requests[0].body)["signed"])
    submit(FIRST[:6])
    with MockRepository() as other:
        submit(to=other.url)
    assert (repository.sent_ids(), other.sent_ids()) == ([run["id"], FIRST], [run["id"]])
    submit("--retract", run["id"])
    assert "nothing new" in submit().stderr


def test_one_bad_name_sends_nothing(repository, submit, report, tmp_path):
    altered = {**adapter(name="Altered"), "altered_by": ["VK_LAYER_x"]}
    for name, complaint in [(write_report(tmp_path / "a.json", altered), "altered by VK_LAYER_x"),
                            (write_report(tmp_path / "b.json", adapter(os="mine")), "identity.os"),
                            (tmp_path / "missing.json", "cannot read"), ("abc", "abc")]:
        assert complaint in submit(report, name, status=2).stderr
    assert repository.requests == []
    submit(write_report(tmp_path / "c.json", altered, adapter()))
    assert b"Altered" not in repository.requests[0].body


def test_an_array_on_standard_input(repository, submit, report):
    text = report.read_text()
    submit("-", stdin=f"\ufeff[{text},\r\n{text.replace(FIRST, SECOND)}]")
    assert repository.sent_ids() == [FIRST, SECOND]


@pytest.mark.parametrize("typed, from_file, sent", [
    ("y\n", True, 1), (" YES \n", True, 1), ("\n", True, 0), ("yesterday\n", True, 0),
    ("\x04", True, 0), ("\n\x04\x04y\n", False, 0)])
def test_it_asks_at_a_terminal(gputraits, repository, report, typed, from_file, sent):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, (typed if from_file else report.read_text() + typed).encode())
    result = subprocess.run(
        gputraits.command("submit", "--to", repository.url, report if from_file else "-"),
        env=gputraits.environment(), stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    assert (result.returncode, len(repository.requests)) == (0 if sent else 2, sent)
    assert ("[y/N]" in result.stderr) == from_file and gputraits.db.exists() == bool(sent)


def test_a_pipe_cannot_agree(gputraits, repository, report):
    result = gputraits.run("submit", "--to", repository.url, report, stdin="y\n", status=2)
    assert "--yes" in result.stderr and repository.requests == []
    assert "no default" in gputraits.run("submit", "--yes", report, status=2).stderr


def test_the_key_is_private_and_made_once(gputraits, repository, submit):
    processes = [subprocess.Popen(gputraits.command("submit", "--show-key", "--to", repository.url),
                                  env=gputraits.environment(), stdout=subprocess.PIPE, text=True)
                 for _ in range(8)]
    (key,) = {process.communicate()[0] for process in processes}
    (path,) = (gputraits.home / ".local/share/gputraits").iterdir()
    assert (len(key), path.stat().st_mode & 0o777) == (65, 0o600)
    path.write_text("\ufeff" + path.read_text().upper().replace("\n", "\r\n"))
    assert submit("--show-key", "--key-file", path).stdout == key
    path.write_text(path.read_text(), encoding="utf-16")
    assert submit("--show-key", "--key-file", path).stdout == key
    path.chmod(0o640)
    assert "chmod 600" in submit("--show-key", status=2).stderr
    path.write_text("abcd")
    assert "not a key" in submit("--show-key", status=2).stderr
    assert path.read_text() == "abcd"


def test_each_url_has_its_own_key(gputraits, repository, submit):
    assert "needs --to URL" in gputraits.run("submit", "--show-key", status=2).stderr
    assert "expected a URL" in submit("--show-key", to="nonsense", status=2).stderr
    assert list(gputraits.home.iterdir()) == []
    for typed, url in [(repository.url, repository.url),
                       (repository.url + "/Traits/", repository.url + "/Traits"),
                       ("HTTPS://LocalHost:443/", "https://localhost")]:
        shown = submit("--show-key", to=typed).stdout
        secret = (gputraits.home / ".local/share/gputraits/submitter.key").read_text()
        seed = hashlib.blake2b(url.encode(), key=bytes.fromhex(secret), digest_size=32).digest()
        key = ed25519.Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes(
            serialization.Encoding.Raw, serialization.PublicFormat.Raw)
        assert shown == key.hex() + "\n"
    assert repository.requests == []


def test_it_backs_off_honours_retry_after_and_gives_up(repository, submit, report):
    repository.script = [refusal(429, "rate_limited", Retry_After="1"), (502, b"<html>", {}),
                         refusal(503, "unavailable"), refusal(500, "internal")]
    assert "1 left queued" in submit(report, status=6).stderr
    first, second, third, fourth = (request.time for request in repository.requests)
    assert second - first >= 1 and third - second >= 0.5 and fourth - third >= 1
    assert len({request.body for request in repository.requests}) == 1


@pytest.mark.parametrize("reply, complaint", [
    (refusal(503, "unavailable", Retry_After="3600"), "come back in 3600 s"),
    (refusal(429, "rate_limited", Retry_After=email.utils.formatdate(time.time() + 86400,
                                                                     usegmt=True)), "come back"),
    (refusal(401, "unauthorized"), "GPUTRAITS_TOKEN"),
    ((404, b"<html>", {}), "is a gputraits repository"),
    ((400, b"[]", {}), "is a gputraits repository"),
    ((200, b"<html>", {}), "not a receipt"),
    ((201, json.dumps({"id": SECOND, "status": "stored"}).encode(), {}), "not a receipt"),
    ((201, [b" " * 4096] * 64, {}), "larger than the limit"),
    ((201, gzip.compress(b" " * 10**6), {"Content_Encoding": "gzip"}), "larger than the limit"),
], ids=range(9))
def test_what_fails_waits_for_next_time(gputraits, repository, submit, report, reply, complaint):
    repository.script = [reply]
    assert complaint in submit(report, status=6).stderr
    report.unlink()
    assert FIRST in submit("--dry-run").stdout
    gputraits.run("submit", "--to", repository.url)
    assert repository.sent_ids() == [FIRST, FIRST]


def test_a_slow_reply_and_a_closed_port_end_in_time(repository, submit, report):
    repository.script = [(201, (time.sleep(0.1) or b" " for _ in range(100)), {})]
    assert "timed out" in submit(report, "--timeout", 1, status=6).stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "1 left queued" in submit(report, "--timeout", 1, to=url, status=6).stderr


@pytest.mark.parametrize("reply", [refusal(400, "invalid"), refusal(403, "banned"),
                                   refusal(410, "retracted"), (413, b"<html>", {})],
                         ids=lambda reply: reply[0])
def test_a_refusal_is_final_and_holds_up_no_other(repository, submit, report, tmp_path, reply):
    repository.script = [reply]
    submit(report, write_report(tmp_path / f"{SECOND}.json", adapter()), status=6)
    submit()
    assert repository.sent_ids() == [FIRST, SECOND]


def test_one_that_keeps_failing_goes_last(repository, submit, report, tmp_path):
    repository.script = [(501, b"", {})]
    submit(report, write_report(tmp_path / f"{SECOND}.json", adapter()), status=6)
    submit()
    assert repository.sent_ids() == [FIRST, SECOND, FIRST]


def test_forgetting_a_run_takes_it_off_the_queue(gputraits, repository, submit, report):
    gputraits.run("import", report)
    repository.script = [refusal(401, "unauthorized")]
    submit(FIRST, status=6)
    gputraits.run("forget", FIRST)
    submit(status=2)
    assert len(repository.requests) == 1


def test_retraction(repository, submit, report):
    assert "cannot read the key" in submit("--retract", FIRST, status=2).stderr
    submit(report)
    for names in ([], [FIRST], [report]):
        assert submit("--retract", *names).stdout == f"{FIRST} retracted\n"
    submit("--retract", status=2)
    key, content = verified("retract", repository.requests[-1].body)
    assert key == verified("submit", repository.requests[0].body)[0]
    assert repository.requests[-1].path == "/v1/retractions"
    assert json.loads(content) == {"format": "gputraits-retraction", "format_version": 1,
                                   "id": FIRST}


def test_retraction_with_another_database(gputraits, submit, report):
    submit(report)
    gputraits.db = gputraits.home / "fresh.db"
    assert submit("--retract", FIRST, FIRST).stdout == f"{FIRST} retracted\n"
    submit("--retract", FIRST[:6], status=2)
    gputraits.run("import", report)
    assert submit("--retract", FIRST[:6]).stdout == f"{FIRST} retracted\n"


def test_a_retraction_outlives_its_run(gputraits, repository, submit, report):
    gputraits.run("import", report)
    submit(FIRST)
    repository.script = [refusal(401, "unauthorized")]
    submit("--retract", FIRST, status=6)
    gputraits.run("forget", FIRST)
    for arguments in ([], ["--retract", FIRST]):
        assert submit(*arguments).stdout == f"{FIRST} retracted\n"


def test_a_retraction_replaces_a_queued_report(repository, submit, report):
    repository.script = [refusal(401, "unauthorized"), refusal(404, "unknown_report")]
    submit(report, status=6)
    submit("--retract", status=6)
    submit()
    assert [request.path for request in repository.requests] == ["/v1/reports", "/v1/retractions"]


def test_a_token_goes_in_its_header_and_nowhere_else(gputraits, repository, submit, report):
    path = gputraits.home / "token"
    path.write_text(f"{TOKEN}\r\n", encoding="utf-16")
    with MockRepository() as elsewhere:
        repository.script = [refusal(401, "unauthorized"),
                             refusal(401, "unauthorized", f"{TOKEN} is wrong"),
                             (307, b"", {"Location": elsewhere.url + "/v1/reports"})]
        proxies = {name: elsewhere.url for name in ("http_proxy", "all_proxy", "ALL_PROXY")}
        results = [submit(report, status=6, env={"GPUTRAITS_TOKEN": TOKEN, **proxies}),
                   submit("--token-file", path, status=6),
                   submit("--token-file", TOKEN, status=2),
                   submit(status=2, env={"GPUTRAITS_TOKEN": f"{TOKEN}\r\nHost: x"}),
                   submit(to=repository.url.replace("//", f"//me:{TOKEN}@"), status=2)]
    assert elsewhere.requests == [] and elsewhere.url in results[1].stderr
    assert [request.headers.get("Authorization") for request in repository.requests] == [
        None, f"Bearer {TOKEN}", f"Bearer {TOKEN}"]
    assert not any(TOKEN in result.stdout + result.stderr for result in results)
    assert TOKEN.encode() not in gputraits.db.read_bytes()


def test_text_stays_text(repository, submit, tmp_path):
    repository.script = [refusal(400, "invalid", "\x1b[2J\x9b\n%s%n" + "x" * 5000)]
    stderr = submit(write_report(tmp_path / "a.json", adapter(name="\x1b]0;x\a")), status=6).stderr
    assert "\\x1b[2J" in stderr and "%s%n" in stderr and len(stderr) < 2000
    assert not set("\x1b\x9b\a") & set(stderr)


def test_tls_is_verified(submit, report, tmp_path):
    right = write_certificate(tmp_path / "right.pem")
    misnamed = write_certificate(tmp_path / "misnamed.pem", "127.0.0.2")
    with MockRepository(right) as secure, MockRepository(misnamed) as impostor:
        assert "--ca-file" in submit(report, to=secure.url, status=6).stderr
        submit("--ca-file", misnamed, to=secure.url, status=6)
        submit(report, "--ca-file", misnamed, to=impostor.url, status=6)
        assert secure.requests == impostor.requests == []
        submit("--ca-file", right, to=secure.url)
    assert secure.sent_ids() == [FIRST]
