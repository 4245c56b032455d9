"""CMS tasks in the italy_yaml layout."""
