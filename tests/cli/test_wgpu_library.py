"""libgputraits on a WGPUAdapter, through the example that links wgpu-native."""

import ctypes
import subprocess

import pytest

from harness import BUILD, ROOT, wgpu_prefix
from through_wgpu import with_wgpu  # noqa: F401


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    program, prefix = tmp_path_factory.mktemp("example") / "first_launch_wgpu", wgpu_prefix()
    subprocess.run(["cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-o", program,
                    ROOT / "examples/first_launch/first_launch_wgpu.c", f"-I{ROOT}/include",
                    "-isystem", prefix / "include", prefix / "lib/libwgpu_native.so", f"-L{BUILD}",
                    "-lgputraits", f"-Wl,-rpath,{BUILD}:{prefix}/lib"], check=True)
    return program


def launch(gputraits, example, name, **setting):
    return subprocess.run([example, gputraits.home / "cache", name], capture_output=True, text=True,
                          env=gputraits.environment(["swiftshader"], **setting), timeout=120)


def test_the_first_launch_probes_and_the_next_does_not(gputraits, example, tmp_path):
    mark = tmp_path / "opened"
    for probes in (True, False):
        mark.unlink(missing_ok=True)
        result = launch(gputraits, example, "loop.uncapped",
                        faults=f"delay ms=0 at=device mark={mark}")
        assert (result.returncode, mark.exists()) == (0, probes), result.stdout


def test_a_pass_does_not_outlast_the_shader_compiler(gputraits, example):
    """On Direct3D 12, only the lack of subgroups shows that a program has chosen FXC."""
    launch(gputraits, example, "loop.uncapped", faults="delay ms=0")
    result = launch(gputraits, example, "loop.uncapped", faults="limit subgroup_classes=1; drop")
    assert result.returncode == 3


@pytest.mark.parametrize("fault", ["lose at=device", "drop from=2", "corrupt from=2"])
def test_trouble_that_wgpu_survives_is_no_yes(gputraits, example, fault):
    assert launch(gputraits, example, "loop.uncapped", faults=fault).returncode == 3


def test_the_launch_after_a_panic_leaves_the_probe_out(gputraits, example):
    first, second = (launch(gputraits, example, "loop.uncapped", faults="lose from=3")
                     for _ in range(2))
    assert first.returncode < 0 and "panicked" in first.stderr
    assert second.returncode == 3 and "panicked" not in second.stderr


def test_another_version_is_never_called():
    """The adapter is not one, so any call on it would crash."""
    class Result(ctypes.Structure):
        _fields_ = [("bytes", ctypes.c_ubyte * 4096)]

    pointer, library = ctypes.c_void_p, ctypes.CDLL(BUILD / "libgputraits.so")
    other = ctypes.CDLL(BUILD / "tests/webgpu/libwgpu_0x1d000101.so")
    library.gputraits_open_webgpu.restype, library.gputraits_ask.restype = pointer, Result
    traits = pointer(library.gputraits_open_webgpu(ctypes.CDLL(None).dlsym, pointer(other._handle),
                                                   pointer(8), None))
    assert b"wgpu 29.0.1" in bytes(library.gputraits_ask(traits, b"loop.uncapped"))
    library.gputraits_close(traits)
