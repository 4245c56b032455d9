"""Find an input that breaks a program, and make it small."""
