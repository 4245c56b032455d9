"""interrupt.py FAULT REPORT CASES: rewrites copies of a report, each cut short one file operation later."""

import errno
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

from judge import report

OPERATIONS = {"open", "os.rename", "os.mkdir", "os.remove", "os.rmdir"}
FINISHED = 42


def strike_at(step, fault):
    steps = itertools.count()
    struck = []

    def hook(event, _):
        if event in OPERATIONS and next(steps) == step:
            struck.append(event)
            if fault == "ENOSPC":
                raise OSError(errno.ENOSPC, "No space left on device")
            os.kill(os.getpid(), getattr(signal, fault))

    sys.addaudithook(hook)
    return struck


def main(fault, old, new, cases):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    results = report.load(Path(new))
    report.write(results, Path(new), {"scores.csv": b"new"}, force=True)  # loads the templates once
    for step in range(500):
        out = shutil.copytree(old, Path(cases, str(step)))
        if os.fork() == 0:
            struck = strike_at(step, fault)
            try:
                report.write(results, out, {"scores.csv": b"new"})
            finally:
                os._exit(0 if struck else FINISHED)
        if os.waitstatus_to_exitcode(os.wait()[1]) == FINISHED:
            return
    sys.exit("the write never finished")


if __name__ == "__main__":
    main(*sys.argv[1:])
