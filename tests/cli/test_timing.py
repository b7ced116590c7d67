"""The timing family."""

import pytest

from harness import DRIVERS


def timing(gputraits, driver="swiftshader", **setting):
    return gputraits.traits(driver, only="timing", **setting)


@pytest.mark.parametrize("driver", [
    pytest.param(name, marks=[pytest.mark.sanitize] * (name == "swiftshader")) for name in DRIVERS])
def test_sound_timestamps_are_not_violated(gputraits, driver):
    traits = timing(gputraits, driver, validate=True)
    # A busy machine can hide the agreement, but never make a violation.
    assert traits["timing.timestamps"]["status"] in ("holds", "inconclusive")
    assert traits["timing.valid_bits"]["value"] == 64


@pytest.mark.parametrize("setting, reason", [("scale=0", "stand still"), ("backwards", "backwards"),
                                             ("scale=1000", "run fast"), ("scale=0.01", "slower")])
def test_bad_timestamps_are_violated(gputraits, setting, reason):
    trait = timing(gputraits, faults=f"timestamps {setting}")["timing.timestamps"]
    assert trait["status"] == "violated"
    assert reason in trait["reason"]
    assert "ticks" in trait["witness"]


def test_a_counter_that_stops_while_idle_is_not_slow_on_a_busy_host(gputraits):
    traits = timing(gputraits, faults="timestamps dozes; delay at=submit ms=12")
    assert traits["timing.timestamps"]["status"] == "inconclusive"


def test_a_narrow_counter_is_masked(gputraits):
    traits = timing(gputraits, faults="timestamps bits=36")
    assert traits["timing.valid_bits"]["value"] == 36
    assert traits["timing.timestamps"]["status"] in ("holds", "inconclusive")


def test_figures_are_timed_by_the_host_without_timestamps(gputraits):
    traits = gputraits.traits("swiftshader", only="shared", faults="timestamps bits=0")
    assert traits["timing.timestamps"]["status"] == "unsupported"
    assert traits["shared.read_gbps"]["value"] > 0


def test_a_dropped_dispatch_is_an_error(gputraits):
    traits = timing(gputraits, faults="drop kernel=timing_work", status=None)
    assert traits["timing.timestamps"]["status"] == "error"
