"""export --format html, as a browser shows it."""

import json

import pytest

from browser import DESKTOP, PHONE
from samples import HOLDS, HOSTILE, adapter, figure, report, spelt_out

VIOLATED = {"status": "violated", "reason": "It starved.", "witness": "first line\nsecond line"}
PERSISTENT_NEEDS = ["progress.obe", "progress.obe_across_barrier", "progress.queue_leader",
                    "progress.queue_batched", "progress.mutex", "progress.work_queue",
                    "fence.in_branch", "barrier.grid", "memory.message_passing", "memory.coherence"]


def gpu(traits=(), altered_by=(), **identity):
    """An adapter that allows persistent threads, unless `traits` changes that."""
    made = adapter({**dict.fromkeys(PERSISTENT_NEEDS, HOLDS), **dict(traits)}, **identity)
    return {**made, "altered_by": altered_by}


def measured(value, unit, axes=(), points=(), **members):
    """Each point is its place on the axes, then its value."""
    return figure(value, unit=unit, **members,
                  series=[dict(zip((*axes, "value"), point)) for point in points])


SWEEPS = {
    "occupancy.workgroups": measured(
        1000, "workgroups", ["local_size", "shared_bytes"],
        [(32, 0, 4000), (64, 0, 2000), (256, 0, 1000), (64, 4096, 1500), (64, 49152, 100)]),
    **{f"shared_cost.{way}_gbps": measured(9, "GB/s", ["element_bytes"],
                                           [(4, 9), (8, 20), (16, 30)])
       for way in ("read", "write")},
    "banks.conflict_cost": measured(32, "times", ["stride_words"],
                                    [(stride, stride & -stride) for stride in range(1, 16)]),
    **{f"barrier.{name}": measured(time, "ns", ["workgroups", "carries_data"],
                                   [(8, 1, time / 2), (64, 1, time), (64, 0, time / 4)])
       for name, time in (("latency_ns", 2000), ("dispatch_latency_ns", 1496000))},
    "future.rate": measured(3, "furlongs", ["queue_depth"], [(1, 1), (2, 4), (3, 9)]),
}

# Whatever a chart draws outside its view box is cut off.
CLIPPED = """(box => box.x < -1 || box.y < -2 || box.x + box.width > e.viewBox.baseVal.width + 1
             || box.y + box.height > e.viewBox.baseVal.height + 1)(e.getBBox())"""


@pytest.fixture
def show(gputraits, browser, tmp_path):
    """Opens the page of one report, or that of a fleet."""
    def opened(runs, **window):
        page = tmp_path / "page.html"
        if isinstance(runs, dict):
            gputraits.run("export", "-", "-o", page, stdin=json.dumps(runs))
        else:
            if runs:
                gputraits.run("import", "-", stdin=json.dumps(runs))
            gputraits.run("export", "--all", "-o", page)
        browser.open(page.as_uri(), **window)
        browser.assert_sound()
        return browser
    return opened


def table(page, selector):
    """The first table after or in an element, as {row: {column name: text}}."""
    head, *body = page.evaluate(r"""(e => [...(e.querySelector('table')
        || document.querySelector(arguments[0] + ' ~ * table')).rows].map(row => [...row.cells].map(
        cell => cell.innerText.replace(/\s+/g, ' ').trim())))(document.querySelector(arguments[0]))
        """, selector)
    return {row[0]: {name.split()[-1]: text for name, text in zip(head[1:], row[1:])}
            for row in body}


def test_advice_comes_first_with_its_reason_and_idiom(show):
    page = show(report(gpu({"progress.hsa": VIOLATED}, altered_by=["a_layer"]), complete=False))
    assert page.texts("h2")[0] == "Advice"
    assert page.texts(".advice .mark")[:3] == ["yes", "no", "unknown"]
    yes, no, unknown = page.texts(".advice")[:3]
    assert "barriers in its loop" in yes and "WGSL" in yes and "portable" not in yes
    assert "Take the portable path: progress.hsa is violated" in no
    assert "Take the portable path" in unknown and "not probed" in unknown
    incomplete, altered = page.texts(".notice")
    assert "incomplete" in incomplete and "a_layer" in altered
    assert page.texts(".ladder .mark") == ["holds", "violated", *["not probed"] * 3]
    assert page.each("pre", "e.innerText") == ["first line\nsecond line"]
    assert "--only progress --level quick --seed 7" in page.texts(".findings")[0]
    (link,) = page.each(".advice a", "e.hash")
    page.each(".advice a", "e.click()")
    assert "progress.hsa" in link and "It starved." in page.texts(".card:has(> :target)")[0]
    signs = page.each(".advice .mark", "getComputedStyle(e, '::before').content")
    assert len(set(signs[:3])) == 3


@pytest.mark.sanitize
def test_charts_follow_the_series(show):
    page = show(report(gpu(SWEEPS)))
    assert page.texts("figure h3") == [
        "Occupancy by local size", "Occupancy by shared bytes", "Shared reads vs. Shared writes",
        "Cost of bank conflicts by stride words", "future.rate by queue depth",
        "Grid barrier vs. New dispatch"]
    assert page.texts("figure:nth-of-type(5) text") == [
        "furlongs", "0", "2", "4", "6", "8", "10", "1", "2", "3", "queue depth", "9", "4", "1"]
    middle = "(box => box.y + box.height / 2)(e.getBBox())"
    zero, *_, ten = page.each("figure:nth-of-type(5) svg > path:is(.grid, .axis)", middle)[:6]
    drawn = [10 * (y - zero) / (ten - zero) for y in page.each("figure:nth-of-type(5) .datum",
                                                               middle)]
    assert drawn == pytest.approx([1, 4, 9], abs=0.02)
    assert "workgroups 64, carries data: no: 500 ns" in page.texts("figure:last-of-type title")
    assert not any(page.each("figure > svg", CLIPPED))


def test_the_best_local_size_stands_out_and_a_stress_test_says_what_it_is(show):
    sweep = [(8, 4, 10), (16, 4, 30), (16, 16, 20)]
    page = show(report(gpu({
        "tiling.tiled_gflops": measured(30, "GFLOP/s", ["local_size_x", "local_size_y"], sweep),
        "tiling.best_local_size_x": figure(16), "tiling.best_local_size_y": figure(4),
        "progress.lookback_by_id_ns": measured(20, "ns", ["wait_free"], [(1, 1), (0, 20)])})))
    assert page.texts(".tiles div")[-1].startswith("Best local size for tiling16 × 4")
    assert page.texts("svg .best") == ["30 best"]
    assert "not show how fast a tuned scan is" in page.texts("figcaption p")[0]


def contrast(one, other):
    def luminance(colour):
        parts = [float(part) / 255 for part in colour.strip("rgb()").split(",")]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.05 + sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear))
    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_legible_on_a_phone(show, scheme):
    page = show(report(gpu({**SWEEPS, "progress.hsa": VIOLATED})), width=PHONE, scheme=scheme)
    page.unfold()
    page.assert_sound()
    (card,) = set(page.each(".card", "getComputedStyle(e).backgroundColor"))
    assert (contrast(card, "rgb(0, 0, 0)") < 2) == (scheme == "dark")
    for ink, paper in page.each(".mark, small, h3, .legend g",
                                "(s => [s.color, s.backgroundColor])(getComputedStyle(e))"):
        assert contrast(ink, card if paper.startswith("rgba") else paper) >= 4.5
    sizes = page.each("svg text", "parseFloat(getComputedStyle(e).fontSize) * e.getCTM().a")
    assert min(sizes) >= 10


@pytest.mark.sanitize
def test_no_numbers_break_a_chart(show):
    largest = 1.7976931348623157e308
    cases = [[0, 0, 0], [-5, -1, -3], [-1, 0, 7], [largest, -largest, 0], [largest] * 3,
             [5e-324, 0, 1e-320], [1e-9, 2e-9, 3e-9], [1e15, 1, 9999999], list(range(500)), [1]]
    traits = {}
    for i, values in enumerate(cases):
        traits[f"line{i}.x"] = measured(1, "u", ["step"], list(enumerate(values)))
        traits[f"bars{i}.x"] = measured(1, "u", ["a", "b"],
                                        [(j, j, v) for j, v in enumerate(values)])
        traits[f"place{i}.x"] = measured(1, "u", ["step"], [(v, 1) for v in values])
    traits["no.axes"] = measured(1, "u", [], [(1,), (2,)])
    page = show(report(gpu(traits)))
    assert len(page.texts("figure")) == 3 * (len(cases) - 1)
    assert all(page.each("figure", "e.querySelectorAll('.datum').length"))
    assert not any(page.each("figure > svg", CLIPPED))
    assert not any(page.each("figure > svg", r"/\b(nan|inf)\b/i.test(e.outerHTML)"))
    assert sum("first points only" in text for text in page.texts("figcaption")) == 3
    assert "line9.x" in page.texts(".traits code")


def hostile_adapter(text, version):
    traits = {"future.rate": measured(1, text, [text], [(1, 1), (2, 2), (3, 3)], reason=text),
              "progress.hsa": {**VIOLATED, "reason": text, "witness": text}}
    return gpu(traits, name=text, driver_version=version, altered_by=[text])


def test_names_stay_text_in_a_run(show):
    names = [*HOSTILE, "W" * 250]
    page = show(report(*(hostile_adapter(text, text) for text in names), label=HOSTILE[0]),
                width=PHONE)
    assert page.texts("h1") == page.texts("nav a") == list(map(spelt_out, names))
    assert page.each("figure > svg", "e.ariaLabel")[3] == (
        f"future.rate by {HOSTILE[3]}, in {HOSTILE[3]}")
    page = show(report(gpu(name=HOSTILE[4])))
    assert page.evaluate("document.title") == f"{HOSTILE[4]} · gputraits"


@pytest.mark.sanitize
def test_names_stay_text_in_a_fleet(show):
    page = show([report(hostile_adapter(text, version), label=text, day=day)
                 for text in HOSTILE for day, version in ((1, "1.0"), (2, text))], width=PHONE)
    page.unfold()
    page.assert_sound()
    assert sorted(page.texts(".names li")) == sorted(map(spelt_out, HOSTILE))


def test_pages_with_nothing_to_show(show):
    assert show(report()).texts("h1") == ["No adapter was probed"]
    assert "No adapter has been probed" in show([]).texts("main")[0]
    page = show(report({"identity": {"api": "vulkan", "name": "Bare"}, "traits": {}}))
    assert set(page.texts(".advice .mark")) == {"unknown"}


def test_the_page_of_a_real_run(gputraits, browser, tmp_path):
    gputraits.probe("swiftshader", only="occupancy", options=["--label", "here"])
    for options, selector, expected in (((), "figure h3", "Occupancy"),
                                        (("--all",), ".names li", "here")):
        gputraits.run("export", *options, "-o", tmp_path / "page.html")
        browser.open((tmp_path / "page.html").as_uri())
        browser.assert_sound()
        assert browser.texts(selector)[0].startswith(expected)


@pytest.mark.sanitize
def test_a_fleet_shows_each_adapters_latest_run(show):
    broken = {"progress.obe": VIOLATED}
    twins = [gpu(traits, name="Twin", device_id=9, pci=address)
             for traits, address in (({}, "0000:01:00.0"), (broken, "0000:02:00.0"))]
    page = show([
        report(gpu(), label="mended", day=2), report(gpu(broken), label="mended", day=1),
        report(gpu(broken, altered_by=["a_layer"]), label="mended", day=3),
        report(*twins, label="pair", day=1), report(twins[0], label="pair", day=2),
        report(gpu(name="Partial", device_id=3)),
        report(gpu({"progress.queue_leader": None}, name="Partial", device_id=3))])
    answers = {row: cells["persistent_threads"] for row, cells in table(page, "#advice").items()}
    assert answers == {
        "2 × Partial driver 1.0": "unknown 1 of 2",
        "1 × Sample GPU driver 1.0": "yes",
        "1 × Sample GPU driver 1.0, altered by a layer or setting": "no",
        "2 × Twin driver 1.0": "no 1 of 2"}
    assert "progress.obe violated on 1 of 2: pair (0000:02:00.0)." in page.texts("li")
    assert "no label: 2" in page.texts(".notice")[0]
    assert "WGSL" in page.texts(".key")[0]


@pytest.mark.sanitize
def test_history_is_in_the_order_of_versions_and_shows_what_changed(show):
    def run(version, day, verdict, speed):
        traits = {"progress.obe": verdict, "shared.read_gbps": measured(speed, "GB/s"),
                  "shared.write_gbps": measured(100 + day, "GB/s")}
        return report(gpu(traits, driver_version=version), label="node", day=day)
    page = show([run("10.0.0", 1, VIOLATED, 50), run("9.1.0", 2, HOLDS, 100),
                 run("10.2.0", 3, HOLDS, 51)])
    assert [(row.split()[0], cells) for row, cells in table(page, "#history").items()] == [
        (version, {"persistent_threads": answer, "grid_barrier": answer,
                   "shared.read_gbps": speed, "progress.obe": verdict})
        for version, answer, speed, verdict in (
            ("9.1.0", "yes", "100 GB/s", "holds"),
            ("10.0.0", "no changed", "50 GB/s down 50%, worse", "violated changed"),
            ("10.2.0", "yes changed", "51 GB/s", "holds changed"))]


def test_a_thousand_machines_make_a_short_page_that_names_the_odd_ones(show):
    def machine(i):
        traits = {"progress.obe": VIOLATED if i == 500 else HOLDS,
                  "shared.read_gbps": measured(40 if i == 701 else 100 + i % 3, "GB/s")}
        return report(gpu(traits, name=f"GPU {i % 4}", device_id=i % 4), label=f"node-{i}")
    height = "document.documentElement.scrollHeight"
    height_of_eight = show([machine(i) for i in range(8)], width=PHONE).evaluate(height)
    page = show([machine(i) for i in range(8, 1000)], width=PHONE)
    assert page.texts(".tiles dd")[0] == "1,000"
    assert len(table(page, "#advice")) == 4
    assert page.texts("#disagreements + * li") == [
        "persistent_threads no on 1 of 250: node-500.",
        "grid_barrier no on 1 of 250: node-500.",
        "progress.obe violated on 1 of 250: node-500.",
        "shared.read_gbps is below 101 GB/s on 1 of 250: node-701 (40)."]
    assert page.evaluate(height) < 1.25 * height_of_eight
    page.each("a.count[href='#release-3']", "e.click()")
    assert page.each("#release-3", "e.parentElement.open") == [True]


@pytest.mark.parametrize("slow, total", [(3, 10), (3, 4), (12, 14)])
def test_the_slow_machines_are_named_however_many_they_are(show, slow, total):
    page = show([report(gpu({"shared.read_gbps": measured(40 + i if i < slow else 100, "GB/s"),
                             "progress.hsa": VIOLATED if i < slow else HOLDS}), label=f"node-{i}")
                 for i in range(total)])
    verdict, speed = sorted(page.texts("#disagreements + * li"))
    assert verdict.startswith(f"progress.hsa violated on {slow} of {total}")
    assert speed.startswith(f"shared.read_gbps is below 100 GB/s on {slow} of {total}")
    assert page.texts("#disagreements + * li b") == [f"node-{i}" for i in range(min(slow, 10))]
    assert speed.endswith("and 2 more.") == (slow > 10)


def test_skipped_probes_do_not_crowd_out_findings(show):
    skipped = dict.fromkeys(PERSISTENT_NEEDS, {"status": "skipped"})
    page = show([report(gpu({"shared.read_gbps": measured(speed, "GB/s"), **traits}), label=label)
                 for label, speed, traits in (("a", 100, {}), ("b", 50, {}), ("c", 100, skipped))])
    assert page.texts("#disagreements + * :is(li, p)") == [
        "shared.read_gbps is below 100 GB/s on 1 of 3: b (50).",
        f"{len(skipped)} traits were skipped or inconclusive on c."]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_a_fleet_hides_nothing_in_a_box(show, width):
    many = {f"future.trait_{i}": VIOLATED for i in range(20)}
    page = show([report(gpu(many, name=f"GPU {i}", device_id=i)) for i in range(30)], width=width)
    page.unfold()
    assert not any(page.each("main div, main ul", """getComputedStyle(e).overflowX != 'visible'
        && (e.scrollHeight > e.clientHeight || e.scrollWidth > e.clientWidth)"""))
