import random

import pytest

import waiting
from crate import build_examples
from harness import SEED, Gputraits
from skips import pytest_make_collect_report, pytest_runtest_makereport  # noqa: F401


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"GPUTRAITS_SEED={SEED}")
    if waiting.tally:
        terminalreporter.write_line(waiting.summary(waiting.tally))


@pytest.fixture(autouse=True)
def seed(request):
    """A test draws the same numbers alone as it does among the others."""
    random.seed(f"{SEED} {request.node.name}")


@pytest.fixture
def gputraits(tmp_path):
    return Gputraits(tmp_path)


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    # Imported here, so that the other tests do not need Selenium.
    from browser import chromium
    with chromium(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    """The Rust crate's examples, by name."""
    return build_examples(tmp_path_factory.mktemp("examples"))


@pytest.fixture(scope="session")
def postgres():
    from servers import Postgres
    with Postgres("-c", "fsync=off") as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def db(request, tmp_path):
    """Where a server may make its repository, in each store."""
    if request.param == "sqlite":
        return str(tmp_path / "new folder/repository.db")
    return request.getfixturevalue("postgres").new_database()
