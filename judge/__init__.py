"""An online judge without the server. The public Python API is `judge.kit`; the rest is private."""

__version__ = "1.0.0"
