"""The published evidence: whom it calls likely, and whom it never may."""

import itertools
import json

import pytest

from harness import ROOT, validator

LOOKBACKS = ("lookback_by_id", "lookback_by_ticket")
WAITING = ("persistent_threads", "grid_barrier", *LOOKBACKS)
LANES = ("lane_spin_lock",)
OPERATIONS = ("subgroup_operations",)
WIDTH = ("fixed_subgroup_width",)

NVIDIA, AMD, INTEL, APPLE, ARM = 0x10de, 0x1002, 0x8086, 0x106b, 0x13b5
QUALCOMM, IMAGINATION, SAMSUNG, MICROSOFT, MESA = 0x5143, 0x1010, 0x144d, 0x1414, 0x10005
ANV = "Intel open-source Mesa driver"
ADRENO = "Qualcomm Technologies Inc. Adreno Vulkan Driver"
AMD_OWN = "AMD proprietary driver"

# An architecture, and the vendor, device and name of one of its adapters.
COMMON = [
    ("nvidia-maxwell", NVIDIA, 0x13c2, "GeForce GTX 970"),
    ("nvidia-maxwell", NVIDIA, 0x13ba, "Quadro K2200"),
    ("nvidia-pascal", NVIDIA, 0x1c03, "NVIDIA GeForce GTX 1060 6GB/PCIe/SSE2"),
    ("nvidia-volta", NVIDIA, 0x1d81, "Virtio-GPU Venus (NVIDIA TITAN V)"),
    ("nvidia-turing", NVIDIA, 0x1eb0, "Quadro RTX 5000"),
    ("nvidia-turing", NVIDIA, 0x21c4, "NVIDIA GeForce GTX 1660 SUPER"),
    ("nvidia-ampere", NVIDIA, 0x25a9, "NVIDIA GeForce RTX 2050"),
    ("nvidia-ampere", NVIDIA, 0x2504, "ANGLE (NVIDIA, NVIDIA GeForce RTX 3060 Direct3D11, D3D11)"),
    ("nvidia-ada", NVIDIA, 0x26b2, "NVIDIA RTX 5000 Ada Generation"),
    ("nvidia-ada", NVIDIA, 0x2684, "Microsoft Direct3D12 (NVIDIA GeForce RTX 4090)"),
    ("nvidia-blackwell", NVIDIA, 0x2f04, "NVIDIA GeForce RTX 5070"),
    ("amd-gcn", AMD, 0x67df, "AMD Radeon RX 580 Series (RADV POLARIS10)"),
    ("amd-rdna2", AMD, 0x73ff, "AMD Radeon RX 6600"),
    ("amd-rdna3", AMD, 0x744c, "AMD Radeon RX 7900 XTX (RADV NAVI31)"),
    ("amd-rdna4", AMD, 0x7550, "AMD Radeon RX 9070 XT"),
    ("intel-gen8", INTEL, 0x1616, "Intel(R) HD Graphics 5500"),
    ("intel-gen9", INTEL, 0x1916, "Intel HD Graphics 520"),
    ("intel-xe-hpg", INTEL, 0x56a0, "Intel(R) Arc(TM) A770 Graphics"),
    ("intel-xe2", INTEL, 0xe20b, "Intel(R) Arc(tm) B580 Graphics (BMG G21)"),
]

RISKY = [
    (APPLE, 0xe0403f0, "Apple M3 Max"),
    (APPLE, 0, "Apple Paravirtual device"),
    (MESA, 0, "Apple M1 (G13G B1)"),
    (ARM, 0xb8a20000, "Mali-G715"),
    (ARM, 0xd8300015, "Immortalis-G925"),
    (IMAGINATION, 0x71061212, "PowerVR D-Series DXT-48-1536"),
    (SAMSUNG, 0x2600200, "Samsung Xclipse 940"),
    (AMD, 0x1638, "AMD Radeon(TM) Graphics"),
    (AMD, 0x15e7, "Microsoft Direct3D12 (AMD Radeon (TM) Graphics)"),
    (AMD, 0x15dd, "AMD Radeon(TM) RX Vega 11 Graphics"),
    (AMD, 0x15d8, "Radeon Vega"),
    (AMD, 0x163f, "AMD Custom GPU 0405 (RADV VANGOGH)"),
    (AMD, 0x15bf, "AMD Radeon 780M Graphics"),
    (AMD, 0x1586, "Radeon 8060S Graphics (RADV GFX1151)"),
    (AMD, 0x9874, "AMD Radeon R7 Graphics"),
    (AMD, 0x9924, "AMD RADV GLADIUS"),
    (AMD, 0x1681, "amd rdna-2"),
    (AMD, 0x4321, "AMD Radeon of next year"),
    (MICROSOFT, 0x8c, "Microsoft Basic Render Driver"),
    (MESA, 0, "Virtio-GPU Venus (llvmpipe (LLVM 17.0.6, 256 bits))"),
]

# The advice that a published failure bears on, then the API, driver, OS, vendor, device and name.
FAILURES = [
    (WAITING + LANES, "vulkan", "NVIDIA", "android", NVIDIA, 0x92ba03d7, "NVIDIA Tegra X1"),
    (WAITING + LANES, "vulkan", "NVIDIA", "linux", NVIDIA, 0x92eb03d7,
     "NVIDIA Tegra X1 (rev B) (nvgpu)"),
    (WAITING, "webgpu", None, "android", NVIDIA, 0, "nvidia maxwell"),
    (WAITING, "webgpu", None, "linux", NVIDIA, 0x1004, "NVIDIA GeForce GTX 780"),
    (WAITING, "webgpu", None, "linux", NVIDIA, 0, "nvidia kepler"),
    (WAITING, "vulkan", AMD_OWN, "windows", AMD, 0x731f, "AMD Radeon RX 5700 XT"),
    (WAITING, "webgpu", None, "windows", AMD, 0x7340, "AMD Radeon Pro 5500M"),
    (LOOKBACKS, "vulkan", "radv", "linux", AMD, 0x738c, "AMD Instinct MI100"),
    (LOOKBACKS, "vulkan", "radv", "linux", AMD, 0x74a1, "AMD Instinct MI300X"),
    (OPERATIONS, "vulkan", AMD_OWN, "windows", AMD, 0x73bf, "AMD Radeon RX 6800"),
    (OPERATIONS, "d3d12", None, "windows", AMD, 0x744c, "AMD Radeon RX 7900 XT"),
    (OPERATIONS + WIDTH, "vulkan", "MoltenVK", "macos", AMD, 0x73bf, "AMD Radeon RX 6800"),
    (WAITING + OPERATIONS, "metal", None, "macos", INTEL, 0x8a53,
     "Intel(R) Iris(TM) Plus Graphics"),
    (WAITING, "webgpu", None, "macos", INTEL, 0x3ea5, "Intel(R) Iris(TM) Plus Graphics 655"),
    (WAITING, "webgpu", None, "linux", INTEL, 0, "intel gen-9"),
    (WAITING, "vulkan", ANV, "linux", INTEL, 0x9bc5, "Intel(R) UHD Graphics 630 (CML GT2)"),
    (LANES + OPERATIONS + WIDTH, "vulkan", ANV, "linux", INTEL, 0x5916,
     "Intel(R) HD Graphics 620 (KBL GT2)"),
    (OPERATIONS, "d3d12", None, "windows", INTEL, 0x3e92, "Intel(R) UHD Graphics 630"),
    (OPERATIONS, "vulkan", "MoltenVK", "macos", INTEL, 0x3e9b, "Intel(R) UHD Graphics 630"),
    (WIDTH, "vulkan", ANV, "linux", INTEL, 0x9a49, "Intel(R) Xe Graphics (TGL GT2)"),
    (WIDTH, "d3d12", None, "windows", INTEL, 0x4680, "Intel(R) UHD Graphics 770"),
    (WAITING + OPERATIONS, "metal", None, "ios", APPLE, 0, "Apple A12 GPU"),
    (WAITING + OPERATIONS, "metal", None, "ios", APPLE, 0, "Apple A14 GPU"),
    (WAITING + OPERATIONS, "metal", None, "macos", APPLE, 0, "Apple M1 Max"),
    (WAITING, "webgpu", None, "macos", APPLE, 0, "Apple M2 Pro"),
    (WAITING, "vulkan", None, "android", ARM, 0x60a00000, "Mali-G71"),
    (WAITING + LANES, "vulkan", None, "android", ARM, 0x90800011, "Mali-G77"),
    (WAITING + OPERATIONS, "vulkan", None, "android", ARM, 0x92020010, "Mali-G78"),
    (LOOKBACKS + OPERATIONS + WIDTH, "vulkan", None, "android", IMAGINATION, 0x22104218,
     "PowerVR Rogue GE8320"),
    (LOOKBACKS + LANES, "vulkan", ADRENO, "android", QUALCOMM, 0x6020001, "Adreno (TM) 620"),
    (WAITING, "vulkan", ADRENO, "android", QUALCOMM, 0x6040001, "Adreno (TM) 640"),
    (LOOKBACKS, "webgpu", None, "android", QUALCOMM, 0x43051401, "Adreno (TM) 750"),
    (OPERATIONS, "vulkan", "turnip Mesa driver", "linux", QUALCOMM, 0x43051401,
     "Turnip Adreno (TM) 750"),
    (("lookback_by_id",), "vulkan", "SwiftShader driver", "windows", 0x1ae0, 0xc0de,
     "SwiftShader Device (Subzero)"),
]

# A feature, an adapter on which it is in doubt, and the change that takes the adapter out of doubt.
DOUBTS = [
    ("float16", {"name": "Intel(R) UHD Graphics 620"}, {"name": "Intel(R) UHD Graphics 770"}),
    ("float16", {"name": "AMD Radeon RX 6800", "api": "metal"}, {"api": "vulkan"}),
    ("float16", {"name": "Mesa Intel(R) Xe Graphics (TGL GT2)", "api": "gl"}, {"api": "vulkan"}),
    ("float16", {"name": "Adreno (TM) 660", "api": "gl"}, {"api": "vulkan"}),
    ("float16", {"vendor": 0x10002, "device": 0x70006214}, {"device": 0x70006215}),
    ("int8_dot", {"name": "AMD Radeon RX 6800", "driver": AMD_OWN}, {"driver": "radv"}),
    ("int8_dot", {"name": "AMD Radeon RX 580", "driver": AMD_OWN},
     {"name": "AMD Radeon RX 7900 XT"}),
    ("int8_dot", {"name": "Intel(R) Iris(R) Xe Graphics (TGL GT2)", "driver": ANV},
     {"name": "Intel(R) Iris(R) Xe Graphics (ADL GT2)"}),
    ("int8_dot", {"name": "PowerVR D-Series DXT-48-1536 MC1"}, {"name": "PowerVR Rogue GE8320"}),
    ("cooperative_matrix", {"name": "Intel(R) Arc(TM) A770 Graphics", "driver": ANV,
                            "driver-info": "Mesa 25.1.9"}, {"driver-info": "Mesa 25.2.0"}),
    ("cooperative_matrix", {"name": "Mali-G715"}, {"api": "webgpu"}),
    ("cooperative_matrix", {"name": "Adreno (TM) 750", "driver": ADRENO},
     {"driver": "turnip Mesa driver"}),
    ("cooperative_matrix", {"name": "NVIDIA GeForce RTX 2080", "driver": "NVIDIA"},
     {"driver": "NVK"}),
    ("cooperative_matrix", {"name": "NVIDIA GeForce RTX 4080", "driver": "NVIDIA",
                            "driver-info": "565.90"}, {"driver-info": "566.03"}),
    ("subgroup_operations", {"name": "Adreno (TM) 840", "driver": ADRENO,
                             "driver-info": "512.842.25"}, {"driver": "turnip Mesa driver"}),
]


def built_in(name):
    return json.loads((ROOT / "db" / f"{name}.json").read_text())


def verdicts(gputraits, advice, **options):
    """Each advice's outlook, or its answer where it has none."""
    words = [word for option, value in options.items() if value for word in (f"--{option}", value)]
    reply = json.loads(gputraits.run("query", "--json", *words).stdout)["advice"]
    return {reply[name].get("outlook", reply[name]["answer"]) for name in advice}


def descriptions(vendor, device, name):
    """The ways in which a program may know an adapter."""
    partial = [{"name": name}, {"vendor": vendor, "name": name}]
    if not device:
        return partial
    ids = {"vendor": vendor, "device": device}
    return [*partial, ids, {**ids, "name": name}]


@pytest.mark.parametrize("name", ["architectures", "evidence"])
def test_the_data_follows_its_schema(name):
    validator(name).validate(built_in(name))


def test_no_device_id_belongs_to_two_architectures():
    ranges = sorted((int(vendor, 16), int(ids.split("-")[0], 16), int(ids.split("-")[-1], 16))
                    for architecture in built_in("architectures")["architectures"]
                    for vendor in architecture["vendor_ids"]
                    for ids in architecture.get("device_ids", []))
    for (vendor, _, last), (next_vendor, first, _) in itertools.pairwise(ranges):
        assert (vendor, last) < (next_vendor, first)


def test_no_entry_speaks_for_waiting_on_a_risky_architecture():
    risky = {architecture["id"] for architecture in built_in("architectures")["architectures"]
             if architecture.get("risky")}
    for entry in built_in("evidence")["entries"]:
        if entry["outlook"] == "likely" and set(entry["advice"]) & set(WAITING):
            assert not risky & set(entry["architectures"]), entry["id"]


@pytest.mark.parametrize("architecture, vendor, device, name", COMMON)
def test_a_common_gpu_is_likely_however_it_is_known(gputraits, architecture, vendor, device, name):
    overrides = gputraits.home / "one architecture.json"
    rule = {"id": "it", "architectures": [architecture], "when": {"api": "vulkan"},
            "advice": WAITING, "status": "no", "reason": "It is that architecture."}
    overrides.write_text(json.dumps({"format": "gputraits-advisories", "format_version": 1,
                                     "rules": [rule]}))
    for identity in descriptions(vendor, device, name):
        assert verdicts(gputraits, WAITING, overrides=overrides, **identity) == {"no"}, identity
        for api in ("vulkan", "d3d12"):
            assert verdicts(gputraits, WAITING, api=api, **identity) == {"likely"}, identity


@pytest.mark.parametrize("name, outlook", [("nvidia ampere", "likely"),
                                           ("nvidia lovelace", "likely"),
                                           ("nvidia kepler", "unlikely")])
def test_a_browser_s_name_gets_an_outlook(gputraits, name, outlook):
    assert verdicts(gputraits, WAITING, api="webgpu", vendor=NVIDIA, name=name) == {outlook}


@pytest.mark.parametrize("vendor, device, name", RISKY)
def test_a_risky_adapter_is_never_likely(gputraits, vendor, device, name):
    for identity in descriptions(vendor, device, name):
        for api in ("vulkan", "d3d12", "webgpu"):
            assert not verdicts(gputraits, WAITING, api=api, **identity) & {"likely", "yes"}


def test_the_type_outweighs_a_name_of_amd_s(gputraits):
    identity = {"vendor": AMD, "name": "AMD Radeon RX 6600"}
    assert verdicts(gputraits, WAITING, type="discrete", **identity) == {"likely"}
    assert "likely" not in verdicts(gputraits, WAITING, type="integrated", **identity)


@pytest.mark.parametrize("vendor", [NVIDIA, AMD, INTEL, APPLE, QUALCOMM, MESA])
def test_a_vendor_alone_is_never_likely_for_waiting(gputraits, vendor):
    for identity in ({}, {"name": "A GPU of next year"}):
        assert "likely" not in verdicts(gputraits, WAITING, vendor=vendor, **identity)


@pytest.mark.parametrize("mac", [{"api": "metal"}, {"driver": "MoltenVK"}, {"os": "macos"},
                                 {"api": "webgpu", "os": "macos"}])
@pytest.mark.parametrize("name", ["AMD Radeon RX 6800", "Intel(R) HD Graphics 630",
                                  "NVIDIA GeForce GTX 1080"])
def test_no_gpu_of_a_mac_is_likely(gputraits, mac, name):
    assert verdicts(gputraits, WAITING + OPERATIONS, name=name, **mac) == {"unlikely"}


@pytest.mark.parametrize("advice, api, driver, os, vendor, device, name", FAILURES)
def test_a_published_failure_is_never_likely(gputraits, advice, api, driver, os, vendor, device,
                                             name):
    for identity in descriptions(vendor, device, name):
        for system in (os, None):
            found = verdicts(gputraits, advice, api=api, driver=driver, os=system, **identity)
            assert not found & {"likely", "yes"}, (identity, system)


@pytest.mark.parametrize("advice, adapter, change", DOUBTS)
def test_a_doubt_reaches_no_further_than_its_source(gputraits, advice, adapter, change):
    assert verdicts(gputraits, [advice], **adapter) == {"unlikely"}
    assert verdicts(gputraits, [advice], **{**adapter, **change}) == {"unknown"}


def test_the_tegra_x1_is_against_waiting_with_or_without_its_os(gputraits):
    for identity in descriptions(NVIDIA, 0x92ba03d7, "NVIDIA Tegra X1"):
        for system in ("android", "linux", None):
            assert verdicts(gputraits, WAITING, os=system, **identity) <= {"no", "unlikely"}


def test_evidence_about_one_driver_needs_that_driver(gputraits):
    adreno = {"vendor": QUALCOMM, "name": "Adreno (TM) 750"}
    assert verdicts(gputraits, LOOKBACKS, driver="turnip Mesa driver", **adreno) == {"likely"}
    assert verdicts(gputraits, LOOKBACKS, driver=ADRENO, **adreno) == {"unlikely"}
    assert verdicts(gputraits, LOOKBACKS, **adreno) == {"unknown"}
