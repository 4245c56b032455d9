"""Reads the students from a sheet: a platform's own, or a class list with the usual headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from judge.base.sheets import Row, Sheet
from judge.gradebook import moodle_status
from judge.gradebook.names import squashed

HEADER_SEARCH_ROWS = 30

# English, Greek, German, French, Spanish, Italian, Portuguese and Dutch.
_HEADERS = {
    "id": "id, user id, identifier, author id, participant, αναγνωριστικό, κωδικός, identifiant, "
    "identificador",
    "number": "id number, student id, student number, student no, sis user id, registration number, "
    "matriculation number, αμ, αεμ, αριθμός μητρώου, αρ. μητρώου, μητρώο, αριθμός id, matrikelnummer, "
    "matrikelnr, id-nummer, numéro d'identification, numéro étudiant, code étudiant, "
    "número de id, matrícula, matricola, codice identificativo, número de identificação, "
    "studentnummer",
    "username": "username, user, login, login id, sis login id, netid, folder, όνομα χρήστη, benutzername, "
    "anmeldename, nom d'utilisateur, nombre de usuario, usuario, nome utente, nome de usuário, "
    "nome do usuário, gebruikersnaam, όνομα χρήστη (username)",
    "email": "email, email address, mail, διεύθυνση email, διεύθυνση ηλεκτρονικού ταχυδρομείου, "
    "διεύθυνση ηλε.ταχυδρομείου, ηλεκτρονικό ταχυδρομείο, e-mail-adresse, adresse de courriel, courriel, "
    "dirección de correo, correo, correo electrónico, indirizzo email, endereço de email, e-mailadres",
    "name": "full name, student, student name, author, pupil, ονοματεπώνυμο, ονομ/νυμο, πλήρες όνομα, "
    "μαθητής, φοιτητής, επώνυμο όνομα, vollständiger name, nom complet, étudiant, nombre completo, "
    "estudiante, alumno, nome completo, studente, volledige naam",
    "first": "first name, given name, forename, vorname, prénom, voornaam",
    "last": "last name, surname, family name, επώνυμο, επίθετο, nachname, nom de famille, apellido, "
    "apellidos, apellido(s), cognome, sobrenome, achternaam",
    # The whole name when alone; otherwise the half that no other column holds.
    "either": "name, όνομα, nom, nombre, nome, naam",
}
_FIELD = {squashed(header): field for field, headers in _HEADERS.items() for header in headers.split(",")}
_PARTICIPANT = re.compile(r"([^\W\d_]\D*?) ?([0-9]+)")
_EMAIL = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")


@dataclass(frozen=True)
class Person:
    """A student as one row of a sheet gives them."""

    row: Row
    name: str = ""
    id: str = ""
    number: str = ""
    username: str = ""
    email: str = ""
    pseudonym: str = ""  # Moodle's `Participant 12`

    @property
    def label(self) -> str:
        key = self.id or self.username or self.number or self.email
        return f"{self.name} ({key})" if self.name and key else self.name or key


@dataclass(frozen=True)
class ClassList:
    sheet: Sheet
    platform: str  # moodle, canvas or blackboard when the sheet has that platform's layout
    header: Row | None
    people: tuple[Person, ...]
    status_column: int | None = None  # Moodle's


def is_about_people(title: str) -> bool:
    return squashed(title) in _FIELD


def people_columns(header: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for column, text in enumerate(header):
        if field := _FIELD.get(squashed(text)):
            columns.setdefault(field, column)
    if "either" in columns:
        half = "first" if "last" in columns else "last" if "first" in columns else "name"
        columns.setdefault(half, columns.pop("either"))
    return columns


def _people(rows: list[Row], columns: dict[str, int]) -> Iterator[Person]:
    for row in rows:
        cell = {field: row[columns.get(field)] for field in _HEADERS}
        name = cell["name"] or f"{cell['first']} {cell['last']}".strip()
        # A spreadsheet may have turned 1234 into 1234.0.
        key, number = (re.sub(r"^([0-9]+)[.,]0{1,2}$", r"\1", cell[field]) for field in ("id", "number"))
        if name or key or number or cell["username"] or cell["email"]:
            yield Person(row, name, key, number, cell["username"], cell["email"])


def _is_footer(row: Row) -> bool:
    first, *others = filter(None, row)
    sentence = not others and " " in first and re.search("[:0-9]", first)
    return (
        bool(sentence)
        or not any(map(squashed, row))
        or squashed(first) in ("total", "totals", "average", "συνολο")
    )


def _below(sheet: Sheet, index: int) -> list[Row]:
    """The rows under a header, without its repeats and the notes at the foot of the table."""
    header = sheet.rows[index]
    rows = [
        row for row in sheet.rows[index + 1 :] if row.cells != header.cells and not row[0].startswith("#")
    ]
    if len(header.cells) == 1:  # nothing needed quotes, so `Last, First` was cut in two
        return [Row(row.line, (sheet.separator.join(row.cells),)) for row in rows]
    while rows and _is_footer(rows[-1]):
        rows.pop()
    return rows


def _moodle(sheet: Sheet, index: int) -> ClassList | None:
    """Its headers are translated, but each row starts with one word and a number: `Participant 12`."""
    header, rows = sheet.rows[index], _below(sheet, index)
    columns = people_columns(header)
    first = columns.get("id", next(column for column, text in enumerate(header) if text))
    found = [(row, match) for row in rows if (match := _PARTICIPANT.fullmatch(row[first]))]
    if len([text for text in header if text]) < 3 or _PARTICIPANT.fullmatch(header[first]) or not found:
        return None
    words = {match[1].casefold() for _, match in found}
    if len(words) > 1 or found[0][0] is not rows[0]:
        return None
    if len(words.pop()) < 7 and (len(header.cells) < 7 or first):
        return None  # `s1234` is a username
    if any(column == first for field, column in columns.items() if field != "id"):
        return None
    rows = [row for row, _ in found]
    if (
        not {"name", "first", "last"} & columns.keys()
        and first + 1 not in columns.values()
        and not moodle_status.is_status(header, rows, first + 1)
    ):
        columns["name"] = first + 1
    people = [
        Person(row, person.name, match[2], person.number, person.username, person.email, row[first])
        for row, match in found
        for person in _people([row], columns | {"id": first})
    ]
    status = moodle_status.find_column(header, rows, columns.get("name", first) + 1)
    return ClassList(sheet, "moodle", header, tuple(people), status)


def _is_blackboards(header: Row) -> bool:
    """A column of grades ends in its id, as in `Lab [Total Pts: 10 Score] |1234`."""
    with_id = [column for column, text in enumerate(header) if re.search(r"\| ?[0-9_]+$", text)]
    return bool(with_id) and ("username" in people_columns(header) or with_id[0] > 2)


def _by_headers(sheet: Sheet, index: int) -> ClassList:
    header, rows = sheet.rows[index], _below(sheet, index)
    columns = people_columns(header)
    titles = [squashed(text) for text in header]
    platform = ""
    if "section" in titles and "id" in columns and {"student", "lastname"} & set(titles):
        platform = "canvas"
        rows = [row for row in rows if squashed(row[columns.get("name", 0)]) != "pointspossible"]
    elif _is_blackboards(header):
        platform = "blackboard"
        if "username" not in columns:  # in a language that is not listed above
            columns = {"last": 0, "first": 1, "username": 2}
    return ClassList(sheet, platform, header, tuple(_people(rows, columns)))


def _bare_list(sheet: Sheet) -> ClassList | None:
    """One name, id or address a line, with no header."""
    if any(len([text for text in row if text]) > 1 for row in sheet.rows):
        return None
    people = []
    for row in sheet.rows:
        text = next(text for text in row if text)
        field = "email" if _EMAIL.fullmatch(text) else "name" if " " in text else "username"
        people += [] if text.startswith("#") else [Person(row, **{field: text})]
    return ClassList(sheet, "", None, tuple(people))


def list_people(sheet: Sheet) -> ClassList:
    top = range(min(len(sheet.rows), HEADER_SEARCH_ROWS))
    # A title such as `Name:` above the table loses to the real header, which names more columns.
    best = max(top, key=lambda index: len(people_columns(sheet.rows[index])))
    if people_columns(sheet.rows[best]) or _is_blackboards(sheet.rows[best]):
        class_list = _moodle(sheet, best) or _by_headers(sheet, best)
    elif unnamed := next(filter(None, (_moodle(sheet, index) for index in top)), None) or _bare_list(sheet):
        class_list = unnamed
    else:
        raise sheet.error(
            sheet.rows[0],
            "no column says who the students are. Give a column the header 'Name' "
            "(or 'First name' and 'Last name'), 'Username', 'ID' or 'Email'.",
        )
    if not class_list.people:
        raise sheet.error(sheet.rows[best], "no student is listed below this header.")
    return class_list
