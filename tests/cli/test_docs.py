"""The pages: their links lead somewhere, and the commands, options and traits in them exist."""

import functools
import json
import re
import shlex
import subprocess

import markdown_it
import pytest

from harness import BUILD, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md")),
         *sorted(ROOT.glob("tests/*/README.md"))]
# The name is not a call where pkg-config is asked about it, or where Cargo.toml assigns to it.
CALL = re.compile(r"(?:^|[ (']|build/|\./)(?<!--libs )(gputraits(?:-server)?)(?:\.exe)? +(?!=)"
                  r"([^|;&<>\n]*)", re.M)
# A placeholder, the text that is signed, and two options that the help leaves out.
UNLISTED = ("COMMAND", "v1", "--manual", "--complete")


def output(program, *words):
    result = subprocess.run([BUILD / program, *words], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@functools.cache
def commands(program):
    """Each command with its options; under "", those that need no command."""
    listing = output(program, "--help").split("\nCommands\n")[1].split("\n\n")[0]
    names = ["", *re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", listing, re.M)]
    pattern = re.compile(r"^  (?:(-\w), |    )(--[a-z-]+)", re.M)
    return {name: {form for forms in pattern.findall(output(program, *name.split(), "--help"))
                   for form in forms} for name in names}


@functools.cache
def tokens(page):
    blocks = markdown_it.MarkdownIt().enable("table").parse(page.read_text())
    return [token for block in blocks for token in (block, *(block.children or []))]


def anchors(page):
    titles = [title.content for opening, title in zip(tokens(page), tokens(page)[1:])
              if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """Each link within the project, as a path and an anchor."""
    targets = [token.attrs.get("href") or token.attrs.get("src") for token in tokens(page)]
    targets += re.findall(r'<img src="([^"]+)"', page.read_text())
    parts = [target.partition("#") for target in targets if target and "://" not in target]
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in parts]


def calls(page):
    """Each program's name and arguments, in a block of commands or in a sentence."""
    for token in tokens(page):
        text = re.sub(r" +#.*", "", token.content.replace("\\\n", " "))
        if token.type == "code_inline" and text.split(" -")[0] in commands("gputraits"):
            text = f"gputraits {text}"
        if token.type == "code_inline" or token.info in ("sh", "bat"):
            yield from CALL.findall(text)


def faults_of(program, line):
    words = [word.strip("[]'").split("=")[0] for word in line.split()]
    if not (BUILD / program).exists() or not words or words[0] in UNLISTED:
        return []
    known = commands(program)
    name = next(name for name in (" ".join(words[:2]), words[0], "") if name in known)
    if not name and not words[0].startswith("-"):
        return [words[0]]
    return [word for word in words if re.match(r"--?[a-z]", word) and word not in known[name]]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_page_names_only_what_exists(page):
    for path, anchor in links(page):
        assert path.exists(), path
        assert not anchor or anchor in anchors(path), f"{path.name}#{anchor}"
    for program, line in calls(page):
        assert not faults_of(program, line), f"{program} {line}"


def test_the_traits_in_the_pages_exist():
    traits = json.loads(output("gputraits", "traits", "--json"))["traits"]
    families = "|".join({trait["family"] for trait in traits.values()})
    shape = re.compile(rf"({families})\.\w\w\w+")
    named = {token.content for page in PAGES for token in tokens(page)
             if token.type == "code_inline" and shape.fullmatch(token.content)}
    assert len(named) > 20
    assert {name for name in named if not name.endswith((".comp", ".glsl"))} <= set(traits)


def test_each_family_has_one_section():
    traits = json.loads(output("gputraits", "traits", "--json"))["traits"]
    sections = [name for page in ROOT.glob("docs/probes/*.md")
                for name in re.findall(r"^## ([a-z0-9_]+)$", page.read_text(), re.M)]
    assert sorted(sections) == sorted({trait["family"] for trait in traits.values()})


def test_every_page_is_in_a_table_of_contents():
    listed = {path for index in ("README.md", "docs/probes/README.md")
              for path, _ in links(ROOT / index)}
    assert set(ROOT.glob("docs/**/*.md")) <= listed


@pytest.mark.parametrize("program", [name for name in ("gputraits", "gputraits-server")
                                     if (BUILD / name).exists()])
def test_the_examples_of_the_help_parse(program):
    for name in commands(program):
        examples = output(program, *name.split(), "--help").split("\nExamples\n")[1]
        for _, line in CALL.findall("\n".join(re.findall(r"^  (\S.*)", examples, re.M))):
            assert not faults_of(program, line), line
            output(program, *shlex.split(line), "--help")


def test_a_wrong_command_or_option_would_be_noticed():
    assert ("gputraits", "export -o report.html") in {
        (program, line.strip()) for program, line in calls(ROOT / "docs/probing.md")}
    assert faults_of("gputraits", "exprot -o x") == ["exprot"]
    assert faults_of("gputraits", "litmus run x --json --level quick") == ["--level"]
