"""The program from the Windows zip under Wine, beside the Linux build."""

import os
import subprocess
import zipfile

import pytest

from harness import Gputraits


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows(Gputraits):
    """Wine's Vulkan is Linux's underneath, so drivers and faults are chosen as they are there."""

    def __init__(self, home, program, wine):
        super().__init__(home)
        self.program, self.wine = program, wine

    def environment(self, **setting):
        environment = {**super().environment(**setting), **self.wine}
        del environment["GPUTRAITS_DB"], environment["TMPDIR"]
        return {**environment, **({"GPUTRAITS_DB": windows_path(self.db)} if self.db else {})}

    @staticmethod
    def command_for(program, *arguments):
        return ["wine", str(program),
                *(windows_path(word) if isinstance(word, os.PathLike) else str(word)
                  for word in arguments)]

    def command(self, *arguments):
        return self.command_for(self.program, *arguments)


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The environment of a fresh Wine, which fetches neither Mono nor Gecko. It does not load
    wgpu-native, since its Direct3D 12 cannot compile a kernel."""
    settings = {"WINEPREFIX": str(tmp_path_factory.mktemp("wine")), "WINEDEBUG": "-all",
                "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,wgpu_native=",
                # lavapipe's kernels crash unless the program has libm, which Wine's lacks.
                "LD_PRELOAD": "libm.so.6",
                **{name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY")}}
    quiet = {"env": {**os.environ, "LANG": "C.UTF-8", **settings}, "stdin": subprocess.DEVNULL,
             "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
    # Wine's services last as long as a program does, and are slow to start again.
    with subprocess.Popen(["wine", "notepad"], **quiet):
        yield settings
        subprocess.run(["wineserver", "--kill"], **quiet)


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "программы 程序"
    with zipfile.ZipFile(os.environ["GPUTRAITS_ZIP"]) as archive:
        archive.extractall(folder)
    (top,) = folder.iterdir()
    return top


@pytest.fixture
def windows(tmp_path, unpacked, wine):
    home = tmp_path / "Zoë中文"
    home.mkdir()
    return Windows(home, unpacked / "gputraits.exe", wine)


@pytest.fixture
def linux(tmp_path):
    home = tmp_path / "linux"
    home.mkdir()
    return Gputraits(home)
