"""The packages, and the library, man pages and completions in them."""

import os
import re
import shlex
import subprocess

import pytest

from dependent import assert_it_measures, build_application, needed, output
from harness import BUILD, ROOT

PROGRAMS = [name for name in ("gputraits", "gputraits-server") if (BUILD / name).exists()]
EXAMPLE = "share/doc/gputraits/examples/first_launch/first_launch.c"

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


@pytest.mark.parametrize("linking", [[], ["--static"]], ids=["shared", "static"])
def test_pkg_config_gives_a_program_that_runs(gputraits, prefix, tmp_path, linking):
    flags = shlex.split(output("pkg-config", *linking, "--cflags", "--libs", "gputraits", "vulkan",
                               env={**os.environ, "PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}))
    if linking:
        flags[flags.index("-lgputraits")] = "-l:libgputraits.a"
    output("cc", prefix / EXAMPLE, *flags, cwd=tmp_path)
    assert_it_measures(gputraits, tmp_path / "a.out")


def test_the_library_is_small_and_needs_little(prefix):
    assert (prefix / "lib/libgputraits.so").stat().st_size < 1_000_000
    assert needed(prefix / "lib/libgputraits.so") <= {"c", "m", "cjson"}


def test_find_package_gives_each_form(gputraits, prefix, tmp_path):
    version = re.search(r"\d+\.\d+", output(BUILD / "gputraits", "--version"))[0]
    build = build_application(tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}",
                              f"-DVERSION={version}")
    for form in ("gputraits", "static"):
        assert_it_measures(gputraits, build / f"with_{form}")


def test_the_deb_has_debians_layout_and_names_what_it_loads(gputraits, packages, tmp_path):
    if not os.path.exists("/etc/debian_version"):
        pytest.skip("a .deb is made only on Debian and its derivatives")
    (deb,) = packages.glob("*.deb")
    listing = output("dpkg-deb", "--contents", deb)
    for name in PROGRAMS:
        for path in (f"bin/{name}", f"share/man/man1/{name}.1.gz", "share/doc/gputraits/copyright",
                     f"share/zsh/vendor-completions/_{name}"):
            assert f" ./usr/{path}\n" in listing
    for path in ("lib/libgputraits.a", "lib/cmake/gputraits/gputraits-config.cmake",
                 "include/gputraits/gputraits.h"):
        assert f" ./usr/{path}\n" in listing
    output("dpkg-deb", "--raw-extract", deb, tmp_path / "root")
    assert "ldconfig" in (tmp_path / "root/DEBIAN/postinst").read_text()
    flags = output("pkg-config", "--cflags", "--libs", "vulkan",
                   tmp_path / "root/usr/lib/pkgconfig/gputraits.pc")
    assert "rpath" not in flags
    output("cc", tmp_path / "root/usr" / EXAMPLE, *shlex.split(flags),
           f"-Wl,-rpath,{tmp_path}/root/usr/lib", cwd=tmp_path)
    assert_it_measures(gputraits, tmp_path / "a.out")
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
