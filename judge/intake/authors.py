"""One author for each person, over all the downloads."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from judge.base.text import natural_key
from judge.intake.layout import Layout
from judge.intake.share import Share
from judge.model.submission import Author, Notice


@dataclass(eq=False)
class Person:
    author: Author
    shares: list[Share] = field(default_factory=list)

    @property
    def assignments(self) -> set[str]:
        return {share.assignment_id for share in self.shares}


def _same_person(namesakes: list[Person]) -> bool:
    """Moodle numbers a student anew in each assignment, so there the name is all there is to go by."""
    assignments = [assignment for person in namesakes for assignment in person.assignments]
    return all(assignments) and len(set(assignments)) == len(assignments)


def _join(person: Person, other: Person, reason: str, notices: list[Notice]) -> None:
    message = f"Taken for the work of {person.author.name} ({person.author.id}): {reason}."
    notices.append(Notice(other.shares[0].node.path, message, "guess", person.author.id))
    person.shares += other.shares
    other.shares = []
    if other.author.platform:
        person.author = replace(person.author, other_ids=(*person.author.other_ids, other.author.id))


def _join_across_downloads(people: list[Person], notices: list[Notice]) -> None:
    by_name: dict[str, list[Person]] = defaultdict(list)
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
                "assignment, so each id is listed as an author of its own. Grade one download at a time."
            )
            notices += [
                Notice(one.shares[0].node.path, message, "warning", one.author.id) for one in namesakes
            ]
    by_id = {person.author.id: [person] for person in people if person.author.platform and person.shares}
    for person in people:
        owners = by_id.get(person.author.id) or by_name.get(person.author.id, [])
        if not person.author.platform and len(owners) == 1:
            _join(owners[0], person, "it bears that student's name or id", notices)


def gather(layouts: list[Layout]) -> tuple[list[Person], list[Notice]]:
    """People in the order of their names, each with an id and a name that nobody else has."""
    notices: list[Notice] = []
    found: dict[tuple[str, str], Person] = {}
    for layout in layouts:
        earlier = set(found) if len(layout.shares) > 1 else set()
        for share in layout.shares:
            key = share.author.platform, share.author.id
            if key in earlier and not share.author.platform:
                message = f"Taken for more work of '{share.author.name}', who is in an earlier PATH too."
                notices.append(Notice(share.node.path, message, "guess", share.author.id))
            person = found.setdefault(key, Person(share.author))
            person.shares.append(share)
            # Moodle's feedback goes back through the folder of the files, not that of the typed text.
            if share.author.folder.rstrip("_").endswith("_file") and "_file" not in person.author.folder:
                person.author = share.author
    _join_across_downloads(list(found.values()), notices)
    people = [person for person in found.values() if person.shares]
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
