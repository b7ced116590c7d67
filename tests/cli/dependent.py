"""Builds the first_launch example as another project would, outside the checkout."""

import re
import shutil
import subprocess

from harness import ROOT


def output(*command, **setting):
    result = subprocess.run(command, capture_output=True, text=True, **setting)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def needed(program):
    return set(re.findall(r"NEEDED +lib(\w+)", output("objdump", "-p", program)))


def build_application(folder, *options, env=None):
    """Gives the build folder of the project in dependents/."""
    source, build = folder / "application", folder / "build"
    shutil.copytree(ROOT / "tests/cli/dependents", source)
    example = shutil.copy(ROOT / "examples/first_launch/first_launch.c", source)
    output("cmake", "-S", source, "-B", build, f"-DEXAMPLE={example}", *options, env=env)
    output("cmake", "--build", build, "--parallel", "2", env=env)
    return build


def assert_it_answers(gputraits, command, driver, name, answer):
    result = subprocess.run([*command, name], capture_output=True, text=True,
                            env=gputraits.environment(drivers=[driver]), timeout=120)
    assert (result.returncode, result.stdout.split()[:2]) == (
        {"yes": 0, "no": 1}[answer], [f"{name}:", answer]), result.stdout + result.stderr


def assert_it_measures(gputraits, program, command=lambda *words: words):
    """A built-in rule decides for Debian's lavapipe, and only a kernel can for SwiftShader."""
    cache = gputraits.home / "cache"
    shutil.rmtree(cache, ignore_errors=True)
    for driver, answer in (("lavapipe", "no"), ("swiftshader", "yes")):
        assert_it_answers(gputraits, command(program, cache), driver, "loop.uncapped", answer)
    assert list(cache.rglob("*.json"))
