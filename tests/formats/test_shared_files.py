"""Files that a problem's programs include, and files that a contest's problems share through links."""

import pytest

from judge.base.errors import UserError
from judge.formats import load_problem
from judge.formats.includes import with_includes
from judge.grading import prepare
from tests.formats.packages import ECHO, LIMITS, cms, failing, pairs
from tests.support import write_tree

PRINTS_N = '#include <stdio.h>\nint main(void) { printf("%d\\n", N); }\n'
FIVE = "#define N 5\n"


@pytest.mark.parametrize(
    ("generator", "files"),
    [
        ("gen/g.c", {"gen/g.c": '#include "../params.h"\n' + PRINTS_N, "params.h": FIVE}),
        ("gen", {"gen/g.c": '#include "../lib/a b.c"\n' + PRINTS_N, "lib/a b.c": FIVE}),
        (
            "a/b/g.c",
            {
                "a/b/g.c": '#include "../../lib/x.h"\n#include <top.h>\n' + PRINTS_N,
                "lib/x.h": '#pragma once\n#include "y.h"\n#include "top.h"\n',
                "lib/y.h": '#include "lib/x.h"\n#define N M\n',
                "top.h": "#define M 5\n",
            },
        ),
        (
            "gen/g.c",
            {
                "gen/g.c": '#include "p.h"\n#include "../p.h"\n' + PRINTS_N,
                "gen/p.h": "#define N M\n",
                "p.h": "#define M 5\n",
            },
        ),
        (
            "gen/g.py",
            {
                "gen/g.py": "import random, params as p\nfrom lib import more\nprint(p.N + more.N)",
                "params.py": "N = 2",
                "lib/more.py": "N = 3",
                "random.py": "raise SystemExit('not the standard one')",
            },
        ),
    ],
)
def test_a_program_brings_what_it_includes_from_anywhere_in_the_problem(load, engine, generator, files):
    settings = {"problem.yaml": f"{LIMITS}generator: {generator}\n", "tests/generated.txt": "a: 1\n"}
    problem = prepare(engine, load(settings | files | {"solutions/reference.py": ECHO}))
    assert engine.store.read(problem.tests[0].case.input) == b"5\n"


def test_names_stay_short_and_nothing_outside_is_asked_for():
    asked = []
    source = b'#include "testlib.h"\n#include "../../out.h"\n#include "/abs.h"\n#include <vector>\n'
    files, prefix = with_includes(
        {"g.c": source}, "gen", lambda name: asked.append(name) or {"testlib.h": b""}.get(name)
    )
    assert (list(files), prefix, asked) == (["g.c", "testlib.h"], "", ["gen/testlib.h"] * 2 + ["testlib.h"])


def test_a_cms_checker_includes_from_another_folder(load, grade):
    files = {"check/checker.c": '#include "../gen/limits.h"\n' + PRINTS_N, "gen/limits.h": "#define N 1\n"}
    assert grade(load(cms('infile: ""\noutfile: ""\nn_input: 1\n', 1) | files), failing(1)) == ("AC", 100)


KATTIS = {
    "problem.yaml": "validation: custom\n",
    "judge.yaml": LIMITS,
    "output_validators/v/v.c": '#include "shared.h"\nint main(void) { return N; }\n',
    "input_validators/v/v.c": '#include "shared.h"\nint main(void) { return N; }\n',
    **pairs("data/secret", 1),
}


def test_a_contests_problems_share_a_header_through_links(judge, tmp_path):
    contest = write_tree(tmp_path / "contest", {"headers/shared.h": "#define N 42\n"})
    write_tree(contest / "a", KATTIS)
    (contest / "a/output_validators/v/shared.h").symlink_to("../../../headers/shared.h")
    (contest / "a/input_validators/v/shared.h").symlink_to("../../../gone.h")
    write_tree(contest / "b", {"problem.yaml": LIMITS, "tests/1.in": "1\n"})
    (contest / "b/tests/1.ans").symlink_to("../../a/data/secret/1.ans")
    write_tree(tmp_path, {"class/right/a.py": ECHO, "class/right/b.py": ECHO})
    judge("grade", "class", "--problems", "contest", "--out", "report", status=0)
    assert ",100,100,200," in (tmp_path / "report/scores.csv").read_text()
    assert (
        "Not copied: input_validators/v"
        in judge("convert", "a", "c", "--problems", "contest", status=0).stdout
    )
    assert "--problems" in judge("verify", "contest/a", status=2).stderr


@pytest.mark.parametrize("target", ["canary", "contest/.git/config", "contest/out/canary"])
@pytest.mark.parametrize("settings", [{"problem.yaml": LIMITS, **pairs("tests", 1)}, KATTIS])
def test_no_link_leaves_the_problems_folder_or_enters_a_hidden_one(
    tmp_path, store, languages, target, settings
):
    write_tree(tmp_path, {"canary": "private", "contest/.git/config": "private"})
    (tmp_path / "contest/out").symlink_to("..")
    package = write_tree(tmp_path / "contest/a", settings)
    answer = next(package.rglob("1.ans"))
    answer.unlink()
    answer.symlink_to(tmp_path / target)
    with pytest.raises(UserError, match=r"1\.ans: leads out"):
        load_problem(package, store, languages, tmp_path / "contest")
