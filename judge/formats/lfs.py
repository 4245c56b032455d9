"""What Git LFS leaves in a file's place until it is pulled."""

REFUSAL = "is a Git LFS pointer, not the file itself. Run `git lfs pull`."


def is_pointer(data: bytes) -> bool:
    return data.startswith(b"version https://git-lfs.github.com/spec/")
