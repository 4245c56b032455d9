"""Files that systems and tools leave in folders, and that nobody means to hand over."""

_NAMES = {".ds_store", "__macosx", "thumbs.db", "desktop.ini", "__pycache__"}


def is_system_file(name: str) -> bool:
    return name.lower() in _NAMES or name.startswith("._")


def is_clutter(name: str) -> bool:
    """A system's file, or a hidden one."""
    return name.startswith(".") or is_system_file(name)
