"""The benchmark runs, and covers every command and route. No figure is judged."""

import os
import subprocess

from harness import BUILD, ROOT, driver_file, wgpu_prefix


def bench(*options, **env):
    result = subprocess.run(
        [ROOT / "scripts/bench", "--build", BUILD, "--brief", *options], capture_output=True,
        env={**os.environ, "VK_DRIVER_FILES": driver_file("lavapipe"), **env}, text=True,
        timeout=500)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_every_command_and_route_is_timed():
    tables = bench("--sizes", "1", "--adapters", "1,2")
    for row in ("| 1 adapter | 2 adapters |", "| `export --all` | ", "| `/v1/snapshot` | "):
        assert row in tables


def test_wgpu_is_timed_beside_direct_vulkan():
    tables = bench("--parts", "wgpu", GPUTRAITS_WGPU=str(wgpu_prefix() / "lib"))
    assert "| Directly | Through wgpu |" in tables
