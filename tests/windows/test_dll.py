"""The first_launch example under Wine, with the zip's DLL and with one that clang-cl builds."""

import os
import re
import shutil

import pytest

from dependent import assert_it_measures, build_application, output
from harness import BUILD, CACHE, ROOT

LIBRARIES = CACHE / "gputraits-windows"
VULKAN = "/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/libvulkan-1.a"


@pytest.fixture
def example(unpacked, tmp_path):
    """Built against the zip by find_package, in a folder that has no DLL yet."""
    build = build_application(
        tmp_path, "-GNinja", "--toolchain", ROOT / "cmake/windows/toolchain.cmake",
        f"-DWINDOWS_LIBRARIES={LIBRARIES}", f"-Dgputraits_DIR={unpacked}/lib/cmake/gputraits",
        f"-DVulkan_LIBRARY={VULKAN}")
    return build / "with_gputraits.exe"


def test_the_dll_needs_only_windows_and_shows_only_its_own_names(unpacked):
    headers = output("x86_64-w64-mingw32-objdump", "-p", unpacked / "gputraits.dll")
    assert set(re.findall(r"DLL Name: (?!api-ms-win-crt-)(\S+)", headers)) == {"KERNEL32.dll"}
    names = re.findall(r"^\t\[ *\d+\] (\w+)$", headers, re.M)
    assert "gputraits_ask" in names and all(name.startswith("gputraits_") for name in names)
    assert (unpacked / "gputraits.dll").stat().st_size < 1_000_000


def test_the_example_runs_with_the_zips_dll(windows, unpacked, example):
    """Its arguments come in the system's code page, and with this manifest in UTF-8."""
    shutil.copy(unpacked / "gputraits.dll", example.parent)
    western, any_script = windows.home.with_name("Zoë"), windows.home
    windows.home = western
    assert_it_measures(windows, example, windows.command_for)
    shutil.copy(ROOT / "src/cli/windows/gputraits.manifest", f"{example}.manifest")
    windows.home = any_script
    assert_it_measures(windows, example, windows.command_for)


def test_clang_cl_builds_the_source_archive(windows, example, tmp_path):
    archive = output(ROOT / "scripts/source-archive", BUILD, tmp_path).strip()
    source, build = tmp_path / "source", tmp_path / "library"
    source.mkdir()
    output("tar", "-xf", archive, "--strip-components=1", "-C", source)
    output("cmake", "-S", source, "-B", build, "-GNinja", "-DGPUTRAITS_PROGRAMS=OFF",
           "-DCMAKE_BUILD_TYPE=Release", "--toolchain", ROOT / "tests/windows/clang-cl.cmake",
           f"-DVULKAN_INCLUDE_DIR={LIBRARIES}/include", env={"PATH": os.environ["PATH"]})
    assert "warning" not in output("cmake", "--build", build)
    shutil.copy(build / "gputraits.dll", example.parent)
    windows.home = tmp_path
    assert_it_measures(windows, example, windows.command_for)
