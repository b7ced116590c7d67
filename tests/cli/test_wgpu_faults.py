"""What goes wrong in or beneath wgpu gives an error, and the safety rules hold across routes."""

import contextlib
import pathlib
import subprocess

import pytest

from harness import BUILD, checked_report
from processes import entries, living, probing, wait_for
from through_wgpu import WGPU, with_wgpu  # noqa: F401

AS_GPU = "rename type=discrete"
BOOT = pathlib.Path("/proc/sys/kernel/random/boot_id")


def loop_trait(adapter):
    return adapter["traits"]["loop.uncapped"]


@pytest.mark.parametrize("fault, failure, words", [
    ("lose from=3", "device_lost", "wgpu panicked"),
    ("lose at=submit from=5", "device_lost", "wgpu panicked"),
    ("vanish from=3", "device_lost", "lost"),
    ("lose at=compile from=3", "device_lost", "lost"),
    ("lose at=device", "driver", "wgpu made no device"),
    ("exhaust from=3", "driver", "wgpu panicked"),
    ("limit allocation_mib=1", "driver", "memory"),
    ("crash from=3", "crash", "signal 11"),
    ("drop from=3", "no_trace", "no trace"),
    ("corrupt from=3", "wrong_output", "instead of"),
])
def test_trouble_is_an_error_and_never_a_pass(gputraits, fault, failure, words):
    (adapter,) = gputraits.probe("mesa26", only="loop", options=WGPU, faults=fault,
                                 status=5)["adapters"]
    trait = loop_trait(adapter)
    assert (trait["status"], trait["failure"]) == ("error", failure)
    assert words in trait["reason"] and ".rs" not in trait["reason"] and "\n" not in trait["reason"]
    assert "yes" not in {advice["answer"] for advice in adapter["advice"].values()}
    assert adapter["altered_by"] == ["VK_LAYER_GPUTRAITS_faults"]


@pytest.mark.parametrize("trait, fault", [("float16.arithmetic", "swap op=129 to=131"),
                                          ("int8_dot.products", "swap op=4450 to=4452")])
def test_wrong_narrow_arithmetic_is_violated(gputraits, trait, fault):
    family = trait.partition(".")[0]
    (adapter,) = gputraits.probe("mesa26", only=family, options=WGPU, faults=fault)["adapters"]
    assert adapter["traits"][trait]["status"] == "violated"
    assert adapter["advice"][family]["answer"] == "no"


def misuse(gputraits, faults=None):
    text = subprocess.check_output([BUILD / "tests/webgpu/misuse_wgpu"], text=True,
                                   env=gputraits.environment(["swiftshader"], faults=faults))
    return {name: rest for name, *rest in (line.split("\t") for line in text.splitlines())}


@pytest.mark.sanitize
def test_a_validation_error_is_a_failure_of_that_work_alone(gputraits):
    found = misuse(gputraits)
    assert found["beside an invalid kernel"] == found["afterwards"] == ["none", "7"]
    for name in ("invalid kernel", "invalid pipeline", "missing buffer"):
        assert found[name][0] == "driver" and "Validation Error" in found[name][1]


def test_a_device_that_wgpu_gives_up_is_not_held_against_the_adapter(gputraits):
    """wgpu calls a device lost once the driver has refused a kernel. It compiles two of its own,
    and the third finds the size of a subgroup."""
    failure, reason = misuse(gputraits, "refuse only=5")["beside a valid kernel"]
    assert failure == "driver" and "gave up the device" in reason


@pytest.mark.parametrize("fault", ["exhaust from=3", "lose at=device", "crash at=enumerate"])
def test_a_panic_or_a_refusal_costs_no_other_adapter(gputraits, fault):
    adapters = gputraits.probe("lavapipe", "swiftshader", only="loop", options=WGPU, status=5,
                               faults=f"{fault} adapter=llvmpipe")["adapters"]
    statuses = {adapter["identity"]["name"][:8]: loop_trait(adapter)["status"]
                for adapter in adapters}
    assert statuses.pop("SwiftSha") == "holds" and set(statuses.values()) <= {"error"}


def test_a_gpu_that_was_lost_is_left_alone_on_every_route(gputraits):
    first, second = gputraits.probe("lavapipe", "swiftshader", only="timing", options=WGPU,
                                    faults=f"{AS_GPU}; lose from=3", status=5)["adapters"]
    assert loop_trait(first)["failure"] == "device_lost"
    assert "left alone" in loop_trait(second)["reason"]


def test_wrong_timestamps_are_found_out_and_the_hosts_clock_serves(gputraits):
    traits = gputraits.traits("mesa26", only="timing,shared", options=WGPU,
                              faults="timestamps period=1000")
    assert traits["timing.timestamps"]["status"] == "violated"
    assert traits["shared.read_gbps"]["status"] == "measured"
    assert traits["shared.read_gbps"]["value"] > 0.1


@contextlib.contextmanager
def hung(gputraits, route):
    mark = gputraits.home / "hung"
    with probing(gputraits, *route, "--no-save",
                 faults=f"{AS_GPU}; hang from=3 mark={mark}") as process:
        wait_for(mark.exists, "the driver to hang")
        yield process


@pytest.mark.parametrize("first, second", [((), WGPU), (WGPU, ())])
def test_a_run_on_one_route_waits_for_the_gpu_of_a_run_on_the_other(gputraits, first, second):
    with hung(gputraits, first) as holder, probing(gputraits, *second, faults=AS_GPU) as waiter:
        assert any("waiting for another run" in line for line in waiter.stderr)
        holder.kill()
        (adapter,) = checked_report(waiter.stdout.read())["adapters"]
    assert loop_trait(adapter)["status"] == "holds"


@pytest.mark.parametrize("first, second", [((), WGPU), (WGPU, ())])
def test_what_took_the_machine_down_on_one_route_is_left_out_on_the_other(gputraits, first, second):
    with hung(gputraits, first):
        (entry,) = entries(gputraits)
        record = entry.read_text()
    wait_for(lambda: not living(gputraits), "the worker to end")
    boot = BOOT.read_text().strip()
    entry.write_text(record.replace(boot, boot[::-1]))
    for route in (first, second):
        traits = gputraits.traits("swiftshader", only="loop", options=route, status=5)
        assert "--retry-crashed" in traits["loop.uncapped"]["reason"]
    gputraits.traits("lavapipe", only="loop", options=second)
    gputraits.traits("swiftshader", only="loop", options=[*first, "--retry-crashed"])
    gputraits.traits("swiftshader", only="loop", options=second)
