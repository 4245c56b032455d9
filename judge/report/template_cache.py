"""Compiled templates in the cache: compiling them takes longer than rendering a small class."""

import contextlib

import jinja2
from jinja2.bccache import Bucket

from judge.base.errors import UserError
from judge.store import Store


class TemplateCache(jinja2.BytecodeCache):
    """Jinja's own file cache has no checksum, and this is code that will be run."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError, UserError):
            if code := Store().journal(self._name(bucket)).get("code", bytes):
                bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError, UserError):
            Store().journal(self._name(bucket)).put("code", bucket.bytecode_to_string())

    @staticmethod
    def _name(bucket: Bucket) -> str:
        return f"template-{jinja2.__version__}-{bucket.key}-{bucket.checksum}"
