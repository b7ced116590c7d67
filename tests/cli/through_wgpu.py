"""The program with wgpu-native at hand."""

import pytest

from harness import Gputraits, wgpu_prefix

WGPU = ("--runtime", "wgpu")


class WithWgpu(Gputraits):
    def environment(self, drivers=(), faults=None, validate=False, env=None):
        library = {"GPUTRAITS_WGPU": str(wgpu_prefix() / "lib"), "XDG_RUNTIME_DIR": str(self.home)}
        return super().environment(drivers, faults, validate, {**library, **(env or {})})


@pytest.fixture(name="gputraits")
def with_wgpu(tmp_path):
    """A module that imports this gets it as its `gputraits`."""
    return WithWgpu(tmp_path)
