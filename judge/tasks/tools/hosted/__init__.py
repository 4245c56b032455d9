"""Files that run inside the sandbox beside a setter's Python, with the standard library alone."""
