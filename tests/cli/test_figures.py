"""Tests of a figure against a number: query --is, --at-least and --at-most."""

import json

import pytest

from made_reports import HOLDS, IDENTITY, VIOLATED, overrides, report, store
from mock_repository import MockRepository, entry, verdict

WIDTH, FIXED = "subgroup.width", "subgroup.width_as_advertised"
BYTES, RATE = "shared.max_bytes", "shared.read_gbps"
DEVICE = ["--name", "Model A", "--os", "linux"]
GGML = ("ggml_vulkan: 0 = Model A (acme) | uma: 1 | fp16: 1 | bf16: 0 | warp size: 64 | "
        "shared memory: 32768 | int dot: 1 | matrix cores: none\n")


def measured(value, **more):
    return {"status": "measured", "value": value, **more}


def at(version):
    return {"driver_info": version, "driver_version": version}


def told(gputraits, *arguments, **setting):
    done = gputraits.run("query", "--json", *arguments, status=None, **setting)
    (reply,) = json.loads(done.stdout)["advice"].values()
    assert done.returncode == {"yes": 0, "no": 1, "unknown": 3}[reply["answer"]]
    return " ".join(reply[key] for key in ("answer", "outlook", "basis") if key in reply)


def ask(gputraits, *arguments, version="2.0"):
    return told(gputraits, *arguments, *DEVICE, "--driver", "acme", "--driver-info", version)


@pytest.mark.sanitize
def test_a_yes_is_measured_at_this_version(gputraits):
    assert ask(gputraits, WIDTH, "--is", 32) == "unknown"
    store(gputraits, report({WIDTH: measured(32)}))
    assert ask(gputraits, WIDTH, "--is", 32) == "yes"
    assert ask(gputraits, WIDTH, "--is", 64) == "no"
    assert ask(gputraits, WIDTH, "--at-least", 16, "--at-most", 32) == "yes"
    assert ask(gputraits, WIDTH, "--at-most", 31.5) == "no"
    assert ask(gputraits, WIDTH, "--is", 32, version="3.0") == "unknown likely version"
    assert ask(gputraits, WIDTH, "--is", 64, version="3.0") == "unknown unlikely version"
    assert ask(gputraits, WIDTH, "--is", 32, "--accept", "version",
               version="3.0") == "yes likely version"
    assert told(gputraits, WIDTH, "--is", 32, *DEVICE,
                "--driver-info", "2.0") == "unknown likely version"
    store(gputraits, report({WIDTH: measured(64)}, at("4.0")))
    assert ask(gputraits, WIDTH, "--is", 32) == "yes"
    for width in (32, 64):
        assert ask(gputraits, WIDTH, "--is", width, version="3.0") == "unknown unlikely version"


def test_a_value_is_given_only_where_it_was_measured(gputraits):
    def value(*arguments):
        done = gputraits.run("query", WIDTH, "--json", *DEVICE, *arguments, status=None)
        reply = json.loads(done.stdout)["advice"][WIDTH]
        assert done.returncode == (0 if "value" in reply else 3)
        return reply.get("value")

    measured_at, later = (["--driver", "acme", "--driver-info", each] for each in ("2.0", "3.0"))
    store(gputraits, report({WIDTH: measured(32)}))
    assert value(*measured_at) == 32
    assert value(*later) is None
    assert value("--driver", "acme") is None
    assert value("--driver-info", "2.0") is None
    assert value(*later, "--accept", "version") == 32
    store(gputraits, report({WIDTH: measured(64)}, {"device_id": 0x11}))
    assert value(*measured_at) is None
    assert value(*measured_at, "--vendor", "0x1234", "--device", "0x11") == 64


def test_an_earlier_run_that_disagrees_counts(gputraits):
    store(gputraits, report({BYTES: measured(16384)}, started_at="2027-01-01T07:00:00Z"),
          report({BYTES: measured(32768)}), report({BYTES: measured(32768)}))
    assert ask(gputraits, BYTES, "--at-least", 32768) == "no"
    assert ask(gputraits, BYTES, "--at-least", 16384) == "yes"
    text = gputraits.run("query", BYTES, "--at-least", 32768, *DEVICE, "--driver", "acme",
                         "--driver-info", "2.0", status=1).stdout
    assert "from 16384 to 32768" in " ".join(text.split())


def test_every_device_that_is_meant_must_pass(gputraits):
    store(gputraits, report({WIDTH: measured(32)}),
          report({WIDTH: measured(64)}, {"device_id": 0x11}))
    assert ask(gputraits, WIDTH, "--is", 32) == "no"
    assert ask(gputraits, WIDTH, "--is", 32, "--vendor", "0x1234", "--device", "0x10") == "yes"


def test_a_width_that_varies_gives_no_yes(gputraits):
    series = [{"local_size": 256, "live_words": words, "value": width}
              for words, width in [(0, 32), (72, 16)]]
    store(gputraits, report({WIDTH: measured(32, series=series), FIXED: VIOLATED}),
          report({WIDTH: measured(32), FIXED: None}, at("1.0")))
    assert ask(gputraits, WIDTH, "--is", 32) == "no"
    assert ask(gputraits, WIDTH, "--at-least", 16, "--accept", "likely") == "unknown"
    assert ask(gputraits, WIDTH, "--is", 32, "--accept", "likely", version="1.0") == "unknown"


@pytest.mark.parametrize("runs", [
    [report({BYTES: measured(32768)}), report({BYTES: {"status": "error", "failure": "hang"}})],
    [report({BYTES: measured(32768)}, started_at="2099-01-01T00:00:00Z")],
    [report({BYTES: measured(32768, probe_version=999)})],
    [report({BYTES: measured(32768)}, adapter={"altered_by": ["VK_LAYER_x"]})],
])
def test_a_doubtful_run_gives_no_yes(gputraits, runs):
    store(gputraits, *runs)
    assert ask(gputraits, BYTES, "--at-least", 1, "--accept", "likely") == "unknown"


def test_an_advertised_figure(gputraits):
    def described(*arguments):
        return told(gputraits, *arguments, "--describe", "-", stdin=GGML)

    assert described(BYTES, "--at-least", 49152) == "no"
    assert described(BYTES, "--at-least", 32768) == "unknown likely published"
    assert described(BYTES, "--at-least", 32768, "--accept", "published") == "yes likely published"
    assert described(WIDTH, "--is", 32) == "unknown unlikely published"
    assert described(WIDTH, "--is", 64, "--accept", "likely") == "unknown"
    rules = gputraits.home / "rules.json"
    rules.write_text(overrides({"traits": ["shared.advertised_works"]}))
    assert described(BYTES, "--at-least", 1, "--accept", "likely",
                     "--overrides", rules) == "unknown"
    store(gputraits, report({BYTES: measured(65536), "shared.advertised_works": HOLDS}))
    assert described(BYTES, "--at-least", 49152, "--driver-info", "2.0") == "no"


def test_a_timing_from_another_machine(gputraits):
    store(gputraits, report({RATE: measured(1000, spread=0.1)}))
    assert ask(gputraits, RATE, "--at-least", 800) == "unknown likely family"
    assert ask(gputraits, RATE, "--at-least", 990, "--accept", "likely") == "unknown"
    assert ask(gputraits, RATE, "--at-least", 2000) == "unknown unlikely family"


def test_a_repository_gives_only_an_outlook(gputraits):
    with MockRepository() as repository:
        repository.publish(1, entry(verdict([FIXED], passes=(0, 3)),
                                    figures={WIDTH: [32, 4, 64, 3, 2]}, **IDENTITY))
        gputraits.run("sync", "--from", f"{repository.url}/{repository.signer.key}")
    assert ask(gputraits, WIDTH, "--is", 32) == "unknown likely crowd"
    assert ask(gputraits, WIDTH, "--is", 64) == "unknown unlikely crowd"
    assert ask(gputraits, WIDTH, "--is", 32, "--accept", "crowd") == "yes likely crowd"
    store(gputraits, report({WIDTH: measured(64)}))
    assert ask(gputraits, WIDTH, "--is", 32, "--accept", "crowd") == "no"


def test_another_browser_gives_only_an_outlook(gputraits):
    store(gputraits, report({BYTES: measured(32768)}, {"api": "webgpu", "runtime": "chromium 156"}))
    browser = ["--api", "webgpu", "--runtime", "chromium 156"]
    assert ask(gputraits, BYTES, "--at-least", 32768, *browser) == "unknown likely crowd"
    assert ask(gputraits, BYTES, "--at-least", 49152, *browser) == "unknown unlikely crowd"


def test_this_machine(gputraits):
    def here(*arguments):
        return told(gputraits, *arguments, drivers=["swiftshader"])

    assert here(WIDTH, "--is", 4) == "unknown likely version"
    assert here(WIDTH, "--is", 4, "--probe") == "yes"
    assert here(WIDTH, "--is", 32, "--probe") == "no"
    assert here("local_size.max_invocations", "--at-least", 512, "--probe") == "no"
    assert here("occupancy.workgroups", "--at-least", 1, "--probe",
                "--accept", "likely") == "unknown"
    history = json.loads(gputraits.run("history", "--json", "--all").stdout)
    assert len(history["runs"]) == 2


@pytest.mark.parametrize("arguments, cause", [
    (["--is", 1], "only a figure"),
    (["grid_barrier", "--is", 1], "not grid_barrier"),
    (["loop.uncapped", "--at-least", 1], "not loop.uncapped"),
    ([BYTES, "--at-least", "48K"], "not '48K'"),
    ([BYTES, "--at-least", "49,152"], "not '49,152'"),
    ([BYTES, "--is", "nan"], "not 'nan'"),
    ([BYTES, "--is", "1e999"], "not '1e999'"),
    ([BYTES, "--is", 1, "--at-most", 2], "not both"),
    ([BYTES, "--at-least", 2, "--at-most", 1], "no number"),
])
def test_a_test_that_makes_no_sense_is_refused(gputraits, arguments, cause):
    assert cause in gputraits.run("query", *arguments, *DEVICE, status=2).stderr
