import pytest

from judge.base.errors import UserError
from judge.gradebook import with_roster
from judge.model.job import Program
from judge.model.submission import Author, Intake, Submission
from tests.gradebook.samples import DATA


@pytest.fixture
def listed(tmp_path):
    def add(roster, *authors):
        (tmp_path / "roster.csv").write_bytes(roster if isinstance(roster, bytes) else roster.encode())
        work = tuple(Submission(author, "double", "", Program("python", (), "")) for author in authors)
        return with_roster(Intake(authors, work, ()), tmp_path / "roster.csv")

    return add


def names(intake):
    return {author.id: author.name for author in intake.authors}


def messages(intake):
    return "\n".join(notice.message for notice in intake.notices)


def plain(name):
    return Author(name, name, folder=name)


CLEAN = (DATA / "roster.csv").read_text()
BODY = CLEAN.partition("\n")[2]


@pytest.mark.parametrize(
    "roster",
    [
        CLEAN,
        "Class list 2026\nName:,Algorithms\n\n" + CLEAN + "\nTotal,3\n",
        "Class list\n" + CLEAN + "Exported on 2026-01-01\n",
        "Επώνυμο,Όνομα,Όνομα χρήστη,Α.Μ.,e-mail\n" + BODY,
        "ΕΠΩΝΥΜΟ,ΟΝΟΜΑ,USERNAME,ΑΡΙΘΜΟΣ ΜΗΤΡΩΟΥ,EMAIL\n" + BODY,
        "Name,Vorname,Anmeldename,Matrikelnummer,E-Mail-Adresse\n" + BODY,
        "Nom,Prénom,Nom d’utilisateur,Numéro étudiant,Courriel\n" + BODY,
        CLEAN + CLEAN,
        f"```csv\n{CLEAN}```\n",
    ],
)
def test_a_roster_names_the_present_and_adds_the_absent(listed, roster):
    intake = listed(roster, plain("Full.Marks"), plain("13"))
    assert names(intake) == {"Full.Marks": "Full Marks", "13": "Ελληνικό Όνομα", "absent": "Handed Nothing"}
    assert [each.author.name for each in intake.submissions] == ["Full Marks", "Ελληνικό Όνομα"]
    assert not intake.notices


@pytest.mark.parametrize(
    "header",
    [
        "Identifier,Full name,Status,Grade",
        "Αναγνωριστικό,Ονοματεπώνυμο,Κατάσταση,Βαθμός",
        "Tunniste,Koko nimi,Tila,Arvosana",
    ],
)
def test_a_moodle_worksheet_tells_namesakes_apart_by_id(listed, header):
    rows = "".join(f"\nOsallistuja {key},Name Sake,Submitted for grading," for key in (7, 8))
    intake = listed(header + rows, Author("8", "Name Sake", "moodle"))
    assert names(intake) == {"7": "Name Sake (7)", "8": "Name Sake (8)"}
    assert intake.submissions[0].author.id == "8"
    assert not intake.notices


def test_another_assignments_worksheet_serves_as_a_roster_with_a_warning(listed):
    worksheet = "Identifier,Full name,Grade\nParticipant 91,Full Marks,\nParticipant 92,Handed Nothing,\n"
    intake = listed(worksheet, Author("8", "Full Marks", "moodle"))
    assert names(intake) == {"8": "Full Marks", "92": "Handed Nothing"}
    assert "worksheet is from another assignment" in messages(intake)


def test_a_canvas_gradebook_gives_readable_names_and_no_phantom_students(listed):
    intake = listed(
        "Student,ID,SIS Login ID,Section,Lab (5)\n,,,,Manual Posting\n    Points Possible,,,,10.00\n"
        '"Marks, Full",11,full,A,\n"Nothing, Handed",12,absent,A,\n"Student, Test",99,f00d,A,\n',
        Author("11", "marksfull", "canvas"),
    )
    assert names(intake) == {"11": "Marks, Full", "12": "Nothing, Handed"}


def test_eclass_usernames_get_their_dots_back(listed):
    intake = listed(CLEAN, Author("full_marks", "Full Marks", "eclass", "full_marks"))
    assert intake.submissions[0].author.username == "full.marks"


@pytest.mark.parametrize("name", ["ΟΝΟΜΑ ΕΛΛΗΝΙΚΟ", "ελληνικο_ονομα", "όνομαελληνικό"])
def test_a_match_by_name_is_a_notice_and_lends_no_id(listed, name):
    intake = listed(CLEAN, plain(name))
    assert set(names(intake)) == {name, "full.marks", "absent"}
    assert [(notice.kind, notice.path[-2:]) for notice in intake.notices] == [("guess", ":3")]
    assert intake.submissions[0].author.username == ""


def test_one_of_two_namesakes_is_never_chosen(listed):
    intake = listed("Name,Email\nName Sake,a@example.org\nName Sake,b@example.org\n", plain("Name Sake"))
    assert names(intake) == {"Name Sake": "Name Sake"}
    assert "line 2 or Name Sake (b@example.org) on line 3" in messages(intake)


@pytest.mark.parametrize("other", ["Other Person", "Half Marks", "Lookalike Fuller"])
def test_a_participant_number_is_not_somebody_elses_student_number(listed, other):
    intake = listed(f"Name,ID\n{other},7\nFull Marks,9\n", Author("7", "Full Marks", "moodle"))
    assert sorted(names(intake).values()) == ["Full Marks", other]
    assert names(intake)["7"] == "Full Marks"


def test_a_platforms_id_in_a_class_list_counts_beside_the_same_name(listed):
    intake = listed("Name,ID\nFull M. Marks,7\nFull M. Marks,9\n", Author("7", "marksfull", "canvas"))
    assert names(intake) == {"7": "Full M. Marks (7)", "9": "Full M. Marks (9)"}


def test_usernames_like_s1234_are_not_moodle_participants(listed):
    intake = listed("ID,Name,Group\ns1234,Full Marks,A\ns1235,Handed Nothing,A\n", plain("s1234"))
    assert names(intake) == {"s1234": "Full Marks", "s1235": "Handed Nothing"}


def test_a_bare_list_and_an_author_who_is_not_on_it(listed):
    intake = listed("present\nabsent\n", plain("present"), plain("visitor"))
    assert set(names(intake)) == {"present", "absent", "visitor"}
    assert "has no header" in messages(intake)
    assert "visitor is not on the roster" in messages(intake)


def test_a_bare_list_of_names_with_commas(listed):
    intake = listed("Name\nMarks, Full\nNothing, Handed\n", plain("Full Marks"))
    assert sorted(names(intake).values()) == ["Full Marks", "Nothing, Handed"]


def test_another_classs_roster_adds_nobody(listed):
    intake = listed(CLEAN, plain("visitor"))
    assert set(names(intake)) == {"visitor"}
    assert "lists none of the students" in messages(intake)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("a,b\nc,d\n", r"roster.csv:1: no column says who"),
        ("Name,ID\n", "no student is listed"),
        ("\n", "empty"),
    ],
)
def test_a_roster_without_students_is_refused(listed, roster, message):
    with pytest.raises(UserError, match=message):
        listed(roster, plain("present"))


def test_members_of_groups_are_not_listed_as_absent(listed):
    worksheet = "Identifier,Full name,Grade\nParticipant 1,Other Person,\nParticipant 2,Red Member,\n"
    intake = listed(worksheet, Author("1", "Blue Team", "moodle"))
    assert names(intake) == {"1": "Blue Team"}
    assert "whether the work was handed in by groups" in messages(intake)
