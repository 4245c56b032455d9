"""Compile a program; run and check one test."""

from judge.tasks.machine import Machine
from judge.tasks.runner import TOOL_LIMITS, Runner
from judge.tasks.worker import ToolRun, Worker

__all__ = ["TOOL_LIMITS", "Machine", "Runner", "ToolRun", "Worker"]
