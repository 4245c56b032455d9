"""The toolchains and machines behind a grading's results, with any warning about them."""

from collections.abc import Sequence

from judge.base.errors import JudgeError
from judge.executors.register import Register
from judge.grading.engine import Engine
from judge.grading.evaluation import Graded
from judge.model.results import MachineInfo, ToolchainInfo
from judge.model.submission import MISSING_TOOLCHAIN, Notice, Submission
from judge.sandbox.detect import MODES


def _toolchain_info(engine: Engine, id: str, problem: str) -> ToolchainInfo:
    toolchain = engine.machine.toolchain(id)
    language = toolchain.language
    compile, run = (
        " ".join(text.replace("{shortcuts}", language.link).split())
        for text in (language.compile, language.run)
    )
    return ToolchainInfo(
        language.base_id, language.name, toolchain.version, compile, run, language.lexer, problem
    )


def toolchains_used(engine: Engine, graded: Sequence[Graded]) -> tuple[list[ToolchainInfo], list[Notice]]:
    found, notices = [], []
    for language in engine.languages:
        users: dict[tuple[str, str], list[Submission]] = {}
        for one in graded:
            if one.submission.program.language == language.id:
                variant = one.problem.variants.get(language.id, language.id)
                owner = "" if variant == language.id else one.problem.id
                users.setdefault((owner, variant), []).append(one.submission)
        for (owner, variant), submissions in sorted(users.items()):
            try:
                found.append(_toolchain_info(engine, variant, owner))
            except JudgeError as error:
                message = f"Not graded: {error}"
                notices += [
                    Notice(s.source, message, "warning", s.author.id, s.problem, MISSING_TOOLCHAIN)
                    for s in submissions
                ]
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
                f"The results come from different kinds of CPU ({'; '.join(models)}), "
                "so their times may not be comparable. To run every test again, add --fresh."
            )
    return machines, [Notice("cluster", warning, code="machines") for warning in warnings]


def weakest_sandbox(engine: Engine, machines: Sequence[MachineInfo]) -> str:
    modes = (machine.sandbox for machine in machines)
    return max(modes, key=[*MODES, "none"].index, default=engine.machine.sandbox.mode)
