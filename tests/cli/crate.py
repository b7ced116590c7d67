"""Builds the Rust crate, and programs that depend on it."""

import json
import os
import shutil

from dependent import output
from harness import BUILD, CACHE, ROOT
from skips import needs

CRATE = ROOT / "bindings/rust"
# One folder and one profile for every build, so that wgpu is compiled once.
CARGO = {**os.environ, "CARGO_TARGET_DIR": str(CACHE / "gputraits-tests/cargo")}
IN_CHECKOUT = {**CARGO, "GPUTRAITS_KERNELS": str(BUILD / "probes/kernels")}


def cargo_build(folder, *options, into, env):
    """Gives the programs, copied to where no other build replaces them, and the C library."""
    text = output("cargo", "build", "--message-format=json-render-diagnostics", *options,
                  cwd=folder, env=env)
    built = {}
    for message in map(json.loads, text.splitlines()):
        if message.get("executable"):
            built[message["target"]["name"]] = shutil.copy(message["executable"], into)
        if "static=gputraits_core" in message.get("linked_libs", ()):
            built["library"] = shutil.copy(f"{message['out_dir']}/libgputraits_core.a", into)
    return built


def build_examples(folder):
    needs("cargo")
    return cargo_build(CRATE, "--locked", "--examples", into=folder, env=IN_CHECKOUT)
