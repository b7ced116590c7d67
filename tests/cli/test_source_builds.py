"""The library as a subproject, from git and from the source archive."""

import json
import os
import re
import shutil
import subprocess

import pytest

from dependent import assert_it_answers, assert_it_measures, build_application, needed, output
from harness import BUILD, ROOT

C_TOOLS = ("cc", "as", "ld", "ar", "ranlib", "objcopy", "uname", "sh", "cmake", "ninja")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    return output(ROOT / "scripts/source-archive", BUILD, folder).strip()


@pytest.fixture
def unpacked(archive, tmp_path):
    folder = tmp_path / "the source"
    folder.mkdir()
    output("tar", "-xf", archive, "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture
def bare(tmp_path):
    """The environment of a machine with a C compiler and CMake, and no glslang or pkg-config."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for tool in C_TOOLS:
        (folder / tool).symlink_to(shutil.which(tool))
    return {"PATH": str(folder), "CMAKE_GENERATOR": "Ninja"}


def configure_bare(source, build, bare):
    """CMake would also look for programs in the system's folders."""
    return subprocess.run(["cmake", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=None",
                           "-DCMAKE_IGNORE_PATH=/usr/bin;/bin;/usr/local/bin"],
                          env=bare, capture_output=True, text=True)


def test_fetch_content_from_git_builds_the_library_alone(gputraits, unpacked, tmp_path):
    shutil.rmtree(unpacked / "prebuilt")
    for command in (["init"], ["add", "."], ["commit", "-m", "All"], ["tag", "release"]):
        output("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *command,
               cwd=unpacked)
    build = build_application(
        tmp_path, f"-DSOURCE=GIT_REPOSITORY;{unpacked.as_uri()};GIT_TAG;release",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
        env={**os.environ, "CMAKE_GENERATOR": "Ninja"})
    assert_it_measures(gputraits, build / "with_gputraits")
    assert needed(build / "with_gputraits") <= {"c", "m", "vulkan", "cjson"}
    assert not re.search("sqlite|libuv|curl|sodium", (build / "CMakeCache.txt").read_text())

    for entry in json.loads((build / "compile_commands.json").read_text()):
        last = [flag for flag in entry["command"].split() if flag.endswith("fast-math")][-1]
        ours = "CMakeFiles/with_" not in entry["command"]
        assert (last == "-fno-fast-math", "-UNDEBUG" in entry["command"]) == (ours, ours)
    output("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


def test_the_archive_needs_only_a_c_compiler_for_every_family(gputraits, unpacked, bare, tmp_path):
    library, prefix = tmp_path / "library", tmp_path / "prefix"
    configured = configure_bare(unpacked, library, bare)
    assert configured.returncode == 0, configured.stderr
    assert "the library alone" in configured.stderr
    output("cmake", "--build", library, "--parallel", "2", env=bare)
    output("cmake", "--install", library, "--prefix", prefix, env=bare)
    assert needed(prefix / "lib/libgputraits.so") <= {"c", "m"}
    symbols = output("nm", "--extern-only", "--format=just-symbols", prefix / "lib/libgputraits.a")
    assert "gputraits_ask" in symbols and "cJSON" not in symbols

    build = build_application(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", env=bare)
    assert_it_measures(gputraits, build / "with_static")
    assert_it_answers(gputraits, [build / "with_static", tmp_path / "cache"], "mesa26",
                      "cooperative_matrix", "yes")
    assert list((tmp_path / "cache").rglob("*.json"))


def test_the_archives_kernels_count_only_for_their_own_source(unpacked, bare, tmp_path):
    kernel = min(unpacked.glob("probes/loop/*.comp"))
    kernel.write_bytes(kernel.read_bytes().replace(b"\n", b"\r\n"))
    assert configure_bare(unpacked, tmp_path / "build", bare).returncode == 0
    kernel.write_text(kernel.read_text() + "// changed\n")
    result = configure_bare(unpacked, tmp_path / "build", bare)
    assert result.returncode != 0 and "need glslang" in result.stderr
