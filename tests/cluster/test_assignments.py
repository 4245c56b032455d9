"""Workers start with empty caches, so all that a test names must be shipped to them."""

import os
import shutil

from tests.cluster.support import ended, grade, joined, results, start_worker
from tests.support import require, write_tree

LIMITS = "time_limit: 10 s\nmemory_limit: 128 MB\n"
COPY = """
#include <stdio.h>
int main(int n, char **v) {
    FILE *out = fopen(v[2], "w"), *own = fopen(v[1], "r"), *all = fopen("all.txt", "r");
    fputc(fgetc(own), out);
    printf("Read: %c\\n", fgetc(all));
    fclose(out), fclose(own), fclose(all);
    return STATUS;
}
"""
FILES = {
    "problems/copy/problem.yaml": LIMITS
    + """files: {all.txt: "7 for all"}
build: {c: {flags: -DSTATUS=3}}
checker: {type: tokens, ignore_prompts: true}
memcheck: true
tests: {a: {args: [a, b], files: {a: x-own}, output: 7, output_files: {b: x}, exit: 3}}
""",
    "class/right/copy.c": COPY,
    "class/wrong/copy.c": COPY.replace(", fclose(all)", ""),
    "problems/maths/problem.yaml": LIMITS + "unit_tests: t.py\ntests: {a: {call: f(), returns: 1}}",
    "problems/maths/t.py": "from maths import f\ndef test_f(): assert f() == 1",
    "class/right/maths.py": "def f(): return 1",
    "class/wrong/maths.py": "def f(): return 2",
    "problems/one/problem.yaml": LIMITS + "unit_tests: OneTest.java",
    "problems/one/OneTest.java": "public class OneTest { @org.junit.Test public void a() { new One(); } }",
    "class/right/One.java": "class One {}",
}


def test_every_form_of_test(lab, address, tmp_path):
    require(shutil.which("valgrind") and os.path.exists("/usr/share/java/junit4.jar"), "valgrind or junit4")
    write_tree(tmp_path, FILES)
    joined(start_worker(lab, address, "empty", "--nthreads=2"))
    ended(grade(lab, address, tmp_path))
    found = results(tmp_path)["submissions"]
    assert {(one["author"], one["problem"]): [test["verdict"] for test in one["tests"]] for one in found} == {
        ("right", "copy"): ["AC"],
        ("wrong", "copy"): ["RE"],
        ("right", "maths"): ["AC", "AC"],
        ("wrong", "maths"): ["WA", "WA"],
        ("right", "one"): ["AC"],
    }
