import pytest

from harness import Gputraits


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
