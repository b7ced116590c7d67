"""Probing in a browser: the site's page, a static host and the package."""

import gzip
import json
import os
import subprocess

import pytest

from harness import BUILD, ROOT, checked_report
from known_answers import WGSL_ADVICE
from samples import HOSTILE
from servers import BEHIND_PROXY, Server, wait_until
from skips import needs
from visitors import (ADAPTER, INSECURE_HOST, chromium_visitor, download_bytes, firefox_visitor,
                      proxy, static_host)
from waiting import until_decided

PREFIX = "/gpu/traits"
NAME = HOSTILE[3] + " &amp;%s"
# The longest that the page's own thread goes without a turn, from now on.
WATCH_THREAD = """(window.longest = 0, window.latest = performance.now(), setInterval(() => {
    longest = Math.max(longest, performance.now() - latest); latest = performance.now(); }, 20))"""


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    """Each test has a port, and so an origin and a storage, of its own."""
    with chromium_visitor(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "repository.db", *BEHIND_PROXY) as running:
        yield running


def assert_agrees_with_wgpu(visitor, driver):
    """Uses the page's answers. A busy host may leave one open, and never turns it."""
    expected = {name: answer for name, answer in WGSL_ADVICE[driver].items()
                if name != "subgroup_operations" or visitor.has_subgroups}
    answers = visitor.answers()
    for name, answer in expected.items():
        assert answers[name] in (answer, "unknown"), visitor.text("#answers")
    return answers


def submit_and_retract(visitor, server, site):
    """From a page that shows results. Gives the text that the visitor agreed to."""
    visitor.type("#name", NAME)
    visitor.press("#review")
    shown = visitor.wait_for("#payload", "gputraits-report")
    assert server.get("/v1/devices").json["devices"] == []
    visitor.press("#submit")
    visitor.wait_for("#receipt", "Thank you")
    visitor.go(visitor.evaluate("document.querySelector('#sent-list a').href"))
    assert visitor.text("#devices bdi") == NAME and "self-declared" in visitor.text("#devices")
    assert "failed in a browser" in visitor.text("#devices [data-heading=persistent_threads]")
    visitor.go(visitor.evaluate("document.querySelector('#devices tbody th a').href"))
    assert visitor.text("h1") == NAME and "self-declared" in visitor.text("body")
    assert set(visitor.text(".advice header .mark").split()) == {"unknown"}
    assert "It failed in" in visitor.text(".advice") and "driver unknown" not in visitor.text("h2")
    assert visitor.evaluate("document.querySelectorAll('script, img').length") == 0

    visitor.open_page(site + "/probe")
    assert visitor.wait_for("#sent-list a", NAME) == NAME
    visitor.press("#sent-list button")
    visitor.wait_for("#receipt", "retracted")
    assert visitor.text("#sent") == "" and server.get("/v1/devices").json["devices"] == []
    return shown


def test_a_visitor_probes_downloads_submits_and_retracts_behind_a_proxy(visitor, server, gputraits,
                                                                        tmp_path):
    with proxy(server, PREFIX) as host:
        site = host.url + PREFIX
        visitor.open_page(site + "/probe")
        visitor.evaluate(WATCH_THREAD)
        began = visitor.evaluate("performance.now()")

        def probe():
            visitor.probe()
            return assert_agrees_with_wgpu(visitor, "swiftshader")

        settled = until_decided(probe, ["persistent_threads"],
                                lambda answers, name: answers[name] != "unknown")
        assert settled["persistent_threads"]["persistent_threads"] == "no"
        assert visitor.evaluate("longest") < (visitor.evaluate("performance.now()") - began) / 2
        assert "A test failed" in visitor.text("[data-advice=persistent_threads]")
        assert "not about your GPU" in visitor.text("#software")

        saved = visitor.download("#download", tmp_path)
        reports = json.loads(saved.read_text())
        for report in reports if isinstance(reports, list) else [reports]:
            (adapter,) = checked_report(json.dumps(report))["adapters"]
            assert adapter["identity"]["runtime"].startswith("chromium ")
            assert "error" not in {trait["status"] for trait in adapter["traits"].values()}
        gputraits.run("import", saved)
        assert "google swiftshader" in gputraits.run("show").stdout

        assert {method for method, _ in host.requests} == {"GET"}
        fetched = visitor.evaluate("performance.getEntriesByType('resource').map(e => e.name)")
        assert fetched and all(url.startswith(site + "/web/") for url in fetched)
        shown = submit_and_retract(visitor, server, site)
        assert shown.partition("\n}")[0].encode() in host.bodies[0]
        assert all(path.startswith(PREFIX + "/") for _, path in host.requests)
    assert visitor.complaints() == []


def test_firefox_probes_submits_and_retracts(tmp_path):
    with (Server(tmp_path / "repository.db") as server,
          firefox_visitor(tmp_path / "profile", "lavapipe") as firefox):
        firefox.open_page(server.url + "/probe")
        if int(firefox.evaluate("navigator.userAgent").rpartition("Firefox/")[2][:3]) <= 140:
            assert "no WebGPU adapter" in firefox.text("#trouble")
            pytest.skip("this Firefox has no WebGPU; Debian's security updates have one that does")
        firefox.probe()
        assert assert_agrees_with_wgpu(firefox, "lavapipe")["persistent_threads"] == "no"
        assert '"firefox ' in submit_and_retract(firefox, server, server.url)


def test_a_static_host_probes_and_offers_no_submitting(visitor):
    with static_host(BUILD) as host:
        visitor.open_page(host.url + "/web/")
        first, second = (visitor.library(f"gputraits.ask('subgroup_operations', {ADAPTER})")
                         for _ in range(2))
        assert [(each["answer"], each["source"], each["probed"]) for each in (first, second)] == [
            ("yes", "local", True), ("yes", "local", False)]
        visitor.open_page(host.url + "/web/")
        assert visitor.answers()["subgroup_operations"] == "yes"
        assert visitor.text("#download") and not visitor.text("#review")
        assert all(method == "GET" and path.startswith("/web/") for method, path in host.requests)
    assert visitor.complaints() == []


def test_the_package_works_outside_the_checkout(visitor, tmp_path):
    needs("npm")

    def npm(folder, *arguments):
        subprocess.run(["npm", *arguments, "--offline", "--silent", "--cache", tmp_path / "cache"],
                       cwd=folder, env={**os.environ, "GPUTRAITS_BUILD": str(BUILD)}, check=True)

    npm(ROOT / "bindings/web", "pack", "--pack-destination", tmp_path)
    (tmp_path / "package.json").write_text("{}")
    npm(tmp_path, "install", "--no-audit", *tmp_path.glob("*.tgz"))
    installed = tmp_path / "node_modules/gputraits"
    manifest = json.loads((installed / "package.json").read_text())
    assert manifest["version"] in subprocess.check_output([BUILD / "gputraits", "--version"],
                                                          text=True)
    assert (installed / manifest["types"]).exists()
    assert "libsodium" in (installed / "LICENSE").read_text()
    with static_host(tmp_path) as host:
        visitor.go(host.url)
        module = "node_modules/gputraits/" + manifest["exports"]["."]["default"]
        width = visitor.library("gputraits.ask('subgroup.width')", module)
        assert (width["answer"], width["value"]) == ("measured", 4)
        assert [visitor.library(f"gputraits.ask('subgroup.width', {bounds})", module)["answer"]
                for bounds in ("{atMost: 4}", "{atLeast: 8}")] == ["yes", "no"]


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "bindings/web/package-lock.json").read_text()


def test_the_page_says_what_a_browser_lacks(visitor, server, tmp_path):
    visitor.open_page(server.url.replace("127.0.0.1", INSECURE_HOST) + "/probe")
    assert "Open this page over https" in visitor.text("#trouble")
    assert visitor.evaluate("document.querySelector('#start').disabled")
    with chromium_visitor(tmp_path / "profile", webgpu=False) as lacking:
        lacking.open_page(server.url + "/probe")
        assert "no WebGPU adapter" in lacking.text("#trouble")
        lacking.evaluate("delete Navigator.prototype.gpu")
        result = lacking.library("gputraits.ask('grid_barrier')", "web/gputraits.js")
        assert result["answer"] == "unknown" and "has no WebGPU" in result["reason"]


def test_a_refusal_is_shown_and_a_lost_reply_can_still_be_retracted(visitor, tmp_path):
    with Server(tmp_path / "repository.db") as server:
        visitor.open_page(server.url + "/probe")
        visitor.library(f"gputraits.ask('loop.uncapped', {ADAPTER})", "web/gputraits.js")
        visitor.open_page(server.url + "/probe")
        visitor.press("#review")
        visitor.wait_for("#payload", "google swiftshader")
        visitor.type("#name", "x")
        assert not visitor.text("#submit"), "what was shown is no longer what would be sent"
        visitor.press("#review")
        visitor.wait_for("#payload", '"x"')
        visitor.evaluate("""(window.real = fetch, window.fetch = async (...given) => {
            await real(...given); throw new TypeError(); }, 0)""")
        visitor.press("#submit")
        visitor.wait_for("#receipt", "could not be reached")
        assert len(server.get("/v1/devices").json["devices"]) == 1
        visitor.evaluate("void (window.fetch = real)")
        visitor.press("#sent-list button")
        visitor.wait_for("#receipt", "retracted")
        visitor.press("#submit")
        visitor.wait_for("#receipt", "only once")
        wait_until(lambda: not visitor.text("#sent"))
        assert server.get("/v1/devices").json["devices"] == []


@pytest.mark.parametrize("accepted, compressed", [
    ("gzip, deflate, br", True), ("br;q=0, gzip", True), ("gzip;q=0.5", True), ("gzip;q=0", False),
    ("gzip ; q=0.0, br", False), ("gzip=", False), ("identity", False), ("", False)])
def test_the_module_is_compressed_where_that_is_accepted(server, accepted, compressed):
    headers = {"Accept-Encoding": accepted}
    reply = server.get("/web/gputraits.wasm", headers=headers)
    assert (reply.headers["Content-Encoding"] == "gzip") == compressed
    body = gzip.decompress(reply.body) if compressed else reply.body
    assert body == (BUILD / "web/gputraits.wasm").read_bytes()
    again = server.get("/web/gputraits.wasm",
                       headers={**headers, "If-None-Match": reply.headers["ETag"]})
    assert (again.status, again.body) == (304, b"")


def test_the_download_is_under_400_kb(server):
    assert download_bytes(server, BUILD / "web") < 400_000
