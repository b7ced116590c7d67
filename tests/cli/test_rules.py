"""Each built-in rule takes in the adapter that its source names, and none of its neighbours."""

import json

import pytest

from harness import ROOT

RULES = json.loads((ROOT / "db/advisories.json").read_text())["rules"]

QUALCOMM = {"vendor": "0x5143", "driver": "Qualcomm Technologies Inc. Adreno Vulkan Driver",
            "os": "android"}
TURNIP = {"driver": "turnip Mesa driver", "driver-info": "Mesa 26.1.2"}
PANVK = {"driver": "panvk", "driver-info": "Mesa 25.2.0"}
MOLTENVK = {"driver": "MoltenVK", "driver-info": "1.4.1", "os": None}
NEW_MOLTENVK = {"driver-info": "1.4.2"}
ADRENO_840 = {**QUALCOMM, "name": "Adreno (TM) 840", "driver-info": "512.842.19"}
APPLE_A12 = {"api": "metal", "name": "Apple A12 GPU"}
IRIS_PLUS = {"name": "Intel(R) Iris(TM) Plus Graphics", "os": "macos"}
RADEON_5700_XT = {"name": "AMD Radeon RX 5700 XT", "driver": "AMD proprietary driver",
                  "os": "windows"}
TEGRA_X1 = {"name": "NVIDIA Tegra X1 (nvgpu)", "driver": "NVIDIA", "driver-info": "418.00",
            "os": "android"}


def mali(name):
    """Arm's driver takes the name of the device."""
    return {"name": name, "driver": name, "os": "android"}


# A rule, a question that it answers, an adapter that it fits, and changes that each end the fit.
BOUNDS = [
    ("adreno-620-litmus", "lane_spin_lock", {**QUALCOMM, "name": "Adreno (TM) 620"}, [TURNIP]),
    ("adreno-640-shuffle", "subgroup_operations",
     {**QUALCOMM, "name": "Adreno (TM) 640", "driver-info": "512.502.0"},
     [{"driver-info": "512.530.0"}, {"name": "Adreno (TM) 650"}]),
    ("adreno-640-turnip-shuffle", "subgroup.shuffle", {**TURNIP, "name": "Turnip Adreno (TM) 640"},
     [{"driver-info": "Mesa 26.1.3"}, {"name": "Turnip Adreno (TM) 840"}]),
    ("adreno-840-matrix-stride", "cooperative_matrix", ADRENO_840,
     [{"driver-info": "512.842.25"}, {"name": "Adreno (TM) 830"}, TURNIP]),
    ("adreno-840-shapes", "local_size.shapes", ADRENO_840, [TURNIP]),
    ("adreno-840-shuffle", "subgroup_operations", ADRENO_840, [TURNIP]),
    ("adreno-840-specialized-arrays", "shared_ops.specialized_arrays", ADRENO_840,
     [{"driver-info": "512.842.8"}, {"driver-info": "512.842.25"}, TURNIP]),
    ("apple-a12-litmus", "progress.lobe", APPLE_A12, [{"name": "Apple A12Z GPU"}]),
    ("apple-a12-mutex", "progress.mutex", APPLE_A12, [{"name": "Apple A12X GPU"}]),
    ("apple-m3-max-moltenvk-timestamps", "timing.timestamps",
     {**MOLTENVK, "name": "Apple M3 Max", "driver-info": "1.2.11"}, [{"driver-info": "1.3.0"}]),
    ("intel-hd-620-litmus", "lane_spin_lock",
     {"name": "Intel(R) HD Graphics 620 (KBL GT2)", "driver": "Intel open-source Mesa driver",
      "driver-info": "Mesa 20.3.4"}, [{"driver-info": "Mesa 20.3.5"}]),
    ("intel-iris-plus-browser-coherence", "memory.coherence", {**IRIS_PLUS, "api": "webgpu"},
     [{"os": "windows"}]),
    ("intel-iris-plus-coherence", "memory.coherence", {**IRIS_PLUS, "api": "metal"},
     [{"name": "Intel(R) Iris(TM) Plus Graphics 655"}]),
    ("intel-uhd-630-moltenvk-arithmetic", "subgroup_operations",
     {**MOLTENVK, "name": "Intel(R) UHD Graphics 630"}, [NEW_MOLTENVK]),
    # No built-in run has this vector width, so only the rule can answer.
    ("llvmpipe-loop-cap", "loop.uncapped",
     {"name": "llvmpipe (LLVM 19.1.7, 128 bits)", "driver": "llvmpipe",
      "driver-info": "Mesa 24.3.4"},
     [{"driver-info": f"Mesa {version}"} for version in ("25.0.0", "26.1.6", "26.2.1")]),
    ("mali-g71-coherence", "memory.coherence", mali("Mali-G71"), [PANVK, {**PANVK, "os": None}]),
    ("mali-g77-litmus", "progress.lobe", mali("Mali-G77"), [PANVK, {"os": "linux"}]),
    ("mali-g78-browser-coherence", "persistent_threads",
     {"api": "webgpu", "name": "Mali-G78", "os": "android"}, [{"name": "Mali-G710"}]),
    ("mali-g78-coherence", "memory.coherence", mali("Mali-G78"), [PANVK, mali("Mali-G78AE")]),
    ("mali-g78-shared-atomics", "shared_ops.atomics", mali("Mali-G78"), [PANVK]),
    ("radeon-570-moltenvk-shuffle", "subgroup.shuffle", {**MOLTENVK, "name": "AMD Radeon RX 570"},
     [NEW_MOLTENVK, {"name": "AMD Radeon RX 5700"}]),
    ("radeon-5700-xt-message-passing", "memory.message_passing",
     {**RADEON_5700_XT, "driver-info": "21.11.2"},
     [{"driver-info": "21.12.1"}, {"driver-info": "25.5.1 (AMD proprietary shader compiler)"},
      MOLTENVK]),
    ("radeon-5700-xt-moltenvk-arithmetic", "subgroup_operations", {**RADEON_5700_XT, **MOLTENVK},
     [{"name": "AMD Radeon VII"}, {"driver": "radv"}]),
    ("radeon-5700-xt-zeroing", "shared_ops.zero_initialization",
     {**RADEON_5700_XT, "driver-info": "23.10.2"}, [{"driver-info": "23.11.1"}]),
    ("radeon-pro-5500m-moltenvk-width", "fixed_subgroup_width",
     {**MOLTENVK, "vendor": "0x1002", "device": "0x7340", "name": "AMD Radeon Pro 5500M"},
     [NEW_MOLTENVK, {"name": "AMD Radeon Pro 5300M"}]),
    ("tegra-x1-coherence", "memory.coherence", TEGRA_X1, [{"driver": "NVK", "os": None}]),
    ("tegra-x1-litmus", "lane_spin_lock", TEGRA_X1, [{"driver-info": "495.00"}, {"driver": "NVK"}]),
]


def ask(gputraits, about, adapter):
    options = [word for key, value in adapter.items() if value for word in (f"--{key}", value)]
    result = gputraits.run("query", about, "--json", *options, status=None)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)["advice"][about]


def assert_no_rule_bears(reply):
    assert reply["answer"] == "unknown" and "rule" not in reply


@pytest.mark.parametrize("rule, about, adapter", [
    pytest.param(rule, about, adapter, id=rule) for rule, about, adapter, _ in BOUNDS])
def test_a_rule_fits_what_its_source_names(gputraits, rule, about, adapter):
    reply = ask(gputraits, about, adapter)
    assert (reply["answer"], reply["rule"]["id"]) == ("no", rule)


@pytest.mark.parametrize("about, adapter", [
    pytest.param(about, {**adapter, **change}, id=f"{rule}-{index}")
    for rule, about, adapter, changes in BOUNDS for index, change in enumerate(changes)])
def test_a_rule_fits_nothing_more(gputraits, about, adapter):
    assert_no_rule_bears(ask(gputraits, about, adapter))


def test_one_shader_that_does_not_compile_condemns_no_subgroup_operation(gputraits):
    pixel_10 = {"vendor": "0x1010", "name": "PowerVR D-Series DXT-48-1536 MC1"}
    assert_no_rule_bears(ask(gputraits, "subgroup_operations", pixel_10))
    assert ask(gputraits, "shared_ops.zero_initialization", pixel_10)["answer"] == "no"


def test_no_rule_may_apply_to_an_unrelated_adapter():
    """Descriptions often lack an OS or IDs, so a rule needs other ways to tell them apart."""
    for rule in RULES:
        when = rule["when"]
        assert "architectures" in rule or {"vendor_id", "name"} <= set(when), rule["id"]
        if when["api"] == "vulkan" and "os" in when:
            assert "driver" in when, rule["id"]
