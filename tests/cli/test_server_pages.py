"""The server's pages, in headless Chromium."""

import re
from html import unescape
from urllib.parse import quote, urldefrag, urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from selenium.webdriver.common.by import By

from browser import DESKTOP, PHONE, chromium
from harness import ROOT
from mock_repository import Signer
from samples import HOSTILE, spelt_out
from servers import BEHIND_PROXY, HOLDS, VIOLATED, Server, at, payload, signed, wait_until
from visitors import proxy

BROWSER = {"Accept": "text/html,*/*;q=0.8"}
PREFIX = "/gpu/traits"
RADEON = {"name": "Radeon RX 7900 XTX (RADV NAVI31)", "driver_name": "radv", "vendor_id": 0x1002}
LLVMPIPE = {"name": "llvmpipe (LLVM 20.1.2, 256 bits)", "driver_name": "llvmpipe", "driver_id": 13,
            "vendor_id": 0x10005, "device_id": 0, "type": "cpu", **at("25.0.7")}
NAMES = [name.replace("/", "/ ") for name in HOSTILE] + ["W" * 255]


def bandwidth(value):
    return {"shared.read_gbps": {**HOLDS, "status": "measured", "value": value}}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "repository.db", *BEHIND_PROXY) as running:
        farm = running.submit({**bandwidth(100), "progress.obe": VIOLATED}, trusted=True).signer
        running.submit(bandwidth(200), {"driver_version": "10.0"}, signer=farm)
        for network, value in enumerate([210, 900, 190]):
            client = f"10.0.{network}.1"
            running.submit(bandwidth(value), {"driver_version": "10.0"}, client=client)
            running.submit(bandwidth(value / 10), {"name": "Model B"}, client=client)
        for name in NAMES:
            running.submit({"progress.obe": VIOLATED}, {"name": name, "driver_name": name})
        many = payload()
        many["adapters"] = [payload(identity={"name": f"Zeta {number}"})["adapters"][0]
                            for number in range(10, 42)]
        running.post(signed(Signer(), "submit", many))
        for identity in ({**RADEON, **at("25.0.7")}, {**RADEON, **at("25.1.0")}, LLVMPIPE,
                         {"name": "NVIDIA GeForce RTX 4090", "vendor_id": 0x10de}):
            running.submit(identity=identity, signer=farm)
        running.submit({"progress.obe": {**HOLDS, "status": "error", "failure": "crash"}},
                       {"name": "Crasher"}, signer=farm)
        for version in range(55):
            running.submit(identity={"name": "Zeta 99", **at(f"1.{version}")}, signer=farm)
        yield running


@pytest.fixture(scope="module")
def site(server):
    """The URL of the server behind a proxy that serves nothing outside a path prefix."""
    with proxy(server, PREFIX) as host:
        yield host.url + PREFIX


def follow(browser, text):
    before = browser.driver.current_url
    browser.driver.find_element(By.XPATH, f"(//a|//button)[normalize-space()='{text}']").click()
    wait_until(lambda: browser.driver.current_url != before
               and browser.evaluate("document.readyState") == "complete")


def click(browser, text):
    follow(browser, text)
    browser.assert_sound()


def answers(browser, table, advice="persistent_threads"):
    return browser.each(f"{table} td[data-heading={advice}]",
                        "[...e.children].map(part => part.textContent).join(', ')")


def text_of(reply):
    """What a page says, without its style and markup."""
    body = reply.body.decode().rpartition("</style>")[2]
    return " ".join(unescape(re.sub("<[^>]*>", "", body)).split())


def search(browser, words):
    browser.driver.find_element(By.NAME, "q").send_keys(words)
    click(browser, "Search")


def test_a_visitor_finds_a_device_and_compares_it(browser, site):
    browser.open(site + "/")
    assert "running small tests on real GPUs" in browser.texts(".lead")[0]
    assert "May a fixed grid run a work queue?" in browser.texts(".terms dd")
    first = browser.texts("#devices bdi")
    click(browser, "Next")
    assert browser.texts(".pager span") == ["Page 2 of 2, with 45 devices in all"]
    assert len({*first, *browser.texts("#devices bdi")}) == 45
    click(browser, "Previous")
    assert browser.texts("#devices bdi") == first
    search(browser, "MODEL")
    assert answers(browser, "#devices") == ["yes, no on 2.0", "unknown, unlikely"]
    click(browser, "Model A")
    assert browser.texts("#history th > a[href^=device]") == ["10.0", "2.0"]
    assert browser.texts("#figures td") == ["200 GB/s190 to 900, 4 submitters",
                                            "100 GB/s1 submitter"]
    assert browser.texts("svg") != []
    click(browser, "Compare with 10.0")
    differing = browser.each("#advice .split", "e.dataset.heading")
    assert "persistent_threads" in differing and "lookback_by_id" not in differing
    browser.driver.back()
    click(browser, "2.0")
    assert "progress.obe failed on driver 2.0" in browser.texts(".advice")[0]
    click(browser, "Compare with another device")
    search(browser, "model b")
    click(browser, "Compare")
    assert answers(browser, "#advice") == ["no", "unknown, unlikely"]
    assert browser.each("#advice .split", "e.dataset.heading")[0] == "persistent_threads"
    assert browser.texts("#differences tbody th") == ["shared.read_gbps", "progress.obe"]
    assert browser.texts("#failures td") == ["violatedfailed: 1 trusted", "hintpassed: 3 untrusted"]
    browser.evaluate("document.querySelector('select').value = '10.0'")
    click(browser, "Show these versions")
    assert answers(browser, "#advice")[0].startswith("yes")


def test_traits_and_downloads(browser, site):
    browser.open(site + "/traits")
    click(browser, "progress.obe")
    assert browser.texts("#survey .mark") == ["violated"] + ["disputed"] * len(NAMES)
    assert browser.texts(".tiles dd") == ["1", "6", "60", "1", "33"]
    click(browser, "Traits")
    click(browser, "shared.read_gbps")
    assert [cell.split()[0] for cell in browser.texts("td")] == ["200", "100", "21"]
    click(browser, "Downloads")
    assert f"gputraits sync --from {site}" in browser.texts("main")[0]
    assert "gputraits_lookup(" in browser.texts("main")[0]


def test_an_advice_page_has_every_failure_and_its_reason(browser, server, site):
    browser.open(site + "/advice", PHONE)
    click(browser, "May a fixed grid run a work queue?")
    assert "progress.queue_leader" in browser.texts("#needs a")
    assert re.match("Model A.* 2.0.*progress.obe violated", browser.texts("#survey tbody tr")[0])
    assert any("22.3.6" in row and "loop.uncapped violated" in row
               for row in browser.texts("#builtin tr"))
    assert {"llvmpipe-loop-cap", "apple-starved-lock"} <= set(browser.texts(".rules h3"))
    assert all(browser.each(".rules li", "!!e.querySelector('a[href^=https]')"))
    assert server.get("/trait", name="persistent_threads").status == 200


@pytest.mark.parametrize("words, found, missed", [
    ("radv 25.0.7", "driver radv 25.0.7", "25.1.0"),
    ("radv 25.0.70", "Nothing is known", "NAVI31"),
    ("rtx4090", "NVIDIA GeForce RTX 4090", "H100"),
    ("lavapipe", "driver llvmpipe 25.0.7", "Model A"),
    ("0x10de:0x2330", "NVIDIA H100 80GB HBM3", "H200"),
    ("llvmpipe (LLVM 15.0.6, 256 bits)", "driver llvmpipe 22.3.6", "LLVM 2"),
    ("rtx3060", "No run of this GPU is known", "Nothing is known"),
])
def test_search_takes_what_people_type(server, words, found, missed):
    text = text_of(server.get("/", q=words))
    assert found in text and missed not in text


def test_a_gpu_without_runs_gets_its_rules_and_outlooks(browser, server, site):
    browser.open(site + "/")
    search(browser, "Apple M1 Max")
    assert "no, by a rule" in answers(browser, "#inferred", "lookback_by_ticket")
    browser.open(browser.each("#inferred a[href*=metal]", "e.href")[0])
    advice = server.get("/v1/advice", api="metal", name="Apple M1 Max").json["advice"]
    assert browser.texts(".advice header .mark") == [each["answer"] for each in advice.values()]
    for reply, card, links in zip(advice.values(), browser.texts(".advice"),
                                  browser.each(".advice", "[...e.querySelectorAll('a')]"
                                                          ".map(a => a.href)")):
        assert reply.get("outlook_reason", "") in card and reply.get("basis", "") in card
        for source in [*reply["evidence"], *filter(None, [reply.get("rule")])]:
            assert source["reason"] in card and source.get("link", source["source"]) in links
    # That page has a script, so it is read without the browser, whose log the next test checks.
    assert site + "/probe" in browser.each("main a", "e.href")
    with build_opener(ProxyHandler({})).open(site + "/probe") as reply:
        assert f"gputraits submit --to {site}<" in reply.read().decode()


def test_built_in_runs_answer_as_their_rows_do(browser, site):
    browser.open(site + "/")
    assert {"no", "yes", "yes, no on 22.3.6"} <= set(answers(browser, "#builtin"))
    for link, *marks in browser.each("#builtin tbody tr", """[e.querySelector('a').href,
            ...[...e.querySelectorAll('.mark')].map(mark => mark.textContent)]"""):
        browser.open(link)
        assert browser.texts(".advice header .mark") == marks
        assert "built into gputraits" in browser.texts(".advice")[0]


def device_page(server, words, **parameters):
    (device,) = server.get("/v1/devices", q=words).json["devices"]
    return server.get("/device", id=device["id"], **parameters)


def test_each_unknown_has_its_own_cause(server):
    crashed = device_page(server, "crasher")
    assert "The test of progress.obe crashed" in text_of(crashed)
    assert b'The test of <a href="trait?name=progress.obe"' in crashed.body
    assert "Only untrusted submitters have seen it pass" in text_of(device_page(server, "model b"))
    assert "One untrusted submitter saw progress.obe fail" in text_of(device_page(server, "WWW"))
    assert "No driver version was given" in text_of(server.get("/query", name=RADEON["name"]))


def test_a_run_under_a_runtime_is_judged_by_what_wgsl_needs(tmp_path):
    with Server(tmp_path / "repository.db") as own:
        failed = {"fence.in_branch": VIOLATED}
        own.submit(failed, {"name": "Direct"}, trusted=True)
        own.submit(failed, {"name": "Wrapped", "runtime": "wgpu 27.0.4"}, trusted=True)
        text = text_of(own.get("/advice", name="persistent_threads"))
        assert "Direct" in text.partition("Where it fails")[2] and "Wrapped" not in text
        text = text_of(own.get("/", q="wgpu 27.0"))
        assert "Devices in this repository (1)" in text and "through wgpu 27.0.4" in text


def test_what_a_visitor_found_in_a_browser_is_shown_beside_the_unknown(browser, tmp_path):
    with Server(tmp_path / "repository.db") as own:
        told = {"api": "webgpu", "runtime": "chromium 156", "name": "google swiftshader",
                "driver_name": "google swiftshader", "vendor_id": 0x1ae0}
        own.submit({"progress.hsa": VIOLATED}, told, trusted=True, format_version=2)
        browser.open(own.url)
        assert [answers(browser, "#devices", advice) for advice in (
            "persistent_threads", "lookback_by_id", "float16")] == [
            ["unknown, passed in a browser"], ["unknown, failed in a browser, unlikely"],
            ["unknown"]]
        click(browser, "google swiftshader")
        passed, failed = browser.texts(".advice")[:2]
        assert "It passed in a visitor's" in passed and "It failed in a visitor's" in failed


def test_history_goes_back_to_the_first_version(server):
    page = device_page(server, "zeta 99", page=3)
    assert "Page 3 of 3, with 55 versions" in text_of(page) and b">1.0</a>" in page.body


def test_a_pasted_description_is_answered_and_not_kept(browser, server, site):
    sequence = server.metric("gputraits_sequence")
    browser.open(site + "/query", PHONE)
    browser.evaluate("document.querySelector('textarea').value = arguments[0]", "".join(
        f'INFO AdapterInfo {{ name: "{name}", vendor: 0, device: 0, backend: Metal }}\n'
        for name in ("Apple M1 Max", HOSTILE[0])))
    click(browser, "Read it")
    assert browser.texts("h1") == ["Apple M1 Max", HOSTILE[0]]
    assert "Rule apple-m1-max-lookback" in browser.texts("article")[0]
    assert server.metric("gputraits_sequence") == sequence
    for body, status, words in ((b"text=hello", 400, "could not be read"), (b"", 400, "be read"),
                                (b"x" * (256 * 1024 + 1), 413, "too long")):
        reply = server.post(body, "/describe", headers=BROWSER)
        assert reply.status == status and words in text_of(reply)


@pytest.mark.parametrize("width", [PHONE, 800, DESKTOP])
def test_no_answer_is_out_of_sight(browser, site, width):
    browser.open(site + "/", width)
    # There is room for eleven columns of advice.
    browser.each("tr", """[...Array(12 - e.cells.length)].map(
        () => e.append(e.cells[2].cloneNode(true)))""")
    browser.assert_sound()
    assert not any(browser.each(".scroll", "e.scrollWidth > e.clientWidth"))
    heading = browser.each("td", "getComputedStyle(e, '::before').content")[0]
    assert ("persistent_threads" in heading) == (width != DESKTOP)


def test_every_link_into_and_within_the_manual_resolves(browser, server, site):
    pages = {}

    def fetch(path):
        if path not in pages:
            reply = server.get(path)
            assert reply.status == 200, path
            pages[path] = reply.body.decode() if "html" in reply.headers["Content-Type"] else ""
        return pages[path]

    manual = ["README.md", *(path.relative_to(ROOT) for path in (ROOT / "docs").rglob("*.md"))]
    traits = re.findall(r'href="(trait\?[^"]*)"', fetch("/traits"))
    for path in ["/", "/query", "/probe", "/downloads", "/advice?name=grid_barrier",
                 *(f"/{trait}" for trait in traits), *(f"/manual/{page}" for page in manual)]:
        assert not re.search('src="(?!data:)[^"]*(:|//)', fetch(path)), path
        for link in re.findall('(?:href|src)="([^":]*)"', fetch(path)):
            target, fragment = urldefrag(urljoin(f"http://host{PREFIX}{path}", unescape(link)))
            page = fetch(target.removeprefix(f"http://host{PREFIX}"))
            assert not fragment or f'id="{fragment}"' in page, (path, link)
    browser.open(site + "/", PHONE)
    follow(browser, "Manual")
    assert all(browser.each("img", "e.naturalWidth")) and browser.texts("table a")
    assert browser.evaluate("document.documentElement.scrollWidth <= window.innerWidth")
    assert browser.driver.get_log("browser") == []


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_hostile_names_stay_text(browser, server, width):
    ids = {device["identity"]["name"]: device["id"]
           for device in server.get("/v1/devices", limit=200).json["devices"]}
    for name in NAMES if width == DESKTOP else NAMES[-1:]:
        browser.open(f"{server.url}/device?id={ids[name]}", width)
        browser.assert_sound()
        assert browser.texts("h1") == [spelt_out(name)]
        assert browser.driver.title == f"{spelt_out(name)} · gputraits"
    hostile, long = ids[NAMES[3]], ids[NAMES[-1]]
    for path in (f"compare?a={hostile}&b={long}", f"?with={hostile}", "trait?name=progress.obe",
                 "advice?name=persistent_threads", f"?q={quote(NAMES[3])}"):
        browser.open(f"{server.url}/{path}", width)
        browser.unfold()
        browser.assert_sound()
        assert NAMES[3] in browser.texts("bdi")
    assert browser.each("[name=q]", "e.value") == [NAMES[3]]
    browser.open(f"{server.url}/query?name={quote(NAMES[3])}&driver={quote(NAMES[0])}", width)
    browser.assert_sound()
    assert browser.texts("h1") == browser.each("[name=name]", "e.value") == [NAMES[3]]


def test_what_is_missing_gets_a_page(server):
    (device,) = server.get("/v1/devices", q="model a 1234", limit=1).json["devices"]
    for path in ("device", "device?id=%3Cscript%3E", f"device?id={device['id']}&version=9",
                 f"compare?a={device['id']}", "trait?name=%3Cscript%3E", "?with=x",
                 "advice?name=x", "manual/docs/x.md", "manual/../text/site.css"):
        reply = server.get(f"/{path}")
        assert reply.status == 404 and b"Not found" in reply.body and b"<script" not in reply.body
    for number in ("-1", "0", "9", "x"):
        assert server.get("/", page=number).status == 200
        assert server.get("/trait", name="progress.obe", page=number).status == 200


def test_a_host_that_is_no_name_is_not_put_in_a_command(server):
    assert "--to http://HOST " in text_of(server.get("/probe", headers={"Host": "a;b"}))


def test_a_browser_is_refused_with_a_page(tmp_path):
    with Server(tmp_path / "repository.db", "--read-rate", "10") as limited:
        limited.get("/")
        reply = limited.get("/", headers=BROWSER)
        assert reply.status == 429 and reply.headers["Retry-After"]
        assert re.search(r"Too many requests .* try again in \d+ s", text_of(reply))
        assert limited.get("/").code == (429, "rate_limited")
    with Server(tmp_path / "repository.db") as orphaned:
        (tmp_path / "repository.db").unlink()
        wait_until(lambda: orphaned.get("/health").status == 503)
        reply = orphaned.get("/", headers=BROWSER)
        assert reply.status == 503 and "Please try again" in text_of(reply)
