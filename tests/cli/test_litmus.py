"""`litmus classify` and `litmus generate`."""

import collections
import json
import random
import re

import pytest

import litmus_reference
from harness import ROOT, SEED, shared_file, validator


def step(loc=0, check=0, jump=0, exchange=None):
    return {"loc": loc, "check": check, "jump": jump, "exchange": exchange}


RELEASE = [step(jump=1, exchange=1)]
WAIT = [step()]
MUTEX = [step(check=1, exchange=1), step(jump=2, exchange=0)]
LIVELOCK = [[step(check=1, exchange=0)], [step(exchange=1)]]


def classify(gputraits, tests, *options, **setting):
    text = tests if isinstance(tests, str) else json.dumps(tests)
    return gputraits.run("litmus", "classify", "-", *options, stdin=text, **setting)


def generate(gputraits, *options):
    return json.loads(gputraits.run("litmus", "generate", "--json", *options).stdout)


def up_to_symmetry(test):
    first = test["threads"][0][0]["loc"]
    return tuple(tuple((s["loc"] == first, s["check"], s["jump"], s["exchange"]) for s in thread)
                 for thread in test["threads"])


def test_the_published_verdicts_are_reproduced(gputraits):
    published = json.loads(shared_file("progress/suite.json").read_text())
    bare = [{"id": test["id"], "threads": test["threads"]} for test in published]
    assert sum(len(test["terminates"]) for test in published) == 5313
    assert json.loads(classify(gputraits, bare, "--json").stdout) == published


def test_the_generated_suite_holds_every_published_program(gputraits):
    published = json.loads(shared_file("progress/suite.json").read_text())
    generated = {up_to_symmetry(test): test["terminates"] for test in generate(gputraits)}
    assert [test["id"] for test in published
            if generated.get(up_to_symmetry(test)) != test["terminates"]] == []


def test_the_generated_suite_has_the_documented_sizes_and_no_copies(gputraits):
    tests = generate(gputraits)
    assert collections.Counter(test["id"][4:9] for test in tests) == {
        "2t_2i": 8, "2t_3i": 176, "3t_3i": 60, "2t_4i": 6946, "3t_4i": 4260}
    assert len({test["id"] for test in tests}) == len(set(map(up_to_symmetry, tests))) == len(tests)


@pytest.mark.sanitize
def test_a_smaller_suite_is_valid_input_with_the_right_verdicts(gputraits):
    tests = generate(gputraits, "--threads", 2, "--instructions", 3)
    assert len(tests) == 8 + 176
    validator("litmus").validate(tests)
    assert json.loads(classify(gputraits, tests, "--json").stdout) == tests
    assert all(test["terminates"] == litmus_reference.verdicts(test["threads"]) for test in tests)


@pytest.mark.sanitize
def test_random_programs_agree_with_the_definitions(gputraits):
    draw = random.Random(SEED)
    tests = []
    for number in range(600):
        lengths = [draw.randint(1, 2) for _ in range(draw.randint(3, 4))]
        tests.append({"id": str(number), "threads": [
            [step(draw.choice([0, 0, 0, 3]), draw.choice([0, 7]), draw.randint(0, length),
                  draw.choice([None, 0, 7, 7])) for _ in range(length)] for length in lengths]})
    results = json.loads(classify(gputraits, tests, "--json").stdout)
    for model in results[0]["terminates"]:
        assert {test["terminates"][model] for test in results} == {False, True}
    for test in results:
        assert test["terminates"] == litmus_reference.verdicts(test["threads"]), test


def test_the_manuals_example_is_classified_afresh(gputraits, tmp_path):
    manual = (ROOT / "docs/litmus.md").read_text()
    (test,) = json.loads(re.search(r"```json(.*?)```", manual, re.S)[1])
    stale = {**test, "comment": "ignored", "terminates": {"weak_obe": True}}
    path = tmp_path / "suite.json"
    path.write_bytes(json.dumps([stale], indent=1).replace("\n", "\r\n").encode("utf-8-sig"))
    (result,) = json.loads(gputraits.run("litmus", "classify", path, "--json").stdout)
    assert [model for model, ends in result["terminates"].items() if not ends] == [
        "unfair", "weak_obe", "strong_obe"]


@pytest.mark.sanitize
def test_the_table_names_the_weakest_models(gputraits):
    table = classify(gputraits, [
        {"id": "handover", "threads": [RELEASE, [{"loc": 0, "check": 0, "jump": 0}]]},
        {"id": "mutex", "threads": [MUTEX, MUTEX]},
        {"id": "livelock", "threads": LIVELOCK},
        {"id": "straight", "threads": [RELEASE]},
        {"id": "\x1b[J", "threads": [WAIT]}]).stdout
    assert "\x1b" not in table
    rows = [re.split(r"\s{2,}", line.strip()) for line in table.splitlines()]
    assert rows[:3] == [["TEST", "WEAK", "STRONG", "PROGRAM"],
                        ["handover", "hsa", "hsa", "thread 0: m0 = 1;"],
                        ["thread 1: while (m0 == 0) {}"]]
    assert [row[1:3] for row in rows[3:] if len(row) == 4] == [
        ["obe", "obe"], ["none", "hsa or obe"], ["unfair", "unfair"], ["none", "none"]]


@pytest.mark.sanitize
@pytest.mark.parametrize("threads, message", [
    (None, "threads: missing"),
    ([], "threads: expected 1 to 4 threads, found 0"),
    ([WAIT] * 5, "threads: expected 1 to 4 threads, found 5"),
    ([WAIT, []], "threads[1]: expected 1 to 8 instructions, found 0"),
    ([WAIT * 9], "threads[0]: expected 1 to 8 instructions, found 9"),
    (WAIT, "threads[0]: expected an array"),
    ([[None]], "threads[0][0]: expected an object"),
    ([WAIT, [step(), step(jump=3)]], "threads[1][1].jump: expected a whole number from 0 to 2"),
    ([[step(loc=4)]], "threads[0][0].loc: expected a whole number from 0 to 3"),
    ([[step(check=-1)]], "threads[0][0].check: expected a whole number from 0 to 7"),
    ([[step(check=0.5)]], "threads[0][0].check: expected a whole number"),
    ([[step(exchange=256)]], "threads[0][0].exchange: expected a whole number from 0 to 7"),
    ([[step(exchange=False)]], "threads[0][0].exchange: expected a number"),
    ([[{"loc": 0, "check": 0}]], "threads[0][0].jump: missing"),
    ([[{**step(), "exchnage": 1}]], "threads[0][0].exchnage: unknown key"),
    ([[step((pc + t) % 4, t, 0, 1 + (t + pc // 4 * 4) % 7) for pc in range(8)] for t in range(4)],
     "the program reaches more than 1000000 states"),
])
def test_a_bad_program_is_named(gputraits, threads, message):
    tests = [{"id": "good", "threads": [WAIT]}, {"id": "bad", "threads": threads}]
    result = classify(gputraits, tests, "--json", status=2)
    assert f'test "bad": {message}' in result.stderr
    assert result.stdout == ""


@pytest.mark.sanitize
@pytest.mark.parametrize("text, message", [
    ("{}", "a suite is an array of tests"),
    ("[3]", "[0]: expected an object"),
    ('[{"threads": []}]', "[0].id: missing"),
    ('[{"id": "cut", "thr', "line 1"),
])
def test_a_bad_file_is_refused(gputraits, text, message):
    assert message in classify(gputraits, text, status=2).stderr


@pytest.mark.parametrize("arguments, message", [
    (["classify"], "FILE"),
    (["classify", "absent.json"], "absent.json"),
    (["generate", "--threads", 4], "--threads"),
    (["generate", "--instructions", 1], "--instructions"),
])
def test_bad_usage_is_refused(gputraits, arguments, message):
    assert message in gputraits.run("litmus", *arguments, status=2).stderr
