"""What naga, wgpu's shader compiler, makes of the kernels for Metal and Direct3D 12."""

import functools
import re

import pytest

from dependent import output
from harness import ROOT
from wgsl_kernels import INCLUDE, kernels


@pytest.fixture(scope="module", params=["27", "31"])
def naga(request, examples):
    """Validates a kernel, and gives it in Metal's language and in HLSL."""
    @functools.cache
    def run(source):
        return output(examples["translate"], request.param, input=source).split("\f")
    run.version = request.param
    return run


def translated(naga):
    return [(name, source, *naga(source)) for name, source in kernels().items()
            if "@compute" in source]


def test_every_kernel_reaches_metal_and_hlsl_with_its_barriers(naga):
    for name, source, metal, hlsl in translated(naga):
        code = re.sub("//.*", "", source)
        for barrier, for_each_load, in_metal, in_hlsl in (
                ("storageBarrier", 0, "mem_device", "DeviceMemoryBarrierWithGroupSync"),
                ("workgroupBarrier", 2, "mem_threadgroup", "GroupMemoryBarrierWithGroupSync")):
            wanted = code.count(barrier) + for_each_load * code.count("workgroupUniformLoad")
            assert metal.count(in_metal) == hlsl.count(in_hlsl) == wanted, name


def test_the_example_of_the_manual_is_valid(naga):
    example = re.search(r"```wgsl\n(.*?)```", (ROOT / "docs/wgsl.md").read_text(), re.S)[1]
    metal, _ = naga("".join(path.read_text() for path in INCLUDE.glob("*.wgsl")) + example)
    assert "gt_grid_barrier" in metal


def count_in_loops(pattern, text):
    """How many matches are inside a loop of the function that has them."""
    blocks, count = [], 0
    for match in re.finditer(rf"(loop|while\(true\)|for \(.*\))?\s*{{|}}|({pattern})",
                             re.sub("//.*", "", text)):
        if match[2]:
            count += any(blocks)
        elif match[0] == "}":
            blocks.pop()
        else:
            blocks.append(match[1])
    return count


def test_every_load_of_a_wait_stays_atomic_and_inside_its_loop(naga):
    """naga 27 writes a plain load in HLSL, which the next test covers."""
    total = 0
    for name, source, metal, hlsl in translated(naga):
        loads = count_in_loops("atomicLoad", source)
        total += loads
        assert count_in_loops("atomic_load_explicit", metal) == loads, name
        if naga.version != "27":
            assert count_in_loops(r"InterlockedOr\(.*, 0, ", hlsl) == loads, name
    assert total > 30


def test_the_wait_that_users_include_loads_in_every_turn_of_its_hlsl(naga):
    _, hlsl = naga(kernels()["barrier_fences"])
    (wait,) = re.findall(r"^bool gt_wait_for_count.*?^}", hlsl, re.S | re.M)
    load = "Load" if naga.version == "27" else "InterlockedOr"
    assert count_in_loops(rf"gt_state\.{load}\(", wait) == 1
