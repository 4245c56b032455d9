"""Build a program; run and check one test. Start at case.py."""

from judge.tasks.machine import Machine
from judge.tasks.worker import Worker

__all__ = ["Machine", "Worker"]
