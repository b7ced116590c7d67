"""What can be checked of macOS and Android without either."""

import ctypes.util
import json
import os
import pathlib
import re
import subprocess
import sys

import pytest

from harness import BUILD, ROOT, driver_file
from waiting import all_are, settle

# Debian's SPIRV-Cross predates these, and a stock build has no code for them.
RECENT = re.findall(r"[a-z0-9_]+/[a-z0-9_]+\.comp", (ROOT / "cmake/kernels.cmake").read_text())
KERNELS = sorted({str(path.relative_to(ROOT / "probes")) for path in ROOT.glob("probes/*/*.comp")}
                 - set(RECENT))
BEYOND_METAL = {"subgroup/scans.comp", "subgroup/clustered.comp",
                # Debian's SPIRV-Cross has no packed dot products.
                *(f"int8_dot/{name}.comp" for name in ("multiply", "products", "rate", "variants"))}
PORTABLE = "require extension=VK_KHR_portability_subset"
SPIRV_MEMORY_BARRIER = (3 << 16 | 225).to_bytes(4, "little")

CREATE_PLAIN_INSTANCE = f"""
from ctypes import CDLL, byref, c_uint64, c_void_p
info = (c_uint64 * 8)(1)
print(CDLL({ctypes.util.find_library("vulkan")!r}).vkCreateInstance(info, None, byref(c_void_p())))
"""


def spirv(kernel):
    return BUILD / f"probes/kernels/{kernel}.spv"


@pytest.fixture(scope="module")
def metal():
    """Each kernel's translation, or None."""
    results = {str(kernel): subprocess.run(
        ["spirv-cross", "--msl", "--msl-version", "20300", spirv(kernel)],
        capture_output=True, text=True) for kernel in KERNELS}
    return {name: None if result.returncode else result.stdout for name, result in results.items()}


def test_kernels_translate_to_metal_but_for_those_that_may_be_unsupported(metal):
    assert len(metal) > len(BEYOND_METAL)
    refused = {name for name, text in metal.items() if "kernel void" not in (text or "")}
    assert refused <= BEYOND_METAL


def test_the_fence_probe_stands_for_every_fence_in_metal(metal):
    """It decides whether kernels that fence in a branch may run, so theirs must become the same."""
    def fences(name):
        return re.findall(r"\w+\(mem_flags::mem_device[^;]*;", metal[name])

    (probed,) = fences("fence/branch.comp")
    fenced = [name for name in metal.keys() - BEYOND_METAL
              if SPIRV_MEMORY_BARRIER in spirv(name).read_bytes()]
    assert {"progress/mutex.comp", "barrier/fences.comp", "memory/fences.comp"} <= set(fenced)
    for name in fenced:
        assert fences(name) == [probed] * spirv(name).read_bytes().count(SPIRV_MEMORY_BARRIER), name


@pytest.fixture
def portability_driver(tmp_path):
    original = pathlib.Path(driver_file("swiftshader"))
    driver = json.loads(original.read_text())["ICD"]
    driver["library_path"] = str(original.parent / driver["library_path"])
    manifest = tmp_path / "portability.json"
    manifest.write_text(json.dumps({"file_format_version": "1.0.1",
                                    "ICD": {**driver, "is_portability_driver": True}}))
    return manifest


def test_a_driver_that_the_loader_hides_from_others_is_listed(gputraits, portability_driver):
    plain = subprocess.run([sys.executable, "-c", CREATE_PLAIN_INSTANCE], capture_output=True,
                           env=gputraits.environment([portability_driver]), text=True, check=True)
    assert plain.stdout == "-9\n"  # VK_ERROR_INCOMPATIBLE_DRIVER
    assert "SwiftShader" in gputraits.run("list", drivers=[portability_driver]).stdout


def test_the_subset_is_enabled_and_ties_results_to_the_os_version(gputraits, portability_driver):
    (adapter,) = gputraits.probe(portability_driver, only="loop", validate=True,
                                 faults=PORTABLE)["adapters"]
    assert adapter["traits"]["loop.uncapped"]["status"] == "holds"
    assert os.uname().release.startswith(adapter["identity"]["os_version"])


def test_nothing_uses_events_which_the_subset_may_lack():
    """All else that it may lack belongs to images and graphics."""
    source = "".join(path.read_text() for path in ROOT.glob("src/core/gpu/vulkan/*.c"))
    created = set(re.findall(r"\bvkCreate(\w+)", source))
    assert "ComputePipelines" in created
    assert not created & {"Event", "Image", "ImageView", "Sampler", "GraphicsPipelines"}


def test_no_fence_runs_in_a_branch_where_it_may_become_a_barrier(gputraits):
    risky = ("fence_", "barrier_fences", "barrier_model", "progress_mutex", "progress_queue",
             "progress_lookback_fenced", "progress_lock", "memory_fences constant4=0")
    faults = ";".join([PORTABLE, *(f"crash kernel={kernel}" for kernel in risky)])
    (adapter,) = gputraits.probe("swiftshader", only="memory,progress,barrier",
                                 faults=faults)["adapters"]
    assert "--allow-device-loss" in adapter["traits"]["fence.in_branch"]["reason"]
    for name in ("progress.mutex", "progress.lookback_by_ticket", "barrier.grid"):
        assert "--allow-device-loss" in adapter["traits"][name]["reason"]
    assert adapter["advice"]["grid_barrier"]["answer"] == "unknown"


def test_the_kernels_that_run_unasked_have_no_fence():
    for name in ("chain", "handover", "leader", "batches", "lookback_packed", "lookback_alone",
                 "litmus_mergeable", "litmus_separate"):
        assert SPIRV_MEMORY_BARRIER not in spirv(f"progress/{name}.comp").read_bytes(), name


@pytest.mark.parametrize("driver, status", [("swiftshader", "violated"), ("mesa26", "holds")])
def test_progress_kernels_without_a_fence_run(gputraits, driver, status):
    settle(gputraits, driver, only="progress", faults=PORTABLE, expected={
        **all_are("holds", "progress", "obe", "lookback_packed"),
        **all_are(status, "progress", "hsa", "obe_across_barrier", "queue_leader", "queue_batched"),
        "progress.fair": "violated"})


@pytest.mark.parametrize("fault, status", [
    ("", "inconclusive"), ("; corrupt before binding=1 value=3 kernel=memory_", "violated")])
def test_message_passing_can_fail_but_not_hold_where_ordering_may_be_dropped(gputraits, fault,
                                                                             status):
    traits = gputraits.traits("swiftshader", only="memory", options=["--allow-device-loss"],
                              faults=PORTABLE + fault)
    for idiom in ("", "_fences", "_model", "_fences_rmw", "_model_rmw"):
        assert traits[f"memory.message_passing{idiom}"]["status"] == status
