"""The probe page and the web module, in headless Chromium on SwiftShader."""

import pathlib
import statistics
import sys
import time

from launches import WAITING
from timing import ROOT, Table, duration, scratch

sys.path.append(str(ROOT / "tests/cli"))
import servers  # noqa: E402
from visitors import chromium_visitor, download_bytes  # noqa: E402

VISITS = 3
NOTE = f"Medians of {VISITS} visits, each by a new profile, so that no kernel is cached."
MODULE = "web/gputraits.js"


def timed(action):
    began = time.monotonic()
    action()
    return time.monotonic() - began


def visit(server, brief):
    """Seconds, by the rows of the table."""
    names = ["loop.uncapped"] if brief else list(WAITING)
    with chromium_visitor(pathlib.Path("module").absolute()) as visitor:
        rows = {"Opening the page": timed(lambda: visitor.open_page(server.url + "/probe"))}
        call = f"gputraits.survey({{names: {names}}})"
        for row in ("The module's first answers: all advice on waiting", "The same, cached"):
            rows[row] = timed(lambda: visitor.library(call, MODULE))
    if not brief:
        with chromium_visitor(pathlib.Path("page").absolute()) as visitor:
            visitor.open_page(server.url + "/probe")
            rows["The page's button: all advice"] = timed(visitor.probe)
    return rows


def tables(_, options):
    site = options.build / "web"
    if not (site / "gputraits.wasm").exists():
        print(f"Leaving out the browser, since {site} has no gputraits.wasm", file=sys.stderr)
        return
    servers.PROGRAM = options.build / "gputraits-server"
    table = Table("In a browser", NOTE)
    table.column("Chromium on SwiftShader")
    visits = []
    for _ in range(1 if options.brief else VISITS):
        with scratch(), servers.Server("repository.db") as server:
            visits.append(visit(server, options.brief))
            size = download_bytes(server, site)
    table.add("The page with its scripts and module, compressed", f"{size / 1000:.0f} KB")
    for row in visits[0]:
        table.add(row, duration(statistics.median(rows[row] for rows in visits)))
    yield table
