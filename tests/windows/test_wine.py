"""The Windows client under Wine. scripts/test-windows runs these."""

import datetime
import json
import os
import pathlib
import pty
import re
import signal
import struct
import subprocess

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from harness import checked_report
from mock_repository import MockRepository
from processes import hung_in_timing, probing, wait_for
from samples import adapter, write_report
from servers import Server

LAVAPIPE = {"drivers": ["lavapipe"]}
RUN = "1" * 24


def statuses(traits):
    return {name: trait["status"] for name, trait in traits.items()}


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def hung_worker(windows):
    mark = windows.home / "hung"
    wait_for(mark.read_text, "the worker's ID")
    return int(mark.read_text())


def journal(windows):
    return list(pathlib.Path(windows.wine["WINEPREFIX"]).glob(
        "drive_c/users/*/AppData/Local/gputraits/journal-*/*"))


def test_the_zip_needs_only_windows_and_holds_the_licences(unpacked):
    headers = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", unpacked / "gputraits.exe"], text=True)
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)\.dll", headers)}
    assert {name for name in needed if not name.startswith("api-ms-win-crt-")} <= {
        "advapi32", "bcrypt", "crypt32", "iphlpapi", "kernel32", "psapi", "user32", "userenv",
        "ws2_32"}
    assert "kernel32" in needed
    assert {path.stem for path in (unpacked / "licenses").iterdir()} >= {
        "cjson", "curl", "libsodium", "libuv1", "sqlite3"}


def test_list_sees_what_linux_sees(windows, linux):
    (found,), (expected,) = (json.loads(system.run("list", "--json", **LAVAPIPE).stdout)["adapters"]
                             for system in (windows, linux))
    assert found["identity"] == {**expected["identity"], "os": "windows"}
    assert found["advertised"] == expected["advertised"]
    windows.run("list", status=4)


@pytest.mark.parametrize("driver", ["lavapipe", "mesa26", "swiftshader"])
def test_verdicts_equal_those_on_linux(windows, linux, driver):
    found, expected = (statuses(system.traits(driver, options=["--seed", "7"]))
                       for system in (windows, linux))
    assert found.keys() == expected.keys() and "error" not in found.values()
    # Wine 8 is older than cooperative matrices, and hides that extension.
    matrices = {name for name in found if name.startswith("cooperative_matrix.")}
    assert {found.pop(name) for name in matrices} == {"unsupported"}
    # A busy host can leave either run unsure, which is no verdict to compare.
    unsure = {name for name in found if "inconclusive" in (found[name], expected[name])}
    if unsure:  # The figure that goes with such a verdict is skipped.
        unsure |= {name for name in found
                   if {found[name], expected[name]} == {"measured", "skipped"}}
    print(f"{driver}: {len(found)} traits; unsure:",
          {name: (found[name], expected[name]) for name in unsure})
    assert {name: (found[name], expected[name]) for name in found.keys() - unsure
            if found[name] != expected[name]} == {}
    assert len(unsure) <= len(found) / 10


def test_query_answers_from_a_probe(windows):
    windows.probe("lavapipe", "swiftshader", only="loop")
    for driver, status in (("lavapipe", 1), ("swiftshader", 0)):
        result = windows.run("query", "--json", "loop.uncapped", drivers=[driver], status=status)
        assert "local" in {record["source"] for record in
                           json.loads(result.stdout)["advice"]["loop.uncapped"]["evidence"]}


def test_a_database_of_either_opens_on_the_other(windows, linux):
    linux.db = windows.db = windows.home / "новая" / "папка #1" / "traits.db"
    runs = [system.probe("lavapipe", only="loop", options=["--label", "größe 日本"])
            for system in (windows, linux, windows)]
    assert runs[0]["adapters"][0]["local"]["label"] == "größe 日本"
    for arguments in (["export", "--all"], ["export", "--all", "--format", "csv"], ["history"],
                      ["show", "-v"], ["export", "--format", "html"], ["table", "--format", "c"]):
        found, expected = (subprocess.check_output(system.command(*arguments),
                                                   env=system.environment())
                           for system in (windows, linux))
        assert found == expected, arguments
    assert json.loads(linux.run("export", "--all").stdout) == runs
    linux.db = windows.db = linux.home / "traits.db"
    report = linux.probe("lavapipe", only="loop")
    assert checked_report(windows.run("export").stdout) == report


def test_the_database_is_in_the_local_application_data(windows):
    windows.db = None
    windows.run("import", write_report(windows.home / f"{RUN}.json", adapter()))
    assert list(pathlib.Path(windows.wine["WINEPREFIX"]).glob(
        "drive_c/users/*/AppData/Local/gputraits/traits.db"))


def test_an_output_is_replaced_whole(windows):
    windows.run("import", *(write_report(windows.home / f"{name}.json", adapter(),
                                         id=name.encode().hex()) for name in ("first", "второй")))
    output = windows.home / "出力.txt"
    output.write_text("old")
    windows.run("export", "--all", "-o", output)
    assert len(json.loads(output.read_text())) == 2 and b"\r" not in output.read_bytes()
    assert not list(windows.home.glob("*.tmp"))
    windows.run("export", "-o", windows.db.with_name("TRAITS.DB"), status=2)


def test_standard_input_does_not_end_at_ctrl_z(windows):
    text = write_report(windows.home / f"{RUN}.json", adapter()).read_text()
    assert RUN[:8] in windows.run("show", "-", stdin="a log \x1a goes on\n" + text).stdout


def test_a_console_shows_utf_8(windows):
    report = write_report(windows.home / f"{RUN}.json", adapter(name="Größe Ж"))
    screen, console = pty.openpty()
    shown = b""
    # Wine's console takes an escape sequence for text.
    plain = windows.environment(env={"NO_COLOR": "1"})
    with subprocess.Popen(windows.command("show", report), env=plain, stdin=console,
                          stdout=console, stderr=console, start_new_session=True) as process:
        os.close(console)
        with pytest.raises(OSError):  # which is how a terminal ends
            while True:
                shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 0
    assert "GrößeЖ" in re.sub(r"\033\[[\d;?]*\w|\s", "", shown.decode())


def test_a_hung_worker_is_ended(windows):
    with hung_in_timing(windows, "--deadline", "10", **LAVAPIPE) as process:
        worker = hung_worker(windows)
        traits = checked_report(process.communicate()[0])["adapters"][0]["traits"]
    assert process.returncode == 5
    assert traits["timing.timestamps"]["failure"] == "driver"
    assert traits["loop.uncapped"]["status"] == "violated"
    wait_for(lambda: not is_running(worker), "the worker to end")
    assert not journal(windows)


def test_a_crash_costs_one_family(windows):
    traits = windows.traits("swiftshader", only="timing", faults="crash kernel=timing_", status=5)
    assert traits["timing.timestamps"]["failure"] == "crash"
    assert traits["loop.uncapped"]["status"] == "holds"


def test_ctrl_c_keeps_what_was_finished(windows):
    with hung_in_timing(windows) as process:
        worker = hung_worker(windows)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    wait_for(lambda: not is_running(worker), "the worker to end")
    traits = checked_report(windows.run("export").stdout)["adapters"][0]["traits"]
    assert statuses(traits).items() >= {"loop.uncapped": "holds",
                                        "timing.timestamps": "skipped"}.items()


def test_a_hung_worker_ends_with_its_supervisor_and_a_reboot_is_remembered(windows):
    with hung_in_timing(windows):
        worker = hung_worker(windows)
        (entry,) = journal(windows)
        record = entry.read_text()
    wait_for(lambda: not is_running(worker), "the worker to end")
    assert not journal(windows)

    entry.write_text("@1 " + record.split()[1])
    traits = windows.traits("swiftshader", only="timing", status=5)
    assert "--retry-crashed" in traits["timing.timestamps"]["reason"]
    windows.probe("swiftshader", only="timing", options=["--retry-crashed"])
    assert not journal(windows)


def test_a_second_run_waits_for_the_gpu(windows):
    as_gpu = "rename type=discrete"
    with hung_in_timing(windows, faults=as_gpu) as first:
        with probing(windows, faults=as_gpu) as second:
            assert "waiting for another run" in second.stderr.readline()
            first.kill()
            traits = checked_report(second.communicate()[0])["adapters"][0]["traits"]
    assert traits["loop.uncapped"]["status"] == "holds"


def test_submit_and_sync_with_the_server(windows, tmp_path):
    report = windows.probe("swiftshader", only="loop")
    with Server(tmp_path / "repository.db") as server:
        windows.run("submit", "--to", server.url, "--yes")
        key = windows.run("submit", "--show-key", "--to", server.url).stdout.strip()
        assert b'"windows"' in server.get(f"/v1/reports/{key}/{report['id']}").body
        server.operate("trust", key)
        windows.db = windows.home / "other.db"
        windows.run("sync", "--from", server.url)
    answer = windows.run("query", "--json", "loop.uncapped", drivers=["swiftshader"]).stdout
    assert json.loads(answer)["advice"]["loop.uncapped"]["source"] == "crowd"


def write_certificate(path, host):
    """Self-signed, with its key. Schannel knows no Ed25519."""
    key = rsa.generate_private_key(65537, 2048)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day) \
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False) \
        .sign(key, hashes.SHA256())
    path.write_bytes(certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8,
        serialization.NoEncryption()))
    return path


def trust(windows, path):
    """Adds a certificate to the roots of this Wine."""
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    der = certificate.public_bytes(serialization.Encoding.DER)
    key = (r"HKLM\Software\Microsoft\SystemCertificates\Root\Certificates" "\\"
           + certificate.fingerprint(hashes.SHA1()).hex().upper())
    blob = struct.pack("<III", 32, 1, len(der)) + der
    subprocess.run(["wine", "reg", "add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex()],
                   env=windows.environment(), check=True, capture_output=True)


def test_tls_is_verified_by_schannel(windows):
    report = write_report(windows.home / f"{RUN}.json", adapter())
    right = write_certificate(windows.home / "right.pem", "localhost")
    misnamed = write_certificate(windows.home / "misnamed.pem", "other.invalid")
    receipt = json.dumps({"id": RUN, "status": "stored"}).encode()

    def is_sent(certificate, *options):
        with MockRepository(certificate) as server:
            server.script.append((201, receipt, {"Content_Length": len(receipt)}))
            windows.db = windows.home / f"{server.server_port}.db"
            result = windows.run("submit", "--to", f"https://localhost:{server.server_port}",
                                 "--yes", report, *options, status=None)
        assert (result.returncode, "schannel" in result.stderr) == (
            (0, False) if server.requests else (6, True))
        return server.sent_ids() == [RUN]

    assert not is_sent(right)
    assert not is_sent(misnamed, "--ca-file", misnamed)
    assert is_sent(right, "--ca-file", right)
    trust(windows, right)
    trust(windows, misnamed)
    assert is_sent(right)
    assert not is_sent(misnamed)
    assert not is_sent(right, "--ca-file", misnamed)
