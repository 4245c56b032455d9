"""Run a setter's programs: checkers, interactors, validators, generators and visualizers."""
