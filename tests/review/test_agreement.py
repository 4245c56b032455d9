import json

import pytest

from tests.support import run_judge, write_tree

RIGHT = {
    "plain": "print(2 * int(input()))",
    "no-newline": "print(int(input()) * 2, end='')",
    "shifted": "print(int(input()) << 1)",
    "added": "n = int(input())\nprint(n + n)",
}
OFF_ON_3 = "n = int(input())\nprint(2 * n + (n == 3))"


def problem(name, answers):
    files = {f"problems/{name}/problem.yaml": "time_limit: 1 s\nmemory_limit: 128 MB\n"}
    for n in range(1, 9):
        files[f"problems/{name}/tests/{n}.in"] = f"{n}\n"
        files[f"problems/{name}/tests/{n}.ans"] = f"{answers.get(n, 2 * n)}\n"
    return files


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    files = problem("faulty", {2: 5, 7: 15}) | problem("sound", {})
    files |= {f"class/{author}/faulty.py": source for author, source in RIGHT.items()}
    files |= {"class/hopeless/faulty.py": "print(5)", "class/plain/sound.py": RIGHT["plain"]}
    # Four copies of one mistake are one vote, and a copy stays one under another name and line ends.
    files |= {f"class/copy-{n}/sound.py": OFF_ON_3 for n in range(3)}
    files |= {"class/copy-3/My Sound.py": OFF_ON_3.replace("\n", "\r\n")}
    files |= {"class/blank-1/sound.py": "", "class/blank-2/sound.py": ""}
    root = write_tree(tmp_path_factory.mktemp("agreement"), files)
    run_judge("grade", "class", "--out", "out", cwd=root, status=0)
    return json.loads((root / "out/results.json").read_text())["flags"]


def test_wrong_answer_files_are_disputed(flags):
    disputed = [flag for flag in flags if flag["kind"] == "disputed-answer"]
    assert [(flag["problem"], flag["test"]) for flag in disputed] == [("faulty", "2"), ("faulty", "7")]
    assert set(disputed[0]["author_ids"]) == set(RIGHT)
    assert "They print: 4\nThe answer file: 5" in disputed[0]["evidence"]


def test_identical_sources(flags):
    identical = [flag for flag in flags if flag["kind"] == "identical-sources"]
    assert [(flag["problem"], flag["author_ids"]) for flag in identical] == [
        ("sound", [f"copy-{n}" for n in range(4)])
    ]
