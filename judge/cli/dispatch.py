"""Run one command, and turn what goes wrong into a message and an exit status."""

import argparse
import contextlib
import errno
import importlib
import io
import os
import signal
import sys
import traceback

from judge.base.errors import JudgeError, UserError, suggestion
from judge.base.text import visible
from judge.cli.importing import quick_imports
from judge.cli.progress import showing_progress


def _fail(message: object, status: int) -> int:
    print(f"judge: {visible(str(message))}", file=sys.stderr)
    return status


def dispatch(commands: dict[str, str], name: str, words: list[str]) -> int:
    if name not in commands:
        return _fail(f"there is no command '{name}'. {suggestion(name, commands)}", 2)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # or it searches every installed package at each start
    try:
        with quick_imports():
            command = importlib.import_module(f"judge.cli.{name.replace('-', '_')}")
        summary = commands[name]
        parser = argparse.ArgumentParser(
            prog=f"judge {name}",
            description=f"{summary[0].upper()}{summary[1:]}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.configure(parser)
        with showing_progress():
            status: int = command.run(parser.parse_intermixed_args(words))
        sys.stdout.flush()
        return status
    except UserError as error:
        return _fail(error, 2)
    except JudgeError as error:
        return _fail(error, 1)
    except KeyboardInterrupt:
        with contextlib.suppress(OSError):  # the same Ctrl-C may have ended the reader of a pipe
            _fail("interrupted. Finished work is kept: run the same command to continue.", 130)
            sys.stdout.flush()
        os._exit(130)  # a normal exit would wait for a worker thread that is behind another judge's run
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return _fail(f"{where}the disk is full. Free some space and run the same command to continue.", 2)
        return _fail(f"{where}{error.strerror or error}.", 2)
    except Exception:
        traceback.print_exc()
        # Not Python's own status 1, which here means that the work was done.
        return _fail("this is a bug in judge, not your mistake. No grade was changed.", os.EX_SOFTWARE)
