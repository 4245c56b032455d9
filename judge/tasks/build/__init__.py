"""Compile a program in the sandbox, or take it from the cache."""
