"""The subgroup family, on real drivers and under faults."""

import re
import subprocess

import pytest

from harness import BUILD

CLASSES = ["basic", "barriers", "vote", "integer_arithmetic", "float_arithmetic", "other_scans",
           "ballot", "shuffle", "shuffle_relative", "clustered", "quad"]
ONLY_BASIC = "limit subgroup_classes=1"
UP_TO_BALLOT = "limit subgroup_classes=9"
TWO_SIZES = "limit min_subgroup_size=2"
# Mesa 26 ends a workgroup early if its subgroups pass different numbers of subgroup barriers.
NO_BARRIERS = "remove op=224 kernel=subgroup_barriers"
AS_GPU = f"rename type=discrete; {ONLY_BASIC}"
# 3 is the scope Subgroup, and 2 is Workgroup.
WIDENED_BARRIERS = "literal old=3 value=2 kernel=subgroup_holdup"


def subgroup(gputraits, driver="swiftshader", **setting):
    """The family's traits and the answers of the advice, by their short names."""
    (adapter,) = gputraits.probe(driver, only="subgroup", **setting)["adapters"]
    found = {name.removeprefix("subgroup."): trait for name, trait in adapter["traits"].items()}
    return found | {name: advice["answer"] for name, advice in adapter["advice"].items()}


def failing(found):
    return {name for name in CLASSES if found[name]["status"] not in ("holds", "unsupported")}


@pytest.mark.parametrize("driver", [
    "lavapipe", "mesa26", pytest.param("swiftshader", marks=pytest.mark.sanitize)])
def test_real_drivers(gputraits, driver):
    found = subgroup(gputraits, driver, validate=True, level="standard")
    assert found["fixed_subgroup_width"] == "yes"
    assert found["size_control"]["status"] == "holds"
    assert {point["value"] for point in found["width"]["series"]} == {found["width"]["value"]}
    assert failing(found) <= ({"barriers"} if driver == "mesa26" else set())
    assert found["subgroup_operations"] == ("no" if failing(found) else "yes")


@pytest.mark.parametrize("bits, width", [(128, 4), (256, 8)])
def test_width_follows_the_vector_width(gputraits, bits, width):
    found = subgroup(gputraits, "lavapipe", env={"LP_NATIVE_VECTOR_WIDTH": str(bits)})
    assert found["width"]["value"] == width
    assert found["width_as_advertised"]["status"] == found["operations"]["status"] == "holds"


def test_smallest_adapter(gputraits):
    found = subgroup(gputraits, validate=True, faults="version minor=1; hide feature=all;"
                     f"{ONLY_BASIC} invocations=128 shared_bytes=16384")
    assert found["width"]["value"] == 4
    assert found["width_as_advertised"]["status"] == found["operations"]["status"] == "holds"
    assert {found[name]["status"] for name in ["size_control", *CLASSES[2:]]} == {"unsupported"}


def test_no_subgroups(gputraits):
    found = subgroup(gputraits, faults="limit subgroup_classes=0")
    assert found["operations"]["status"] == found["width"]["status"] == "unsupported"
    assert found["subgroup_operations"] == found["fixed_subgroup_width"] == "unknown"


@pytest.mark.parametrize("classes", ["", "subgroup_classes=1"])
def test_narrower_than_advertised(gputraits, classes):
    found = subgroup(gputraits, faults=f"limit subgroup_size=32 {classes}")
    assert found["width"]["value"] == 4
    assert found["width_as_advertised"]["status"] == "violated"
    assert "expected 32 lanes" in found["width_as_advertised"]["witness"]
    assert found["operations"]["status"] == found["size_control"]["status"] == "holds"


def test_narrower_in_a_heavy_kernel(gputraits):
    found = subgroup(gputraits, faults=f"{UP_TO_BALLOT};"
                     "corrupt first=5 words=1 value=2 kernel=subgroup_width constant3=1")
    assert found["fixed_subgroup_width"] == "no"
    assert "heavy" in found["width_as_advertised"]["witness"]
    assert "a ballot counts 2" in found["width_as_advertised"]["witness"]


@pytest.mark.parametrize("sizes, answer", [(TWO_SIZES, "no"), ("", "yes")])
def test_narrower_where_the_compiler_may_choose(gputraits, sizes, answer):
    found = subgroup(gputraits, faults=f"{UP_TO_BALLOT}; {sizes};"
                     "corrupt first=5 words=1 value=2 kernel=subgroup_width varying=1")
    assert found["fixed_subgroup_width"] == answer
    assert answer == "yes" or "SPIR-V 1.6" in found["width_as_advertised"]["witness"]


def test_size_control_ignored(gputraits):
    found = subgroup(gputraits, faults=f"{UP_TO_BALLOT};"
                     "corrupt first=5 words=1 value=2 kernel=subgroup_width from=7")
    assert found["width_as_advertised"]["status"] == "holds"
    assert found["size_control"]["status"] == "violated"


@pytest.mark.parametrize("name, fault, witness", [
    ("basic", "swap op=168 to=83 kernel=subgroup_basic", "subgroupElect"),
    ("barriers", "corrupt binding=2 first=1 words=1 kernel=subgroup_barriers", "share_across"),
    ("vote", "swap op=334 to=335", "subgroupAll(b)"),
    ("integer_arithmetic", "swap op=353 to=354 kernel=subgroup_integers", "subgroupMin(i)"),
    ("float_arithmetic", "swap op=352 to=355", "Mul(f)"),
    ("other_scans", "swap op=361 to=360 kernel=subgroup_scans", "subgroupExclusiveXor"),
    ("ballot", "swap op=344 to=343", "FindMSB"),
    ("shuffle", "swap op=346 to=345", "subgroupShuffleXor"),
    ("shuffle", "push word=0 value=3 kernel=subgroup_shuffle", "in_a_loop"),
    ("shuffle", "specialize id=4 value=0 kernel=subgroup_shuffle", "after leaving the loop"),
    ("shuffle_relative", "swap op=347 to=348", "subgroupShuffleUp"),
    ("quad", "swap op=366 to=365", "subgroupQuadSwap"),
    ("float_arithmetic", "refuse kernel=subgroup_floats constant3>=2", "SPIR-V"),
    ("other_scans", "refuse kernel=subgroup_scans", "SPIR-V"),
])
def test_broken_class(gputraits, name, fault, witness):
    found = subgroup(gputraits, faults=fault)
    assert failing(found) == {name}
    assert found[name]["status"] == "violated"
    assert witness in found["operations"]["witness"]
    assert found["subgroup_operations"] == "no"


def test_broken_at_another_size(gputraits):
    found = subgroup(gputraits, faults=f"{UP_TO_BALLOT}; {TWO_SIZES};"
                     "swap op=344 to=343 asked_size=2")
    assert failing(found) == {"ballot"}
    assert "in subgroups of 2" in found["operations"]["witness"]
    assert found["subgroup_operations"] == "no"


def test_broken_clusters(gputraits):
    found = subgroup(gputraits, "mesa26",
                     faults=f"limit subgroup_classes=65; {NO_BARRIERS}; swap op=354 to=357")
    assert failing(found) == {"clustered"}
    assert "subgroupClusteredMin" in found["operations"]["witness"]


def test_portability_driver_may_lack_the_other_scans(gputraits):
    found = subgroup(gputraits, faults="require extension=VK_KHR_portability_subset;"
                     "refuse kernel=subgroup_scans")
    assert found["other_scans"]["status"] == "unsupported"
    assert found["subgroup_operations"] == "unknown"
    assert "other_scans" in found["operations"]["reason"]


@pytest.mark.parametrize("when, level, answer", [("constant3=3", "standard", "no"),
                                                 ("only=1", "quick", "unknown")])
def test_portability_excuses_no_kernel_that_can_compile(gputraits, when, level, answer):
    found = subgroup(gputraits, level=level,
                     faults="require extension=VK_KHR_portability_subset;"
                     f"limit subgroup_classes=5; refuse kernel=subgroup_scans {when}")
    assert found["subgroup_operations"] == answer


@pytest.mark.parametrize("fault", ["corrupt binding=2", "refuse"])
def test_one_failure_gives_no_answer(gputraits, fault):
    found = subgroup(gputraits, faults=f"{ONLY_BASIC}; {fault} kernel=subgroup_basic only=1")
    assert found["operations"]["status"] == "inconclusive"
    assert found["subgroup_operations"] == "unknown"


@pytest.mark.parametrize("kernel, name", [("width", "width_as_advertised"), ("vote", "operations")])
def test_dropped_dispatch(gputraits, kernel, name):
    found = subgroup(gputraits, status=5, faults=f"drop kernel=subgroup_{kernel}")
    assert (found[name]["status"], found[name]["failure"]) == ("error", "no_trace")
    assert found["subgroup_operations"] == "unknown"


@pytest.mark.parametrize("driver", ["lavapipe", "swiftshader"])
def test_a_gpu_earns_a_yes_without_uneven_barriers(gputraits, driver):
    found = subgroup(gputraits, driver, validate=True,
                     faults=f"{AS_GPU}; crash kernel=subgroup_barriers constant5=1")
    assert found["subgroup_operations"] == "yes"


def test_a_gpu_that_widens_subgroup_barriers_gets_no_yes(gputraits):
    found = subgroup(gputraits, faults=f"{AS_GPU}; {WIDENED_BARRIERS}")
    assert found["subgroup_operations"] == "unknown"
    assert "--allow-device-loss" in found["barriers"]["reason"]


@pytest.mark.parametrize("faults, options, answer", [
    (ONLY_BASIC, [], "no"), (AS_GPU, [], "unknown"), (AS_GPU, ["--allow-device-loss"], "no")])
def test_uneven_barriers_run_on_a_cpu_or_when_allowed(gputraits, faults, options, answer):
    found = subgroup(gputraits, "mesa26", faults=faults, options=options)
    assert found["subgroup_operations"] == answer


def test_no_branch_parts_lanes_before_an_operation():
    """Its one switch is on a constant. Lanes that took a branch apart need not meet again."""
    code = subprocess.run(["spirv-dis", BUILD / "probes/kernels/subgroup/floats.comp.spv"],
                          capture_output=True, text=True, check=True).stdout
    functions = re.findall(r" = OpFunction .*?OpFunctionEnd", code, re.DOTALL)
    called = [text for text in functions if "OpGroupNonUniform" not in text]
    assert any("OpSwitch" in text for text in called)
    assert not any("OpBranchConditional" in text for text in called)


def test_lanes_out_of_order(gputraits):
    """The first two invocations trade lanes, which breaks `index % width`."""
    found = subgroup(gputraits, faults=f"{ONLY_BASIC};"
                     "corrupt first=3 words=1 value=1 kernel=subgroup_width;"
                     "corrupt first=10 words=1 value=0 kernel=subgroup_width")
    assert found["fixed_subgroup_width"] == "no"
    assert "invocation 0 is lane 1" in found["width_as_advertised"]["witness"]
