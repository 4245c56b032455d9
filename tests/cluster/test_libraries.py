"""A library that the client has and a worker lacks."""

import shutil

from tests.cluster.support import SUM, ended, grade, joined, results, start_worker, write_class
from tests.support import require, write_tree

ADD = "print(sum(map(int, input().split())))\n"
LANGUAGES = """c: {expose: SHELF, env: {CPATH: SHELF}}
python: {expose: SHELF, env: {PYTHONPATH: SHELF}}
javascript: {expose: [SHELF, /usr/share/nodejs], env: {NODE_PATH: SHELF, OPENSSL_CONF: /dev/null}}
pascal: {expose: [SHELF, /etc/fpc*.cfg], compile: "{tool} -FuSHELF -FE. -oprogram {entry}"}
"""
LIBRARIES = {
    "extra.h": "",
    "extra.py": "",
    "extra.js": "",
    "extra.pas": "unit extra; interface implementation end.\n",
}


def start_class(lab, address, root, sources):
    """The only worker finds the folder of libraries empty."""
    shelf = write_tree(root / "shelf", LIBRARIES)
    write_class(root, {}, tests=2)
    write_tree(root, {"problems/languages.yaml": LANGUAGES.replace("SHELF", str(shelf))})
    write_tree(root / "class", sources)
    joined(start_worker(lab, address, "bare", setup=f"mount -t tmpfs tmpfs {shelf}"))


def verdicts(root):
    return {each["author"]: each["verdict"] for each in results(root)["submissions"]}


def test_the_grade_is_left_open_and_not_cached(lab, address, tmp_path):
    sources = {
        "header/sum.c": f"#include <extra.h>\n{SUM}",
        "module/sum.py": f"import extra\n{ADD}",
        "no-header/sum.c": f"#include <conio.h>\n{SUM}",
        "no-module/sum.py": f"import nowhere\n{ADD}",
        "pretends/sum.py": "raise ImportError(\"No module named 'math'\")\n",
    }
    own_faults = {"no-header": "CE", "no-module": "RE", "pretends": "RE"}
    start_class(lab, address, tmp_path, sources)
    output = ended(grade(lab, address, tmp_path), 1)
    assert verdicts(tmp_path) == {"header": "JE", "module": "JE", **own_faults}
    assert "bare lacks the library extra.h," in output
    assert "bare lacks the library extra," in output
    assert "left out" not in output

    ended(lab.judge("grade", "class", "--out=report", cwd=tmp_path))
    assert verdicts(tmp_path) == {"header": "AC", "module": "AC", **own_faults}


def test_node_modules_and_pascal_units_count_too(lab, address, tmp_path):
    require(shutil.which("node") and shutil.which("fpc"), "Node or Free Pascal")
    sources = {
        "module/sum.js": 'require("extra");\n',
        "no-module/sum.js": 'require("nowhere");\n',
        "unit/sum.pas": "uses extra; begin end.\n",
        "no-unit/sum.pas": "uses nowhere; begin end.\n",
    }
    start_class(lab, address, tmp_path, sources)
    ended(grade(lab, address, tmp_path), 1)
    assert verdicts(tmp_path) == {"module": "JE", "no-module": "RE", "unit": "JE", "no-unit": "CE"}
