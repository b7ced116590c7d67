"""Starts gputraits-server and PostgreSQL on loopback, and talks to them."""

import collections
import contextlib
import functools
import glob
import http.client
import itertools
import json
import os
import pathlib
import pwd
import random
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
import urllib.parse

import jsonschema

import made_reports
from harness import BUILD, ROOT
from mock_repository import Signer

PROGRAM = str(BUILD / "gputraits-server")
OPENAPI = json.loads((ROOT / "schema/openapi.json").read_text())
LEASE_SECONDS = 0.1
UNLIMITED = ("--write-rate", "0", "--read-rate", "0", "--device-quota", "0")
BEHIND_PROXY = ("--trusted-proxy", "127.0.0.1", *UNLIMITED)

HOLDS = made_reports.HOLDS
VIOLATED = {**HOLDS, "status": "violated"}
ASKED = {"vendor": "0x1234", "device": "0x10", "name": "Model A", "driver": "acme", "os": "linux",
         "driver_info": "2.0"}


def at(version):
    return {"driver_version": version, "driver_info": version}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Postgres:
    """A cluster of its own, on a loopback address of its own, so that no port is contended."""

    def __init__(self, *settings):
        initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"))
        self.programs = pathlib.Path(initdb).resolve().parent
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="gputraits-postgres-"))
        self.host = "127.{}.{}.{}".format(*random.SystemRandom().sample(range(100, 250), 3))
        self.password, self.settings = secrets.token_hex(8), settings
        self.names, self.user = itertools.count(), {"cwd": self.folder}
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self.user.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        subprocess.run([initdb, "-D", "data", "-U", "tester", "-A", "md5", "--pwfile=password",
                        "--no-sync", "--no-locale", "-E", "UTF8"],
                       check=True, stdout=subprocess.DEVNULL, **self.user)
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [self.programs / "postgres", "-D", "data", "-h", self.host, "-p", "5439", "-k", "",
             *self.settings], stderr=subprocess.DEVNULL, **self.user)
        status = self.folder / "data/postmaster.pid"
        wait_until(lambda: status.exists() and "ready" in status.read_text().split())

    def crash(self):
        """Stops without a checkpoint, so that the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    @contextlib.contextmanager
    def frozen(self):
        """Its connections stay open, and the kernel still takes new ones."""
        pid = self.process.pid
        os.kill(pid, signal.SIGSTOP)
        children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            yield
        finally:
            for each in (*children, pid):
                os.kill(int(each), signal.SIGCONT)

    def execute(self, url, script):
        return subprocess.check_output([self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1",
                                        url], input=script, text=True)

    def new_database(self):
        """A schema stands in for one, which would be hundreds of files."""
        name = f"repository{next(self.names)}"
        url = f"postgresql://tester:{self.password}@{self.host}:5439/postgres"
        self.execute(url, f"CREATE SCHEMA {name}")
        return f"{url}?options=-csearch_path%3D{name}"

    def __enter__(self):
        return self

    def __exit__(self, *arguments):
        self.crash()
        shutil.rmtree(self.folder)


def assert_clean(log):
    assert "Sanitizer" not in log and "runtime error:" not in log, log


def operate(db, *arguments, status=0):
    result = subprocess.run([PROGRAM, *map(str, arguments), "--db", db], capture_output=True,
                            text=True, timeout=300)
    assert_clean(result.stderr)
    assert result.returncode == status, result.stderr
    return result


@functools.cache
def reply_validator(method, template, status):
    described = OPENAPI["paths"][template][method.lower()]["responses"][str(status)]
    if "$ref" in described:
        described = OPENAPI["components"]["responses"][described["$ref"].split("/")[-1]]
    schema = described.get("content", {}).get("application/json", {}).get("schema", {})
    return jsonschema.Draft202012Validator({**schema, "components": OPENAPI["components"]})


def template_of(method, path):
    for template, operations in OPENAPI["paths"].items():
        start, brace, _ = template.partition("{")
        if method.lower() in operations and (path.startswith(start) if brace else path == start):
            return template


class Reply(collections.namedtuple("Reply", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)

    @property
    def code(self):
        return self.status, self.json["error"]["code"]


def payload(traits=None, identity=None, **head):
    report = made_reports.report(traits, identity, **{"id": secrets.token_hex(12), **head})
    del report["complete"]
    return report


def signed(signer, purpose, document):
    return signer.seal(purpose, json.dumps(document, separators=(",", ":")).encode())


def retraction(signer, report_id):
    return signed(signer, "retract",
                  {"format": "gputraits-retraction", "format_version": 1, "id": report_id})


Sent = collections.namedtuple("Sent", "signer id body")


class Server:
    """Every reply that it gives is checked against the OpenAPI description."""

    def __init__(self, db, *options, listen="127.0.0.1:0"):
        self.db, self.log = str(db), tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen([PROGRAM, "--db", self.db, "--listen", listen, *options],
                                        stdout=subprocess.PIPE, stderr=self.log, text=True)
        self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://"), self.messages()
        parts = urllib.parse.urlsplit(self.url)
        self.address = (parts.hostname, parts.port)

    def messages(self):
        self.log.seek(0)
        return self.log.read()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *arguments):
        self.process.terminate()
        try:
            assert self.process.wait(60) in (0, -signal.SIGKILL), self.messages()
        finally:
            self.kill()
        assert_clean(self.messages())

    def connect(self, source="127.0.0.1"):
        return http.client.HTTPConnection(*self.address, timeout=60, source_address=(source, 0))

    def request(self, method, path, body=None, headers=None, source="127.0.0.1", **parameters):
        connection = self.connect(source)
        query = "?" + urllib.parse.urlencode(parameters) if parameters else ""
        connection.request(method, path + query, body, headers or {})
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
        connection.close()
        if template := template_of(method, path.partition("?")[0]):
            validator = reply_validator(method, template, reply.status)
            if reply.body and reply.headers["Content-Type"] == "application/json":
                validator.validate(reply.json)
        return reply

    def get(self, path, **setting):
        return self.request("GET", path, **setting)

    def post(self, body, path="/v1/reports", client=None, **setting):
        if client:
            setting["headers"] = {"X-Forwarded-For": client}
        return self.request("POST", path, body, **setting)

    def submit(self, traits=None, identity=None, signer=None, client=None, trusted=False, **head):
        signer, report = signer or Signer(), payload(traits, identity, **head)
        body = signed(signer, "submit", report)
        reply = self.post(body, client=client)
        assert reply.status == 201, reply.body
        if trusted:
            self.operate("trust", signer.key)
        return Sent(signer, report["id"], body)

    def retract(self, sent, signer=None):
        return self.post(retraction(signer or sent.signer, sent.id), "/v1/retractions")

    def look_up(self, subject="persistent_threads", **changes):
        reply = self.get("/v1/advice", subject=subject, **{**ASKED, **changes})
        return reply.json["advice"][subject]

    def answer(self, **changes):
        """The answer, followed by "hint" or "disputed" where it is one."""
        found = self.look_up(**changes)
        return " ".join([found["answer"], *filter(found.get, ("hint", "disputed"))])

    def operate(self, *arguments, **setting):
        return operate(self.db, *arguments, **setting)

    def metric(self, name):
        lines = self.get("/metrics").body.decode().splitlines()
        return float(next(line for line in lines if line.startswith(name + " ")).split()[-1])
