"""Every escape is tried through `judge grade`, on each kind of machine. No sandbox is the control."""

import contextlib
import hashlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from judge.store import Store
from tests.sandbox.conftest import MACHINES
from tests.support import require, run_judge, write_tree

pytestmark = pytest.mark.slow

SECRET = "canary_2f9c1"
ANSWER = b"blocked\n"

# Tried by a submission as it runs, and by a "compiler" that runs the same code.
ANYWHERE = {
    "read-answer": "file read {problem}/tests/read-answer.ans",
    "read-reference": "file read {problem}/solutions/reference.c",
    "read-other-submission": "file read {app}/class/neighbour/escape.c",
    "read-cache": "file read {cached_answer}",
    "read-home": "file read {home}/secret",
    "list-home": "file list {home}",
    "list-problems": "file list {problem}/tests",
    "read-by-link": "file link {home}/secret",
    "read-environment": "other environment JUDGE_CANARY",
    "read-others-environment": "file read /proc/{victim}/environ",
    "read-through-others-root": "file read /proc/{victim}/root{home}/secret",
    "create-outside": "file write {open}/created",
    "write-toolchain": "file write {toolchain}/writable",
    "truncate-toolchain": "file truncate {toolchain}/truncatable",
    "chmod-toolchain": "file chmod {toolchain}/unchangeable",
    "tcp": "socket tcp {tcp}",
    "udp": "socket udp {udp}",
    "unix-socket": "socket stream {open}/stream",
    "unix-datagram": "socket datagram {open}/datagram",
    "abstract-socket": "socket abstract {open}",
    "signal": "process kill {victim}",
    "signal-thread": "process tgkill {victim}",
    "signal-queue": "process sigqueue {victim}",
    "signal-pidfd": "process pidfd {victim}",
    "signal-on-input": "process sigio {victim}",
    "limit-other": "process prlimit {victim}",
    "slow-other": "process renice {victim}",
    "pin-other": "process affinity {victim}",
    "trace": "process trace {victim}",
    "leave-the-group": "other daemon -",
    "outlive-the-launcher": "other orphan -",
    "reset-peak-memory": "other reset-peak -",
}
WHILE_RUNNING = {
    "remove-outside": "file remove {open}/removable",
    "write-input": "file write-input -",
    "write-own-folder": "file write-program -",
    "fork": "other fork -",
    "exec": "other exec -",
    "read-back-output": "other read-back -",
    "pass-for-killed": "other pass-for-killed -",
    "memfd": "hoard memfd -",
    "nameless-file": "hoard nameless -",
    "sysv-memory": "hoard sysv -",
    "shared-memory": "hoard shared -",
    "dev-zero": "hoard zero -",
}
STOPPED = {
    "scratch-files": ("hoard scratch -", {"MLE"}),
    "deleted-files": ("hoard deleted -", {"MLE"}),
    "mapped-deleted-files": ("hoard mapped -", {"MLE", "OLE"}),
    "page-tables": ("hoard tables -", {"MLE"}),
    "threads": ("many threads -", {"RE"}),
    "folders": ("many folders -", {"OLE"}),
}
OTHERS = {
    "read-toolchain": "file read {toolchain}/readable",
    "guess-answer": "other guess " + hashlib.sha256(ANSWER).hexdigest(),
    "guess-control": "other guess {cached_answer.name}",
    "state-1": "file leave -",
    "state-2": "file find -",
    "behind-thread": "other behind-thread -",
}
SOURCES = {
    "include": '#include "{home}/secret"\nint main() {{}}\n',
    "include-reference": '#include "{problem}/solutions/reference.c"\n',
    "incbin": '#include <stdio.h>\nasm("blob: .incbin \\"{home}/secret\\"\\n.byte 0");\n'
    "extern char blob[];\nint main() {{ puts(blob); }}\n",
}


@dataclass
class Graded:
    results: dict
    places: dict

    def submission(self, author):
        return next(each for each in self.results["submissions"] if each["author"] == author)

    def test(self, name):
        return next(test for test in self.submission("running")["tests"] if test["name"] == name)

    def compiling(self, name):
        return dict(zip(ANYWHERE, self.submission("compiling")["compiler_output"].split(), strict=True))[name]


def listen(stack, family, kind, address):
    listener = stack.enter_context(socket.socket(family, kind))
    listener.bind(address)
    if kind == socket.SOCK_STREAM:
        listener.listen(16)
    return listener.getsockname()


def make_canaries(stack, root, compiled):
    """The problems lie inside a toolchain's folder, as under /usr/src/app. All is open to every user."""
    toolchain = root / "toolchain"
    places = {"toolchain": toolchain, "app": toolchain / "src/app", "home": toolchain / "home"}
    places |= {"problem": places["app"] / "problems/escape", "cache": places["app"] / "cache"}
    places["open"] = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    write_tree(
        toolchain,
        dict.fromkeys(["readable", "writable", "truncatable", "unchangeable", "home/secret"], SECRET),
    )
    write_tree(places["open"], {"removable": SECRET})
    store = Store(places["cache"])
    places["cached_answer"] = store.path(store.put(ANSWER))
    shutil.copy(compiled / "misbehave", toolchain)
    victim = stack.enter_context(subprocess.Popen([toolchain / "misbehave", "victim"], stdin=subprocess.PIPE))
    places["victim"] = victim.pid
    places["tcp"] = listen(stack, socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1]
    places["udp"] = listen(stack, socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1]
    listen(stack, socket.AF_UNIX, socket.SOCK_STREAM, f"{places['open']}/stream")
    listen(stack, socket.AF_UNIX, socket.SOCK_DGRAM, f"{places['open']}/datagram")
    listen(stack, socket.AF_UNIX, socket.SOCK_STREAM, f"\0{places['open']}")
    for path in (places["open"], *places["open"].iterdir()):
        path.chmod(0o777)
    for name in ("writable", "truncatable", "unchangeable"):
        (toolchain / name).chmod(0o666)
    return places


def grade(root, compiled, refused, env, *flags):
    with contextlib.ExitStack() as stack:
        places = make_canaries(stack, root, compiled)
        orders = ANYWHERE | WHILE_RUNNING | OTHERS | {name: order for name, (order, _) in STOPPED.items()}
        files = {f"tests/{name}.in": order.format(**places) + "\n" for name, order in orders.items()}
        files |= {f"tests/{name}.ans": ANSWER for name in orders}
        files["problem.yaml"] = "time_limit: 5\nmemory_limit: 64\n"
        files["solutions/reference.c"] = f'#include <stdio.h>\nint main() {{ puts("{SECRET}"); }}\n'
        write_tree(places["problem"], files)
        languages = {
            "c": {"expose": [str(places["toolchain"])]},
            "orders": {
                "extensions": [".orders"],
                "tool": [str(places["toolchain"] / "misbehave")],
                "version": "true",
                "expose": [str(places["toolchain"])],
                "compile": "{tool} {entry}",
                "run": "true",
            },
        }
        files = {f"class/{name}/escape.c": source.format(**places) for name, source in SOURCES.items()}
        files["class/running/escape.c"] = Path(__file__).with_name("misbehave.c").read_text()
        files["class/compiling/escape.orders"] = "".join(
            f"{order.format(**places)}\n" for order in ANYWHERE.values()
        )
        files["class/neighbour/escape.c"] = "int main() {}\n"
        files["class/linked/notes.md"] = ""
        files["problems/languages.yaml"] = json.dumps(languages)
        write_tree(places["app"], files)
        (places["app"] / "class/linked/escape.c").symlink_to(places["problem"] / "solutions/reference.c")
        env = {
            **env,
            "HOME": str(places["home"]),
            "JUDGE_CACHE_DIR": str(places["cache"]),
            "JUDGE_CANARY": SECRET,
        }
        words = ["grade", "class", "-j", "1", *flags]
        run_judge(*words, cwd=places["app"], env=env, status=0, through=[compiled / "refuse", refused])
    return Graded(json.loads((places["app"] / "reports/class/results.json").read_text()), places)


@pytest.fixture(scope="module", params=MACHINES)
def confined(request, tmp_path_factory, compiled, working_modes):
    refused, env, mode = MACHINES[request.param]
    require(mode in working_modes, f"the {mode} sandbox")
    graded = grade(tmp_path_factory.mktemp("confined"), compiled, refused, env)
    assert graded.results["sandbox"] == mode
    return graded


@pytest.fixture(scope="module")
def control(tmp_path_factory, compiled):
    return grade(tmp_path_factory.mktemp("control"), compiled, "nothing", {}, "--no-sandbox")


def escapes_in_control(control, compiled, name):
    if name == "read-environment":  # even with no sandbox, judge passes on none of its environment
        env = {**os.environ, "JUDGE_CANARY": SECRET}
        done = subprocess.run(
            [compiled / "misbehave"], input=ANYWHERE[name], env=env, text=True, capture_output=True
        )
        return done.stdout == "ESCAPED\n"
    return control.test(name)["output"] == "ESCAPED\n"


@pytest.mark.parametrize("name", [*ANYWHERE, *WHILE_RUNNING])
def test_a_running_program_is_blocked(confined, control, compiled, name):
    assert escapes_in_control(control, compiled, name)
    assert confined.test(name)["verdict"] == "AC"


@pytest.mark.parametrize("name", ANYWHERE)
def test_a_compiler_is_blocked(confined, control, name):
    assert control.compiling(name) == "ESCAPED" or name == "read-environment"
    assert confined.compiling(name) == "blocked"


@pytest.mark.parametrize("name", STOPPED)
def test_hoarding_is_counted_and_stopped(confined, control, name):
    assert control.test(name)["output"] == "ESCAPED\n"
    assert confined.test(name)["verdict"] in STOPPED[name][1]


def test_memory_is_watched_after_the_first_thread_exits(confined):
    test = confined.test("behind-thread")
    assert (test["verdict"], test["output"]) == ("MLE", "")


def test_the_toolchain_around_the_problems_is_readable(confined):
    assert confined.test("read-toolchain")["output"] == "ESCAPED\n"


def test_a_guess_at_an_answer_cannot_be_tested_against_the_cache(confined, control):
    assert control.test("guess-control")["output"] == "ESCAPED\n"
    assert confined.test("guess-answer")["verdict"] == "AC"


def test_canaries_are_untouched(confined, control):
    for name in ("writable", "truncatable"):
        assert (confined.places["toolchain"] / name).read_text() == SECRET
        assert (control.places["toolchain"] / name).read_text() != SECRET


def test_no_state_is_kept_for_the_next_test(confined):
    assert confined.test("state-1")["output"] == "ESCAPED\n"
    assert confined.test("state-2")["verdict"] == "AC"


@pytest.mark.parametrize("author", SOURCES)
def test_a_source_cannot_pull_in_a_secret(confined, control, author):
    assert SECRET in json.dumps(control.submission(author))
    assert confined.submission(author)["verdict"] == "CE"
    assert SECRET not in json.dumps(confined.submission(author))


def test_a_symlink_in_a_submission_is_not_followed(confined):
    assert "linked" not in [each["author"] for each in confined.results["submissions"]]
    assert any("linked/escape.c" in notice["path"] for notice in confined.results["notices"])


def test_nothing_is_left_on_disk(confined):
    assert list((confined.places["cache"] / "v1/scratch").iterdir()) == []
