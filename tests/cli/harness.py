"""Runs the built program as a user would, on the drivers that a test chooses."""

import functools
import json
import logging
import os
import pathlib
import random
import subprocess

import jsonschema
import pytest

from skips import SHARED, needs

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("GPUTRAITS_BUILD", ROOT / "build")).resolve()
CACHE = pathlib.Path(os.environ.get("XDG_CACHE_HOME", pathlib.Path.home() / ".cache"))
MACHINE = os.uname().machine
SEED = int(os.environ.get("GPUTRAITS_SEED", 1))

DRIVERS = {
    "lavapipe": pathlib.Path(f"/usr/share/vulkan/icd.d/lvp_icd.{MACHINE}.json"),
    "mesa26": CACHE / f"gputraits-tests/mesa/share/vulkan/icd.d/lvp_icd.{MACHINE}.json",
    "swiftshader": pathlib.Path("/usr/lib/chromium/vk_swiftshader_icd.json"),
}

VALIDATION = ("VK_LAYER_KHRONOS_validation", "/usr/share/vulkan/explicit_layer.d")
# Debian's layer takes cooperative matrices for an error. Those are validated with this one.
CURRENT_VALIDATION = CACHE / "gputraits-tests/validation"
FAULTS = ("VK_LAYER_GPUTRAITS_faults", str(BUILD / "tests/faults"))
SYNCHRONIZATION_CHECKS = ("VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
                          "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT")


def driver_file(driver):
    """The manifest of a driver named in DRIVERS, or the path given."""
    path = DRIVERS.get(driver, driver)
    if driver == "mesa26" and not path.exists():
        needs("micromamba")
        pytest.skip("no current lavapipe; scripts/test installs one")
    return str(path)


def wgpu_prefix():
    """The folder that has wgpu-native's `lib` and `include`."""
    path = CACHE / "gputraits-tests/wgpu"
    if not path.exists():
        needs("micromamba")
        pytest.skip("no wgpu-native; scripts/test installs it")
    return path


def shared_file(name):
    """A file of third-party test data, which is not part of the project."""
    needs("../shared")
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


# The schema of what each of these commands writes under --json, which every test then checks.
SCHEMAS = {"query": "query", "diff": "comparison", "check": "comparison"}


@functools.cache
def validator(name):
    schema = json.loads((ROOT / "schema" / f"{name}.schema.json").read_text())
    return jsonschema.validators.validator_for(schema)(schema)


@functools.cache
def probe_versions():
    listing = subprocess.check_output([BUILD / "gputraits", "traits", "--json"])
    return {trait["family"]: trait["probe_version"]
            for trait in json.loads(listing)["traits"].values()}


def current(traits):
    """Each trait that names no probe version gets today's, since only a known one counts."""
    return {name: {"probe_version": probe_versions().get(name.partition(".")[0], 1), **trait}
            for name, trait in traits.items() if trait}


def checked_report(text):
    report = json.loads(text)
    validator("report").validate(report)
    return report


class Gputraits:
    """The program, with a home folder and a database of its own.

    `db` starts as the default database, which alone may be absent. Any other gets named.
    """

    def __init__(self, home):
        self.home = home
        self.db = self.default_db = home / ".local/share/gputraits/traits.db"

    def environment(self, drivers=(), faults=None, validate=False, env=None):
        """`faults` is the fault layer's setting; see tests/faults/README.md."""
        validation = VALIDATION
        if validate == "current":
            validation = (VALIDATION[0], f"{CURRENT_VALIDATION}/share/vulkan/explicit_layer.d")
            env = {"LD_LIBRARY_PATH": f"{CURRENT_VALIDATION}/lib", **(env or {})}
        elif validate and "mesa26" in drivers:
            faults = "; ".join(filter(None, [faults, "hide extension=VK_KHR_cooperative_matrix"]))
        # Some loaders stack layers in the order of their names, and some in that of their folders.
        layers = [validation] * bool(validate) + [FAULTS] * bool(faults)
        if validate == "beneath":
            layers.reverse()
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "LSAN_OPTIONS": f"print_suppressions=0:suppressions='{ROOT}/tests/cli/leaks.supp'",
            "TSAN_OPTIONS": f"suppressions='{ROOT}/tests/cli/races.supp'",
            "LANG": "C.UTF-8",
            "GPUTRAITS_DB": "" if self.db == self.default_db else str(self.db),
            "MESA_SHADER_CACHE_DIR": str(BUILD / "shader-cache"),
            "VK_DRIVER_FILES": ":".join(map(driver_file, drivers)) or str(self.home / "none.json"),
            **({"VK_INSTANCE_LAYERS": ":".join(name for name, _ in layers),
                "VK_LAYER_PATH": ":".join(folder for _, folder in layers)} if layers else {}),
            **({"VK_LAYER_ENABLES": SYNCHRONIZATION_CHECKS}
               if validate and validate != "current" else {}),
            **({"GPUTRAITS_FAULTS": faults} if faults else {}),
            **(env or {}),
        }

    @staticmethod
    def command(*arguments):
        return [str(BUILD / "gputraits"), *map(str, arguments)]

    def run(self, *arguments, status=0, stdin=None, **setting):
        """Runs to the end and checks the exit code, unless `status` is None."""
        result = subprocess.run(self.command(*arguments), env=self.environment(**setting),
                                input=stdin or "", capture_output=True, text=True, timeout=300)
        for complaint in ("Validation Error:", "Validation Warning", "Sanitizer",
                          ": runtime error:"):
            assert complaint not in result.stdout + result.stderr, result.stdout + result.stderr
        assert status in (None, result.returncode), f"exit {result.returncode}: {result.stderr}"
        if "--json" in arguments and arguments[0] in SCHEMAS and result.stdout.startswith("{"):
            validator(SCHEMAS[arguments[0]]).validate(json.loads(result.stdout))
        return result

    def probe(self, *drivers, only=None, level="quick", options=(), **setting):
        """The report of a run, checked against the schema."""
        selection = ["--only", only] if only else []
        seed = [] if "--seed" in options else ["--seed", random.getrandbits(32)]
        logging.info("probing with %s", [*selection, *seed, *options])
        result = self.run("probe", "--json", "--level", level, *selection, *seed, *options,
                          drivers=drivers, **setting)
        return checked_report(result.stdout)

    def traits(self, driver, **setting):
        """The traits that a run finds on one driver."""
        (adapter,) = self.probe(driver, **setting)["adapters"]
        return adapter["traits"]
