"""Threads that ask the library at once. scripts/test runs this under ThreadSanitizer too."""

import pytest

from test_library import FENCE, SLOW_FENCE, Guest

pytestmark = pytest.mark.sanitize


@pytest.mark.parametrize("handles", [[], ["--own-handles"]])
def test_they_probe_once_and_get_the_same_answers(gputraits, handles):
    launch = Guest(gputraits).launch("--threads=2", "--repeats=3", *handles, FENCE, "loop.uncapped",
                                     faults=None)
    assert [result["answer"] for result in launch.results] == ["yes"] * 12
    assert (launch.totals["devices"], launch.totals["devices_left"]) == (1, 0)


def test_a_third_thread_cancels_both(gputraits):
    launch = Guest(gputraits).launch("--threads=2", "--cancel-in=fence", FENCE, faults=SLOW_FENCE)
    assert [result["answer"] for result in launch.results] == ["unknown"] * 2
    assert launch.totals["closed"] == 1
