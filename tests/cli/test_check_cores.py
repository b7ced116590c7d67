"""The gate on one core."""

import contextlib
import json
import os

import pytest

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


@contextlib.contextmanager
def one_core():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def baseline(gputraits, only, **setting):
    report = gputraits.probe("lavapipe", only=only, options=["--no-save"], **setting)
    if only == "occupancy":  # A busy host may have hidden the second.
        report["adapters"][0]["traits"]["occupancy.workgroups"].update(status="measured", value=2)
    path = gputraits.home / "baseline.json"
    path.write_text(json.dumps(report))
    return path


@pytest.mark.parametrize("options", [[], ["--update"]])
def test_it_says_at_once_that_it_needs_two(gputraits, tmp_path, options):
    path, junit = baseline(gputraits, "occupancy"), tmp_path / "junit.xml"
    before = path.read_text()
    with one_core():
        result = gputraits.run("check", "--baseline", path, "--junit", junit, *options,
                               drivers=["lavapipe"], status=1)
    assert "needs two cores" in " ".join(result.stdout.split())
    assert "needs two cores" in junit.read_text()
    assert "occupancy" not in result.stdout + result.stderr
    assert path.read_text() == before


def test_one_core_is_enough_where_nothing_ran_together(gputraits):
    path = baseline(gputraits, "loop")
    with one_core():
        gputraits.run("check", "--baseline", path, drivers=["lavapipe"])


def test_a_gpu_is_probed_from_one_core(gputraits):
    as_gpu = "rename type=discrete"
    path = baseline(gputraits, "occupancy", faults=as_gpu)
    with one_core():
        result = gputraits.run("check", "--baseline", path, "--tries", "1", drivers=["lavapipe"],
                               faults=as_gpu, status=None)
    assert ": occupancy" in result.stderr
