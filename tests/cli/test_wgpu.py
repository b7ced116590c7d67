"""Probing through wgpu-native, beside direct Vulkan."""

import json
import re

import pytest

from known_answers import WGSL_ADVICE
from through_wgpu import WGPU, with_wgpu  # noqa: F401
from waiting import until_decided

LOOP = ("--only", "loop", "--level", "quick")


def listed(gputraits, *options, drivers=("lavapipe",)):
    return json.loads(gputraits.run("list", "--json", *options, drivers=drivers).stdout)["adapters"]


def with_status(traits, status):
    return {name: trait.get("reason") for name, trait in traits.items()
            if trait["status"] == status}


@pytest.mark.sanitize
def test_the_inventory_agrees_with_vulkan_and_leaves_out_what_wgpu_does_not_tell(gputraits):
    (direct,), (through,) = listed(gputraits), listed(gputraits, "--runtime", " WGPU")
    del direct["identity"]["driver_id"]
    assert through["identity"] == {**direct["identity"], "runtime": "wgpu 27.0.4"}
    for limit in ("max_invocations", "max_local_size", "max_shared_bytes", "unified_memory"):
        assert through["advertised"][limit] == direct["advertised"][limit]
    text = " ".join(gputraits.run("list", *WGPU, drivers=["lavapipe"]).stdout.split())
    for fact in ("API version", "PCI address", "UUID", "Memory", "Subgroup size"):
        assert f"{fact} unknown" in text


def test_an_api_with_no_adapter_is_told_of_and_costs_no_other(gputraits):
    result = gputraits.run("list", *WGPU, "--api", "Metal,vk", drivers=["lavapipe"])
    assert "llvmpipe" in result.stdout and "Metal needs macOS" in result.stderr
    assert "Windows" in gputraits.run("list", "--api", "dx12", status=4).stderr


@pytest.mark.parametrize("driver", WGSL_ADVICE)
def test_the_advice_is_what_real_kernels_do(gputraits, driver):
    """A busy host may leave a question about waiting open, but never turns the answer."""
    (adapter,) = gputraits.probe(driver, options=WGPU)["adapters"]
    traits = adapter["traits"]
    assert not with_status(traits, "error")
    for name, expected in WGSL_ADVICE[driver].items():
        answer = adapter["advice"][name]["answer"]
        may_be_open = name != "subgroup_operations" and with_status(traits, "inconclusive")
        assert answer == expected or (answer == "unknown" and may_be_open), name
    direct = gputraits.traits(driver, only="loop")["loop.uncapped"]
    assert traits["loop.uncapped"]["status"] == direct["status"]
    assert traits["subgroup.width"]["value"] == listed(
        gputraits, drivers=[driver])[0]["advertised"]["subgroup_size"]
    assert [adapter["advice"][name]["answer"] for name in ("float16", "int8_dot")] == [
        "unknown" if driver == "swiftshader" else "yes", "yes"]
    assert traits["timing.timestamps"]["status"] in ("holds", "inconclusive")
    # WGSL promises zeros, and wgpu-native 27 does not ask for them.
    assert traits["shared_ops.zero_initialization"]["status"] == "violated"


def test_narrow_arithmetic_is_timed(gputraits):
    traits = gputraits.traits("mesa26", only="float16,int8_dot", level="standard", options=WGPU)
    assert {traits[name]["status"] for name in ("float16.gflops", "int8_dot.gops")} == {"measured"}


def test_the_stall_of_swiftshaders_queues_shows(gputraits):
    """It would not if wgpu zeroed workgroup memory, which puts a barrier before each kernel."""
    def is_no(adapter, name):
        assert adapter["advice"][name]["answer"] != "yes"
        return adapter["advice"][name]["answer"] == "no"

    def probe():
        return gputraits.probe("swiftshader", only="progress", options=WGPU)["adapters"][0]

    until_decided(probe, ["persistent_threads"], is_no)


@pytest.mark.sanitize
def test_long_fills_and_every_kind_of_command_give_right_results(gputraits):
    traits = gputraits.traits("lavapipe", only="local_size,bandwidth", level="standard",
                              options=WGPU)
    assert not with_status(traits, "error") and not with_status(traits, "violated").keys() - {
        "loop.uncapped"}
    assert traits["local_size.indirect"]["status"] == "holds"
    assert re.match("WGSL (?!0{8})[0-9a-f]{8},", traits["local_size.compiles"]["reason"])


def test_gl_is_probed_when_asked_for_beside_direct_vulkan(gputraits):
    adapters = gputraits.probe("swiftshader", only="shared_ops", options=["--api", "vulkan,gl"],
                               env={"LIBGL_ALWAYS_SOFTWARE": "1"})["adapters"]
    assert [(adapter["identity"]["api"], "runtime" in adapter["identity"])
            for adapter in adapters] == [("vulkan", False), ("gl", True)]
    identity = adapters[1]["identity"]
    assert f"Mesa {identity['driver_version']}" in identity["driver_info"]
    assert adapters[1]["traits"]["shared_ops.reduction"]["status"] == "holds"


def test_a_gl_adapter_without_compute_shaders_costs_no_other(gputraits):
    old_gl = {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_GL_VERSION_OVERRIDE": "3.3",
              "MESA_GLSL_VERSION_OVERRIDE": "330",
              "MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader"}
    gl, vulkan = gputraits.probe("swiftshader", only="loop", options=[*WGPU, "--api", "gl,vulkan"],
                                 env=old_gl, status=5)["adapters"]
    assert "no compute shaders" in with_status(gl["traits"], "error")["loop.uncapped"]
    assert vulkan["traits"]["loop.uncapped"]["status"] == "holds"


def test_query_keeps_the_two_routes_apart(gputraits):
    def is_local(*options):
        result = gputraits.run("query", "loop.uncapped", "--json", *options, drivers=["mesa26"],
                               status=None)
        reply = json.loads(result.stdout)["advice"]["loop.uncapped"]
        return (reply["answer"], reply["source"]) == ("yes", "local")

    (adapter,) = gputraits.probe("mesa26", only="loop", options=WGPU)["adapters"]
    assert is_local(*WGPU) and is_local(*WGPU, "--api", "vulkan", "--adapter", 0)
    assert not is_local() and not is_local("--api", "vulkan", "--adapter", 0)
    identity = adapter["identity"]
    typed = ("--name", identity["name"], "--driver", identity["driver_name"], "--driver-info",
             identity["driver_info"], "--os", "linux")
    assert is_local(*typed, "--runtime", identity["runtime"]) and not is_local(*typed)


def test_a_check_takes_the_route_of_its_baseline(gputraits, tmp_path):
    check = ("check", "--baseline", tmp_path / "baseline.json")
    gputraits.run(*check, "--update", *WGPU, *LOOP, drivers=["lavapipe"])
    gputraits.run(*check, "-o", tmp_path / "today.json", drivers=["lavapipe"])
    (adapter,) = json.loads((tmp_path / "today.json").read_text())["adapters"]
    assert adapter["identity"]["runtime"] == "wgpu 27.0.4"
    gputraits.run(*check, "--api", "vulkan", drivers=["lavapipe"], status=1)
    gputraits.run(*check, "--report", tmp_path / "today.json", *WGPU, status=2)
