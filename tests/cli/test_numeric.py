"""The families of narrow numbers and cooperative matrices, on real drivers and under faults."""

import re

import pytest

from harness import BUILD, CURRENT_VALIDATION
from skips import needs

FAMILIES = ("float16", "int8_dot", "cooperative_matrix")
HAS_RECENT_KERNELS = ".spirv" in (BUILD / "probes/kernels/float16/bfloat16.comp.h").read_text()
RARE_TYPES = "require extension=VK_KHR_shader_bfloat16; require extension=VK_EXT_shader_float8"


@pytest.fixture
def recent():
    if not (HAS_RECENT_KERNELS and CURRENT_VALIDATION.exists()):
        needs("micromamba")
        pytest.skip("no current glslang or validation layer; scripts/test installs and uses them")


def probe(gputraits, driver, only, **setting):
    (adapter,) = gputraits.probe(driver, only=only, **setting)["adapters"]
    return adapter


def with_status(adapter, status):
    return {name for name, trait in adapter["traits"].items()
            if trait["status"] == status and name.startswith(FAMILIES)}


def answers(adapter):
    return [adapter["advice"][name]["answer"] for name in FAMILIES]


def check_speedup(traits, rate, speedup):
    assert traits[speedup]["value"] == pytest.approx(
        traits[rate]["value"] / traits["float32.gflops"]["value"], 1e-3)


@pytest.mark.sanitize
def test_a_current_lavapipe_has_all_three(gputraits, recent):
    adapter = probe(gputraits, "mesa26", ",".join(FAMILIES), level="standard", validate="current")
    assert answers(adapter) == ["yes"] * 3
    assert [adapter["advertised"][name] for name in FAMILIES] == [True] * 3
    assert all(re.search("bfloat16|float8|float32", name)
               for name in with_status(adapter, "unsupported"))
    traits = adapter["traits"]
    assert "8x8x8, f16 x f16 + f32" in traits["cooperative_matrix.float16"]["reason"]
    check_speedup(traits, "float16.gflops", "float16.speedup")
    check_speedup(traits, "int8_dot.gops", "int8_dot.speedup")
    check_speedup(traits, "cooperative_matrix.float16_gflops", "cooperative_matrix.float16_speedup")
    check_speedup(traits, "cooperative_matrix.int8_gops", "cooperative_matrix.int8_speedup")


@pytest.mark.parametrize("driver, expected", [
    ("lavapipe", ["yes", "yes", "unknown"]),
    pytest.param("swiftshader", ["unknown", "yes", "unknown"], marks=pytest.mark.sanitize)])
def test_older_drivers(gputraits, driver, expected):
    adapter = probe(gputraits, driver, ",".join(FAMILIES), level="standard", validate=True)
    assert answers(adapter) == expected
    assert [adapter["advertised"][name] for name in FAMILIES] == [
        answer == "yes" for answer in expected]
    assert "cooperative_matrix.correct" in with_status(adapter, "unsupported")
    assert "int8_dot.gops" in with_status(adapter, "measured")


def test_what_is_not_advertised_is_said_plainly(gputraits):
    text = gputraits.run("probe", "--level", "quick", "--only", "float16",
                         drivers=["swiftshader"]).stdout
    assert " ".join(text.split()).count("does not advertise 16-bit float arithmetic") == 1
    assert re.search(r"Features +int8_dot\n", gputraits.run("list", drivers=["swiftshader"]).stdout)
    hidden = gputraits.run("list", drivers=["swiftshader"], faults="hide feature=all").stdout
    assert re.search(r"Features +none\n", hidden)


@pytest.mark.parametrize("hidden, unsupported, expected", [
    ("storage_16", "float16.storage float16.shared float16.conversions", ["yes", "yes"]),
    ("float16", "float16.shared float16.arithmetic float16.subgroup float16.correct",
     ["unknown", "yes"]),
    ("int8", "int8_dot.shared int8_dot.arithmetic int8_dot.subgroup", ["yes", "yes"]),
    ("dot_product", "int8_dot.products int8_dot.variants int8_dot.correct", ["yes", "unknown"]),
])
def test_only_what_is_advertised_is_used(gputraits, hidden, unsupported, expected):
    adapter = probe(gputraits, "lavapipe", "float16,int8_dot", validate=True,
                    faults=f"hide feature={hidden}")
    assert with_status(adapter, "unsupported") >= set(unsupported.split())
    assert answers(adapter)[:2] == expected


@pytest.mark.parametrize("trait, kernel, fault, witness", [
    ("float16.storage", "storage", "corrupt binding=1 words=1", "a scalar in a struct"),
    ("float16.shared", "shared", "remove op=224 instruction=2", "instead of"),
    ("float16.conversions", "conversions", "corrupt binding=1 first=2048 words=1", "narrowing"),
    ("float16.conversions", "conversions", "corrupt binding=1 words=1", "widening"),
    ("float16.arithmetic", "arithmetic", "swap op=129 to=131", "add gave"),
    ("float16.arithmetic", "arithmetic", "refuse", "SPIR-V"),
    ("float16.subgroup", "subgroup", "swap op=358 to=355", "subgroupMax"),
    ("int8_dot.products", "products", "swap op=4450 to=4452", "OpSDot gave"),
    ("int8_dot.variants", "variants", "swap op=4453 to=4455", "OpSDotAccSat gave"),
    ("int8_dot.quantized_multiply", "multiply", "remove op=224", "row"),
    ("int8_dot.storage", "storage", "corrupt before binding=1", "nothing writes"),
    ("int8_dot.shared", "shared", "remove op=224 instruction=2", "instead of"),
    ("int8_dot.arithmetic", "arithmetic", "swap op=195 to=194", "signed_shift_right gave"),
    ("int8_dot.subgroup", "subgroup", "swap op=356 to=357", "subgroupMax"),
])
def test_a_wrong_result_is_violated(gputraits, trait, kernel, fault, witness):
    family = trait.partition(".")[0]
    adapter = probe(gputraits, "lavapipe", family, faults=f"{fault} kernel={family}_{kernel}")
    assert with_status(adapter, "violated") == {trait, f"{family}.correct"}
    assert witness in adapter["traits"][trait]["witness"]
    assert adapter["advice"][family]["answer"] == "no"


def test_one_wrong_run_is_not_a_violation_and_is_not_timed(gputraits):
    adapter = probe(gputraits, "swiftshader", "int8_dot", level="standard",
                    faults="corrupt binding=1 words=64 kernel=int8_dot_products only=1")
    assert with_status(adapter, "inconclusive") == {
        f"int8_dot.{name}" for name in ("products", "correct", "gops", "speedup")}
    assert adapter["advice"]["int8_dot"]["answer"] == "unknown"


@pytest.mark.parametrize("fault, trait, failure", [
    ("drop kernel=int8_dot_products", "int8_dot.correct", "no_trace"),
    ("refuse memory kernel=int8_dot_products", "int8_dot.correct", "driver"),
    ("swap op=4450 to=4452 kernel=int8_dot_rate", "int8_dot.gops", "wrong_output"),
    ("specialize id=3 value=12 kernel=float32_rate", "float32.gflops", "wrong_output"),
])
def test_no_result_without_the_work(gputraits, fault, trait, failure):
    traits = gputraits.traits("swiftshader", only="int8_dot", level="standard", faults=fault,
                              status=5)
    assert traits[trait]["failure"] == failure
    assert traits["int8_dot.speedup"]["status"] != "measured"


@pytest.mark.parametrize("fault, witness", [
    ("push word=12 value=1", "from a buffer, A and C by rows"),  # One product is not added.
    ("remove op=224 instruction=1", "from shared memory"),
    ("corrupt binding=1 words=1", "a gap beside the result"),
])
def test_wrong_matrices(gputraits, recent, fault, witness):
    adapter = probe(gputraits, "mesa26", "cooperative_matrix",
                    faults=f"{fault} kernel=cooperative_matrix_products")
    assert with_status(adapter, "violated") == {
        f"cooperative_matrix.{name}" for name in ("float16", "integer", "correct")}
    assert witness in adapter["traits"]["cooperative_matrix.integer"]["witness"]
    assert adapter["advice"]["cooperative_matrix"]["answer"] == "no"


def test_a_matrix_rate_is_checked(gputraits, recent):
    traits = gputraits.traits("mesa26", only="cooperative_matrix", level="standard", status=5,
                              faults="push word=2 value=0 kernel=cooperative_matrix_rate")
    assert traits["cooperative_matrix.correct"]["status"] == "holds"
    assert traits["cooperative_matrix.float16_gflops"]["failure"] == "wrong_output"


@pytest.mark.sanitize
def test_kernels_are_valid_for_types_that_no_driver_here_has(gputraits, recent):
    """The validation layer sees each kernel, and the driver none."""
    shapes = ("a=bf16", "a=bf16 c=bf16", "a=e4m3 b=e5m2 c=f16", "a=f32", "a=s8 b=u8 c=s32",
              "a=u8 c=u32 saturating", "a=s8 c=s32 saturating", "a=s32 c=s32")
    faults = "; ".join([RARE_TYPES, *(f"matrix {shape}" for shape in shapes),
                        "refuse kernel=cooperative_matrix", "refuse kernel=float16_bfloat16"])
    adapter = probe(gputraits, "mesa26", "float16,cooperative_matrix", level="standard",
                    validate="current", faults=faults)
    assert with_status(adapter, "violated") == {"float16.bfloat16"} | {
        f"cooperative_matrix.{name}"
        for name in ("bfloat16", "float8", "float32", "integer", "correct")}
    assert "s8 x s8 + s32, saturating" in adapter["traits"]["cooperative_matrix.integer"]["witness"]
    assert adapter["advice"]["float16"]["answer"] == "yes"


@pytest.mark.parametrize("shape, kinds", [
    ("a=2 c=2", []), ("a=4 c=s32", ["integer"]),  # Doubles, and 16-bit integers.
    ("size=128", ["float16"])])  # Beyond shared memory.
def test_a_shape_that_cannot_be_tested_withholds_the_yes(gputraits, recent, shape, kinds):
    adapter = probe(gputraits, "mesa26", "cooperative_matrix", faults=f"matrix; matrix {shape}")
    assert with_status(adapter, "inconclusive") == {
        f"cooperative_matrix.{name}" for name in [*kinds, "correct"]}
    assert ("cooperative_matrix.float16" in with_status(adapter, "holds")) != ("float16" in kinds)


def test_matrices_on_the_least_of_drivers(gputraits, recent):
    adapter = probe(gputraits, "mesa26", "cooperative_matrix", validate="current",
                    faults="limit invocations=16 shared_bytes=2048")
    assert adapter["advice"]["cooperative_matrix"]["answer"] == "yes"
