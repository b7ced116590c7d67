"""What naga, wgpu's shader compiler, makes of the kernels for Metal and Direct3D 12."""

import re

import pytest

from dependent import output
from harness import ROOT
from wgsl_kernels import INCLUDE, kernels


@pytest.fixture(params=["27", "31"])
def naga(request, examples):
    """Validates a kernel, and gives it in Metal's language and in HLSL."""
    def run(source):
        return output(examples["translate"], request.param, input=source).split("\f")
    run.version = request.param
    return run


def test_every_kernel_reaches_metal_and_hlsl_with_its_barriers(naga):
    for name, source in kernels().items():
        if "@compute" not in source:
            continue
        metal, hlsl = naga(source)
        # The library's barriers may be dropped with the functions that a kernel does not call.
        own = source[source.rfind("fn gt_grid_barrier") + 1:].split("\n}\n")[-1]
        for barrier, in_metal, in_hlsl in (
                ("storageBarrier", "mem_device", "DeviceMemoryBarrierWithGroupSync"),
                ("workgroupBarrier", "mem_threadgroup", "GroupMemoryBarrierWithGroupSync")):
            assert min(metal.count(in_metal), hlsl.count(in_hlsl)) >= own.count(barrier), name


def test_the_example_of_the_manual_is_valid(naga):
    example = re.search(r"```wgsl\n(.*?)```", (ROOT / "docs/wgsl.md").read_text(), re.S)[1]
    metal, _ = naga("".join(path.read_text() for path in INCLUDE.glob("*.wgsl")) + example)
    assert "gt_grid_barrier" in metal
