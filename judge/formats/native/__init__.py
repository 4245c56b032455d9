"""Our own problem directory: problem.yaml, tests/, solutions/ and the setter's programs."""
