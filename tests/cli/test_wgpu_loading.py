"""wgpu-native is optional, and only a release whose layouts are ours is called."""

import json
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT, wgpu_prefix

LIBRARY = "libwgpu_native.so"
LIST = ("list", "--runtime", "wgpu")


def copied_program(gputraits, folder):
    """Runs a copy of the program from `folder`, and gives the result of `list`."""
    folder.mkdir(parents=True, exist_ok=True)
    program = shutil.copy(BUILD / "gputraits", folder)
    return subprocess.run([program, *LIST, "--json"], env=gputraits.environment(["lavapipe"]),
                          capture_output=True, text=True)


def test_without_the_library_vulkan_works_and_the_message_says_how_to_get_it(gputraits):
    assert "llvmpipe" in gputraits.run("list", drivers=["lavapipe"]).stdout
    message = gputraits.run(*LIST, drivers=["lavapipe", "swiftshader"], status=4).stderr
    assert message.count("wgpu-native was not found") == 1
    assert "conda-forge" in message and "GPUTRAITS_WGPU" in message
    result = gputraits.run("list", "--api", "vulkan,gl", drivers=["lavapipe"])
    assert "llvmpipe" in result.stdout and "wgpu-native was not found" in result.stderr


@pytest.mark.sanitize
@pytest.mark.parametrize("path, cause", [
    (BUILD / "tests/webgpu/libwgpu_0x1d000101.so", "wgpu 29.0.1, whose interface"),
    (BUILD / "tests/webgpu/libwgpu_0x1b000200.so", "wgpu 27.0.2 lacks wgpu"),
    ("/usr/lib/chromium/libvk_swiftshader.so", "not wgpu-native"),
    (ROOT / "README.md", "cannot use"),
    (ROOT / "docs", LIBRARY),
    (ROOT / "absent", "does not exist"),
])
def test_another_library_is_refused_with_the_cause(gputraits, path, cause):
    result = gputraits.run(*LIST, drivers=["lavapipe"], env={"GPUTRAITS_WGPU": str(path)}, status=4)
    assert cause in result.stderr


@pytest.mark.parametrize("place", ["bin", "lib/gputraits"])
def test_it_is_found_beside_the_program_or_in_its_package(gputraits, tmp_path, place):
    (tmp_path / place).mkdir(parents=True)
    (tmp_path / place / LIBRARY).symlink_to(wgpu_prefix() / "lib" / LIBRARY)
    (adapter,) = json.loads(copied_program(gputraits, tmp_path / "bin").stdout)["adapters"]
    assert adapter["identity"]["runtime"] == "wgpu 27.0.4"


def test_another_version_beside_the_program_is_named(gputraits, tmp_path):
    shutil.copy(BUILD / "tests/webgpu/libwgpu_0x1d000101.so", tmp_path / LIBRARY)
    result = copied_program(gputraits, tmp_path)
    assert result.returncode == 4 and "wgpu 29.0.1" in result.stderr


@pytest.mark.parametrize("options, cause", [
    (["--runtime", "dawn"], "--runtime takes wgpu"),
    (["--api", "vulkan,d3d11"], "not 'd3d11'"),
    (["--api", "vulkan,"], "not ''"),
])
def test_a_route_that_does_not_exist_is_a_mistake(gputraits, options, cause):
    assert cause in gputraits.run("list", *options, status=2).stderr


def test_our_declarations_compile_to_the_same_code_as_the_real_headers():
    real = ["-DGPUTRAITS_WEBGPU_HEADERS", "-isystem", wgpu_prefix() / "include"]
    sources = [*ROOT.glob("src/core/gpu/webgpu/*.c"), *ROOT.glob("src/wgpu/adapters.c")]
    assert len(sources) > 5
    for source in sources:
        ours, theirs = (subprocess.check_output(
            ["cc", "-O1", "-Werror", "-fno-strict-aliasing", "-c", f"-I{ROOT}/src/core",
             f"-I{ROOT}/src", *options, source, "-S", "-o", "-", "-fno-asynchronous-unwind-tables"],
            text=True) for options in ([], real))
        assert ours == theirs, source.name
