"""Reports made up for tests."""

import itertools
import json

from harness import current

HOLDS = {"status": "holds", "trials": 9}
VIOLATED = {"status": "violated", "reason": "it starved"}
INCONCLUSIVE = {"status": "inconclusive", "reason": "is the machine busy?"}
SKIPPED = {"status": "skipped"}
UNSUPPORTED = {"status": "unsupported"}
ERROR = {"status": "error", "failure": "crash"}

HOSTILE = ["<script>alert(1)</script>", "=1+1", "a\033[2J\u202e\nb", "\"'><img src=x onerror=f()>",
           "</title></style></svg>&amp;%s"]

serial = itertools.count()


def spelt_out(text):
    """One of HOSTILE, as outputs show it."""
    return text.replace("\033", r"\x1b").replace("\u202e", r"\xe2\x80\xae").replace("\n", r"\x0a")


def figure(value, spread=0, points=None, **members):
    series = [{"size": size, "value": at, "spread": spread} for size, at in (points or {}).items()]
    return {"status": "measured", "value": value, "spread": spread, "series": series, **members}


def adapter(traits=(), pci=None, **identity):
    """A GPU on which loop.uncapped holds. A trait given as None is left out."""
    traits = {"loop.uncapped": HOLDS, **dict(traits)}
    return {"identity": {"api": "vulkan", "name": "Sample GPU", "type": "discrete", "vendor_id": 1,
                         "device_id": 2, "driver_id": 4, "driver_version": "1.0", **identity},
            **({"local": {"label": "rack", "pci_address": pci}} if pci else {}),
            "traits": current(traits)}


def report(*adapters, label=None, day=2, **members):
    if label:
        adapters = [{**one, "local": {**one.get("local", {}), "label": label}} for one in adapters]
    return {"format": "gputraits-report", "format_version": 1, "id": f"run{next(serial)}",
            "tool_version": "0.1.0", "started_at": f"2026-01-{day:02}T07:00:00Z", "level": "quick",
            "seed": 7, "adapters": list(adapters), **members}


def write_report(path, *adapters, **members):
    path.write_text(json.dumps(report(*adapters, **{"id": path.stem, **members})))
    return path


def changes(text):
    """For each adapter of a comparison's JSON, its traits' changes."""
    return [{name: trait["change"] for name, trait in pair["traits"].items()}
            for pair in json.loads(text)["adapters"]]
