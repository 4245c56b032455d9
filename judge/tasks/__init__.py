"""Compile a program; run and check one test."""

from judge.tasks.machine import Machine
from judge.tasks.runner import Runner
from judge.tasks.worker import TOOL_LIMITS, ToolRun, Worker

__all__ = ["TOOL_LIMITS", "Machine", "Runner", "ToolRun", "Worker"]
