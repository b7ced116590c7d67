"""The kernels' WGSL forms, the WGSL that users include, and the traits that ask about WGSL."""

import re
import subprocess

from harness import BUILD
from waiting import until_decided
from wgsl_kernels import INCLUDE, kernels

# The host code of each makes its traits `unsupported`, or runs another kernel in its place.
WITHOUT_A_FORM = {
    "barrier_model", "fence_branch", "memory_fences", "memory_model", "progress_lookback_fenced",
    "subgroup_barriers", "subgroup_clustered", "subgroup_holdup", "subgroup_scans",
    "cooperative_matrix_products", "cooperative_matrix_rate", "float16_bfloat16",
    "int8_dot_arithmetic", "int8_dot_shared", "int8_dot_storage", "int8_dot_subgroup",
    "int8_dot_variants",
}


def test_only_the_expected_kernels_have_no_form():
    refused = {name: text for name, text in kernels().items() if "@compute" not in text}
    assert set(refused) == WITHOUT_A_FORM
    assert all(reason.startswith("WGSL has no ") for reason in refused.values())


def test_only_browsers_are_asked_to_enable_subgroups():
    assert kernels("standard")["subgroup_vote"].startswith("enable subgroups;")
    assert "enable" not in kernels("standard")["loop_count"] + kernels("naga")["subgroup_vote"]


def test_the_probes_run_the_wgsl_that_users_include():
    kernel = "".join(kernels()["barrier_fences"].split())
    for name in ("wait", "poll", "grid"):
        code = re.sub("//.*", "", (INCLUDE / f"{name}.wgsl").read_text())
        assert "".join(code.split()) in kernel
    assert kernel.count("gt_grid_barrier(") == kernel.count("gt_discover(") == 2


def test_the_wgsl_and_the_c_header_agree_on_the_state():
    header = dict(re.findall(r"#define (GT_\w+) (\w+)", (INCLUDE / "state.h").read_text()))
    constants = re.findall(r"const (GT_\w+) = (\w+);", (INCLUDE / "wait.wgsl").read_text())
    assert len(constants) > 10
    for name, value in constants:
        assert header.get(header[name], header[name]) == value, name


def probe_without_fences(gputraits, family, faults=None):
    """The status and the reason of each trait."""
    text = subprocess.check_output(
        [BUILD / "tests/wgsl/probe_without_fences", "loop", "timing", "fence", "occupancy", family],
        env=gputraits.environment(["swiftshader"], faults=faults), text=True, timeout=300)
    return {name: rest for name, *rest in (line.split("\t") for line in text.splitlines())}


def test_a_kernel_with_no_form_is_unsupported_and_wrong_data_is_violated(gputraits):
    traits = probe_without_fences(gputraits, "memory",
                                  "corrupt before binding=1 value=3 kernel=memory_relaxed")
    for name in ("fence.in_branch", "memory.message_passing"):
        assert traits[name] == ["unsupported", "WGSL has no memory fence"]
    for name in ("one_word", "storage_barrier_atomic", "storage_barrier_plain", "coherence"):
        assert traits[f"memory.{name}"][0] == "violated", name


def test_a_load_that_is_lifted_out_of_its_loop_gets_no_pass(gputraits):
    """The HLSL of naga 27 lets a driver do that. A reader that looks only once behaves alike."""
    traits = probe_without_fences(gputraits, "memory",
                                  "push word=8 value=1 kernel=memory_relaxed constant4=3")
    assert traits["memory.one_word"][0] == "inconclusive"


def test_a_barrier_after_which_words_are_stale_does_not_publish(gputraits):
    """A counter that starts far ahead lets readers through early. Only the kernel that trusts
    storageBarrier() gets that fault."""
    def probe():
        return probe_without_fences(gputraits, "barrier", "corrupt before binding=0 first=1056 "
                                    "words=1 value=1000 kernel=barrier_fences constant5=0")

    def is_decided(traits, name):
        assert traits["barrier.grid"][0] != "violated" and traits[name][0] != "holds"
        return traits[name][0] == "violated"

    until_decided(probe, ["barrier.storage_barrier"], is_decided)


def test_vulkan_is_not_asked_about_wgsl(gputraits):
    traits = gputraits.traits("swiftshader", only="memory", faults="crash kernel=memory_relaxed")
    for name in ("one_word", "storage_barrier_atomic", "storage_barrier_plain"):
        assert traits[f"memory.{name}"]["status"] == "unsupported"
