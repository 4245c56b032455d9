"""Run a student's program so that an uncaught exception aborts it: `run_main.py FILE ARGS...`.

Python itself would exit with status 1, and print what a program that handles the error can print too.
"""

import os
import sys
from types import ModuleType, TracebackType


def abort(kind: type[BaseException], error: BaseException, frames: TracebackType | None) -> None:
    try:
        while frames and frames.tb_frame.f_code.co_filename == __file__:
            frames = frames.tb_next
        sys.__excepthook__(kind, error.with_traceback(frames), frames)
        sys.stdout.flush()
    finally:
        os.abort()


def main() -> None:
    path = os.path.join(os.path.dirname(sys.path[0]), sys.argv[1])
    sys.path[0], sys.argv, sys.excepthook = os.path.dirname(path), [path, *sys.argv[2:]], abort
    program = ModuleType("__main__")
    program.__file__ = path
    sys.modules["judge_driver"], sys.modules["__main__"] = sys.modules["__main__"], program
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec")
    exec(code, vars(program))


if __name__ == "__main__":
    main()
