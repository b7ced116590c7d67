"""The server's pages, in headless Chromium."""

from urllib.parse import quote

import pytest
from selenium.webdriver.common.by import By

from browser import DESKTOP, PHONE, chromium
from mock_repository import Signer
from samples import HOSTILE, spelt_out
from servers import BEHIND_PROXY, HOLDS, VIOLATED, Server, payload, signed, wait_until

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
        running.submit(identity={"name": "Zeta 99"})
        yield running


def click(browser, text):
    before = browser.driver.current_url
    browser.driver.find_element(By.XPATH, f"(//a|//button)[normalize-space()='{text}']").click()
    wait_until(lambda: browser.driver.current_url != before
               and browser.evaluate("document.readyState") == "complete")
    browser.assert_sound()


def search(browser, words):
    browser.driver.find_element(By.NAME, "q").send_keys(words)
    click(browser, "Search")


def test_a_visitor_finds_a_device_and_compares_it(browser, server):
    browser.open(server.url)
    assert len(browser.texts("tbody tr")) == 40
    click(browser, "Next page")
    assert browser.texts("tbody th a") == ["Zeta 99"]
    search(browser, "MODEL")
    assert browser.texts("tbody td:nth-child(2)") == ["yes", "unknownunlikely"]
    click(browser, "Model A")
    assert browser.texts("#history tbody th a") == ["10.0", "2.0"]
    assert browser.texts("#history td:nth-child(2)") == ["yes", "no"]
    assert browser.texts("#figures td") == ["200 GB/s190 to 900, 4 submitters",
                                            "100 GB/s1 submitter"]
    assert browser.texts("svg") != []
    click(browser, "2.0")
    assert "progress.obe failed on driver 2.0" in browser.texts(".advice")[0]
    click(browser, "Compare with another device")
    search(browser, "model b")
    click(browser, "Compare")
    assert browser.texts("#advice td:nth-child(2)") == ["yes", "unknownunlikely"]
    browser.evaluate("document.querySelector('select').value = '2.0'")
    click(browser, "Show these versions")
    assert browser.texts("#failures td") == ["violatedfailed: 1 trusted", "hintpassed: 3 untrusted"]
    click(browser, "progress.obe")
    assert browser.texts("tbody .mark") == ["violated"] + ["disputed"] * len(NAMES)
    assert browser.texts("dd") == ["1", "6", "1", "1", "33"]
    click(browser, "Traits")
    click(browser, "shared.read_gbps")
    assert [cell.split()[0] for cell in browser.texts("td")] == ["200", "100", "21"]
    click(browser, "Downloads")
    for link in browser.each("main a", "e.pathname"):
        assert server.get(link).status == 200


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_hostile_names_stay_text(browser, server, width):
    ids = {device["identity"]["name"]: device["id"]
           for device in server.get("/v1/devices").json["devices"]}
    for name in NAMES if width == DESKTOP else NAMES[-1:]:
        browser.open(f"{server.url}/device?id={ids[name]}", width)
        browser.assert_sound()
        assert browser.texts("h1") == [spelt_out(name)]
        assert browser.driver.title == f"{spelt_out(name)} · gputraits"
    hostile, long = ids[NAMES[3]], ids[NAMES[-1]]
    for path in (f"compare?a={hostile}&b={long}", f"?with={hostile}", "trait?name=progress.obe",
                 f"?q={quote(NAMES[3])}"):
        browser.open(f"{server.url}/{path}", width)
        browser.unfold()
        browser.assert_sound()
        assert NAMES[3] in browser.texts("bdi")
    assert browser.each("[name=q]", "e.value") == [NAMES[3]]


def test_what_is_missing_gets_a_page(server):
    (device,) = server.get("/v1/devices", q="model a 1234", limit=1).json["devices"]
    for path in ("device", "device?id=%3Cscript%3E", f"device?id={device['id']}&version=9",
                 f"compare?a={device['id']}", "trait?name=%3Cscript%3E", "?with=x"):
        reply = server.get(f"/{path}")
        assert reply.status == 404 and b"Not found" in reply.body and b"<script" not in reply.body
    assert server.get("/trait?name=progress.obe&from=-1").status == 200
