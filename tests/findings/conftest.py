from tests.assignments.conftest import grade

__all__ = ["grade"]
