"""Pairing a sheet's people with a download's authors: by id first, by name only when unambiguous."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from judge.gradebook import teams
from judge.gradebook.class_list import ClassList, Person
from judge.gradebook.names import agree, plain_name, resemble, spellings, squashed
from judge.model.submission import Author

_NUMBERED = ("moodle", "canvas", "brightspace")  # their ids mean nothing outside the platform


@dataclass
class Matches:
    people: dict[str, Person] = field(default_factory=dict)  # by Author.id
    by_name: set[str] = field(default_factory=set)
    other_name: set[str] = field(default_factory=set)  # paired by an id that stands beside quite another name
    ambiguous: dict[str, list[Person]] = field(default_factory=dict)  # an author, and who it could be
    teams: dict[str, list[Person]] = field(default_factory=dict)  # an author that is a group, and its members

    def names_mostly_differ(self, author_ids: Collection[str]) -> bool:
        """If most ids stand beside other names, they match by chance: another course's, or groups'."""
        paired = self.people.keys() & author_ids
        return 2 * len(paired & self.other_name) > len(paired)

    def unclaimed(self, class_list: ClassList) -> list[Person]:
        """The students whom no author is, or could be."""
        claimed = {
            *self.people.values(),
            *(person for people in (*self.ambiguous.values(), *self.teams.values()) for person in people),
        }
        return [
            each
            for each in class_list.people
            if each not in claimed and not _is_test_student(each, class_list)
        ]


def _is_test_student(person: Person, class_list: ClassList) -> bool:
    """Canvas adds one for the teacher's Student View."""
    return class_list.platform == "canvas" and squashed(person.name) in ("studenttest", "teststudent")


def _keys(*values: str) -> set[str]:
    return {value.casefold() for value in values if value}


def _without_zeros(keys: set[str]) -> set[str]:
    """A spreadsheet drops the zeros that start a student number."""
    return {key.lstrip("0") if key.isdecimal() else key for key in keys} - {""}


def _author_keys(author: Author) -> set[str]:
    return _keys(author.id, *author.other_ids, author.username, author.number, author.email)


def _person_keys(person: Person) -> set[str]:
    return _keys(person.id, person.username, person.number, person.email)


def _loose_person_keys(person: Person) -> set[str]:
    """eClass writes `_` for the dots of a username, and folders are often named after an address."""
    keys = _keys(person.username.replace(".", "_"), person.email.partition("@")[0])
    return keys | _without_zeros(_person_keys(person))


class _Matcher:
    def __init__(self, class_list: ClassList, authors: Sequence[Author]) -> None:
        self.class_list = class_list
        self.authors = authors
        self.matches = Matches()
        self.taken: set[Person] = set()

    def pair(
        self,
        of_author: Callable[[Author], Iterable[str]],
        of_person: Callable[[Person], Iterable[str]],
        plausible: Callable[[Author, Person], bool] = lambda author, person: True,
    ) -> set[str]:
        """Pairs those who share a key with each other and with nobody else."""
        index = defaultdict(list)
        for person in self.class_list.people:
            if person not in self.taken:
                for key in of_person(person):
                    index[key].append(person)
        candidates, claims = {}, defaultdict(list)
        for author in self.authors:
            if author.id not in self.matches.people and author.id not in self.matches.ambiguous:
                sharing = {person for key in of_author(author) for person in index.get(key, ())}
                candidates[author.id] = [person for person in sharing if plausible(author, person)]
                for person in candidates[author.id]:
                    claims[person].append(author.id)
        for author_id, people in candidates.items():
            if len(people) == 1 and len(claims[people[0]]) == 1:
                self.matches.people[author_id] = people[0]
            elif people:
                self.matches.ambiguous[author_id] = sorted(people, key=lambda person: person.row.line)
            self.taken.update(people)
        return candidates.keys() & self.matches.people.keys()

    def has_own_id(self, author: Author) -> bool:
        return author.platform in _NUMBERED and author.platform == self.class_list.platform

    def same_kind_of_id(self, author: Author, person: Person) -> bool:
        """A platform's number can equal somebody else's student number by chance."""
        if author.platform not in _NUMBERED and self.class_list.platform not in _NUMBERED:
            return True
        if _keys(author.username, author.number, author.email, "" if author.platform else author.id) & (
            _keys(person.username, person.number, person.email, person.email.partition("@")[0])
        ):
            return True
        if self.has_own_id(author):
            return False
        return author.name == author.id or agree(plain_name(author), person.name)


def match(class_list: ClassList, authors: Sequence[Author], *, trust_ids: bool) -> Matches:
    """With `trust_ids`, an author whose platform id is not in that platform's sheet gets no other match."""
    groups = teams.members(class_list, authors)
    authors = [author for author in authors if author.id not in groups]  # a group's id is no participant's
    matcher = _Matcher(class_list, authors)
    matcher.matches.teams = groups
    matcher.taken.update(person for people in groups.values() for person in people)
    matcher.pair(
        lambda author: (author.id, *author.other_ids) if matcher.has_own_id(author) else (),
        lambda person: _keys(person.id),
    )
    if trust_ids:
        matcher.authors = [author for author in authors if not matcher.has_own_id(author)]
    matcher.pair(
        lambda author: _keys(author.username), lambda person: _keys(person.username), matcher.same_kind_of_id
    )
    matcher.pair(_author_keys, _person_keys, matcher.same_kind_of_id)
    matcher.pair(
        lambda author: _without_zeros(_author_keys(author)), _loose_person_keys, matcher.same_kind_of_id
    )
    matcher.matches.by_name = matcher.pair(
        lambda author: spellings(plain_name(author)),
        lambda person: spellings(person.name),
        _usernames_agree,
    )
    people = matcher.matches.people
    matcher.matches.other_name = {
        author.id for author in authors if author.id in people and _names_clash(author, people[author.id])
    }
    return matcher.matches


def _names_clash(author: Author, person: Person) -> bool:
    name = plain_name(author)
    anonymous = squashed(person.row[0]).startswith(squashed(name))  # Moodle's `Participant`
    return name != author.id and not anonymous and not resemble(name, person.name)


def _usernames_agree(author: Author, person: Person) -> bool:
    """Namesakes with different usernames are different people."""
    return not (author.username and person.username)
