"""DMOJ problems, described by init.yml."""
