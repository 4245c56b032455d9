"""Stored results as a folder of pages. Jinja2, Pygments and Markdown load only when a page is rendered."""

from judge.report.folder import check_destination, load, newest, places, previous, write

__all__ = ["check_destination", "load", "newest", "places", "previous", "write"]
