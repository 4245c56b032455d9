"""Evaluate one expression in a student's module: `make_call.py MODULE_FILE CALL_FILE RESULT_FILE ARGS...`.

The result is one line, `returned`, `missing` with a name or `raised` with the exception's classes, and then
a literal or the exception's message. The expected result is never here, so nothing is gained by forging it.
"""

import builtins
import dis
import importlib.machinery
import importlib.util
import os
import sys
from types import CodeType
from typing import Any

_HUGE = 10**4000  # Python refuses to print or read much longer numbers, except in hexadecimal
_DEEPEST = 150  # Python parses nothing much deeper


def literal(value: Any, outer: tuple[int, ...] = ()) -> str:
    """Only built-in types speak for a value: the methods of a student's class are not asked."""
    kind = type(value)
    if value is None or kind is bool:
        return repr(value)
    if issubclass(kind, int):
        return int.__repr__(value) if int.__abs__(value) < _HUGE else hex(int.__int__(value))
    for plain in (float, complex, str, bytes):
        if issubclass(kind, plain):
            return plain.__repr__(value)
    if id(value) in outer or len(outer) > _DEEPEST:
        return f"<endless {kind.__name__}>"
    outer += (id(value),)
    if issubclass(kind, dict):
        pairs = (f"{literal(key, outer)}: {literal(item, outer)}" for key, item in dict.items(value))
        return "{" + ", ".join(pairs) + "}"
    containers: tuple[Any, ...] = list, tuple, set, frozenset
    for container in containers:
        if issubclass(kind, container):
            items = [literal(item, outer) for item in container.__iter__(value)]
            if container is list:
                return "[" + ", ".join(items) + "]"
            if container is tuple:
                return "(" + ", ".join(items) + "," * (len(items) == 1) + ")"
            return "{" + ", ".join(sorted(items)) + "}" if items else "set()"
    return f"<{kind.__name__} object>"


def load(path: str) -> Any:
    """Under its own name, so that what stands below `if __name__ == "__main__":` does not run."""
    name = os.path.splitext(os.path.basename(path))[0]
    loader = importlib.machinery.SourceFileLoader(name, path)
    spec: Any = importlib.util.spec_from_file_location(name, path, loader=loader)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def report(error: BaseException) -> str:
    """Prints the traceback without this file's frames."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith((__file__, "<")):
        frames = frames.tb_next
    sys.__excepthook__(type(error), error.with_traceback(frames), frames)
    return " ".join(kind.__name__ for kind in type(error).__mro__) + f"\n{error}"


def names_in(code: CodeType) -> list[str]:
    """Those that the code looks up in its module."""
    own = [step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_NAME", "LOAD_GLOBAL")]
    return own + [name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)]


def missing_name(call: CodeType, defined: dict[str, Any]) -> str:
    """If the call uses nothing of the student's, a built-in such as `pow` would pass the test for them."""
    names = names_in(call)
    assigned = {step.argval for step in dis.get_instructions(call) if step.opname.startswith("STORE")}
    unknown = [name for name in names if name not in (*defined, *assigned) and not hasattr(builtins, name)]
    return next(iter(unknown or ([] if any(name in defined for name in names) else names)), "")


def main() -> None:
    entry, call_file, result_file = sys.argv[1:4]
    path = os.path.join(os.path.dirname(sys.path[0]), entry)
    sys.path[0], sys.argv = os.path.dirname(path), [path, *sys.argv[4:]]
    result_file = os.path.abspath(result_file)
    with open(call_file, encoding="utf-8") as file:
        call = compile(file.read(), "<call>", "eval")
    os.remove(call_file)
    stage = "unloaded"
    try:
        module = load(path)
        stage = "raised"
        if name := missing_name(call, vars(module)):
            result = f"missing {name}"
        else:
            result = "returned\n" + literal(eval(call, vars(module)))
    except MemoryError:
        raise
    except BaseException as error:
        result = f"{stage} {report(error)}"
    with open(result_file, "w", encoding="utf-8", errors="backslashreplace") as written:
        written.write(result)
    os._exit(0)  # a thread that is still running must not cost the test


if __name__ == "__main__":
    main()
