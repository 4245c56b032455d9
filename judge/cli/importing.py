"""Import without the garbage collector, whose passes over new modules are up to a fifth of the time."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def quick_imports() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # modules live to the end, so later passes need not visit them either
        gc.enable()
