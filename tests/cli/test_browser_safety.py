"""What the page and the module do when a run is cut short, or a browser or a caller is at fault."""

import contextlib
import random

import pytest
from selenium.common.exceptions import WebDriverException

from harness import BUILD
from samples import HOSTILE
from visitors import ADAPTER, chromium_visitor, static_host

ASK = f"gputraits.ask('loop.uncapped', {ADAPTER})"
KNOWN = f"gputraits.survey({{...{ADAPTER}, neverProbe: true}})"


def at_first_dispatch(action):
    """A prelude. In the action, `device` is the worker's and `mapped` what it would wait for."""
    return f"""{{
        let device, dispatched;
        const wrap = (type, name, wrapper) => {{
            const real = type.prototype[name];
            type.prototype[name] = function (...given) {{
                return wrapper(real.apply(this, given), this);
            }};
        }};
        wrap(GPUDevice, "createBuffer", (made, owner) => (device = owner, made));
        wrap(GPUComputePassEncoder, "dispatchWorkgroups", () => {{ dispatched = true; }});
        wrap(GPUBuffer, "mapAsync", (mapped) => dispatched ? ({action}) : mapped);
    }}"""


# The worker waits until the page has told it of Stop, or of being hidden. The later kernels are
# still compiling then.
HELD = at_first_dispatch("""(postMessage({progress: {fraction: 0, summary: "held"}}), new Promise(
    (resolve) => addEventListener("message", () => resolve(mapped))))""") + """{
    const real = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function (given) {
        return given.label.startsWith("loop") ? real.call(this, given) : undefined;
    };
    const compile = GPUDevice.prototype.createComputePipelineAsync;
    GPUDevice.prototype.createComputePipelineAsync = function (given) {
        return given.compute.module ? compile.call(this, given) : new Promise(() => {});
    };
}"""
LOST = at_first_dispatch("device.destroy(), mapped")
# From then on, the worker's deadlines are a thousand times as short.
SILENT = at_first_dispatch("""(self.real ??= setTimeout,
    self.setTimeout = (work, ms) => real(work, ms / 1000), new Promise(() => {}))""")
# The worker's first timer fires at once, which makes the work overdue, and its second never does.
OVERDUE = at_first_dispatch("""(self.real ??= setTimeout, self.setTimeout = (work) => real(() => {
    self.setTimeout = () => postMessage({progress: {fraction: 0, summary: "held"}});
    work();
}), new Promise(() => {}))""")
NAMELESS = """for (const name of ["vendor", "architecture", "device", "description"])
    Object.defineProperty(GPUAdapterInfo.prototype, name, {value: ""});"""


def days_later(days):
    return f"{{ const now = Date.now(); Date.now = () => now + {days} * 864e5; }}"


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    with chromium_visitor(tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def host():
    with static_host(BUILD / "web") as started:
        yield started


def start_and_hold(visitor, host, button="#start", prelude=HELD):
    host.prelude = prelude
    visitor.open_page(host.url)
    visitor.press(button)
    visitor.wait_for("#status", "held")
    host.prelude = ""


def statuses(visitor):
    return {trait["status"] for report in visitor.library(KNOWN)["reports"]
            for trait in report["adapters"][0]["traits"].values()}


def assert_probes_again(visitor):
    assert not visitor.text("#off")
    result = visitor.library(ASK)
    assert (result["answer"], result["probed"]) == ("yes", True)


def assert_stays_off_until_asked(visitor, host):
    host.prelude = ""
    visitor.open_page(host.url)
    assert "loop" in visitor.text("#off") and visitor.text("#retry")
    assert "yes" not in visitor.answers().values() and not visitor.library(ASK)["probed"]
    start_and_hold(visitor, host, "#retry")
    visitor.press("#stop")
    visitor.wait_for("#status", "Stopped.")
    assert_probes_again(visitor)


def test_stop_ends_the_run_and_turns_nothing_off(visitor, host):
    start_and_hold(visitor, host)
    assert visitor.evaluate("document.querySelector('#progress').checkVisibility()")
    visitor.press("#stop")
    visitor.wait_for("#status", "Stopped.")
    assert set(visitor.answers().values()) == {"unknown"} and visitor.text("#start")
    assert_probes_again(visitor)


def test_leaving_the_page_is_no_crash(visitor, host):
    start_and_hold(visitor, host)
    visitor.open_page(host.url + "/?again")
    assert_probes_again(visitor)


def test_leaving_a_page_that_hangs_keeps_the_probe_off(visitor, host):
    start_and_hold(visitor, host, prelude=OVERDUE)
    assert_stays_off_until_asked(visitor, host)


def test_the_button_leaves_out_what_went_down_since_the_page_was_loaded(visitor, host):
    visitor.open_page(host.url)
    host.prelude = SILENT
    visitor.library(ASK)
    host.prelude = ""
    visitor.evaluate("(document.querySelector('#start').click(), "
                     "document.querySelector('#stop').click())")
    visitor.wait_for("#status", "Stopped.")
    assert "loop" in visitor.text("#off")


def test_a_hidden_tab_gives_no_verdict(visitor, host):
    start_and_hold(visitor, host)
    with visitor.hidden():
        visitor.wait_for("#status", "hidden")
        assert set(visitor.answers().values()) == {"unknown"}
        assert statuses(visitor) == {"inconclusive"}
        result = visitor.library(ASK)
        assert (result["answer"], result["probed"]) == ("unknown", False)
        assert "hidden" in result["reason"]
    assert_probes_again(visitor)


def test_a_probe_that_took_the_tab_down_is_not_run_again_unasked(host, tmp_path):
    with chromium_visitor(tmp_path) as doomed:
        start_and_hold(doomed, host)
        with contextlib.suppress(WebDriverException):
            doomed.driver.execute_cdp_cmd("Page.crash", {})
    with chromium_visitor(tmp_path) as restarted:
        restarted.open_page(host.url)
        assert set(restarted.answers().values()) == {"unknown"}
        assert_stays_off_until_asked(restarted, host)


@pytest.mark.parametrize("prelude, answer", [(LOST, "no"), (SILENT, "unknown")],
                         ids=["lost", "silent"])
def test_nor_is_one_in_which_the_device_failed(visitor, host, prelude, answer):
    host.prelude = prelude
    visitor.open_page(host.url)
    survey = visitor.library(f"gputraits.survey({{...{ADAPTER}, names: ['loop.uncapped']}})")
    assert (survey["results"][0]["answer"], survey["off"]) == (answer, ["loop"])
    assert_stays_off_until_asked(visitor, host)


def test_results_expire_and_what_is_off_does_not(visitor, host):
    visitor.open_page(host.url)
    assert visitor.library(ASK)["answer"] == "yes"
    host.prelude = SILENT
    visitor.library(f"gputraits.ask('timing.timestamps', {ADAPTER})")
    off = visitor.library(KNOWN)["off"]
    for days, passes in (6, {"holds"}), (8, set()):
        host.prelude = days_later(days)
        assert statuses(visitor) == passes | {"skipped"}
        assert off and visitor.library(KNOWN)["off"] == off


def test_a_violation_does_not_expire_and_a_pass_from_the_future_does(visitor, host):
    visitor.open_page(host.url)
    host.prelude = days_later(400)
    assert visitor.library(f"gputraits.ask('lane_spin_lock', {ADAPTER})")["answer"] == "no"
    host.prelude = ""
    assert statuses(visitor) == {"violated"}


def test_a_pass_is_not_used_for_what_may_be_another_adapter(visitor, host):
    def answer(options=""):
        options = f"{{...{ADAPTER}, neverProbe: true, {options}}}"
        return visitor.library(f"gputraits.ask('loop.uncapped', {options})")["answer"]

    host.prelude = NAMELESS + days_later(-1 / 24)
    visitor.open_page(host.url)
    assert visitor.library(ASK)["answer"] == "yes"
    host.prelude = NAMELESS
    assert answer() == "unknown", "a pass from before the page was loaded"
    assert visitor.library(ASK)["answer"] == answer("featureLevel: 'core'") == "yes"
    for options in ("featureLevel: 'compatibility'", "xrCompatible: true",
                    "powerPreference: 'low-power'"):
        assert answer(options) == "unknown", options


def test_two_calls_at_once_probe_once(visitor, host):
    visitor.open_page(host.url)
    results = visitor.library(f"await Promise.all([{ASK}, {ASK}])")
    assert sorted((each["answer"], each["probed"]) for each in results) == [
        ("yes", False), ("yes", True)]


def test_a_coarse_clock_gives_neither_a_verdict_nor_a_figure(visitor, host):
    """It steps as in a browser that resists fingerprinting. The adapter passes for a GPU."""
    host.prelude = """{
        const now = performance.now.bind(performance);
        performance.now = () => 100 * Math.floor(now() / 100);
        Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", {value: false});
    }"""
    visitor.open_page(host.url)
    survey = visitor.library(
        "gputraits.survey({names: ['loop.uncapped', 'occupancy.workgroups']})")
    assert {result["answer"] for result in survey["results"]} == {"unknown"}
    traits = [trait for report in survey["reports"]
              for trait in report["adapters"][0]["traits"].values()]
    assert traits and all(trait["status"] == "inconclusive" and "too coarse" in trait["reason"]
                          for trait in traits)


def test_what_an_adapter_tells_stays_text(visitor, host):
    told = HOSTILE[3] + HOSTILE[2] + "x" * 300
    host.prelude = "".join(
        f"Object.defineProperty(GPUAdapterInfo.prototype, '{name}', {{value: {told!a}}});"
        for name in ("vendor", "architecture", "device", "description"))
    visitor.open_page(host.url)
    assert visitor.library(ASK)["answer"] == "yes"
    visitor.open_page(host.url)
    assert HOSTILE[3] in visitor.text("#adapter") and not visitor.text("#trouble")
    assert visitor.evaluate("document.querySelectorAll('img').length") == 0


def test_a_mistake_of_the_caller_gives_unknown_and_says_why(visitor, host):
    visitor.open_page(host.url)
    for call, words in [("'no_such'", "no_such"), ("7", "names"), ("", "names"),
                        ("'grid_barrier', {overrides: {rules: 1}}", "overrides"),
                        ("'grid_barrier', {budgetMs: -1}", "budgetMs"),
                        ("'grid_barrier', {accept: ['hope']}", "hope")]:
        result = visitor.library(f"gputraits.ask({call})")
        assert (result["answer"], result["probed"]) == ("unknown", False), call
        assert words in result["reason"], call


def test_a_damaged_report_is_refused_and_never_traps(visitor, host):
    """Each try replaces one value somewhere in a real report."""
    visitor.open_page(host.url)
    visitor.library(ASK)
    junk = [None, True, -1, 1e300, 0.5, "", "x" * 5000, *HOSTILE, [], [[]], {}, {"status": 1}]
    tries = [(random.random(), random.choice(junk)) for _ in range(150)]
    outcomes = visitor.evaluate("""await (async (gputraits) => {
        const places = (value) => value && typeof value === "object"
            ? Object.keys(value).flatMap((key) => [[value, key], ...places(value[key])]) : [];
        const outcomes = [];
        for (const [where, value] of given[1]) {
            const report = structuredClone(given[0]), all = places(report);
            const [owner, key] = all[Math.floor(where * all.length)];
            owner[key] = value;
            outcomes.push(await gputraits.payloadOf(report).then(() => "taken", String));
        }
        return outcomes;
    })(await import(new URL("gputraits.js", location.href).href))""",
                                visitor.library(KNOWN)["reports"][0], tries)
    refusals = set(outcomes) - {"taken"}
    assert "taken" in outcomes and len(refusals) > 10
    assert [each for each in refusals if not each.startswith("Error: ") or "assert" in each] == []
