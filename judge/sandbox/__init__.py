"""Run a program in isolation and report facts. Nothing here knows of problems or verdicts."""

from judge.sandbox.detect import Sandbox, SandboxUnavailable
from judge.sandbox.spec import Box, BoxSpec, LauncherDied, RunSpec
from judge.sandbox.streams import Capture, pipe

__all__ = ["Box", "BoxSpec", "Capture", "LauncherDied", "RunSpec", "Sandbox", "SandboxUnavailable", "pipe"]
