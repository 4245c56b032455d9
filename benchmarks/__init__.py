"""Measurements for docs/performance.md. Each figure is a ratio of things timed in the same run."""
