"""Tells the folders of several students from those of one student, by their names and by what they hold."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack

from judge.base.text import count
from judge.intake.authors import AuthorWork
from judge.intake.context import Context
from judge.intake.decisions import Holdings, Place
from judge.intake.handin import Handin
from judge.intake.problem_names import words
from judge.intake.selection import whole_programs
from judge.intake.tree import Node
from judge.intake.uploads import Unpacker
from judge.model.submission import Author, Notice

# Folders of a project, which are nobody's name.
PROJECT_FOLDERS = {
    *("src", "source", "sources", "code", "lib", "include", "bin", "obj", "build", "out", "target"),
    *("test", "tests", "old", "backup", "docs"),
}
# With a number or alone, these name a piece of work or a version of it.
_WORK_WORDS = {
    *PROJECT_FOLDERS,
    *("part", "week", "lab", "ex", "exercise", "task", "problem", "question", "hw", "homework", "assignment"),
    *("project", "main", "version", "v", "new", "final", "draft", "copy", "try", "attempt"),
    *("app", "proj", "untitled", "tools", "util", "utils", "scripts", "example", "examples", "demo", "data"),
}
_SAMPLE = 12


def is_personal(name: str, context: Context) -> bool:
    """Whether it may be a person's name or number, unlike `src`, `part 2` or `totem-old`."""
    if context.attempts and context.names.attempt_in(name) in range(100):
        return False
    named = context.names.find(name)
    telling = {word for word in words(name) if not word.isdigit() or len(word) > 2}  # `hw1_1001` is somebody
    of_problems = {word for problem in named.problems for word in words(problem)}
    return not named.exact and (not telling or bool(telling - _WORK_WORDS - of_problems))


def solvers(nodes: Sequence[Node], context: Context) -> int:
    """How many of the first few hold a whole program of their own for one and the same problem."""
    author = Author("", "")
    person = AuthorWork(author, [Handin(author, node, node.name) for node in nodes[:_SAMPLE]])
    with ExitStack() as opened:
        programs = whole_programs(Unpacker(context, person, opened), context)
    problems = {upload.problem for upload in programs}
    holders = (
        {one.handin.node for one in programs if one.problem in (None, problem)} for problem in problems
    )
    return max(map(len, holders), default=0)


def _branches(places: Iterable[Place], is_own: Callable[[str], bool]) -> int:
    """The most subfolders with such names that any one folder has, on the way to these places."""
    inside = defaultdict(set)
    for place in places:
        for depth, name in enumerate(place):
            if is_own(name):
                inside[place[:depth]].add(name)
    return max(map(len, inside.values()), default=0)


def merge_warnings(holdings: dict[AuthorWork, Holdings], context: Context) -> Iterator[Notice]:
    """For each author who may be several students."""
    users = Counter(name for own in holdings.values() for name in {n for place in own.places for n in place})
    many = max(2, len(holdings))

    def is_own(name: str) -> bool:
        """A name that other authors use too is that of an exercise."""
        return users[name] == 1 and is_personal(name, context)

    def signs(own: Holdings) -> Iterator[str]:
        for problem in context.wanted:
            rivals = [upload for upload in own.programs if upload.problem in (None, problem)]
            named = sum(bool(upload.problem) for upload in rivals)
            if any(upload.choice for upload in rivals):
                continue
            if named > many or (named and _branches((one.folders for one in rivals), is_own) > 1):
                yield f"{count(len(rivals), 'program')} that could be for {problem}"
        # Among many authors, a few such folders are just one student's projects.
        if (folders := _branches(own.places, is_own)) >= many:
            yield f"{folders} folders that could be named after people"

    for person, own in holdings.items():
        if not person.author.platform and (sign := next(signs(own), "")):
            message = (
                f"Read as the work of one student, '{person.author.name}', but it holds {sign}. "
                "If they belong to several students, run `judge grade` on the folder that directly holds "
                "those students' work."
            )
            path = person.handins[0].node.path or person.handins[0].node.name
            yield Notice(path, message, "warning", person.author.id, code="several-students")
