"""The families shared, shared_ops, shared_cost, banks and bandwidth."""

import pytest

from waiting import settle

FAMILIES = ("shared", "shared_ops", "shared_cost", "banks", "bandwidth")
OP_BARRIER, OP_ATOMIC_STORE, OP_EXCHANGE, OP_ADD, OP_SUB = 224, 228, 229, 234, 235
OP_SMIN, OP_UMIN, OP_SMAX, OP_UMAX, OP_AND, OP_OR, OP_XOR = range(236, 243)


def own(traits, families=FAMILIES):
    return {name: trait for name, trait in traits.items() if name.split(".")[0] in families}


def run(gputraits, family, faults, **setting):
    return own(gputraits.traits("swiftshader", only=family, faults=faults, **setting))


def violated(traits):
    return {name for name, trait in traits.items() if trait["status"] == "violated"}


def axis(trait, name):
    return [point[name] for point in trait["series"]]


@pytest.mark.parametrize("driver", [pytest.param("swiftshader", marks=pytest.mark.sanitize),
                                    "lavapipe", "mesa26"])
def test_a_sound_driver_under_validation(gputraits, driver):
    (adapter,) = gputraits.probe(driver, only=",".join(FAMILIES), level="standard",
                                 validate=True)["adapters"]
    traits = own(adapter["traits"])
    assert traits.pop("banks.count")["status"] in ("unsupported", "inconclusive")
    for name, trait in traits.items():
        assert trait["status"] == "holds" or trait["status"] == "measured" and trait["value"], name
    assert traits["shared.max_bytes"]["value"] == adapter["advertised"]["max_shared_bytes"]
    assert axis(traits["shared_cost.write_gbps"], "element_bytes") == [4, 8, 16]
    assert axis(traits["shared_cost.barrier_ns"], "local_size") == [32, 64, 128, 256]
    assert {0, 1, 32, 33, 128} < set(axis(traits["banks.conflict_cost"], "stride_words"))


def test_the_least_that_vulkan_promises_is_enough(gputraits):
    traits = run(gputraits, ",".join(FAMILIES), level="standard", validate=True,
                 faults="version minor=1; hide feature=all extension=all; "
                        "limit invocations=128 local_size=128 shared_bytes=16384 heap_mib=128")
    assert traits["shared.max_bytes"]["value"] == 16384
    assert traits["shared_ops.zero_initialization"]["status"] == "unsupported"
    assert traits["bandwidth.read_gbps"]["status"] == "inconclusive"
    assert axis(traits["shared_cost.barrier_ns"], "local_size") == [32, 64, 128]
    assert not {"error", "violated"} & {trait["status"] for trait in traits.values()}


def test_a_slow_gpu_is_not_given_a_large_buffer_to_fill(gputraits):
    traits = run(gputraits, "bandwidth", level="standard",
                 faults="rename type=discrete; delay ms=20 at=submit; timestamps bits=0")
    assert traits["bandwidth.read_gbps"]["status"] == "inconclusive"
    assert "too slow" in traits["bandwidth.read_gbps"]["reason"]


@pytest.mark.parametrize("delay_ms, status", [(6, "violated"), (45, "inconclusive")])
def test_slow_submissions_earn_no_pass_on_a_few_workgroups(gputraits, delay_ms, status):
    """This driver reuses shared memory only among many. Refusing the other kernels saves time."""
    others = "; ".join(f"refuse kernel=shared_ops_{initial}" for initial in "abcpr")
    settle(gputraits, "swiftshader", {"shared_ops.zero_initialization": status}, only="shared_ops",
           faults=f"rename type=discrete; uninitialize; delay at=submit ms={delay_ms}; {others}")


def test_quick_skips_the_sweeps_and_says_why(gputraits):
    traits = run(gputraits, "shared_cost,banks,bandwidth", None)
    assert {trait["status"] for trait in traits.values()} == {"skipped"}
    assert all("--level standard" in trait["reason"] for trait in traits.values())


@pytest.mark.parametrize("fault, witness", [("refuse", "refused"), ("drop", "0 of"),
                                            (f"remove op={OP_BARRIER}", "read back")])
def test_a_size_that_fails_is_found(gputraits, fault, witness):
    traits = run(gputraits, "shared", f"{fault} kernel=shared_size constant3>={21 * 1024 // 4}")
    assert traits["shared.max_bytes"]["value"] == 20 * 1024
    assert violated(traits) == {"shared.advertised_works"}
    assert "21504 bytes" in traits["shared.advertised_works"]["witness"]
    assert witness in traits["shared.advertised_works"]["witness"]


def test_a_size_that_fails_only_under_register_pressure_is_found(gputraits):
    traits = run(gputraits, "shared", "drop kernel=shared_size constant3>=4097 constant4=1",
                 level="standard")
    assert traits["shared.max_bytes"]["value"] == 16384
    assert "17408 bytes and many registers" in traits["shared.advertised_works"]["witness"]


def test_a_size_that_fails_once_decides_nothing(gputraits):
    traits = run(gputraits, "shared", "drop kernel=shared_size only=2")
    assert traits["shared.max_bytes"]["status"] == "inconclusive"
    assert traits["shared.advertised_works"]["status"] == "inconclusive"


def test_each_miscompiled_use_violates_its_own_trait(gputraits):
    faults = {
        "barrier_in_loop": f"remove kernel=shared_ops_barriers op={OP_BARRIER} instruction=2",
        "broadcast": f"remove kernel=shared_ops_broadcast op={OP_BARRIER} instruction=1",
        "reduction": f"remove kernel=shared_ops_reduction op={OP_BARRIER} instruction=2",
        "atomics": f"swap kernel=shared_ops_atomics op={OP_ADD} to={OP_EXCHANGE} instruction=1",
        "specialized_arrays": "specialize kernel=shared_ops_arrays id=4 value=0",
        "zero_initialization": "uninitialize",
        "vector_components": f"remove kernel=shared_ops_components op={OP_BARRIER} instruction=2",
        "padded_arrays": "specialize kernel=shared_ops_padded id=3 value=1488",  # a quarter short
    }
    for names in (list(faults)[::2], list(faults)[1::2]):
        traits = run(gputraits, "shared_ops", "; ".join(faults[name] for name in names))
        assert violated(traits) == {f"shared_ops.{name}" for name in names}
        assert all("in invocation" in traits[name]["witness"] for name in violated(traits))
        assert sum(trait["status"] == "holds" for trait in traits.values()) == 4


@pytest.mark.parametrize("trait, fault, witness", [
    ("vector_components", f"remove kernel=shared_ops_components op={OP_BARRIER} instruction=3",
     "at the same time as its neighbours"),
    ("padded_arrays", f"remove kernel=shared_ops_padded op={OP_BARRIER}", "struct of two vec3"),
    ("padded_arrays", "refuse kernel=shared_ops_padded", "32768 bytes: the driver refused"),
    ("padded_arrays", "drop kernel=shared_ops_padded", "32768 bytes: 0 of"),
])
def test_faults_of_shared_vectors_are_told_apart(gputraits, trait, fault, witness):
    traits = run(gputraits, "shared_ops", fault)
    assert violated(traits) == {f"shared_ops.{trait}"}
    assert witness in traits[f"shared_ops.{trait}"]["witness"]


@pytest.mark.parametrize("faults, wrong", [
    ([f"swap op={OP_SMIN} to={OP_UMIN}", f"swap op={OP_UMAX} to={OP_SMAX}",
      f"swap op={OP_XOR} to={OP_OR}", f"remove op={OP_ATOMIC_STORE}"],
     {"signed atomicMin", "unsigned atomicMax", "atomicXor", "atomicStore"}),
    ([f"swap op={OP_UMIN} to={OP_SMIN}", f"swap op={OP_SMAX} to={OP_UMAX}",
      f"swap op={OP_OR} to={OP_XOR} instruction=1", f"swap op={OP_AND} to={OP_OR}",
      f"swap op={OP_EXCHANGE} to={OP_UMAX}"],
     {"unsigned atomicMin", "signed atomicMax", "atomicOr", "atomicAnd", "atomicExchange"}),
])
def test_the_witness_names_the_wrong_atomics_alone(gputraits, faults, wrong):
    traits = run(gputraits, "shared_ops",
                 "; ".join(f"{fault} kernel=shared_ops_atomics" for fault in faults))
    first, *others = traits["shared_ops.atomics"]["witness"].split("; also wrong: ")
    assert {first.split(": ")[1].split(" was ")[0], *others} == wrong


@pytest.mark.parametrize("trait, fault", [
    ("shared.read_gbps", "specialize kernel=shared_stream16 id=5 value=0"),  # loads merged
    ("shared.read_gbps", "push kernel=shared_stream16 word=1 value=0"),  # loads broadcast
    ("shared.write_gbps", "corrupt kernel=shared_stream16 constant4=1 before value=31"),
    ("shared.max_bytes", "corrupt kernel=shared_size value=0"),
    ("shared_ops.barrier_in_loop", "drop kernel=shared_ops_barriers"),
    ("shared_cost.atomic_gops", f"swap kernel=shared_stream_add op={OP_ADD} to={OP_SUB} "
                                "instruction=1"),
    ("shared_cost.latency_ns", "push kernel=shared_cost_chase word=1 value=1"),
    ("shared_cost.barrier_ns", f"remove kernel=shared_cost_exchange op={OP_BARRIER}"),
    ("banks.count", "push kernel=shared_stream4 word=3 value=1"),
    ("bandwidth.read_gbps", "push kernel=bandwidth_blocks constant3=0 word=2 value=0"),  # cached
])
def test_work_that_was_not_done_is_an_error(gputraits, trait, fault):
    family = trait.split(".")[0]
    level = "quick" if family in ("shared", "shared_ops") else "standard"
    assert run(gputraits, family, fault, level=level, status=None)[trait]["status"] == "error"
