"""Helps a test to act on a run while it is going."""

import contextlib
import pathlib
import signal
import subprocess
import time


def wait_for(condition, what):
    give_up = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up, f"waited in vain for {what}"
        time.sleep(0.005)


def entries(gputraits):
    """The files of this test's journals."""
    return list(gputraits.home.glob("**/journal-*/*"))


def living(gputraits):
    """The IDs of the processes that run with this test's home folder."""
    found = []
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"\0HOME={gputraits.home}\0".encode() in b"\0" + (process / "environ").read_bytes():
                found.append(int(process.name))
    return found


@contextlib.contextmanager
def probing(gputraits, *options, drivers=("swiftshader",), on_hangup=signal.SIG_DFL, **setting):
    """A quick run of two cheap families, as a job of its own, like one started from a shell."""
    command = gputraits.command("probe", "--json", "--level", "quick", "--only", "timing", *options)
    with subprocess.Popen(command, env=gputraits.environment(drivers=drivers, **setting), text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True,
                          preexec_fn=lambda: signal.signal(signal.SIGHUP, on_hangup)) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def hung_in_timing(gputraits, *options, faults="", **setting):
    """Such a run, once it has finished `loop` and its driver has hung."""
    mark = gputraits.home / "hung"
    mark.unlink(missing_ok=True)
    with probing(gputraits, *options, faults=f"{faults}; hang kernel=timing_ mark={mark}",
                 **setting) as process:
        wait_for(mark.exists, "the driver to hang")
        yield process
