"""judge doctor: try the sandbox, every language and the cores of this machine."""

import argparse
import time

from judge.base.errors import JudgeError
from judge.base.progress import step
from judge.base.text import count, one_line
from judge.cli import cluster, options
from judge.cli.optional_tools import OPTIONAL_TOOLS, try_tool
from judge.cli.table import print_table
from judge.grading import Engine
from judge.languages import Language
from judge.languages.toolchain import MissingToolchain
from judge.model.job import MIB, Limits
from judge.tasks import Worker
from judge.tasks.admission import free_memory
from judge.tasks.probe import BrokenToolchain, check_toolchain
from judge.tasks.tools.programs import run_tool

_MODES = {
    "namespaces": "namespaces and seccomp",
    "landlock": "Landlock and seccomp",
    "none": "none (--no-sandbox): programs run with your own rights",
}
_SPIN = b"for _ in range(12_000_000): pass\n"

_EPILOG = """\
examples:
  judge doctor                             check this machine
  judge doctor --cluster tls://head:8786   check each worker of a cluster

The exit status is 1 if a language is installed but broken; with --cluster,
if a worker cannot be used or lacks a language.
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    options.add_engine_options(parser)
    cluster.add_options(parser)


def _try_language(worker: Worker, language: Language) -> list[str]:
    try:
        version = worker.machine.toolchain(language.id).version
        check_toolchain(worker, language.id, compiling=True)
    except MissingToolchain as error:
        return [language.id, "missing", str(error)]
    except JudgeError as error:
        return [language.id, "broken", error.reason if isinstance(error, BrokenToolchain) else str(error)]
    allowance = (
        f"; gets {language.allowance_mb} MB on top of the memory limit" if language.allowance_mb else ""
    )
    return [language.id, "ok" if language.probe else "untried", version + allowance]


@step("Timing the cores")
def _try_cores(engine: Engine) -> str:
    """Runs one busy loop alone, then one on every worker at once."""
    program = engine.languages.program({"spin.py": _SPIN}, engine.store, language="python")

    def spin(worker: Worker, _: object) -> float:
        return run_tool(worker, program, limits=Limits(30, 256 * MIB)).facts.cpu_s

    (alone,) = engine.map(spin, [0])
    started = time.monotonic()
    together = engine.map(spin, range(engine.workers))
    speed = sum(together) / (time.monotonic() - started)
    slowdown = max(together) / alone
    found = (
        f"{engine.workers} at once got {speed:.1f} cores; "
        f"a program took {slowdown:.2f} times as long as alone"
    )
    if slowdown > 1.3 or speed < 0.7 * engine.workers:
        return f"{found}; the machine is busy or its cores are shared, so consider a smaller -j"
    return found


def run(args: argparse.Namespace) -> int:
    with options.open_engine(args) as engine:
        if remote := cluster.attach(args, engine):
            return cluster.show_workers(remote)
        sandbox, machine = engine.machine.sandbox, engine.machine.info()
        print(f"Sandbox:  {_MODES[sandbox.mode]}")
        for mode, reason in sandbox.refused.items():
            print(f"          not {mode}: {one_line(reason)}")
        cores = count(machine.cores, "physical core")
        print(f"Machine:  {machine.cpu}, {cores}, {free_memory() // MIB:,} MB free")
        try:
            print(f"Workers:  {_try_cores(engine)}")
        except JudgeError as error:
            print(f"Workers:  not measured: {one_line(str(error))}")
        print(f"Cache:    {one_line(str(engine.store.root.parent))}\n")
        rows = engine.map(_try_language, engine.languages)
        print_table([["language", "state", "compiler or interpreter"], *rows])
        print(flush=True)
        # Only some problems need these, so they do not decide the exit status.
        print_table([["optional", "state", ""], *engine.map(try_tool, OPTIONAL_TOOLS)])
    return int(any(state == "broken" for _, state, _ in rows))
