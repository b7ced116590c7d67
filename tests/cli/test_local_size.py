"""The local_size family, on real drivers and under faults. SwiftShader advertises 256."""

import pytest

MAXIMA = {"lavapipe": (1024, 1024), "mesa26": (1024, 1024), "swiftshader": (256, 64)}
VERDICTS = ["advertised_works", "shapes", "indirect", "with_most_shared", "compiles",
            "under_pressure"]
RISKY = ["--allow-device-loss"]
SMALL_ARRAYS = "refuse kernel=local_size_private constant3>=1024"
LIGHT = "kernel=local_size_light"


def local_size(gputraits, driver="swiftshader", **setting):
    traits = gputraits.traits(driver, only="local_size", **setting)
    return {name.removeprefix("local_size."): trait for name, trait in traits.items()}


def violated(traits):
    return {name for name in VERDICTS if traits[name]["status"] != "holds"}


@pytest.mark.parametrize("driver", [
    "lavapipe", "mesa26", pytest.param("swiftshader", marks=pytest.mark.sanitize)])
def test_advertised_sizes_work(gputraits, driver):
    traits = local_size(gputraits, driver, validate=True, level="standard")
    most, most_z = MAXIMA[driver]
    assert [traits[name]["value"] for name in ("max_invocations", "max_x", "max_y", "max_z")] == [
        most, most, most, most_z]
    assert violated(traits) == set()
    assert traits["under_pressure"]["value"] == min(most, 512)


def test_risky_steps_need_the_option(gputraits):
    traits = local_size(gputraits, "lavapipe", faults="lose kernel=local_size_heavy constant0>=513;"
                        "lose at=compile kernel=local_size_private")
    for name in ("largest_under_pressure", "small_private_bytes", "private_bytes"):
        assert traits[name]["status"] == "skipped"
        assert "--allow-device-loss" in traits[name]["reason"]


def test_smallest_adapter(gputraits):
    traits = local_size(gputraits, validate=True, faults="version minor=1; hide feature=all;"
                        "limit invocations=128 shared_bytes=16384")
    assert violated(traits) == set()
    assert traits["max_invocations"]["value"] == 128


def test_total_beyond_one_axis(gputraits):
    traits = local_size(gputraits, faults="limit local_size=64")
    assert (traits["max_x"]["value"], traits["advertised_works"]["status"]) == (64, "holds")
    assert traits["max_invocations"]["value"] == 256


@pytest.mark.sanitize
@pytest.mark.parametrize("fault, witness", [
    ("drop", "did not run"), ("refuse", "SPIR-V"), ("specialize id=0 value=64", "wrong")])
def test_overstated_limit(gputraits, fault, witness):
    traits = local_size(gputraits, faults=f"{fault} kernel=local_size constant0>=201")
    assert traits["max_invocations"]["value"] == traits["advertised_works"]["value"] == 200
    assert traits["advertised_works"]["status"] == "violated"
    assert witness in traits["advertised_works"]["witness"]
    assert violated(traits) == {"advertised_works"} | ({"compiles"} if fault == "refuse" else set())


def test_one_axis_overstated(gputraits):
    traits = local_size(gputraits, faults="drop constant2>=33")
    assert (traits["max_z"]["value"], traits["max_invocations"]["value"]) == (32, 256)
    assert traits["advertised_works"]["status"] == "violated"


@pytest.mark.parametrize("name, fault, witness", [
    ("shapes", f"swap op=132 to=128 {LIGHT} constant0=4 constant1=16", "4x16x1"),
    ("shapes", f"corrupt first=7 words=1 {LIGHT} constant1=16 only=5;"
               f"corrupt first=7 words=1 {LIGHT} constant1=16 only=60", "computed"),
    ("indirect", "workgroups x=40 indirect=1", "beyond"),
    ("indirect", "drop kernel=local_size_arguments", "written by a kernel"),
    ("with_most_shared", "drop kernel=local_size_sharing constant0>=129", "shared memory"),
    ("with_most_shared", "remove op=224 kernel=local_size_sharing", "computed"),
    ("under_pressure", "drop kernel=local_size_heavy constant0>=193", "register pressure"),
])
def test_violation(gputraits, name, fault, witness):
    traits = local_size(gputraits, faults=fault)
    assert violated(traits) == {name}
    assert traits[name]["status"] == "violated"
    assert witness in traits[name]["witness"]


@pytest.mark.parametrize("name, size", [
    ("shapes", "constant1=16"), ("advertised_works", "constant0=256")])
def test_one_failure_is_not_a_violation(gputraits, name, size):
    traits = local_size(gputraits, faults=f"drop {LIGHT} {size} only=2")
    assert traits[name]["status"] == "inconclusive"


def test_slow_submissions_earn_no_pass_on_one_workgroup(gputraits):
    traits = local_size(gputraits, faults="rename type=discrete; delay at=submit ms=4;"
                                          "workgroups x=1 y=1 z=1 kernel=local_size_heavy")
    assert traits["under_pressure"]["status"] in ("violated", "inconclusive")


def test_limit_falls_under_pressure(gputraits):
    traits = local_size(gputraits, "mesa26", options=RISKY,
                        faults=f"drop kernel=local_size_heavy constant0>=769; {SMALL_ARRAYS}")
    assert violated(traits) == set()
    trait = traits["largest_under_pressure"]
    assert (trait["status"], trait["value"]) == ("violated", 768)
    assert traits["small_private_bytes"]["value"] == traits["private_bytes"]["value"] == 2048


def test_compiler_crash_keeps_earlier_results(gputraits):
    traits = local_size(gputraits, options=RISKY, status=5,
                        faults="crash at=compile kernel=local_size_private constant3>=32768")
    assert violated(traits) == set()
    assert traits["small_private_bytes"]["value"] == 65536
    assert traits["private_bytes"]["status"] == "error"


@pytest.mark.parametrize("fault, failure", [("drop", "no_trace"), ("corrupt", "wrong_output")])
def test_no_size_works(gputraits, fault, failure):
    traits = local_size(gputraits, status=5, faults=f"{fault} kernel=local_size")
    assert {traits[name]["status"] for name in ["max_invocations", *VERDICTS]} == {"error"}
    assert traits["max_invocations"]["failure"] == failure
