"""Joins all that one person handed in, across downloads and folders, under one author."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from judge.base.text import natural_key
from judge.intake.handin import Handin, Layout
from judge.intake.problem_names import without_copy_mark, words
from judge.model.submission import Author, Notice


@dataclass(eq=False)
class AuthorWork:
    """An author, and all that they handed in."""

    author: Author
    handins: list[Handin] = field(default_factory=list)

    @property
    def assignments(self) -> set[str]:
        return {handin.assignment_id for handin in self.handins}


def _same_person(namesakes: list[AuthorWork]) -> bool:
    """Moodle gives a student a new id in each assignment, so only the name can link two of them."""
    assignments = [assignment for person in namesakes for assignment in person.assignments]
    return all(assignments) and len(set(assignments)) == len(assignments)


def _join(person: AuthorWork, other: AuthorWork, reason: str, notices: list[Notice]) -> None:
    path, author = other.handins[0].node.path, person.author
    message = f"Treated as the work of {author.name} ({author.id}), because {reason}."
    if other.author.platform:
        person.author = replace(author, other_ids=(*author.other_ids, other.author.id))
    else:
        # The folder replaces an upload, so it takes that upload's lateness and counts as the last attempt.
        uploads = [handin for handin in person.handins if handin.author.platform]
        late = all(handin.late for handin in uploads)
        last = max(uploads, key=lambda handin: handin.attempt)
        other.handins = [
            replace(handin, late=late, attempt=last.attempt, uploaded=last.uploaded)
            for handin in other.handins
        ]
        if late:
            message += " It counts as late, because their upload was late."
        elif any(handin.late for handin in uploads):
            doubt = (
                "Counted as on time, although some of this student's uploads are late. "
                "To count it as late, add an override with `late: true` to course.yaml."
            )
            notices.append(Notice(path, doubt, "warning", author.id, code="lateness-unknown"))
    notices.append(Notice(path, message, "guess", author.id, code="same-author"))
    person.handins += other.handins
    other.handins = []


def _letters(name: str) -> str:
    """Canvas's download has `lastfirst` where its gradebook, and so the report, has `Last, First`."""
    return "".join(words(name)) or name


def _join_across_downloads(people: list[AuthorWork], notices: list[Notice]) -> None:
    by_name: dict[str, list[AuthorWork]] = defaultdict(list)
    for person in people:
        if person.author.platform:
            by_name[person.author.name].append(person)
    for namesakes in by_name.values():
        if _same_person(namesakes):
            for other in namesakes[1:]:
                _join(namesakes[0], other, "the name is the same, and nobody else has it", notices)
            del namesakes[1:]
        elif len({name for person in namesakes for name in person.assignments if name}) > 1:
            message = (
                f"Several students are called {namesakes[0].author.name}, and their ids change with the "
                "assignment, so each id is listed as a separate student. Grade one download at a time."
            )
            notices += [
                Notice(one.handins[0].node.path, message, "warning", one.author.id, code="namesakes")
                for one in namesakes
            ]
    by_id: dict[str, list[AuthorWork]] = {}
    by_letters: dict[str, list[AuthorWork]] = defaultdict(list)
    for person in people:
        if person.author.platform and person.handins:
            by_id[person.author.id] = [person]
            for shown in (person.author.name, f"{person.author.name} ({person.author.id})"):
                by_letters[_letters(shown)].append(person)
    for person in people:
        folder = person.author.id
        owners = by_id.get(folder) or by_name.get(folder) or by_letters.get(_letters(folder), [])
        if not person.author.platform and len(owners) == 1:
            _join(owners[0], person, "it is named with that student's name or id", notices)


def _split_warnings(people: list[AuthorWork]) -> Iterator[Notice]:
    """`name`, `Name` and `name (1)` are more often one student than three."""
    plain = [person for person in people if not person.author.platform]
    first = {" ".join(words(person.author.id)) or person.author.id: person for person in reversed(plain)}
    for person in plain:
        name = person.author.id
        others = (first.get(" ".join(words(form))) for form in (name, without_copy_mark(name)))
        if other := next((one for one in others if one and one is not person), None):
            message = (
                f"'{name}' and '{other.author.id}' are graded as two students. If they are one student, "
                "put their files in one folder."
            )
            yield Notice(person.handins[0].node.path, message, "warning", name, code="namesakes")


def group_by_author(layouts: list[Layout]) -> tuple[list[AuthorWork], list[Notice]]:
    """People in the order of their names, each with an id and a name that nobody else has."""
    notices: list[Notice] = []
    found: dict[tuple[str, str], AuthorWork] = {}
    for layout in layouts:
        earlier = set(found) if len(layout.handins) > 1 else set()
        for handin in layout.handins:
            key = handin.author.platform, handin.author.id
            if key in earlier and not handin.author.platform:
                message = (
                    f"Treated as more work by '{handin.author.name}', "
                    "who is also in another folder or archive that you named."
                )
                notices.append(
                    Notice(handin.node.path, message, "guess", handin.author.id, code="same-author")
                )
            person = found.setdefault(key, AuthorWork(handin.author))
            person.handins.append(handin)
            # Moodle's feedback goes back through the folder of the files, not that of the typed text.
            if handin.author.folder.rstrip("_").endswith("_file") and "_file" not in person.author.folder:
                person.author = handin.author
    _join_across_downloads(list(found.values()), notices)
    people = [person for person in found.values() if person.handins]
    notices += _split_warnings(people)
    ids = Counter(person.author.id for person in people)
    names = Counter(person.author.name for person in people)
    for person in people:
        author = person.author
        if ids[author.id] > 1 and author.platform:
            author = replace(
                author, id=f"{author.platform}-{author.id}", other_ids=(*author.other_ids, author.id)
            )
        if names[author.name] > 1 and author.platform:
            author = replace(author, name=f"{author.name} ({author.id})")
        person.author = author
    return sorted(people, key=lambda person: natural_key(person.author.name)), notices
