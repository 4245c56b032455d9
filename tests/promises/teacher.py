"""What a teacher writes and types when a set is recorded. A change here leaves earlier sets as they are."""

from tests.gradebook.samples import DATA, FULL, HALF, PROBLEMS, SQUARE, zipped

LIMITS = "time_limit: 5 s\nmemory_limit: 128 MB\n"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><text y="8">{}</text></svg>'

CHECKER = """\
import sys

from judge.kit import Tokens, WrongAnswer


def check(input, output, answer):
    case = Tokens(input, trusted=True).word()
    tokens = Tokens(output)
    if case == "award":
        tokens.award(0.25, "it ran")
        tokens.integer(name="the sum")
    if case == "raise":
        raise WrongAnswer("raised", 0.75)
    if case == "texts":
        return [input, output, answer, sys.argv[1:]] == ["texts\\n", "TEXTS\\n", "answer\\n", ["all", "own"]]
    return {"true": True, "false": False, "third": 1 / 3, "pair": (0.5, "half right")}[case]
"""
INTERACTOR = """\
from judge.kit import Tokens


def interact(test, answer):
    print(test.strip())
    reply = Tokens(input()).integer(1, 100, "the reply")
    return reply == int(answer) or (0.5, "a number, but not the double")
"""
# By protocol, a checker that gives its mark only if its arguments come in the right order.
READ = "import sys\n\ntexts = [open(name).read().strip() for name in sys.argv[1:{}]]\n"
CHECKERS = {
    "judge.pl": 'chomp(@texts = <>); print "@texts" eq "3 9 10" ? "1/4" : 0, " from Perl\\n";\n',
    "cms.py": READ.format(4) + "print(0.5 * (texts == ['3', '10', '9']))\n",
    "testlib.py": READ.format(4)
    + "print('points', 0.75 * (texts == ['3', '9', '10']), file=sys.stderr)\nsys.exit(7)\n",
    "kattis.py": READ.format(3) + "sys.exit(42 if [*texts, input()] == ['3', '10', '9'] else 43)\n",
    "dmoj.py": "def check(process_output, judge_output, judge_input, **more):\n"
    "    return (judge_input + process_output + judge_output).split() == [b'3', b'9', b'10']\n",
}
PROTOCOLS = {name.partition(".")[0]: f"by_{name}" for name in CHECKERS}
CASES = ("true", "false", "third", "pair", "award", "raise", "texts")

# Each way that a setter's code is called, and a language that the teacher added.
SETTER = {
    "problems/shout/problem.yaml": LIMITS
    + "checker: {file: checker.py, args: [all]}\ntests: {texts: {checker_args: [own]}}\n",
    "problems/shout/checker.py": CHECKER,
    "problems/shout/visualizer.py": "def draw(input, output, answer):\n"
    f"    return {PICTURE!r}.format('/'.join((input + output + answer).split()))\n",
    "problems/shout/statement.md": "Print the word in capitals.\n\n![A word](word.svg)\n",
    "problems/shout/word.svg": PICTURE.format("word"),
    **{f"problems/shout/tests/{case}.in": f"{case}\n" for case in CASES},
    **{f"problems/shout/tests/{case}.ans": "answer\n" for case in CASES},
    "problems/talk/problem.yaml": LIMITS,
    "problems/talk/interactor.py": INTERACTOR,
    **{f"problems/talk/tests/{n}.in": f"{n}\n" for n in (2, 20, 200)},
    **{f"problems/talk/tests/{n}.ans": f"{2 * n}\n" for n in (2, 20, 200)},
    "problems/near/problem.yaml": f"{LIMITS}tests:\n"
    + "".join(
        f"  {key}: {{checker: {{file: {file}, protocol: {key}}}}}\n" for key, file in PROTOCOLS.items()
    ),
    **{f"problems/near/by_{name}": source for name, source in CHECKERS.items()},
    **{f"problems/near/tests/{key}.in": "3\n" for key in PROTOCOLS},
    **{f"problems/near/tests/{key}.ans": "10\n" for key in PROTOCOLS},
    "problems/broken/problem.yaml": LIMITS,
    "problems/broken/checker.py": "def check(input, output, answer):\n    raise KeyError(input)\n",
    "problems/broken/tests/1.in": "3\n",
    "problems/broken/tests/1.ans": "9\n",
    "problems/languages.yaml": """\
python:
  allowance_mb: 16
perl:
  name: Perl 5
  extensions: [.pl]
  tool: [perl]
  package: perl
  expose: [/usr/share/perl*]
  env: {POWER: "2"}
  run: "{tool} {program}/{entry}"
  probe: print eval(join "+", split " ", <STDIN>), "\\n";
""",
    "by-hand.in": "2\n-5 7\n",
    "kinds/one/shout.py": "print(input().upper())\n",
    "kinds/one/talk.py": HALF,
    "kinds/one/near.py": SQUARE,
    "kinds/one/square.pl": 'print <STDIN> ** $ENV{POWER}, "\\n";\n',
    "kinds/one/sum.py": "input()\nprint(abs(sum(map(int, input().split()))))\n",
    "kinds/two/broken.py": SQUARE,
    "kinds/two/square.py": "print(\n",
    "kinds/two/double.py": "print('The answer is', 2 * int(input()))\n",
}

GROUPS = """\
title: Ομάδες
source: an old exam
aliases: [subtasks]
time_limit: 4000 ms
memory_limit: 128
output_limit: 1 MB
language_limits: {python: {time_limit: 5 s}}
languages: [python, c]
source_limit: 1 MB
checker: {type: float, tolerance: 1e-6}
groups:
  small: {points: 100/3, order: ["2"]}
  mixed: {points: 20, requires: small, include: [small/1]}
  worst: {points: 10, scoring: min, stop_on_failure: true}
  gated: {points: 5, scoring: all, gates: [mixed]}
  after: {points: 5, scoring: product, requires: [worst]}
tests:
  mixed/2: {weight: 2}
"""
NUMBERS = {"small": (1, 2), "mixed": (30, 4), "worst": (50, 6), "gated": (7,), "after": (8,)}

# Scoring by groups, and the other kinds of task.
TASKS = {
    "problems/groups/problem.yaml": GROUPS,
    **{
        f"problems/groups/tests/{group}/{name}.{end}": f"{number * factor}\n"
        for group, numbers in NUMBERS.items()
        for name, number in enumerate(numbers, 1)
        for end, factor in (("in", 1), ("out", 2.0))
    },
    "problems/files/problem.yaml": LIMITS + "input_file: in.txt\noutput_file: out.txt\n",
    "problems/linked/problem.yaml": LIMITS
    + "graders:\n  python: {files: [grader.py], entry: grader.py, submission_name: own.py}\n",
    "problems/linked/grader.py": "from own import square\n\nprint(square(int(input())))\n",
    "problems/outputs/problem.yaml": LIMITS + "kind: output-only\n",
    **{f"problems/{name}/tests/1.in": "3\n" for name in ("files", "linked", "outputs")},
    **{f"problems/{name}/tests/1.ans": "9\n" for name in ("files", "linked", "outputs")},
    "kinds/one/subtasks.py": HALF,
    "kinds/one/files.py": "print(int(open('in.txt').read()) ** 2, file=open('out.txt', 'w'))\n",
    "kinds/one/linked.py": "def square(n):\n    return n * n\n",
    "kinds/one/outputs/1.out": "9\n",
    "kinds/one/exported.py": HALF,
    "kinds/one/imported.py": HALF,
}

# A folder for each author, under a course file with every key.
CLASS = {
    "course.yaml": (DATA / "course-every-key.yaml").read_bytes(),
    "roster.csv": (DATA / "roster.csv").read_bytes(),
    "class/101/first.py": HALF,
    "class/101/notes.py": "# to do\n",
    "class/Ελληνικό Όνομα/square.py": SQUARE,
    "class/103/double.py": FULL,
    "class/104/double.py": FULL,
    "class/only-notes/notes.py": "# to do\n",
    "class/two-files/double.py": FULL,
    "class/two-files/old/double.py": HALF,
    "class/essay/square.pdf": "%PDF-1.4\n",
    "milder.yaml": "weights: {double: 1, square: 2}\n"
    "overrides:\n- {author: two-files, problem: double, score: 70, reason: read}\n",
}

# A Moodle download with namesakes, a damaged upload, an ignored one and an absent student.
NAMES = {
    101: "Full Marks",
    102: "Ελληνικό Όνομα",
    103: "Name Sake",
    104: "Name Sake",
    105: "Only Notes",
    106: "Handed Nothing",
}
UPLOADS = {
    101: ("double.py", FULL),
    102: ("double.py", HALF),
    103: ("double.py", "print("),
    104: ("double.zip", zipped({"double.py": FULL})[:40]),
    105: ("notes.py", "# to do\n"),
}
MOODLE_POLICY = """\
late_penalty: 5 points
files: {"*/notes.py": ignore}
open_tests: [double/none]
overrides:
- {author: 103, add: 10, reason: a good plan}
- {author: 102, problem: double, add: -5, reason: worked with Full Marks}
- {author: nobody, add: 1, reason: a mistyped id}
"""
MOODLE = {
    "moodle.zip": zipped(
        {f"{NAMES[key]}_{key}_assignsubmission_file/{name}": text for key, (name, text) in UPLOADS.items()}
    ),
    "moodle.yaml": MOODLE_POLICY,
    "worksheet.csv": '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    + "".join(f'"Participant {key}","{name}",,,20.00,Yes,-,-,\n' for key, name in NAMES.items()),
}

# One file for each author. Only a class list shows that stray.pdf is somebody's upload.
USERS = ("full.marks", "greek", "stray", "ignored", "absent")
FLAT = {
    "flat/full.marks.py": FULL,
    "flat/greek.py": HALF,
    "flat/stray.pdf": "%PDF-1.4\n",
    "flat/ignored.pdf": "%PDF-1.4\n",
    "flat.yaml": "weights: {double: 6, square: 4}\nfiles: {ignored.pdf: ignore}\n",
    "canvas.csv": "Student,ID,SIS Login ID,Section,Lab (52)\r\n    Points Possible,,,,10.00\r\n"
    + "".join(f'"{user.title()}, A",{key},{user},A,\r\n' for key, user in enumerate(USERS, 11)),
    "blackboard.xls": (
        '"Last Name"\t"First Name"\t"Username"\t"Lab [Total Pts: 6 Score] |5"\r\n'
        + "".join(f'"{user.title()}"\t"A"\t"{user}"\t""\r\n' for user in USERS)
    ).encode("utf-16"),
}

FILES = PROBLEMS | SETTER | TASKS | CLASS | MOODLE | FLAT

# The commands that fill the teacher's folder, each with its exit status.
SETUP = [
    ("judge new sum", 0),
    ("judge add-test sum by-hand.in", 0),
    ("judge add-test sum --generate 'negative 3' --name generated", 0),
    ("echo 'pinned: random 5' >> problems/sum/tests/generated.txt", 0),
    ("judge verify sum --pin", 0),
    ("judge convert double problems/exported --to kattis", 0),
    ("judge convert exported problems/imported", 0),
    ("judge grade kinds --no-course", 1),
    ("judge grade class --no-course", 0),
    ("judge grade class", 0),  # a second grading, so that the report has changes and a history
    ("judge grade moodle.zip --course moodle.yaml --roster worksheet.csv", 0),
    ("judge grade flat --problem double --course flat.yaml", 0),
]


def report(name):
    return [f"reports/{name}/results.json", f"reports/{name}/scores.csv"]


# Commands that each start from that folder, with the files to compare afterwards.
LATER = {
    "grade-kinds": ("judge grade kinds --no-course", report("kinds")),
    "grade-class": ("judge grade class", report("class")),
    "grade-moodle": ("judge grade moodle.zip", report("moodle")),
    "grade-stray": ("judge grade flat --problem double --roster canvas.csv", report("flat")),
    "another-course": ("judge report reports/class --course milder.yaml", report("class")),
    "the-same-course": ("judge report reports/moodle --course moodle.yaml", report("moodle")),
    "moodle": (
        "judge export moodle worksheet.csv --report reports/moodle --comments --absent-zero",
        ["worksheet-graded.csv"],
    ),
    "moodle-feedback": (
        "judge export moodle-feedback --report reports/moodle",
        ["moodle-moodle-feedback.zip"],
    ),
    "canvas": (
        "judge export canvas canvas.csv --report reports/flat --column Lab --absent-zero",
        ["canvas-graded.csv"],
    ),
    "blackboard": (
        "judge export blackboard blackboard.xls --report reports/flat --no-comments --out filled.xls",
        ["filled.xls"],
    ),
    "eclass": ("judge export eclass --report reports/flat --max 10 --problem double", ["flat-eclass.xlsx"]),
    "gradescope": ("judge export gradescope --report reports/class --author 101", ["class-gradescope.json"]),
    "verify": ("judge verify sum", ["problems/sum/tests/generated.txt"]),
}
