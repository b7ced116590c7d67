"""The packages, and the man pages and completions in them."""

import os
import re
import subprocess

import pytest

from harness import BUILD, ROOT

PROGRAMS = [name for name in ("gputraits", "gputraits-server") if (BUILD / name).exists()]

# Each prints what Tab would offer at the end of the line in $1, given the script in $2.
SHELLS = {
    "bash": ("bash-completion/completions/gputraits", ["bash", "-c", r"""
        source "$2"; compopt() { ls; }
        COMP_LINE=$1 COMP_POINT=${#1}; _gputraits gputraits; printf '%s\n' "${COMPREPLY[@]}"
        """, "bash"]),
    "zsh": ("zsh/site-functions/_gputraits", ["zsh", "-fc", r"""
        _describe() { print -l -- ${${(P)2}%%:*} }; _files() { print -l * }; compset() {}
        words=("${(@s: :)1}"); CURRENT=$#words; fpath=($2:h); autoload _gputraits; _gputraits
        """, "zsh"]),
    "fish": ("fish/vendor_completions.d/gputraits.fish", ["fish", "--no-config", "-c", r"""
        source $argv[2]; complete --do-complete $argv[1] | cut -f1
        """]),
}


def output(*command, **setting):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **setting).stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(packages, tmp_path_factory):
    """The archive, unpacked."""
    folder = tmp_path_factory.mktemp("a prefix")
    output("tar", "-xf", *packages.glob("*.tar.gz"), "--strip-components=1", "-C", folder)
    return folder


def test_the_archive_probes_from_anywhere(gputraits, prefix):
    report = output(prefix / "bin/gputraits", "probe", "--only", "loop", cwd="/",
                    env=gputraits.environment(["swiftshader"]))
    assert "SwiftShader" in report
    assert set(os.listdir(prefix / "share/gputraits/schema")) == set(os.listdir(ROOT / "schema"))
    assert (prefix / "share/doc/gputraits/docs/../schema/report.schema.json").exists()
    assert (prefix / "include/gputraits/grid.glsl").exists()


def test_the_deb_has_debians_layout_and_names_what_it_loads(packages):
    if not os.path.exists("/etc/debian_version"):
        pytest.skip("a .deb is made only on Debian and its derivatives")
    (deb,) = packages.glob("*.deb")
    listing = output("dpkg-deb", "--contents", deb)
    for name in PROGRAMS:
        for path in (f"bin/{name}", f"share/man/man1/{name}.1.gz", "share/doc/gputraits/copyright",
                     f"share/zsh/vendor-completions/_{name}"):
            assert f" ./usr/{path}\n" in listing
    depends = output("dpkg-deb", "--field", deb, "Depends")
    for library in ("libvulkan1", "libuv1", "libsqlite3-0", "libcjson1"):
        assert library in depends
    assert ("libcurl4" in depends) == ("\n  submit " in output(BUILD / "gputraits", "--help"))


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_man_page_says_what_the_help_says(prefix, name):
    page = subprocess.run(["groff", "-man", "-Tutf8", "-ww", "-P-cbou", "-rLL=999n",
                           prefix / f"share/man/man1/{name}.1"], capture_output=True, text=True)
    assert (page.returncode, page.stderr) == (0, "")
    listing = output(BUILD / name, "--help").split("\nCommands\n")[1].split("\n\n")[0]
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", listing, re.M)
    assert commands
    text = " ".join(page.stdout.split())
    for command in commands:
        for line in output(BUILD / name, *command.split(), "--help").splitlines():
            if line not in ("Options", "Examples"):
                assert " ".join(line.removeprefix("Usage:").split()) in text


@pytest.mark.sanitize
@pytest.mark.parametrize("line, offers", [
    ("l", "list litmus"),
    ("w", ""),
    ("help pr", "probe"),
    ("litmus ", "classify run generate"),
    ("--db probe litmus r", "run"),
    ("probe --l", "--label --level"),
    ("probe --label list --l", "--level"),
    ("history --li", "--limit"),
    ("probe --level ", "quick standard thorough"),
    ("probe --level=t", "--level=thorough"),
    ("probe --only loop,ti", "loop,timing loop,tiling"),
    ("probe --seed ", ""),
    ("probe --json=", ""),
    ("table --format ", "json c rust"),
    ("export --format h", "html"),
    ("query lookback_by_t", "lookback_by_ticket"),
    ("traits loop.u", "loop.uncapped"),
    ("probe -o ", None),
    ("probe --db=", None),
    ("import a.json ", None),
    ("import -- -", None),
])
def test_what_may_follow(gputraits, line, offers):
    """None stands for the name of a file."""
    result = gputraits.run("--complete", *line.split(" "), status=int(offers is None))
    assert re.findall(r"^\S+", result.stdout, re.M) == (offers or "").split()
    assert result.stderr == ""


@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_offers_words_and_files(prefix, tmp_path, shell):
    script, command = SHELLS[shell]
    work = tmp_path / "work"
    work.mkdir()
    (work / "report.json").touch()
    setting = {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "HOME": tmp_path}
    lines = {"l": {"list", "litmus"}, "probe --lev": {"--level"},
             "table --format ": {"json", "c", "rust"}, "import ": {"report.json"}}
    if shell != "zsh":  # which splits the line itself, and not in the stand-in above
        lines |= {"query --name 'Apple M1' pers": {"persistent_threads"},
                  "table > rep": {"report.json"}}
    for line, offers in lines.items():
        assert set(output(*command, f"gputraits {line}", prefix / "share" / script, cwd=work,
                          env=setting).split()) == offers
