"""Packages from Codeforces' Polygon."""
