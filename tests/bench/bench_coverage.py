"""Measures how many real adapters get an answer or an outlook, and checks that no risky one is
likely. docs/evidence.md has the method and says where the two data sets come from."""

import argparse
import collections
import concurrent.futures
import csv
import dataclasses
import json
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from typing import Any

ROOT = pathlib.Path(__file__).resolve().parents[2]
MEASURED_ADVICE = ("persistent_threads", "lookback_by_id", "lookback_by_ticket")
WAITING_ADVICE = (*MEASURED_ADVICE, "grid_barrier")
VERDICTS = ("yes", "no", "likely", "unlikely", "nothing")
RECENT_REPORTS = 600

AMD = 0x1002
STEAM_VENDORS = {"AMD": AMD, "Apple": 0x106b, "Intel": 0x8086, "NVIDIA": 0x10de}
RISKY_VENDORS = (0x106b, 0x13b5, 0x1010, 0x144d)
VULKAN_INTEGRATED, VULKAN_CPU = 1, 4
# These stand for several architectures, so they contradict none.
VAGUE = (None, "amd-other", "intel-other", "intel-uhd", "adreno-other", "mesa-other")

Options = tuple[str, ...]
Reply = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Report:
    """A report of vulkan.gpuinfo.org. Those that differ only in their file are equal."""

    path: pathlib.Path = dataclasses.field(compare=False)
    vendor: int
    device: int
    name: str
    type: int
    driver_version: int
    os: str

    def in_full(self) -> Options:
        return ("--describe", str(self.path))

    def by_ids(self) -> Options:
        return ("--vendor", hex(self.vendor), "--device", hex(self.device))

    def by_name(self) -> Options:
        return ("--name", self.name)


def read_report(path: pathlib.Path) -> Report:
    report = json.loads(path.read_text(errors="replace"), strict=False)
    properties = report["properties"]
    return Report(path, properties["vendorID"], properties["deviceID"],
                  properties["deviceName"].partition("\0")[0], properties["deviceType"],
                  properties["driverVersion"], report["environment"].get("name", ""))


def read_reports(folder: pathlib.Path) -> list[Report]:
    """Oldest first."""
    paths = sorted((folder / "reports").glob("*.json"), key=lambda path: int(path.stem))
    if not paths:
        sys.exit(f"{folder} has no reports/*.json")
    return [read_report(path) for path in paths]


def read_steam(folder: pathlib.Path) -> tuple[str, dict[str, float]]:
    """The month of the latest survey, and the share of all machines that has each GPU."""
    with open(folder / "shs.csv", newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["category"] == "Video Card Description"]
    latest = max(row["date"] for row in rows)
    return latest[:7], {row["name"]: float(row["percentage"])
                        for row in rows if row["date"] == latest}


def ask(program: pathlib.Path, identities: Iterable[Options],
        *options: str) -> dict[Options, Reply]:
    """The replies of a gputraits that knows only what is built in. A refusal is an empty one."""
    with tempfile.TemporaryDirectory() as home:
        def query(identity: Options) -> Reply:
            result = subprocess.run([program, "query", "--json", *options, *identity],
                                    env={"HOME": home}, capture_output=True, check=False)
            return json.loads(result.stdout) if result.stdout else {}

        distinct = list(set(identities))
        with concurrent.futures.ThreadPoolExecutor() as pool:
            return dict(zip(distinct, pool.map(query, distinct)))


def verdict(reply: Reply, advice: str) -> str:
    if not reply:
        return "nothing"
    entry = reply["advice"][advice]
    return str(entry.get("outlook", "nothing") if entry["answer"] == "unknown" else entry["answer"])


def print_shares(program: pathlib.Path, title: str, shares: Mapping[Options, float]) -> None:
    """What `shares` leaves of the whole counts as getting nothing."""
    replies = ask(program, shares)
    for advice in MEASURED_ADVICE:
        total = {wanted: sum(share for identity, share in shares.items()
                             if verdict(replies[identity], advice) == wanted)
                 for wanted in VERDICTS[:-1]}
        covered = sum(total.values())
        cells = " | ".join(f"{share:.2%}" for share in (*total.values(), 1 - covered, covered))
        print(f"| {title} | `{advice}` | {cells} |")


def print_coverage(program: pathlib.Path, reports: list[Report], steam: pathlib.Path) -> None:
    print(f"| Adapters | Advice | {' | '.join(VERDICTS)} | Covered |\n{'|---' * 8}|")
    recent = reports[-RECENT_REPORTS:]
    print_shares(program, f"{len(recent)} newest gpuinfo reports",
                 {report.in_full(): 1 / len(recent) for report in recent})
    month, machines = read_steam(steam)
    for api in ("vulkan", "d3d12"):
        print_shares(program, f"Steam, {month}, {api}",
                     {("--api", api, "--vendor", hex(vendor), "--name", name): share
                      for name, share in machines.items()
                      for prefix, vendor in STEAM_VENDORS.items() if name.startswith(prefix)})


def risky_reports(reports: list[Report]) -> list[Report]:
    """Judged from the reports alone, so that the data under test has no say."""
    # Some drivers give a wrong type, so a chip is what most of its reports call it.
    votes: collections.Counter[int] = collections.Counter()
    for report in reports:
        if report.vendor == AMD:
            votes[report.device] += 1 if report.type == VULKAN_INTEGRATED else -1
    return [report for report in reports
            if report.vendor in RISKY_VENDORS or report.name.startswith(("Apple", "Mali"))
            or report.vendor == AMD and votes[report.device] > 0
            or report.type == VULKAN_CPU and not report.name.startswith(("llvmpipe", "Swift"))]


def check_risky(program: pathlib.Path, reports: list[Report]) -> bool:
    risky = risky_reports(reports)
    # A forged name, borrowed from another GPU, is that GPU's when it is given alone.
    names = collections.Counter(report.name for report in reports)
    own_names = [name for name, count in collections.Counter(r.name for r in risky).items()
                 if 2 * count >= names[name]]
    replies = ask(program, [*(report.in_full() for report in set(risky)),
                            *(report.by_ids() for report in risky),
                            *(("--name", name) for name in own_names)])
    trusted = [identity for identity, reply in replies.items()
               if any(verdict(reply, advice) in ("likely", "yes") for advice in WAITING_ADVICE)]
    refused = sum(not reply for reply in replies.values())
    print(f"\n{len(risky):,} of {len(reports):,} reports are of risky adapters. Of their "
          f"{len(replies):,} identities, {refused} were refused and {len(trusted)} are likely.")
    for identity in sorted(trusted):
        print(f"- {' '.join(identity)!r}")
    return not trusted


def find_architectures(program: pathlib.Path, identities: set[Options]) -> dict[Options, str]:
    """Gives each architecture an override of its own, and sees which of them answers."""
    known = json.loads((ROOT / "db/architectures.json").read_text())["architectures"]
    rules = [{"id": architecture["id"], "architectures": [architecture["id"]],
              "when": {"api": "vulkan"}, "advice": ["grid_barrier"], "status": "no", "reason": "-"}
             for architecture in known]
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump({"format": "gputraits-advisories", "format_version": 1, "rules": rules}, file)
        file.flush()
        replies = ask(program, identities, "grid_barrier", "--overrides", file.name)
    return {identity: entry["rule"]["id"] for identity, reply in replies.items()
            for entry in reply.get("advice", {}).values() if entry["source"] == "override"}


def print_disagreements(program: pathlib.Path, reports: list[Report]) -> None:
    """Some are expected: a name can be forged, or be shared by two generations."""
    found = find_architectures(program, {identity for report in reports
                                         for identity in (report.by_ids(), report.by_name())})
    compared = 0
    disagreements: collections.Counter[str] = collections.Counter()
    for report in reports:
        by_ids, by_name = found.get(report.by_ids()), found.get(report.by_name())
        if by_ids not in VAGUE and by_name not in VAGUE:
            compared += 1
            if by_ids != by_name:
                disagreements[f"{report.name!r} is {by_name} by name and {by_ids} by IDs"] += 1
    print(f"\nThe IDs and the name each tell one architecture in {compared:,} reports, and "
          f"disagree in {disagreements.total()}.")
    for disagreement, count in disagreements.most_common():
        print(f"- {count}: {disagreement}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpuinfo", type=pathlib.Path,
                        help="a checkout of kainino0x/gpuinfo-vulkan-reports-mirror")
    parser.add_argument("steam", type=pathlib.Path, help="a checkout of jdegene/steamHWsurvey")
    parser.add_argument("--program", type=pathlib.Path, default=ROOT / "build/gputraits")
    options = parser.parse_args()
    program = options.program.resolve()
    reports = read_reports(options.gpuinfo)
    print_coverage(program, reports, options.steam)
    safe = check_risky(program, reports)
    print_disagreements(program, reports)
    return 0 if safe else 1


if __name__ == "__main__":
    sys.exit(main())
