"""Runs tests/library/guest.c, a program that uses the library, and reads what it prints."""

import dataclasses
import pathlib
import subprocess
from collections.abc import Mapping

WAITING = ["persistent_threads", "lookback_by_id", "lookback_by_ticket", "lane_spin_lock",
           "grid_barrier"]
ADVICE = [*WAITING, "subgroup_operations", "fixed_subgroup_width"]
GUEST = "tests/library/guest"


@dataclasses.dataclass
class Launch:
    results: list[dict[str, str]]
    progress: list[dict[str, str]]
    totals: dict[str, float]  # empty if the program died

    @property
    def answers(self) -> dict[str, str]:
        return {result["name"]: result["answer"] for result in self.results}


def read_launch(output: str) -> Launch:
    lines = [dict(field.split("=", 1) for field in line.split("\t"))
             for line in output.splitlines() if "\t" in line]
    return Launch([line for line in lines if "name" in line],
                  [line for line in lines if "family" in line],
                  {key: float(value) for line in lines if "closed" in line
                   for key, value in line.items()})


def launch(build: pathlib.Path, cache: str, *arguments: str,
           env: Mapping[str, str] | None = None) -> Launch:
    """Measures this machine, whatever the built-in runs say."""
    return read_launch(subprocess.check_output(
        [str(build / GUEST), "--own-runs", f"--cache={cache}", *arguments], text=True, env=env))
