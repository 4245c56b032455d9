"""The problem setter's commands: new, add-test, verify, stress and convert."""
