"""Has a release write the set that the tests replay: python -m tests.promises.record JUDGE NAME"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from tests.promises.teacher import FILES, LATER, SETUP
from tests.support import write_tree


def run(judge, line, folder):
    return subprocess.run(
        line,
        shell=True,
        cwd=folder,
        env={"PATH": f"{judge.parent}:/usr/bin:/bin", "JUDGE_CACHE_DIR": str(folder.with_name("cache"))},
        stdout=subprocess.PIPE,
        text=True,
    )


def record(judge, top, scratch):
    folder = write_tree(scratch / "folder", FILES)
    for line, status in SETUP:
        done = run(judge, line, folder)
        assert done.returncode == status, f"{line}\n{done.stdout}"
    shutil.copytree(folder, top / "folder")
    steps = {}
    for name, (line, written) in LATER.items():
        shutil.rmtree(folder)
        shutil.copytree(top / "folder", folder)
        done = run(judge, line, folder)
        assert done.returncode in (0, 1), line
        write_tree(top / "later" / name, {path: (folder / path).read_bytes() for path in written})
        steps[name] = {"line": line, "status": done.returncode, "stdout": done.stdout, "written": written}
    (top / "later.json").write_text(json.dumps(steps, indent=1, ensure_ascii=False))
    shutil.copytree(judge.parents[2] / "docs/schemas", top / "schemas")


def hide_machine(top, judge, scratch):
    machine = json.loads((top / "folder/reports/class/results.json").read_bytes())["machines"][0]
    names = {socket.gethostname(): "host", machine["cpu"]: "CPU", machine["system"]: "Linux"}
    for path in filter(Path.is_file, top.rglob("*")):
        data = path.read_bytes()
        assert not any(os.fsencode(place) in data for place in (scratch, judge.parents[2])), path
        if path.suffix in (".json", ".html"):
            for name, plain in names.items():
                data = re.sub(rb"\b%s(?!\w)" % re.escape(name.encode()), plain.encode(), data)
            path.write_bytes(data)


def without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(judge, name):
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        record(judge, scratch / name, scratch)
        hide_machine(scratch / name, judge, scratch)
        with tarfile.open(Path(__file__).parent / f"releases/{name}.tar.xz", "x:xz") as archive:
            archive.add(scratch / name, ".", filter=without_owner)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2])
