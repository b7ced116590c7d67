"""growth.py PROGRAM [WORD]: looks for time or memory that grows faster than the input.

Each made input, or each whose name holds WORD, is given to the commands that read it, at one size
and at four times that. A line is marked where the cost rose more than eight times.
"""

import json
import pathlib
import shlex
import subprocess
import sys
import tempfile

TESTS = pathlib.Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "cli"))

from mock_repository import MockRepository, entry, verdict  # noqa: E402

STOPWATCH = TESTS / "bench/stopwatch.py"
LIMITED = ["prlimit", "--cpu=5", f"--as={2 << 30}"]
SCALES = 1, 4
MEGABYTE = 1 << 20
HOLDS = {"status": "holds", "trials": 1}


def adapter(traits, **identity):
    return {"identity": {"api": "vulkan", "name": "A", "vendor_id": 1, "device_id": 2,
                         "driver_version": "1.0", **identity}, "traits": traits}


def report(*adapters, **members):
    return {"format": "gputraits-report", "format_version": 1, "id": "a", "tool_version": "0.1.0",
            "started_at": "2027-01-02T07:00:00Z", "level": "standard", "seed": 1,
            "adapters": adapters, **members}


def traits(count, trait=HOLDS):
    return {f"family.trait_{i}": trait for i in range(count)}


def sweeps(count, point, names=("banks.conflict_cost", "occupancy.workgroups", "barrier.latency_ns",
                                "tiling.tiled_gflops", "subgroup.width", "shared_cost.barrier_ns")):
    series = [{**point(i), "value": i + 1} for i in range(count)]
    return report(adapter({name: {"status": "measured", "value": 1, "series": series}
                           for name in names}))


def axes(i):
    return {"stride_words": i, "local_size": i, "workgroups": i, "shared_bytes": i}


def rules(count, when):
    return {"format": "gputraits-advisories", "format_version": 1, "rules": [
        {"id": str(i), "when": {"api": "vulkan", **when(i)}, "status": "violated", "reason": "r",
         "traits": ["loop.uncapped"]} for i in range(count)]}


def repeated(piece, start=""):
    return lambda n: start + piece * (n * MEGABYTE // len(piece))


REPORTS = {
    "many keys": lambda n: report(**{f"key{i}": 0 for i in range(50000 * n)}),
    "deep values": lambda n: report(more=[json.loads("[" * 30 + "]" * 30)] * (10000 * n)),
    "many traits": lambda n: report(*[adapter(traits(1024 * n))] * 4),
    "many violations": lambda n: report(adapter(traits(1024 * n, {"status": "violated"}))),
    "many skipped": lambda n: report(adapter(traits(1024 * n, {"status": "skipped"}))),
    "many twins": lambda n: report(*[adapter(traits(64))] * (64 * n)),
    "many devices": lambda n: report(*[adapter(traits(64), device_id=i) for i in range(64 * n)]),
    "many points": lambda n: sweeps(256 * n, axes),
    "too many points": lambda n: sweeps(4096 * n, axes),
    "long axis": lambda n: sweeps(256, lambda i: {"a" * 256 * n: i}),
    "long name": lambda n: report(adapter(traits(256 * n), name="a" * 100000 * n)),
    "long label": lambda n: report({**adapter(traits(256 * n)),
                                    "local": {"label": "a" * 100000 * n}}),
    "long version": lambda n: report(adapter(traits(256 * n)), tool_version="1" * 100000 * n),
    "long unit": lambda n: report(adapter({"a.b": {
        "status": "measured", "value": 1, "unit": "a" * 100000 * n,
        "series": [{"a": i, "value": 1} for i in range(256 * n)]}})),
    "long names": lambda n: report(families=["a" * 1024 * n + str(i) for i in range(64 * n)]),
    **{f"long reason of {piece!r}": lambda n, piece=piece: report(adapter({"progress.obe": {
        "status": "violated", "reason": piece * 100000 * n, "witness": piece * 100000 * n}}))
       for piece in ("ab", "a ", "\n\n", "/a ", ":~", "; ", ' "')},
}
SAVED = {repr(start + piece): repeated(piece, start) for start, piece in [
    ("", "{"), ("", "{ "), ("", "[1"), ("", "[ "), ("[", "1"), ("x", " {\t"), ("", "/*"),
    ("", "#\n"), ("", "\033["), ("{", "\u00a0"), ('{"', "\\"), ("{\u201c", "\u2014"), ("", "[]\n"),
    ("a " * 128 + "{", "\n"), ("1" * 255 + " {", "\n1"), ("> {", "\n> "), ('{"a"', ":")]}
DESCRIPTIONS = {repr(piece): repeated(piece, start) for start, piece in [
    ("", "{"), ("", '{"'), ("", '{"properties":'), ("", '{"properties":{"deviceName":"A"}}'),
    ("", "AdapterInfo {"), ("", 'AdapterInfo { name: "A", backend: Gl }'), ("AdapterInfo", " "),
    ("", "Vulkan0: A | uma: 1\n"), ("", "Vulkan0"), ("", "Vulkan0: "), ("", "ggml_vulkan: Using "),
    ("Vulkan0: A ", "| uma: 1 "), ("ggml_vulkan: 0 = ", "("), ("", "deviceName = A\n"),
    ("", "deviceName = "), ("", "GPU0:\n"), ("", "apiVersion = 1\n"), ("deviceName = A\n", "\n"),
    ("", "[0 "), ("", "[0 A] fp16"), ("", "Godot v4.1 - "), ("", "<CPU> Metal backend - A\n"),
    ("", "vendor: '"), ("", "device: "), ("GPU0:\n", "maxComputeWorkGroupSize: count = 3 "),
    ("deviceName = A", "\nb"), ("", "d "), ("", "> "), (" ", " "), ("", "\033["), ("", "\r")]}
RULES = {
    "many versions": lambda n: rules(250 * n, lambda i: {
        "driver_version": {"from": f"{i}.1", "below": f"{i + 2000}.2"}}),
    "many names": lambda n: rules(250 * n, lambda i: {"name": f"A{i}"}),
    "many devices": lambda n: rules(250 * n, lambda i: {
        "vendor_id": "0x1", "device_id": hex(i + 1), "driver_version": {"from": f"{i}.1"}}),
    "many stars": lambda n: rules(10, lambda i: {"name": "*a" * 30 * n + "b"}),
}
STEP = {"loc": 0, "check": 0, "jump": 1}
SUITES = {
    "many tests": lambda n: [{"id": str(i), "threads": [[STEP]]} for i in range(5000 * n)],
    "long id": lambda n: [{"id": "a" * n * MEGABYTE, "threads": [[STEP]]}],
}
PASS = verdict(["subgroup.operations"], passes=(1, 0))
FAIL = verdict(["subgroup.operations"], violations=(1, 0))
SNAPSHOTS = {
    "one entry again": lambda n: [entry(PASS)] * (2000 * n),
    "many versions": lambda n: [entry([PASS, FAIL][i % 2], driver_version=f"1.{i}")
                                for i in range(2000 * n + 1)],
    "many mended": lambda n: [entry(FAIL, driver_version=f"1.{i}") for i in range(2000 * n)] + [
        entry(PASS, driver_version="1.9000")],
    "many names": lambda n: [entry(PASS, name=f"A{i}") for i in range(2000 * n)],
    "many IDs": lambda n: [entry(PASS, device_id=i + 1) for i in range(2000 * n)],
    "many traits": lambda n: [entry(*[verdict([f"a.b{i}"], passes=(i, 0)) for i in range(64 * n)],
                                    device_id=device) for device in range(50)],
}
KINDS = [
    ("report", REPORTS, ["show FILE --verbose", "export FILE --format html",
                         "export FILE --format csv", "diff FILE OTHER", "import FILE",
                         "check --baseline FILE --report OTHER --junit a.xml --markdown a.md"]),
    ("saved", SAVED, ["import FILE", "table --overrides FILE"]),
    ("description", DESCRIPTIONS, ["query --describe FILE"]),
    ("rules", RULES, ["query --overrides FILE --name " + "a" * 250, "table --overrides FILE"]),
    ("snapshot", SNAPSHOTS, ["sync --from URL", "query --name 'Sample GPU' --driver-info 1.9999",
                             "query --vendor 0x1 --device 0x2 --accept family", "table"]),
    ("suite", SUITES, ["litmus classify FILE"]),
]


def reverse(value):
    """The same in another order, which no comparison can read side by side."""
    if isinstance(value, dict):
        return {key: reverse(value[key]) for key in reversed(value)}
    return [*map(reverse, value)][::-1] if isinstance(value, (list, tuple)) else value


def measure(program, kind, command, made):
    """The exit code, CPU seconds and peak MiB."""
    with tempfile.TemporaryDirectory() as folder, MockRepository() as repository:
        pathlib.Path(folder, "FILE").write_text(made if isinstance(made, str) else json.dumps(made))
        if "OTHER" in command:
            pathlib.Path(folder, "OTHER").write_text(json.dumps(reverse(made)))
        if kind == "snapshot":
            repository.publish(1, *made)
        if kind == "snapshot" and "URL" not in command:
            subprocess.run([program, "sync", "--from", repository.url, "--db", "traits.db"],
                           cwd=folder, capture_output=True, check=True)
        subprocess.run([program, "import", "-", "--db", "traits.db"], input=b"[]",
                       cwd=folder, capture_output=True, check=True)
        words = [*shlex.split(command.replace("URL", repository.url)), "--db", "traits.db"]
        status, _, seconds, peak = subprocess.run(
            [*LIMITED, sys.executable, "-IS", STOPWATCH, "/dev/null", program, *words],
            cwd=folder, capture_output=True, check=True).stdout.split()
    return int(status), float(seconds), int(peak) / 1024


def main(program, word=""):
    marked = 0
    for kind, cases, commands in KINDS:
        for name, make in cases.items():
            if word not in f"{kind}: {name}":
                continue
            inputs = [make(scale) for scale in SCALES]
            for command in commands:
                small, large = (measure(pathlib.Path(program).resolve(), kind, command, made)
                                for made in inputs)
                bad = (large[0] < 0 or large[1] > max(8 * small[1], 0.1) or
                       large[2] > 8 * small[2])
                marked += bad
                print(f"{'!' if bad else ' '} {kind + ': ' + name:40.40} {command:26.26} "
                      f"exit {large[0]:2}: "
                      f"{small[1]:.3f} to {large[1]:.3f} s, {small[2]:.0f} to {large[2]:.0f} MiB",
                      flush=True)
    return marked != 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
