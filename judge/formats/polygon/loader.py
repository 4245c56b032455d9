"""A Polygon package -> Problem."""

import fnmatch
import re
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from judge.formats.foreign.package import Package
from judge.formats.groups import with_full_scores
from judge.formats.polygon import descriptor, groups
from judge.formats.polygon.descriptor import Element
from judge.model.job import MIB, Case, File, Program, Task, Tool, Verdict
from judge.model.problem import Problem, Recipe, Solution, Statement, Test

_OUTPUT_LIMIT = 256 * MIB
_LANGUAGES = {
    r"cpp\..*": "cpp",
    r"c\..*": "c",
    r"python\.pypy3.*": "pypy",
    r"python\.(2|pypy2).*": "python2",
    r"python\..*": "python",
    r"java[0-9.].*": "java",
    r"pas\..*": "pascal",
}
_FAILURES = (Verdict.WA, Verdict.PA, Verdict.TLE, Verdict.MLE, Verdict.OLE, Verdict.RE)
# By tag: the verdicts permitted beside AC, and whether one of them is required.
_TAGS: dict[str, tuple[tuple[Verdict, ...], bool]] = {
    "main": ((), False),
    "accepted": ((), False),
    "rejected": (_FAILURES, True),
    "wrong-answer": ((Verdict.WA, Verdict.PA), True),
    "presentation-error": ((Verdict.WA,), True),
    "time-limit-exceeded": ((Verdict.TLE,), True),
    "memory-limit-exceeded": ((Verdict.MLE,), True),
    "runtime-error": ((Verdict.RE,), True),
    "time-limit-exceeded-or-accepted": ((Verdict.TLE,), False),
    "time-limit-exceeded-or-memory-limit-exceeded": ((Verdict.TLE, Verdict.MLE), True),
}
_NATURAL_LANGUAGES = {
    "english": "en",
    "russian": "ru",
    "chinese": "zh",
    "greek": "el",
    "spanish": "es",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "polish": "pl",
    "portuguese": "pt",
    "ukrainian": "uk",
    "korean": "ko",
}
_PARTIAL_MARKS = re.compile(rb"""\b(quitp|_pc|_points)\b|["'](points|partially correct)\b""")
_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def load(package: Package) -> Problem:
    return _Reader(package, descriptor.read(package)).problem()


class _Reader:
    def __init__(self, package: Package, root: Element) -> None:
        self.package, self.root = package, root
        self.judging = root.one("judging")
        self._generators: dict[str, Program] = {}

    def problem(self) -> Problem:
        package, testset = self.package, self._testset()
        solutions, reference = self._solutions()
        checker = self._tool(self.root.one("assets/checker"))
        task = self._task()
        members = [
            (element, self._test(testset, element, number, task, reference))
            for number, element in enumerate(testset.all("tests/test"), 1)
        ]
        if len(members) != testset.one("test-count").number():
            raise testset.one("test-count").error(f"<tests> lists {len(members)} tests. Make the two agree.")
        stated = package.side_keys.full_score
        loaded = tuple(with_full_scores(group, stated) for group in groups.load(testset, members, stated))
        if task.interactor:
            # The files of an interactive sample are the interactor's, not the solver's.
            loaded = tuple(replace(group, sample=False) for group in loaded)
        names = {each.get("language"): each.get("value") for each in self.root.all("names/name")}
        statements, images = self._statements()
        graders = self._graders()
        problem = Problem(
            id=package.id,
            path=package.origin,
            title=names.get("english") or next(iter(names.values()), package.id),
            format="polygon",
            limits=package.limits(
                float(testset.one("time-limit").number() / 1000),
                int(testset.one("memory-limit").number()),
                _OUTPUT_LIMIT,
            ),
            groups=loaded,
            checker=checker,
            task=task,
            graders=graders,
            languages=tuple(graders) if any(grader.entry for grader in graders.values()) else (),
            statements=statements,
            images=images,
            aliases=tuple({self.root.get("short-name")} - {"", package.id}),
            reference=reference,
            solutions=solutions,
            validators=self._validators(),
        )
        return problem if stated else self._with_guessed_scale(problem)

    def _testset(self) -> Element:
        testsets = {testset.get("name"): testset for testset in self.judging.all("testset")}
        chosen = testsets.get("tests") or self.judging.one("testset")
        for name in testsets.keys() - {chosen.get("name")}:
            self.package.notes.append(f"The testset {name} is not used; only {chosen.get('name')} is graded.")
        return chosen

    def _task(self) -> Task:
        runs = [
            self.judging.get("run-count"),
            *(run.text for run in self.root.all("assets/interactor/runs/run")),
        ]
        if set(runs) - {"", "1"}:
            raise self.judging.refuse("a solution that is run twice (run-count)")
        if self.root.all("assets/scorer"):
            raise self.root.one("assets/scorer").refuse("a scorer program")
        if interactors := self.root.all("assets/interactor"):
            return Task("interactive", interactor=self._tool(interactors[0]))
        names = []
        for key, stream in (("input-file", "stdin"), ("output-file", "stdout")):
            names.append("" if self.judging.get(key) == stream else self.judging.get(key))
            if not re.fullmatch(r"(\w[\w.+-]*)?", names[-1]):
                raise self.judging.error(f"{key} must be a plain file name.")
        return Task(input_file=names[0] or None, output_file=names[1] or None)

    @cached_property
    def _resources(self) -> dict[str, str]:
        return {
            PurePosixPath(f.get("path")).name: f.get("path") for f in self.root.all("files/resources/file")
        }

    def _sources(self, source: Element) -> tuple[dict[str, bytes], str, str]:
        """A source with the resources that it names, such as testlib.h; its language; its own name."""
        sources = self.package.sources(source.get("path"))
        waiting = list(sources.values())
        while waiting:
            text = waiting.pop()
            for name in sorted(self._resources.keys() - sources.keys()):
                stem = re.escape(name.removesuffix(".py").removesuffix(".pas").encode())
                if re.search(rb"(?mi)^[ \t]*(#[ \t]*include|import|from|uses)\b.*\b%s\b" % stem, text):
                    added = self.package.sources(self._resources[name])
                    sources |= added
                    waiting += added.values()
        known = (name for code, name in _LANGUAGES.items() if re.fullmatch(code, source.get("type")))
        return sources, next(known, ""), PurePosixPath(source.get("path")).name

    def _tool(self, element: Element) -> Tool:
        if element.get("type") not in ("", "testlib"):
            raise element.refuse(f"a {element.tag} of type {element.get('type')}")
        source = element.one("source")
        program = self.package.required_program(source.get("path"), *self._sources(source))
        is_percent = self.judging.get("treat-points-from-checker-as-percent") == "true"
        is_percent = is_percent and not self.package.side_keys.full_score
        return Tool(program, "testlib", scale="percent" if is_percent else "points")

    def _with_guessed_scale(self, problem: Problem) -> Problem:
        kinds = {group.scoring for group in problem.groups}
        is_unpriced = any(not t.case.full_score for g in problem.groups if not g.sample for t in g.tests)
        consequences = {
            "A complete-group earns what its worst test earns, out of the group's points.": "min" in kinds,
            "No test has points, so anything short of full marks on every test earns nothing.": "all"
            in kinds,
            "Partial marks count for nothing on a test that has no points of its own.": is_unpriced,
        }
        said = " ".join(text for text, holds in consequences.items() if holds)
        advice = (
            "To say how many points a perfect output gets, write a line such as 'full_score: 10' in "
            f"{self.package.side_file()}."
        )
        for tool in (problem.checker, problem.task.interactor):
            if isinstance(tool, Tool) and said and self._gives_partial_marks(tool.program):
                self.package.notes.append(f"{tool.program.entry} gives partial marks. {said} {advice}")
                if tool.scale == "points" and kinds & {"min", "all"}:
                    problem = replace(problem, scale_advice=advice)
        return problem

    def _gives_partial_marks(self, program: Program) -> bool:
        own = (file for file in program.files if not file.name.lower().startswith("testlib"))
        return any(_PARTIAL_MARKS.search(self.package.store.read(file.digest)) for file in own)

    def _validators(self) -> tuple[Tool, ...]:
        sources = self.root.all("assets/validators/validator/source") + self.root.all(
            "assets/validator/source"
        )
        built = []
        for source in sources:
            with self.package.optional(source.get("path")):
                built.append(self.package.optional_program(source.get("path"), *self._sources(source)))
        return tuple(Tool(program, "testlib") for program in built if program)

    def _solutions(self) -> tuple[tuple[Solution, ...], Program | None]:
        solutions, reference = [], None
        for element in self.root.all("assets/solutions/solution"):
            source, tag = element.one("source"), element.get("tag")
            name = source.get("path")
            if tag not in _TAGS or element.all("extra-tags/extra-tag"):
                reason = "has tags for single groups" if tag in _TAGS else f"is tagged {tag}"
                self.package.left_out.append(f"{name}: it {reason}")
                if tag != "main":
                    continue
            if program := self.package.optional_program(name, *self._sources(source)):
                failures, is_required = _TAGS[tag]
                permitted = (Verdict.AC, *failures)
                solutions.append(
                    Solution(name, program, permitted=permitted, required=failures * is_required)
                )
                reference = program if tag == "main" else reference
        return tuple(solutions), reference

    def _graders(self) -> dict[str, Program]:
        """Resources that are built with solutions. One that names no language is a C++ header."""
        samples = {"cpp": "cpp.g++17", "c": "c.gcc", "python": "python.3", "pypy": "python.pypy3"}
        samples |= {"java": "java11", "pascal": "pas.fpc"}
        found: dict[str, dict[str, bytes]] = {}
        for file in self.root.all("files/resources/file"):
            if any(asset.get("name") == "solution" for asset in file.all("assets/asset")):
                patterns = re.split(r"[;,]", file.get("for-types") or "cpp.*")
                matching = [
                    n for n, kind in samples.items() if any(fnmatch.fnmatch(kind, p) for p in patterns)
                ]
                if not set(matching) <= {"c", "cpp"} or not matching:
                    feature = f"the grader for {file.get('for-types')}"
                    self.package.refuse_unless_waived(
                        "graders", file.where, feature, "only C and C++ programs are built with a grader"
                    )
                    continue
                for language in matching:
                    found.setdefault(language, {}).update(self.package.sources(file.get("path")))
        return {
            language: Program(
                language,
                self.package.files(sources),
                next((name for name, data in sources.items() if re.search(rb"\bmain\s*\(", data)), ""),
            )
            for language, sources in found.items()
        }

    def _path(self, testset: Element, tag: str, number: int) -> str:
        pattern = testset.one(tag)
        if not re.fullmatch(r"[^%]*%0?[0-9]?d[^%]*", pattern.text):
            raise pattern.error(f"{tag} must hold one %d, as in tests/%02d.")
        return pattern.text % number

    def _test(
        self, testset: Element, element: Element, number: int, task: Task, main: Program | None
    ) -> Test:
        package = self.package
        names = [self._path(testset, f"{side}-path-pattern", number) for side in ("input", "answer")]
        given, answer = (package.put(name) if package.has(name) else "" for name in names)
        fix = "is missing. Download the full (Linux) package from Polygon."
        if not answer and (task.interactor or main is None):
            raise package.error(names[1], fix)
        recipe = None
        if not given:
            name, *args = element.get("cmd").split() or [""]
            if element.get("from-file") or not (generator := self._generator(name)):
                raise package.error(names[0], fix)
            recipe = Recipe(tuple(args), generator=generator)
        group = ("--group", element.get("group")) if element.get("group") else ()
        validator_args = ("--testset", testset.get("name") or "tests", *group)
        origin = package.where(names[0]) if given else element.where
        return Test(str(number), Case(given, answer), origin, recipe=recipe, validator_args=validator_args)

    def _generator(self, name: str) -> Program | None:
        for source in self.root.all("files/executables/executable/source"):
            if name not in self._generators and PurePosixPath(source.get("path")).stem == name:
                self._generators[name] = self.package.required_program(
                    source.get("path"), *self._sources(source)
                )
        return self._generators.get(name)

    def _statements(self) -> tuple[tuple[Statement, ...], tuple[File, ...]]:
        statements = []
        images: dict[str, File] = {}
        for folder in self.package.names("statement-sections"):
            text = "\n\n".join(
                ("" if part == "legend" else f"\\section*{{{part.title()}}}\n") + self.package.text(name)
                for part in _SECTIONS
                if self.package.has(name := f"{folder}/{part}.tex")
            )
            language = folder.partition("/")[2]
            statements += (
                [Statement(_NATURAL_LANGUAGES.get(language, language), text, "latex")] if text else []
            )
            images |= {image.name: image for image in self.package.images(folder)}
        return tuple(sorted(statements, key=lambda each: each.language != "en")), tuple(images.values())
