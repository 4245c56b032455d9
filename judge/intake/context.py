"""What every step of intake needs to know of the problems, the languages and the teacher's choices."""

from collections.abc import Iterable, Mapping

from judge.intake import file_kinds
from judge.intake.choices import IGNORE, Choices, choice_line
from judge.intake.problem_names import ProblemNames
from judge.intake.tree import Node
from judge.languages import Languages
from judge.model.problem import Problem
from judge.model.submission import Notice
from judge.store import Store
from judge.tasks.kinds.table import kind_of


class Context:
    def __init__(
        self,
        problems: Mapping[str, Problem],
        others: Iterable[str],
        only: str | None,
        choices: Mapping[str, str],
        store: Store,
        languages: Languages,
        attempts: str = "",
    ) -> None:
        self.attempts = attempts  # the rule of course.yaml, if any
        self.store, self.languages, self.only = store, languages, only
        self.names = ProblemNames(problems, others)
        self.wanted = {only: problems[only]} if only else problems
        self.choices = Choices(choices, self.names.ids, languages)
        # The problem for a source that is not named after any.
        self.default = only or (next(iter(problems)) if len(self.names.ids) == 1 else None)
        # By output-only problem: a file's name in lower case -> the name by which its test asks for it.
        self.outputs = {
            name: {
                given.lower(): test.case.output_names[0]
                for test in problem.tests
                for given in test.case.output_names
            }
            for name, problem in self.wanted.items()
            if not kind_of(problem.task).runs_program
        }

    def kind(self, node: Node) -> file_kinds.FileKind:
        return file_kinds.FileKind.OTHER if node.is_folder else file_kinds.kind_of(node.name, self.languages)

    def stem(self, node: Node, as_file: bool = False) -> str:
        return node.name if node.is_folder and not as_file else file_kinds.stem_of(node.name, self.languages)

    def is_clutter(self, node: Node) -> bool:
        return node.is_teachers or file_kinds.is_clutter(node.name, self.languages)

    def clutter_notice(self, node: Node) -> Notice:
        why = (
            "it holds your problems or reports"
            if node.is_teachers
            else "the system, an editor or a build tool made it"
        )
        return Notice(node.path, f"Left out: {why}.", "ignored", code="clutter")

    def is_output(self, node: Node) -> bool:
        return not node.is_folder and any(node.name.lower() in names for names in self.outputs.values())

    def no_author_notice(self, node: Node) -> Notice:
        """The notice for a file that lies among the authors' folders."""
        if not self.kind(node).may_be_work:
            message = "Left out: it is not source code, and is not in any student's folder."
            return Notice(node.path, message, "ignored", code="no-author")
        message = (
            "Not graded: it is not in any student's folder. Move it into its student's folder, or add a line "
            "under `files:` in course.yaml: "
            f"{choice_line(node.path, self.default or 'PROBLEM')} grades it as "
            f"the work of '{self.stem(node)}', and {choice_line(node.path, IGNORE)} leaves it out."
        )
        return Notice(node.path, message, "unsettled", code="no-author")
