"""The toolchains and machines behind a grading's results, with any warning about them."""

from collections.abc import Sequence

from judge.base.errors import JudgeError
from judge.executors.register import Register
from judge.grading.engine import Engine
from judge.grading.evaluation import Graded
from judge.model.results import MachineInfo, ToolchainInfo
from judge.model.submission import MISSING_TOOLCHAIN, Notice, Submission
from judge.sandbox.detect import MODES


def toolchains_used(
    engine: Engine, submissions: Sequence[Submission]
) -> tuple[list[ToolchainInfo], list[Notice]]:
    found, notices = [], []
    for language in engine.languages:
        users = [submission for submission in submissions if submission.program.language == language.id]
        if not users:
            continue
        try:
            version = engine.machine.toolchain(language.id).version
        except JudgeError as error:
            notices += [
                Notice(s.source, f"Not graded: {error}", "warning", s.author.id, s.problem, MISSING_TOOLCHAIN)
                for s in users
            ]
            continue
        shortcuts = language.static if engine.machine.shortcuts else ""
        compile, run = (
            " ".join(text.replace("{shortcuts}", shortcuts).split())
            for text in (language.compile, language.run)
        )
        found.append(ToolchainInfo(language.id, language.name, version, compile, run, language.lexer))
    return found, notices


def machines_used(engine: Engine, graded: Sequence[Graded]) -> tuple[list[MachineInfo], list[Notice]]:
    """A cached result may come from a machine that took no part this time."""
    names = {outcome.machine for one in graded for outcome in one.evaluation.score.outcomes.values()}
    machines, warnings = list(engine.executor.machines()), engine.executor.warnings()
    already_warned = len({machine.cpu for machine in machines}) > 1
    if earlier := names - {"", *(machine.name for machine in machines)}:
        machines += Register(engine.store, engine.machine.info()).describe(earlier)
        models = sorted({machine.cpu for machine in machines if machine.name in names})
        if len(models) > 1 and not already_warned:
            warnings.append(
                f"The results come from unlike CPUs ({'; '.join(models)}). --fresh runs every test again."
            )
    return machines, [Notice("cluster", warning, code="machines") for warning in warnings]


def weakest_sandbox(engine: Engine, machines: Sequence[MachineInfo]) -> str:
    modes = (machine.sandbox for machine in machines)
    return max(modes, key=[*MODES, "none"].index, default=engine.machine.sandbox.mode)
