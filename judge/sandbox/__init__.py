"""Run a program in isolation and report facts. Nothing here knows of problems or verdicts.

Namespaces are set up once for a box, not for each run: a submission cannot start processes, so only its
working folder needs renewing, and only after a write. The seccomp filter is installed once too, since
that costs about as much as starting a program. Memory is limited by polling resident memory, not with
RLIMIT_AS: an address limit cannot tell MLE from a crash, and a JVM reserves gigabytes. The launcher
times each run, so Python's threads cost a program no time.
"""

from judge.sandbox.detect import Sandbox, SandboxUnavailable
from judge.sandbox.spec import Box, BoxSpec, LauncherDied, RunSpec
from judge.sandbox.streams import Capture, pipe

__all__ = ["Box", "BoxSpec", "Capture", "LauncherDied", "RunSpec", "Sandbox", "SandboxUnavailable", "pipe"]
