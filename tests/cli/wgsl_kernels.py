"""The kernels' WGSL forms, as a back end would compile them."""

import functools
import subprocess

from harness import BUILD, ROOT

INCLUDE = ROOT / "include/gputraits"


@functools.cache
def kernels(dialect="naga"):
    text = subprocess.check_output([BUILD / "tests/wgsl/print_kernels", dialect], text=True)
    return dict(part.split("\n", 1) for part in text.split("\f")[1:])
