"""The parts of kinds/unit_tests.py: starting each framework, and following its run."""
