"""Files as people save, paste and type them, through every command that reads one."""

import gzip
import json
import re

import pytest

from made_reports import VIOLATED, overrides, report

pytestmark = pytest.mark.sanitize

REPORT = report({"barrier.grid": {**VIOLATED, "reason": 'é 𝄞 “a” // b, ] # "c" \\'}})
MODEL_A = ["--name", "Model A", "--driver", "acme", "--driver-info", "2.0"]
EXPECTATIONS = {"format": "gputraits-expectations", "format_version": 1,
                "traits": {"barrier": {"skip": True, "reason": "ours"}}}
SUITE = [{"id": "Spin", "threads": [[{"loc": 0, "check": 0, "jump": 0}],
                                    [{"loc": 0, "check": 0, "jump": 1, "exchange": 1}]]}]
PASTE = ('AdapterInfo { name: "Model A", vendor: 4660, device: 16, device_type: DiscreteGpu, '
         'driver: "acme", driver_info: "2.0", backend: Vulkan }')


def each_line(text, shape):
    return "".join(shape.format(line, number + 8) + "\n"
                   for number, line in enumerate(text.split("\n")))


def curl(text):
    return re.sub(r'"([^"\\“\n]*)"(?=[:,]|\n)(?<!\\")', r"“\1”", text)


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le"),
    "big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "fence": lambda text: f"# It hangs\n- [ ] {{see}}\n```json\n{text}\n```\nThanks".encode(),
    "quoted": lambda text: each_line(text, "> {0}").encode(),
    "ci": lambda text: each_line(text, "2027-01-02T07:00:{1}.12Z [job] {0}").encode(),
    "docker": lambda text: each_line(text, "#8 {1}.5 {0}").encode(),
    "colours": lambda text: each_line(text, "\033[1;39m{0}\033[0m").encode(),
    "progress": lambda text: b"[1/2] caf\xe9: []\r\033[K" + text.encode() + b"\nSaved [1].\n",
    "web page": lambda text: re.sub(r"(?m)^ +|(?<=:) ", "\xa0", text).encode(),
    "curly": lambda text: curl(text).encode(),
}
TYPED = {
    "comments": lambda text: ("// {\n/* [\n{ */" + text.replace("\n", ' // "a\n# ]\n')).encode(),
    "commas": lambda text: re.sub(r"(\n *[]}])", r",\1", text).encode(),
    "capitals": lambda text: re.sub(r'"[\w.]+":|true|"violated"|"vulkan"|"loop\.\w+"',
                                    lambda found: found[0].upper(), text).encode(),
}


def readers(home):
    """For each kind of file: a clean one, a command, and its exit code."""
    (home / "passed.json").write_text(json.dumps(report(id="passed")))
    (home / "failed.json").write_text(json.dumps(report({"barrier.grid": None}, id="failed")))
    check = ["check", "--json", "--baseline", home / "passed.json", "--report"]
    return {
        "show": (REPORT, ["show", "--json"], 0),
        "check": (REPORT, check, 1),
        "overrides": (json.loads(overrides({})), ["query", "--json", *MODEL_A, "--overrides"], 0),
        "expectations": (EXPECTATIONS, [*check, home / "failed.json", "--expectations"], 0),
        "suite": (SUITE, ["litmus", "classify", "--json"], 0),
        "paste": (PASTE, ["query", "--json", "--describe"], 0),
    }


def run_on(gputraits, content, *command, status=0):
    path = gputraits.home / "file"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return gputraits.run(*command, path, status=status)


def pretty(value):
    return json.dumps(value, indent=2, ensure_ascii=False)


@pytest.mark.parametrize("kind", ["show", "check", "overrides", "expectations", "suite", "paste"])
def test_a_file_gives_what_a_clean_one_does(gputraits, kind):
    value, command, status = readers(gputraits.home)[kind]
    text = value if kind == "paste" else pretty(value)
    expected = run_on(gputraits, text, *command, status=status).stdout
    typed = TYPED if kind in ("overrides", "expectations", "suite") else {}
    for name, change in {**SAVED, **typed}.items():
        assert change(text) != text.encode()
        assert run_on(gputraits, change(text), *command, status=status).stdout == expected, name


def test_import_takes_each_form_and_any_number_of_reports(gputraits):
    assert run_on(gputraits, pretty(REPORT), "import").stdout == "1 run added\n"
    # Enough to cross the reader's buffer many times.
    many = [REPORT] * 150
    for name, change in SAVED.items():
        for text in (pretty(many), "\n".join(map(pretty, many))):
            result = run_on(gputraits, change(text), "import")
            assert result.stdout == "0 runs added, 150 already saved\n", name
    line = json.dumps(REPORT)
    joined = f"\ufeff{line}{line}\n\ufeff[{line},]\nhost: [{line}] [ ]"
    assert run_on(gputraits, joined, "import").stdout == "0 runs added, 4 already saved\n"


def test_an_array_of_one_is_a_report(gputraits):
    assert (run_on(gputraits, pretty([REPORT]), "show").stdout
            == run_on(gputraits, pretty(REPORT), "show").stdout)


TEXT = pretty(REPORT)


@pytest.mark.parametrize("content, message", [
    (b"", "empty"),
    ("[]", "the array is empty"),
    ("No such file\n", "other text, where JSON was expected"),
    (each_line(TEXT, "// {0}"), "where JSON was expected"),
    ("/*" + TEXT, "line 1: a comment has no end"),
    (TEXT.encode("cp1252", "replace"), "not UTF-8"),
    (TEXT.replace('"id"', "“id”").encode("cp1252", "replace"), "line 4: not UTF-8"),
    (TEXT.encode("utf-16-le"), "unmarked UTF-16"),
    (TEXT.encode("utf-16") + TEXT.encode(), "UTF-8 after UTF-16"),
    (gzip.compress(TEXT.encode()), "compressed"),
    (TEXT + "\n" + TEXT, "one report was expected"),
    (TEXT[TEXT.index("\n      }"):] + "\n" + TEXT, "the start was cut off"),
    (TEXT.replace('"id"', "'id'"), "line 4: not valid JSON: a word lacks"),
    (TEXT.replace('  "id"', "warning: busy\n" + '  "id"'), "line 4: not valid JSON"),
    (TEXT.replace('"0.1.0",', '"0.1.0"'), "line 6: not valid JSON: expected a comma"),
    (TEXT.replace("Model A", "Model\nA"), "wrapped"),
    ("\n\n" + TEXT.replace('"seed": 1', '"seed": 1x'), "line 10, column"),
], ids=range(17))
def test_a_refusal_names_its_cause(gputraits, content, message):
    assert message in run_on(gputraits, content, "show", status=2).stderr


def test_no_rule_is_lost_after_a_misplaced_bracket(gputraits):
    text = overrides({"status": "holds"}, {}).replace('"ours"}, {', '"ours"}]}\n{')
    result = run_on(gputraits, text, "query", *MODEL_A, "--overrides", status=2)
    assert "line 2: more JSON" in result.stderr


@pytest.mark.parametrize("rule", ['{id: "b", when: {api: "vulkan"}}', "Also {'id': 'b'}"])
def test_no_rule_passes_for_prose(gputraits, rule):
    text = overrides({"status": "holds"}) + "\n" + rule
    result = run_on(gputraits, text, "query", *MODEL_A, "--overrides", status=2)
    assert "line 2: more JSON" in result.stderr


@pytest.mark.parametrize("first, rest", [("1. ", ""), ("- ", ""), ("> 1. ", "> ")])
def test_what_stands_before_the_first_line_alone_cuts_no_number(gputraits, first, rest):
    def figures(text):
        found = json.loads(run_on(gputraits, text, "show", "--json").stdout)
        return found["adapters"][0]["traits"]

    text = pretty(report({name: {"status": "measured", "value": value, "probe_version": 1}
                          for name, value in (("ours.a", 12.5), ("ours.b", -3))}))
    text = text.replace('"value": ', '"value":\n')
    assert figures(first + text.replace("\n", "\n" + rest)) == figures(text)


def test_curly_quotes_within_a_pasted_string_stay(gputraits):
    text = '{"comment": "a “b” c", "properties": {"deviceName": "A"}}'
    result = run_on(gputraits, text, "query", "--json", "--describe")
    assert json.loads(result.stdout)["identity"]["name"] == "A"


def test_utf16_that_was_cut_short_is_refused(gputraits, tmp_path):
    path = tmp_path / "report.json"
    path.write_bytes(TEXT.encode("utf-16")[:-1])
    assert "not valid UTF-16" in gputraits.run("import", path, status=2).stderr
