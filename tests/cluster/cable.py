"""A second network namespace, joined to the lab's by a link that a test can cut."""

import shutil

from tests.support import require

NEAR, FAR = "198.51.100.1", "198.51.100.2"


class Cable:
    def __init__(self, lab):
        self._lab = lab
        self._ip = require(shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin"), "iproute2")
        holder = lab.start(["unshare", "--net", "sh", "-c", "echo ready; exec sleep 900"]).expect("ready")
        self.far_side = ["nsenter", f"--target={holder.popen.pid}", "--net"]
        self._run([], f"link add near type veth peer name far netns {holder.popen.pid}")
        self._run([], f"address add {NEAR}/30 dev near")
        self._run([], "link set near up")
        self._run(self.far_side, f"address add {FAR}/30 dev far")
        self._run(self.far_side, "link set lo up")
        self.mend()

    def _run(self, side, words):
        done = self._lab.start([*side, self._ip, *words.split()])
        assert done.finish() == 0, done.output

    def cut(self):
        """Neither end is told: their connections stay open, and nothing arrives."""
        self._run(self.far_side, "link set far down")

    def mend(self):
        self._run(self.far_side, "link set far up")

    def remove(self):
        self._run([], "link delete near")
