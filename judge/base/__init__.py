"""Errors, text, YAML and safe writing: what every layer needs to read people's files."""
