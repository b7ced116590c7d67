"""The GLSL header as a user gets it: installed, included in the example, and run."""

import re
import subprocess

import pytest

from harness import BUILD, ROOT

AMPLE_SPINS = 1 << 30


@pytest.fixture(scope="module")
def include(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix, "--component", "glsl"],
                   check=True)
    return prefix / "include"


def diffuse(gputraits, include, driver, spin_cap, *defines, **setting):
    """The status, the participants and the count of wrong cells."""
    spirv = gputraits.home / "diffuse.spv"
    subprocess.run(["glslangValidator", "--target-env", "vulkan1.1", f"-I{include}", *defines,
                    "-o", spirv, ROOT / "examples/grid/diffuse.comp"], check=True)
    result = subprocess.run([BUILD / "tests/example/diffuse", spirv, str(spin_cap)], text=True,
                            env=gputraits.environment([driver], **setting), timeout=120,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert "Validation" not in result.stdout
    numbers = tuple(map(int, re.findall(r"\d+", result.stdout.splitlines()[-1])))
    status, participants, wrong = (*numbers, 0, 0) if "void" in result.stdout else (0, *numbers)
    assert result.returncode == bool(status or wrong)
    return status, participants, wrong


@pytest.mark.parametrize("driver", ["swiftshader", "mesa26"])
@pytest.mark.parametrize("idiom", [(), ("-DGT_MEMORY_MODEL",)])
def test_the_example_matches_the_cpu(gputraits, include, driver, idiom):
    status, participants, wrong = diffuse(gputraits, include, driver, AMPLE_SPINS, *idiom,
                                          "-DGT_LINGER=1000000", validate=True)
    assert (status, wrong) == (0, 0)
    assert participants >= 1


def test_spread_counters_carry_data_among_uneven_teams(gputraits, include):
    """Eleven threads stand in for the hundreds of workgroups that would take this path."""
    status, participants, wrong = diffuse(
        gputraits, include, "mesa26", AMPLE_SPINS, "-DGT_MEMORY_MODEL", "-DGT_LINGER=20000000",
        "-DGT_MOST_ON_ONE_COUNTER=4", env={"LP_NUM_THREADS": "11"})
    assert (status, wrong) == (0, 0)
    assert participants > 4


def test_a_wait_that_runs_out_says_so_and_ends(gputraits, include):
    status, _, _ = diffuse(gputraits, include, "swiftshader", 64, "-DGT_LINGER=1000000")
    assert status != 0
