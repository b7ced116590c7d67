"""slow_adapter.py TIMES: a quick run on each CPU driver, with every dispatch so many times slower.

One more run passes SwiftShader off as a GPU, whose submissions must stay short. Prints the longest
submissions and the advice, and fails on a false yes or a false violation.
"""

import concurrent.futures
import pathlib
import subprocess
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parents[1] / "cli"))
from harness import Gputraits, checked_report  # noqa: E402
from known_answers import NEVER_YES, falsehoods  # noqa: E402


def run(driver, kind, level, times):
    with tempfile.TemporaryDirectory() as home:
        gputraits, log = Gputraits(pathlib.Path(home)), pathlib.Path(home, "submissions.log")
        # lavapipe compiles a kernel inside its first dispatch, unless it has it cached.
        gputraits.probe(driver, level=level)
        faults = f"rename type={kind}; slow times={times} log={log}"
        result = subprocess.run(gputraits.command("probe", "--json", "--level", level), text=True,
                                env=gputraits.environment([driver], faults), capture_output=True)
        lengths = sorted((float(ms), kernel) for kernel, ms in
                         map(str.split, log.read_text().splitlines()))
    (adapter,) = checked_report(result.stdout)["adapters"]
    false = falsehoods(driver, adapter)
    print(f"{driver} as {kind}, {level}: {len(false)} false", *false,
          f"  {len(lengths)} submissions, {sum(ms for ms, _ in lengths) / 1000:.0f} s in all, "
          f"{sum(ms > 100 for ms, _ in lengths)} over 100 ms",
          *(f"  {ms:.0f} ms: {kernel}" for ms, kernel in lengths[:-4:-1]),
          *(f"  {name}: {advice['answer']}" for name, advice in adapter["advice"].items()),
          sep="\n", flush=True)
    return len(false)


def main(times):
    runs = [*((driver, "cpu", "quick") for driver in NEVER_YES),
            ("swiftshader", "discrete", "standard")]
    with concurrent.futures.ThreadPoolExecutor() as pool:
        return any(list(pool.map(lambda setting: run(*setting, times), runs)))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1])))
