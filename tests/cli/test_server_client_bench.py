"""The benchmark runs, and covers every command and route. No figure is judged."""

import os
import subprocess

from harness import BUILD, ROOT, driver_file


def test_every_command_and_route_is_timed():
    result = subprocess.run(
        [ROOT / "scripts/bench", "--build", BUILD, "--brief", "--sizes", "1", "--adapters", "1,2"],
        env={**os.environ, "VK_DRIVER_FILES": driver_file("lavapipe")}, capture_output=True,
        text=True, timeout=500)
    assert result.returncode == 0, result.stderr
    for row in ("| 1 adapter | 2 adapters |", "| `export --all` | ", "| `/v1/snapshot` | "):
        assert row in result.stdout
