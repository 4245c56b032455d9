"""python -m benchmarks [ROW...]"""

import sys
import tempfile
from pathlib import Path

from benchmarks import classes, fairness, overhead

ROWS = {
    "test": overhead.one_more_test,
    "class": classes.a_class,
    "checker": overhead.python_checker,
    "compare": overhead.comparison,
    "help": overhead.start_up,
    "scale": classes.scale,
    "fairness": fairness.busy_machine,
}

chosen = sys.argv[1:] or list(ROWS)
if not set(chosen) <= set(ROWS):
    sys.exit(f"The rows are: {' '.join(ROWS)}")
for name in chosen:
    print(name, flush=True)
    with tempfile.TemporaryDirectory() as folder:
        ROWS[name](Path(folder))
