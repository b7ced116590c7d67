"""The suite hides neither a skip nor a probe that is often undecided."""

import os
import re
import subprocess
import sys

import pytest

import waiting
from harness import ROOT

SKIPS = {
    "in a test": "def test(): pytest.skip('no reason')",
    "by a mark": "@pytest.mark.skip\ndef test(): pass",
    "of a module": "pytest.skip('no reason', allow_module_level=True)",
    "as an expected failure": "@pytest.mark.xfail\ndef test(): assert False",
}


def passes(folder, source, ci):
    """Nothing is on PATH, so every package source is absent."""
    (folder / "test_inner.py").write_text(f"import pytest\nfrom skips import needs\n{source}\n")
    (folder / "test_other.py").write_text("def test(): pass\n")
    environment = {**os.environ, "CI": ci, "PATH": str(folder), "PYTHONPATH": ROOT / "tests/cli"}
    return subprocess.run([sys.executable, "-m", "pytest", "-p", "skips"], cwd=folder,
                          env=environment).returncode == 0


@pytest.mark.parametrize("way", SKIPS)
def test_a_skip_fails_only_in_ci(tmp_path, way):
    assert passes(tmp_path, SKIPS[way], ci="")
    assert not passes(tmp_path, SKIPS[way], ci="true")


@pytest.mark.parametrize("source, excused", [
    ("def test():\n    needs('cargo')\n    assert False", True),
    ("needs('npm')\nassert False", True),
    ("def test(): needs('vulkaninfo')", False)])
def test_only_an_optional_source_excuses_a_skip(tmp_path, source, excused):
    assert passes(tmp_path, source, ci="true") == excused


def test_ctest_skips_only_through_needs():
    for suite in ROOT.glob("tests/*/CMakeLists.txt"):
        assert not re.search(r"SKIP_RETURN_CODE|SKIP_REGULAR|\bDISABLED", suite.read_text()), suite


@pytest.fixture
def tally(tmp_path, monkeypatch):
    """Keeps made-up runs out of the suite's own count."""
    monkeypatch.setattr(waiting, "tally", [])
    monkeypatch.setenv("GPUTRAITS_TALLY", str(tmp_path / "tally"))
    return tmp_path / "tally"


def decide_after(undecided_runs):
    results = iter([False] * undecided_runs + [True])
    waiting.until_decided(lambda: next(results), ["future.a"], lambda result, name: result)


def test_an_undecided_run_now_and_then_is_reported(tally, capsys):
    for undecided_runs in [0] * 15 + [5]:
        decide_after(undecided_runs)
    waiting.main(tally)
    assert capsys.readouterr().out == "Undecided runs: 5 of 21 (24%)\n  future.a: 5\n"


def test_a_high_rate_fails_although_each_test_passes(tally):
    for _ in range(16):
        decide_after(2)
    with pytest.raises(SystemExit, match="tolerated"):
        waiting.main(tally)


def test_a_verdict_that_never_comes_fails(tally):
    with pytest.raises(AssertionError, match="future.a"):
        decide_after(waiting.ATTEMPTS)
