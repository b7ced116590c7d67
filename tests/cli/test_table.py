"""The generated tables, against the policy that query uses."""

import collections
import difflib
import json
import random
import shutil
import subprocess

import pytest

from harness import BUILD, ROOT, Gputraits, validator
from made_reports import HOLDS, NEEDS, VIOLATED, overrides, report, store

SOURCES = ROOT / "tests/table"
HOSTILE = ['say "hi"', "back\\slash\\", "two\nlines\r", "end */ /* @RULES@", "what??/", "%s%n\t",
           "Ünï 显卡 \u202e1", "x" * 254 + "é", "x" * 300, "llvm " * 60]
NAMES = HOSTILE + ["llvmpipe (LLVM 15.0.6, 256 bits)", "llvmpipe (LLVM 19.1, 128 bits)",
                   "Apple M1 Max", "Mali-G78", "NVIDIA H100 80GB HBM3", "Padded ", "Az", "BY", "c8",
                   "Intel(R) Graphics", "AMD Radeon(TM) Graphics",
                   *(f"Model {number}" for number in range(25))]
VERSIONS = ["1.0", "1.2.3", "1.10", "Mesa 22.3.6 (LLVM 15)", "Mesa 25.1.0-devel", "Mesa 25.1.0",
            "2024.Q3.3 (LLPC)", "580.178.04", "32.0.15.6094", "Mesa 25.1.0~rc2-1"]
OTHER_VERSIONS = ["", "Intel driver", "0.1", "1.1", "1.2.3.1", "mesa 25.1.0-rc2", "26.2.3", "600.",
                  "600.1.", "1.2.3.4.5", "1.40000", "3000.Q1", "1.Q", "30000.0", "24.Q4",
                  "1.Q2.3", "1.2.Q3", "1.10.Q", "1.10.Q-rc", "581.29", "1.10~"]
APIS = ["vulkan"] * 8 + ["metal", "d3d12", "gl"]
DRIVERS = ["NVIDIA", "llvmpipe", "radv", "venus", 'odd "*/\n']
SYSTEMS = ["linux", "windows", "android"]
VENDORS = [0x10de, 0x106b, 0x10005, 0x13b5, 0xfffffffe]
DEVICES = [0, 0x2330, 0x2331, 0x11, 0x12, 0x13, 0xffffffff]
SHORTFALLS = [VIOLATED, VIOLATED, None, {**HOLDS, "status": "inconclusive"},
              {**HOLDS, "status": "skipped"},
              {**HOLDS, "status": "error", "failure": "crash"},
              {**HOLDS, "status": "error", "failure": "hang"}]


def any_device(chance):
    return {"api": chance.choice(APIS), "name": chance.choice(NAMES),
            "driver_name": chance.choice(DRIVERS), "os": chance.choice(SYSTEMS),
            "vendor_id": chance.choice(VENDORS), "device_id": chance.choice(DEVICES)}


def any_report(chance, device):
    text = chance.choice(VERSIONS)
    version = text.removeprefix("Mesa ").split(" ")[0].replace("Q", "")
    identity = {**device, "driver_info": text, "type": chance.choice(["discrete", "cpu"]),
                "driver_version": chance.choice([version] * 9 + ["6554834"])}
    identity["driver_id"] = {"NVIDIA": 4, "radv": 3, "venus": 22}.get(device["driver_name"])
    if chance.random() < 0.05:
        identity["os_version"] = "24.1.0"
    traits = {name: chance.choice(SHORTFALLS) for name in NEEDS if chance.random() < 0.03}
    return report(traits, identity, level=chance.choice(["quick", "standard", "thorough"]))


def any_rule(chance):
    device = any_device(chance)
    conditions = [{"driver": device["driver_name"]}, {"os": device["os"]},
                  {"name": chance.choice(["model 1*", "*l*2", "*", *HOSTILE[:7]])},
                  {"vendor_id": hex(device["vendor_id"])},
                  {"device_id": "0x12", "device_mask": "0xfe"},
                  {"driver_version": chance.choice([{"from": "1.1"}, {"below": "25.1"},
                                                    {"from": "1.10", "below": "26.2.3"}])}]
    when = {"api": device["api"]}
    for condition in chance.sample(conditions, 3):
        when.update(condition)
    if "device_id" in when:
        when["vendor_id"] = "0x10de"
    return {"when": when, "traits": chance.sample(NEEDS, chance.choice([1, 3, len(NEEDS)])),
            "status": chance.choice(["holds", "holds", "violated", "inconclusive"]),
            "reason": "*/\n"}


def any_case(chance, devices):
    known, other = chance.choice(devices), chance.choice(devices)

    def field(name, missing=""):
        draw = chance.random()
        return missing if draw < 0.15 else other[name] if draw < 0.2 else known[name]

    name = field("name")
    if chance.random() < 0.1:
        name = name.upper().replace("15.0.6", "20.1") + " "
    return (field("api", "metal"), name, field("driver_name"),
            chance.choice(VERSIONS * 3 + OTHER_VERSIONS), field("os"), field("vendor_id", 0),
            field("device_id", 0))


def call(*command, **setting):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE,
                          **setting).stdout.decode()


def compile_c(gputraits, source):
    gputraits.run("table", "--format", "c", "-o", gputraits.home / "gputraits_table.h")
    program = gputraits.home / "from_c"
    call("cc", "-std=gnu99", "-O1", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror",
         "-trigraphs", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
         "-I", gputraits.home, source, "-o", program)
    return program


def compile_rust(gputraits, source):
    gputraits.run("table", "--format", "rust", "-o", gputraits.home / "gputraits.rs")
    program = gputraits.home / "from_rust"
    call("rustc", "--edition", "2021", "-Dwarnings", "-Copt-level=1", "-Coverflow-checks",
         shutil.copy(source, gputraits.home), "-o", program)
    return program


World = collections.namedtuple("World", "gputraits reports cases stream answers")


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    gputraits = Gputraits(tmp_path_factory.mktemp("world"))
    chance = random.Random(5)
    devices = [{**any_device(chance), "api": "vulkan"} for _ in range(120)]
    devices += [{**device, "os": chance.choice(SYSTEMS), "driver_name": chance.choice(DRIVERS)}
                for device in devices[:40]]
    reports = [any_report(chance, chance.choice(devices)) for _ in range(600)]
    store(gputraits, *reports)
    rules = gputraits.home / ".local/share/gputraits/overrides.json"
    rules.write_text(overrides(*(any_rule(chance) for _ in range(20))))
    devices += [any_device(chance) for _ in range(30)]
    cases = [any_case(chance, devices) for _ in range(100_000)]
    stream = "".join(f"{field}\0" for case in cases for field in case).encode()
    answers = call(BUILD / "tests/table/ask_policy", input=stream, env=gputraits.environment())
    shares = collections.Counter(answers)
    assert shares["\n"] == len(cases) and min(shares[letter] for letter in "uny") > 30_000
    return World(gputraits, reports, cases, stream, answers.split())


@pytest.mark.parametrize("build, source", [(compile_c, "ask_table.c"),
                                           (compile_rust, "ask_table.rs")])
def test_a_table_agrees_with_the_policy(world, build, source):
    answers = call(build(world.gputraits, SOURCES / source), input=world.stream).split()
    assert len(answers) == len(world.cases)
    assert [row for row in zip(world.cases, answers, world.answers) if row[1] != row[2]][:3] == []


def test_query_agrees_although_it_reads_only_part_of_the_database(world):
    names = ["--api", "--name", "--driver", "--driver-info", "--os", "--vendor", "--device"]
    for case, expected in list(zip(world.cases, world.answers))[:300]:
        options = [f"{name}={value}" for name, value in zip(names, case) if value != ""]
        advice = json.loads(world.gputraits.run("query", "--json", *options).stdout)["advice"]
        assert "".join(reply["answer"][0] for reply in advice.values()) == expected, case


def test_the_order_of_imports_does_not_show_and_a_report_changes_little(world, gputraits):
    shutil.copytree(world.gputraits.home / ".local", gputraits.home / ".local")
    store(gputraits, *reversed(world.reports))
    before = {kind: gputraits.run("table", "--format", kind).stdout
              for kind in ("json", "c", "rust")}
    validator("table").validate(json.loads(before["json"]))
    store(gputraits, report())
    for kind, text in before.items():
        assert world.gputraits.run("table", "--format", kind).stdout == text
        after = gputraits.run("table", "--format", kind).stdout
        changes = [line for line in difflib.unified_diff(text.split("\n"), after.split("\n"), n=0)
                   if line[0] in "+-"]
        assert 2 < len(changes) < 30 and sum(line[0] == "-" for line in changes) == 1


@pytest.mark.sanitize
def test_json_gives_ranges_of_versions(gputraits):
    store(gputraits, report(), report({"loop.uncapped": VIOLATED},
                                      {"driver_info": "4.0", "driver_version": "4.0"}))
    (device,) = [device for device in json.loads(gputraits.run("table").stdout)["devices"]
                 if device["name"] == "model a"]
    assert [(step.get("from"), step.get("after"), len(step["yes"]), len(step["no"]))
            for step in device["versions"]] == [(None, None, 0, 0), ("2.0.0", None, 7, 0),
                                                (None, "2.0.0", 2, 0), ("4.0.0", None, 2, 5)]
    assert device["without_version"]["yes"] == []
    assert [release["runs"] for release in device["measured"]] == [{"imported": 1}] * 2


@pytest.mark.parametrize("os, parts, more_lines", [("linux", "1.2", 0), ("windows", "1", 50)])
def test_a_version_that_passes_again_adds_a_line_at_most(gputraits, os, parts, more_lines):
    def lines_after(majors):
        store(gputraits, *(report(identity={
            "driver_name": "NVIDIA", "driver_id": 4, "os": os, "driver_info": f"{major}.{parts}",
            "driver_version": f"{major}.{parts}"}) for major in majors))
        return gputraits.run("table", "--format", "c").stdout.count("\n")

    before = lines_after([500])
    assert lines_after(range(501, 551)) == before + more_lines


def test_rust_takes_wgpus_question_mark_for_no_driver(gputraits):
    store(gputraits, report({"loop.uncapped": VIOLATED}))
    stream = "".join(f"{field}\0" for driver in ("", "?")
                     for field in ("vulkan", "Model A", driver, "?", "linux", 0x1234, 0x10))
    program = compile_rust(gputraits, SOURCES / "ask_table.rs")
    assert call(program, input=stream.encode()).split() == ["nnnnuun"] * 2


def test_a_table_does_not_replace_the_overrides(gputraits):
    rules = gputraits.home / "rules.json"
    rules.write_text(overrides({}))
    gputraits.run("table", "--overrides", rules, "-o", rules, status=2)
    assert rules.read_text() == overrides({})


def test_the_examples(gputraits):
    program = compile_c(gputraits, ROOT / "examples/table/choose.c")
    h100 = ["NVIDIA H100 80GB HBM3", "0x10de", "0x2330", "NVIDIA"]
    assert call(program, *h100, "580.178.04") == "single-pass scan\n"
    assert call(program, *h100, "470.1") == "reduce, then scan\n"
    assert call(compile_rust(gputraits, ROOT / "examples/table/choose.rs")).splitlines() == [
        "NVIDIA H100 80GB HBM3: single-pass scan", "Apple M1 Max: reduce, then scan"]


def test_the_look_ups_have_no_allocator_to_call(gputraits):
    home = gputraits.home
    gputraits.run("table", "--format", "c", "-o", home / "table.h")
    call("c++", "-xc++", "-c", "-fkeep-inline-functions", "-fno-stack-protector", "-Wall",
         "-Werror", "-include", home / "table.h", "/dev/null", "-o", home / "table.o")
    needed = set(call("nm", "--undefined-only", "--just-symbols", home / "table.o").split())
    assert "strcmp" in needed and needed <= {"memcmp", "strcmp", "strncmp", "strspn", "strlen"}
    gputraits.run("table", "--format", "rust", "-o", home / "table.rs")
    call("rustc", "--edition", "2021", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "-",
         input=b"#![no_std] pub mod table;", cwd=home)
