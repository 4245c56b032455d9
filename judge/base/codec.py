"""The model's dataclasses as JSON, and digests of them."""

import functools
import hashlib
from fractions import Fraction
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

DecodeError = msgspec.DecodeError


def _encode_fraction(value: object) -> str:
    if isinstance(value, Fraction):
        return str(value)
    raise NotImplementedError(type(value))


@functools.lru_cache(maxsize=1024)
def _decode_fraction(kind: type, value: str) -> Fraction:
    return Fraction(value)


_ENCODER = msgspec.json.Encoder(enc_hook=_encode_fraction)


@functools.cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind, dec_hook=_decode_fraction)


def to_json(value: object) -> bytes:
    return _ENCODER.encode(value)


def from_json(data: bytes, kind: type[T]) -> T:
    key: Any = kind
    value: T = _decoder(key).decode(data)
    return value


def key_of(*parts: object) -> str:
    """A digest that changes whenever any part does."""
    try:
        return hashlib.sha256(_ENCODER.encode(parts)).hexdigest()
    except UnicodeEncodeError:  # a file's name that is not UTF-8, which JSON cannot hold
        return hashlib.sha256(
            ascii(msgspec.to_builtins(parts, enc_hook=_encode_fraction)).encode()
        ).hexdigest()
