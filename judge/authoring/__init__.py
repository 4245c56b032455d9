"""What a problem setter does: start a problem, add tests, verify them and search for more."""
