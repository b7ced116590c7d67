"""stopwatch.py OUTPUT COMMAND...: runs it once, with its standard output going to a file, and
prints its exit code, wall seconds, CPU seconds and peak KiB, those of its workers included.

A child's peak memory is never less than what its parent held when it forked. So this is a process
of its own, to be run with `python3 -IS`, and imports next to nothing.
"""

import os
import sys
import time

output = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
began = time.perf_counter()
child = os.fork()
if not child:
    os.dup2(output, 1)
    os.execv(sys.argv[2], sys.argv[2:])
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), time.perf_counter() - began,
      usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
