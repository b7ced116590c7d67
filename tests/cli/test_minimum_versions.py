"""A library that is too old stops the configuration, and not the build."""

import os
import subprocess

from harness import ROOT


def test_an_old_libuv_is_refused_by_name(tmp_path):
    (tmp_path / "libuv.pc").write_text("Name: libuv\nDescription: old\nVersion: 1.42.0\n")
    result = subprocess.run(["cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path / "build"],
                            env={**os.environ, "PKG_CONFIG_PATH": str(tmp_path)},
                            capture_output=True, text=True)
    assert result.returncode and "libuv>=1.43" in result.stdout + result.stderr
