"""python -m benchmarks [ROW...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import classes, fairness, labs, overhead, shipped

ROWS = {
    "test": overhead.one_more_test,
    "class": classes.a_class,
    "lab": labs.c_lab,
    "java": labs.java_class,
    "python": labs.python_class,
    "first": shipped.first_grading,
    "quick": shipped.quick_verify,
    "checker": overhead.python_checker,
    "compare": overhead.comparison,
    "help": overhead.start_up,
    "scale": classes.scale,
    "large-lab": labs.large_lab,
    "fairness": fairness.busy_machine,
}

chosen = sys.argv[1:] or list(ROWS)
if not set(chosen) <= set(ROWS):
    sys.exit(f"The rows are: {' '.join(ROWS)}")
if len(chosen) == 1:
    print(chosen[0], flush=True)
    with tempfile.TemporaryDirectory() as folder:
        ROWS[chosen[0]](Path(folder))
else:
    # A process for each row: a child's recorded peak memory starts at its parent's.
    for name in chosen:
        if status := subprocess.call([sys.executable, "-m", "benchmarks", name]):
            sys.exit(status)
