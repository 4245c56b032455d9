"""Recognise the pointer that Git LFS leaves in place of a file that was not pulled."""

REFUSAL = "is a Git LFS pointer, not the file itself. Run `git lfs pull`."


def is_pointer(data: bytes) -> bool:
    return data.startswith(b"version https://git-lfs.github.com/spec/")
