"""Adding the class list to a download: real names, and those who handed in nothing."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from judge.base import sheets
from judge.base.text import natural_key, one_line
from judge.gradebook import moodle_status, teams
from judge.gradebook.class_list import ClassList, Person, list_people
from judge.gradebook.matching import Matches, match
from judge.gradebook.names import label, plain_name, resemble, squashed
from judge.gradebook.unowned_files import unowned_files
from judge.model.submission import ENCODING, Author, Intake, Notice, Submission


def _completed(author: Author, person: Person, guessed: bool) -> Author:
    """Adds the roster's details. A guessed match adds no ids, since an export would trust them."""
    name = one_line(person.name) or plain_name(author)
    if not person.name and squashed(person.pseudonym).startswith(squashed(name)):
        name = one_line(person.pseudonym) or name
    if guessed:
        readable = author.platform == "canvas" and resemble(author.name, name)
        return replace(author, name=name if readable else plain_name(author))
    return replace(
        author,
        name=name,
        username=one_line(person.username) or author.username,
        email=one_line(person.email) or author.email,
        number=one_line(person.number) or author.number,
    )


def _absent(person: Person, class_list: ClassList, used: set[str]) -> Author:
    """With the id that a later download would give, where the roster holds it."""
    own = person.id if class_list.platform in ("moodle", "canvas") else person.username
    key = one_line(own or person.id or person.number or person.email or person.name)
    platform = class_list.platform
    if key in used:
        key, platform = f"{key} line {person.row.line}", ""
    used.add(key)
    return Author(
        id=key,
        name=one_line(person.name or person.pseudonym) or key,
        platform=platform,
        username=one_line(person.username),
        email=one_line(person.email),
        number=one_line(person.number),
    )


def _question(path: str, author: Author) -> Notice:
    from judge.intake.choices import IGNORE, choice_line  # loads YAML, which slows `judge report`

    message = (
        f"Not graded: it is not a source file, but is named after {label(author)}, who handed in "
        "nothing else. If it is source code, give its problem and language under `files:`, as in "
        f"{choice_line(path, 'PROBLEM.py')}. Or leave it out: put {choice_line(path, IGNORE)} "
        "under `files:` in course.yaml."
    )
    return Notice(path, message, "unsettled", author.id, code="cannot-grade")


def _without_repeats(class_list: ClassList) -> ClassList:
    """A student in two sections is listed twice. Rows that hold only a name may be namesakes."""
    people: dict[object, Person] = {}
    for person in class_list.people:
        keys = (person.id, person.username, person.number, person.email)
        people.setdefault((person.name, keys) if any(keys) else person.row.line, person)
    return replace(class_list, people=tuple(people.values()))


def _notices(intake: Intake, class_list: ClassList, matches: Matches) -> list[Notice]:
    path = one_line(str(class_list.sheet.path))
    notices = []
    if class_list.header is None:
        message = "the roster has no header row, so every line is read as a student"
        notices.append(Notice(path, message, "guess", code="roster-layout"))
    if message := class_list.sheet.encoding_note:
        notices.append(Notice(path, message, "guess", code=ENCODING))
    from_moodle = class_list.platform == "moodle" and all(
        author.platform == "moodle" for author in intake.authors
    )
    if from_moodle and matches.by_name == matches.people.keys():
        message = (
            "this worksheet is from another assignment. "
            "For `judge export`, download this assignment's worksheet"
        )
        notices.append(Notice(path, message, code="other-worksheet"))
    doubtful = any(author.platform == "eclass" and "_" in author.id for author in intake.authors)
    if doubtful and not any(person.username for person in class_list.people):
        message = (
            "the roster has no 'Username' column, so judge cannot restore the dots that eClass writes as '_'"
        )
        notices.append(Notice(path, message, code="roster-layout"))
    for author in intake.authors:
        if author.id in matches.by_name or author.id in matches.other_name:
            person = matches.people[author.id]
            how, code = (
                ("name", "matched-by-name") if author.id in matches.by_name else ("id", "matched-by-id")
            )
            message = f"{label(author)} was matched to {one_line(person.label)} on the roster, by {how} only"
            notices.append(Notice(f"{path}:{person.row.line}", message, "guess", author.id, code=code))
        elif people := matches.ambiguous.get(author.id):
            lines = " or ".join(f"{one_line(person.label)} on line {person.row.line}" for person in people)
            fix = (  # a Moodle download holds no id that a class list has
                "use the grading worksheet as the roster"
                if author.platform == "moodle"
                else "add ids or usernames to the roster"
            )
            message = f"{label(author)} could be {lines}, but judge cannot be sure; {fix}"
            notices.append(Notice(path, message, "warning", author.id, code="namesakes"))
        elif author.id not in matches.people:
            message = f"{label(author)} is not on the roster, but was graded"
            notices.append(Notice(path, message, "warning", author.id, code="not-on-roster"))
    return notices


def _with_lateness(submission: Submission, class_list: ClassList, matches: Matches) -> Submission:
    author = submission.author
    if class_list.platform != "moodle" or class_list.header is None or author.platform not in ("moodle", ""):
        return submission
    person = matches.people.get(author.id)
    if person is None:
        return replace(submission, late_doubt="the student has no row in the worksheet")
    # Each assignment has its own ids, and its own due date.
    is_joined = author.other_ids and "_assignsubmission" in submission.source
    if (author.platform and author.id in matches.by_name) or (
        is_joined and f"_{person.id}_assignsubmission" not in submission.source
    ):
        return replace(submission, late_doubt="the worksheet is from another assignment")
    column = class_list.status_column
    if column is not None and not any(each.row[column] for each in class_list.people):
        return submission  # like no worksheet at all, which the policy warns of
    return moodle_status.with_lateness(submission, class_list.header, person.row, column)


def _status_notices(
    intake: Intake, class_list: ClassList, matches: Matches, has_penalty: bool
) -> list[Notice]:
    if class_list.platform != "moodle":
        return []
    graded = {
        author: matches.people[author.id].row
        for author in (submission.author for submission in intake.submissions)
        if author.id in matches.people
        # A Moodle author who is found by name alone is in another assignment's worksheet.
        and not (author.platform == "moodle" and author.id in matches.by_name)
    }
    path = one_line(str(class_list.sheet.path))
    return list(moodle_status.notices(path, class_list.status_column, graded, graded if has_penalty else ()))


def _why_unusable(class_list: ClassList, matches: Matches) -> str:
    if not matches.people and not matches.ambiguous:
        return (
            "the roster was not used, because it lists none of the students who handed in work. "
            "Check that it is for this class and has their ids"
        )
    if class_list.platform == "moodle" and matches.names_mostly_differ(matches.people):
        return (
            "the roster was not used, because it gives the download's ids to other names. "
            "Check whether the work was handed in by groups"
        )
    return ""


def with_roster(intake: Intake, roster: Path, has_penalty: bool = False) -> Intake:
    class_list = _without_repeats(list_people(sheets.load(roster)))
    if groups := teams.members(class_list, intake.authors):
        intake = teams.with_members(intake, groups)
    matches = match(class_list, intake.authors, trust_ids=False)
    if message := _why_unusable(class_list, matches):
        notice = Notice(one_line(str(roster)), message, code="roster-not-used")
        doubt = "the worksheet could not be used" if class_list.platform == "moodle" else ""
        doubted = tuple(replace(each, late_doubt=each.late_doubt or doubt) for each in intake.submissions)
        return replace(intake, submissions=doubted, notices=(*intake.notices, notice))

    guessed = matches.by_name | matches.other_name
    authors = [
        _completed(author, matches.people[author.id], author.id in guessed)
        if author.id in matches.people
        else replace(author, name=plain_name(author))
        for author in intake.authors
    ]
    used = {author.id for author in authors}
    absent = {person: _absent(person, class_list, used) for person in matches.unclaimed(class_list)}
    authors += absent.values()
    files = unowned_files(list(absent), class_list, intake.notices)
    questions = [_question(notice.path, absent[person]) for person, notice in files.items()]
    notices = [notice for notice in intake.notices if notice not in files.values()]
    namesakes = Counter(author.name for author in authors)
    by_id = {
        author.id: replace(author, name=f"{author.name} ({author.id})")
        if namesakes[author.name] > 1
        else author
        for author in authors
    }
    submissions = tuple(
        _with_lateness(replace(each, author=by_id[each.author.id]), class_list, matches)
        for each in intake.submissions
    )
    statuses = _status_notices(replace(intake, submissions=submissions), class_list, matches, has_penalty)
    return replace(
        intake,
        authors=tuple(sorted(by_id.values(), key=lambda author: natural_key(author.name))),
        submissions=submissions,
        notices=(*notices, *questions, *_notices(intake, class_list, matches), *statuses),
    )
