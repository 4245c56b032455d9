"""For judge doctor: try the unit test frameworks and memcheck, each on a known good program."""

from dataclasses import dataclass
from typing import Literal

from judge.base.errors import JudgeError
from judge.languages.toolchain import MissingToolchain
from judge.languages.variants import PYTEST, VALGRIND, Variant
from judge.model.job import MIB, Case, File, Job, Limits, Suite, UnitTest, Verdict
from judge.tasks import Worker
from judge.tasks.case import run_case, try_build

_JUNIT = "public class SumTest {{ @org.junit.{}Test public void adds() {{ new Sum(); }} }}\n"
_JAVA = "Sum.java", "public class Sum {}\n"


@dataclass(frozen=True, slots=True)
class OptionalTool:
    name: str
    needs: Variant
    source: tuple[str, str]  # a file's name and its text
    framework: Literal["pytest", "junit4", "junit5"] | None = None
    tests: tuple[str, str] = ("", "")
    method: str = "SumTest::adds"


OPTIONAL_TOOLS = (
    OptionalTool(
        "junit4", Variant("java").using("junit4"), _JAVA, "junit4", ("SumTest.java", _JUNIT.format(""))
    ),
    OptionalTool(
        "junit5",
        Variant("java").using("junit5"),
        _JAVA,
        "junit5",
        ("SumTest.java", _JUNIT.format("jupiter.api.")),
    ),
    OptionalTool(
        "pytest",
        Variant("python").using(PYTEST),
        ("total.py", "VALUE = 1\n"),
        "pytest",
        ("test_total.py", "import total\n\ndef test_value():\n    assert total.VALUE\n"),
        "test_value",
    ),
    OptionalTool("memcheck", Variant("c").using(VALGRIND), ("nothing.c", "int main(void) { return 0; }\n")),
)


def _job(worker: Worker, tool: OptionalTool) -> Job:
    store, (name, source) = worker.store, tool.source
    empty, unit_test = store.put(b""), None
    if tool.framework:
        tests = File(tool.tests[0], store.put(tool.tests[1].encode()))
        unit_test = UnitTest(Suite(tool.framework, (tests,), store.put(tool.method.encode())), tool.method)
    # A problem names its jars, while pytest and Valgrind are added as a test runs.
    language = tool.needs.id if tool.needs.base == "java" else tool.needs.base
    program = worker.machine.languages.program({name: source.encode()}, store, language=language)
    case = Case(empty, empty, memcheck=unit_test is None, unit_test=unit_test)
    return Job(program, (case,), Limits(10, 256 * MIB))


def try_tool(worker: Worker, tool: OptionalTool) -> list[str]:
    try:
        worker.machine.toolchain(tool.needs.id)
    except JudgeError as error:
        return [tool.name, "missing" if isinstance(error, MissingToolchain) else "broken", str(error)]
    job = _job(worker, tool)
    if (build := try_build(worker, job.program)).failure:
        return [tool.name, "broken", f"{build.message} {build.output[:200]}"]
    outcome = run_case(worker, job, job.cases[0])
    return [tool.name, "ok" if outcome.verdict is Verdict.AC else "broken", outcome.message]
