"""A program's verdict is the same in both modes, and on machines that are laid out otherwise."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import judge.sandbox
from judge.sandbox.loader import loader_of
from tests.support import SUM_C, SUM_PROBLEM, require, write_tree

pytestmark = pytest.mark.slow


@pytest.fixture
def grade(judge, tmp_path, mode):
    def run(files, env=None, status=0):
        write_tree(tmp_path / "problems/sum", SUM_PROBLEM)
        write_tree(tmp_path, files)
        judge("grade", "class", env={"JUDGE_SANDBOX": mode, **(env or {})}, status=status)
        results = json.loads((tmp_path / "reports/class/results.json").read_text())
        return {each["author"]: (each["verdict"], each["message"]) for each in results["submissions"]}

    return run


def first(statements):
    headers = "".join(f"#include <{name}.h>\n" for name in ("stdlib", "time", "unistd", "sys/stat"))
    return headers + SUM_C.replace("int a, b;", f"{statements} usleep(20000); int a, b;")


def test_folders_and_time_zones(grade):
    require(Path("/usr/share/zoneinfo/Europe/Athens").exists(), "tzdata")
    nested = 'for (int i = 0; i < COUNT; i++) if (mkdir("d", 0777) || chdir("d")) break;'
    athens = 'setenv("TZ", "Europe/Athens", 1); time_t t = 0; if (localtime(&t)->tm_hour != 2) return 1;'
    programs = {
        "nested/sum.c": first(nested.replace("COUNT", "600")),
        "too-many-folders/sum.c": first(nested.replace("COUNT", "2000")),
        "decimal-mode/sum.c": first('mkdir("a", 666); mkdir("b", 777); mkdir("c", 0);'),
        "time-zone-c/sum.c": first(athens),
        "time-zone-python/sum.py": (
            "import zoneinfo\nzoneinfo.ZoneInfo('Europe/Athens')\nprint(sum(map(int, input().split())))\n"
        ),
    }
    graded = grade({f"class/{name}": text for name, text in programs.items()})
    assert graded.pop("too-many-folders")[0] == "OLE"
    assert [verdict for verdict, _ in graded.values()] == ["AC"] * 4


# Newer musl passes the parent-id pointer on only if a flag asks for it. Debian 12's is too old to show that.
NEWER_CLONE = """#define _GNU_SOURCE
#include <sched.h>
int __real_clone(int (*)(void *), void *, int, void *, ...);
int __wrap_clone(int (*start)(void *), void *stack, int flags, void *argument, pid_t *parent) {
    return __real_clone(start, stack, flags, argument, flags & CLONE_PARENT_SETTID ? parent : 0, 0, 0);
}
"""


def test_a_launcher_and_programs_built_with_musl(grade, tmp_path):
    compiler = require(shutil.which("musl-gcc"), "musl-tools")
    # musl-gcc sees only musl's headers, and the launcher needs the kernel's too.
    system = subprocess.check_output(["gcc", "-print-multiarch"], text=True).strip()
    kernel = ["-idirafter", "/usr/include", "-idirafter", f"/usr/include/{system}"]
    sources = Path(judge.sandbox.__file__).with_name("launcher").glob("*.c")
    (tmp_path / "clone.c").write_text(NEWER_CLONE)
    flags = ["-std=gnu11", *kernel, "-Wl,--wrap=clone", "-o", tmp_path / "launcher"]
    subprocess.run([compiler, *flags, tmp_path / "clone.c", *sources], check=True)
    files = {"problems/languages.yaml": "c: {tool: [musl-gcc]}", "class/right/sum.c": SUM_C}
    assert grade(files, {"JUDGE_LAUNCHER": str(tmp_path / "launcher")}) == {"right": ("AC", "")}


def test_a_loader_outside_the_toolchain_s_folder_is_named(grade, tmp_path):
    loader = tmp_path / "brew/lib/ld.so"
    write_tree(tmp_path, {"tool.c": SUM_C, "brew/lib/.keep": "", "brew/Cellar/adder/bin/.keep": ""})
    shutil.copy(loader_of(Path("/bin/sh")), loader)
    tool = tmp_path / "brew/Cellar/adder/bin/adder"
    subprocess.run(["gcc", f"-Wl,--dynamic-linker={loader}", "-o", tool, tmp_path / "tool.c"], check=True)
    language = f'adder: {{name: Adder, extensions: [.add], tool: ["{tool}"], run: "{{tool}}", expose: [%s]}}'
    files = {"problems/languages.yaml": language % "", "class/right/sum.add": "add\n"}
    verdict, message = grade(files, status=1)["right"]
    assert verdict == "JE"
    assert f"started by {loader}" in message
    assert f"list {loader.parent} under `expose`" in message
    assert grade({"problems/languages.yaml": language % loader.parent}) == {"right": ("AC", "")}
