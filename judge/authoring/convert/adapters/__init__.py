"""Sources that are copied into Kattis packages, and never imported here."""
