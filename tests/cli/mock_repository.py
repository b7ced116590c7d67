"""A scripted repository on loopback, written from docs/protocol.md and sharing no code with the
product."""

import collections
import contextlib
import datetime
import hashlib
import http.server
import ipaddress
import json
import ssl
import threading
import time

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519

Request = collections.namedtuple("Request", "path headers body time")


def statement(purpose, content):
    digest = hashlib.blake2b(content, digest_size=32).hexdigest()
    return f"gputraits v1 {purpose} {digest}".encode()


class Signer:
    def __init__(self):
        self.secret = ed25519.Ed25519PrivateKey.generate()
        self.key = self.secret.public_key().public_bytes(serialization.Encoding.Raw,
                                                         serialization.PublicFormat.Raw).hex()

    def seal(self, purpose, content):
        signature = self.secret.sign(statement(purpose, content)).hex()
        return f'{{"key":"{self.key}","signature":"{signature}","signed":'.encode() + content + b"}"

    def snapshot(self, sequence, entries, version=1):
        lines = ",".join("\n" + json.dumps(entry) for entry in entries)
        return self.seal("snapshot", (f'{{"format":"gputraits-snapshot","format_version":{version},'
                                      f'"sequence":{sequence},"entries":[{lines}\n]}}').encode())


def verified(purpose, body):
    """The key and the content of a body. Raises unless its signature is right."""
    envelope = json.loads(body)
    content = body.partition(b'"signed":')[2][:-1]
    ed25519.Ed25519PublicKey.from_public_bytes(bytes.fromhex(envelope["key"])).verify(
        bytes.fromhex(envelope["signature"]), statement(purpose, content))
    return envelope["key"], content.decode()


def verdict(traits, passes=(0, 0), violations=(0, 0), errors=(0, 0), level="standard"):
    """Counts are (trusted, untrusted). The standing is false, since a client must not read it."""
    counts = {"passes": passes, "violations": violations, "errors": errors}
    return {"standing": "trusted", "level": level, "pass_version": 1, "violation_version": 1,
            **{key: dict(zip(("trusted", "untrusted"), pair)) for key, pair in counts.items()},
            "traits": list(traits)}


def entry(*verdicts, figures=None, **identity):
    return {"identity": {"api": "vulkan", "name": "Sample GPU", "type": "discrete", "vendor_id": 1,
                         "device_id": 2, "driver_id": 4, "driver_name": "Sample",
                         "driver_version": "2.0", "os": "linux", **identity},
            "submitters": {"trusted": 1, "untrusted": 3}, "reports": 5,
            "first_run_at": "2027-01-01T07:00:00Z", "last_run_at": "2027-01-02T07:00:00Z",
            "verdicts": verdicts, "figures": figures or {}}


def refusal(status, code, message="no", **headers):
    return status, json.dumps({"error": {"code": code, "message": message}}).encode(), headers


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.path, self.headers, body, time.time()))
        status, reply, headers = (self.server.script.pop(0) if self.server.script
                                  else self.server.usual_reply(self.path, self.headers, body))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        with contextlib.suppress(OSError):
            for piece in [reply] if isinstance(reply, bytes) else reply:
                self.wfile.write(piece)

    do_GET = do_POST = do_CONNECT = answer

    def log_message(self, *arguments):
        pass


class MockRepository(http.server.ThreadingHTTPServer):
    """Gives the replies of `script`, each (status, bytes or pieces, headers), then usual ones."""

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.signer = [], [], Signer()
        self.publish(1)
        threading.Thread(target=self.serve_forever, args=(0.005,)).start()

    def __exit__(self, *arguments):
        self.shutdown()
        self.server_close()

    def publish(self, sequence, *entries):
        self.snapshot = self.signer.snapshot(sequence, entries)

    def usual_reply(self, path, headers, body):
        if path.endswith("/v1/snapshot"):
            etag = f'"{hashlib.blake2b(self.snapshot, digest_size=8).hexdigest()}"'
            return (304, b"", {}) if headers["If-None-Match"] == etag else (
                200, self.snapshot, {"ETag": etag})
        status, word = (201, "stored") if path.endswith("/v1/reports") else (200, "retracted")
        receipt = {"id": json.loads(body)["signed"]["id"], "status": word}
        return status, json.dumps(receipt).encode(), {}

    def sent_ids(self):
        return [json.loads(request.body)["signed"]["id"] for request in self.requests]


def write_certificate(path, address="127.0.0.1"):
    """A self-signed certificate with its key."""
    key = ed25519.Ed25519PrivateKey.generate()
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, path.stem)])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day) \
        .add_extension(names, critical=False).sign(key, None)
    path.write_bytes(certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8,
        serialization.NoEncryption()))
    return path
