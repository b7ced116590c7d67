"""Builds the first_launch example as another project would, outside the checkout."""

import shutil
import subprocess

from harness import ROOT


def output(*command, **setting):
    result = subprocess.run(command, capture_output=True, text=True, **setting)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_application(folder, *options, env=None):
    """Gives the build folder of the project in dependents/."""
    source, build = folder / "application", folder / "build"
    shutil.copytree(ROOT / "tests/cli/dependents", source)
    example = shutil.copy(ROOT / "examples/first_launch/first_launch.c", source)
    output("cmake", "-S", source, "-B", build, f"-DEXAMPLE={example}", *options, env=env)
    output("cmake", "--build", build, "--parallel", "2", env=env)
    return build


def assert_it_measures(gputraits, *command, cache=None):
    """Debian's lavapipe cuts loops short and SwiftShader does not, which only a kernel can tell."""
    cache = cache or gputraits.home / "cache"
    shutil.rmtree(gputraits.home / "cache", ignore_errors=True)
    for driver, status, answer in (("lavapipe", 1, "no"), ("swiftshader", 0, "yes")):
        result = subprocess.run([*command, cache, "loop.uncapped"], capture_output=True, text=True,
                                env=gputraits.environment([driver]), timeout=120)
        assert (result.returncode, result.stdout.split()[:2]) == (
            status, ["loop.uncapped:", answer]), result.stdout + result.stderr
    assert list((gputraits.home / "cache").rglob("*.json"))
