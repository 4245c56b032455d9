"""results.json: its bytes and its JSON Schema."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from judge.base.codec import DecodeError, from_json, to_json
from judge.base.errors import UserError
from judge.base.text import visible
from judge.model.results import FORMAT, Results
from judge.report.migration import migrate


class NewerFormat(UserError):
    pass


@dataclass(frozen=True)
class _Header:
    format: int
    judge_version: str = ""


def encode(results: Results) -> bytes:
    return msgspec.json.format(to_json(results), indent=1) + b"\n"


def encodable(results: Results) -> Results:
    """The results with undecodable bytes from file names spelled out, since JSON cannot hold them."""

    def spell_out(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: spell_out(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [spell_out(item) for item in value]
        return visible(value) if isinstance(value, str) else value

    return msgspec.convert(spell_out(msgspec.to_builtins(results)), Results)


def _decode(path: Path, data: bytes, kind: type[Any]) -> Any:
    try:
        return from_json(data, kind)
    except (DecodeError, UnicodeError, RecursionError) as error:
        history = path.with_name("history")
        earlier = f", or use the earlier results in {history}" if history.is_dir() else ""
        raise UserError(
            f"{path}: damaged, or not written by judge ({error}). Run `judge grade` again{earlier}."
        ) from None


def check_format(path: Path) -> bytes:
    """The file's bytes, if this release can read its format."""
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    header = _decode(path, data, _Header)
    if header.format > FORMAT:
        writer = f"judge {header.judge_version}" if header.judge_version else "a newer judge"
        raise NewerFormat(
            f"{path}: has format {header.format}, written by {writer}; "
            f"this release reads up to format {FORMAT}. Upgrade judge."
        )
    return data


def read(path: Path) -> Results:
    results: Results = _decode(path, check_format(path), Results)
    return migrate(results)


def schema() -> str:
    """The text of docs/schemas/results.schema.json."""
    generated = msgspec.json.schema(Results)
    for name, definition in generated["$defs"].items():
        # A dataclass with no docstring is given its signature as one.
        if definition.get("description", "").startswith(f"{name}("):
            del definition["description"]
    document = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"results.json, format {FORMAT}",
        "description": "What `judge grade` stores. Later releases may add properties.",
        **generated,
    }
    return msgspec.json.format(to_json(document)).decode()
