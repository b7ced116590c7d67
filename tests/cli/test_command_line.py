"""The parser, the help and the manual."""

import json
import re
import subprocess

import pytest

from harness import ROOT

pytestmark = pytest.mark.sanitize


def section(text, title):
    return text.split(f"\n{title}\n")[1].split("\n\n")[0]


def commands(gputraits):
    listing = section(gputraits.run("--help").stdout, "Commands")
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", listing, re.M)


def options(gputraits, command):
    """Each option in a command's help, with the name of its value."""
    listing = section(gputraits.run(*command.split(), "--help").stdout, "Options")
    return dict(re.findall(r"^  (?:-\w, |    )(--[a-z-]+) ([A-Z]*)", listing, re.M))


def test_the_parser_has_the_options_of_the_help_and_no_others(gputraits):
    table = (ROOT / "src/cli/options.c").read_text()
    helped = {}
    for command in commands(gputraits):
        helped.update(options(gputraits, command))
        assert "\nExamples\n" in gputraits.run("help", *command.split()).stdout
    assert set(helped) == {f"--{name}" for name in re.findall(r'\] =\s+{"([a-z-]+)"', table)}
    for option, value in helped.items():
        complaint = gputraits.run(f"{option}=", status=2).stderr
        assert ("needs a value" if value else "takes no value") in complaint


@pytest.mark.parametrize("line, message", [
    ("shwo", "did you mean 'show'?"),
    ("histo", "did you mean 'history'?"),
    ("frobnicate", "unknown command 'frobnicate'; --help"),
    ("show --verbos", "did you mean '--verbose'?"),
    ("show -json", "did you mean '--json'?"),
    ("show --all", "show has no option --all"),
    ("show a b", "unexpected argument 'b'"),
    ("probe quick", "put --level before it"),
    ("table rust", "put --format before it"),
    ("check old.json", "put --baseline before it"),
    ("check --baseline old.json new.json", "see 'gputraits check --help'"),
    ("probe -o page.html", "'gputraits export -o page.html' does"),
    ("export -o table.h", "'gputraits table -o table.h' does"),
    pytest.param("probe --label " + "x" * 257, "at most 256 bytes", id="a long label"),
    ("history -n 0", "from 1 to 4294967295"),
    ("history -n -1", "from 1 to 4294967295"),
    ("history --limit=4294967297", "from 1 to 4294967295"),
    ("history -n3x", "not '3x'"),
    ("history -n 1 -n 2", "given twice"),
    ("export -o --all", "needs a value"),
    ("export --format xml", "takes one of json"),
    ("export --all abc", "not both"),
    ("traits loop.uncaped", "did you mean 'loop.uncapped'?"),
    ("show -- --json", "starts with '--json'"),
    ("\033[2J", "\\x1b[2J"),
])
def test_a_mistake_gets_one_helpful_line(gputraits, line, message):
    result = gputraits.run(*line.split(), status=2)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


@pytest.mark.parametrize("name, options, text", [
    ("table.h", [], "#define"), ("TABLE.RS", [], "pub fn"), ("table.txt", [], '"format"'),
    ("table.h", ["--format", "Rust"], "pub fn"), ("table.html", ["--format", "c"], "#define"),
])
def test_the_extension_chooses_the_format_unless_told(gputraits, tmp_path, name, options, text):
    gputraits.run("table", "-o", tmp_path / name, *options)
    assert text in (tmp_path / name).read_text()


def test_only_takes_an_advice_for_its_families(gputraits):
    report = gputraits.probe("lavapipe", only="fixed_subgroup_width, fence")
    assert report["families"] == ["loop", "subgroup", "fence"]
    assert report["adapters"][0]["advice"]["fixed_subgroup_width"]["answer"] == "yes"


def test_a_dry_run_needs_no_repository(gputraits):
    assert "probe" in gputraits.run("submit", "--dry-run", status=2).stderr
    report = gputraits.probe("lavapipe", only="loop")
    assert json.loads(gputraits.run("submit", "--dry-run").stdout)["id"] == report["id"]


def test_version_and_bare_call(gputraits):
    assert re.fullmatch(r"gputraits \d+\.\d+\.\d+\n", gputraits.run("--version").stdout)
    assert gputraits.run("version").stdout == gputraits.run("--version").stdout
    assert "Usage:" in gputraits.run(status=2).stderr


@pytest.mark.parametrize("command", ["--version", "traits"])
def test_a_failed_write_is_noticed(gputraits, command):
    with open("/dev/full", "w") as full:
        result = subprocess.run(gputraits.command(command), env=gputraits.environment(),
                                stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 6
    assert result.stderr == "gputraits: cannot write standard output: No space left on device\n"
