"""A test that is skipped unseen tests nothing, so in CI a skip is a failure.

The exception is a skip by `needs`, for what a sound machine may lack. This is a pytest plugin.
"""

import os
import pathlib
import shutil

import pytest

SHARED = pathlib.Path(__file__).resolve().parents[3] / "shared"
PACKAGE_SOURCES = ("micromamba", "cargo", "npm")
EXCUSE = "optional, and absent: "


def needs(source):
    """Skips the test, or the module that is being imported, unless `source` is here. It is one of
    PACKAGE_SOURCES or "../shared"."""
    assert source in (*PACKAGE_SOURCES, "../shared"), f"{source} is not optional"
    if not (SHARED.exists() if source == "../shared" else shutil.which(source)):
        pytest.skip(EXCUSE + source, allow_module_level=True)


def fail_unless_excused(report):
    if os.environ.get("CI") == "true" and report.skipped and EXCUSE not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure: {report.longrepr}"
        vars(report).pop("wasxfail", None)  # Otherwise pytest would not count the failure.


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_unless_excused((yield).get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report():
    fail_unless_excused((yield).get_result())
