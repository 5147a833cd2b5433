"""Values as the cache stores them. An enum has a row of its own, which its sites refer to."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import TypeVar, cast

from msgspec import json
from msgspec.structs import replace

from enumlint.model.enums import Enum, shared
from enumlint.model.facts import Facts

T = TypeVar("T")


def encoded(values: Mapping[str, object]) -> Iterator[tuple[str, bytes]]:
    """Each row is a line of JSON. That of some facts is followed by the keys of their enums."""
    keys: dict[Enum | None, str] = {None: ""}
    for key, value in values.items():
        with suppress(UnicodeError):  # a path that is not UTF-8
            if not isinstance(value, Facts) or not value.sites:
                yield key, json.encode(value)
                continue
            for enum in (site.enum for site in value.sites if site.enum not in keys):
                text = json.encode(enum)
                keys[enum] = f"enum-{hashlib.sha256(text).hexdigest()}"
                yield keys[enum], text
            bare = replace(value, sites=tuple(replace(site, enum=None) for site in value.sites))
            yield (
                key,
                json.encode(bare) + b"\n" + json.encode([keys[site.enum] for site in value.sites]),
            )


def decoded(row: bytes, expected: type[T], enum_at: Callable[[str], Enum | None]) -> T | None:
    """None if one of its enums is gone."""
    text, _, rest = row.partition(b"\n")
    value = json.decode(text, type=expected)
    if isinstance(value, Enum):
        return cast(T, shared(value))
    if not isinstance(value, Facts) or not value.sites:
        return value
    keys = json.decode(rest, type=list[str])
    enums = {key: enum_at(key) for key in filter(None, keys)}
    if len(keys) != len(value.sites) or not all(enums.values()):
        return None
    pairs = zip(value.sites, keys, strict=True)
    return replace(value, sites=tuple(replace(site, enum=enums.get(key)) for site, key in pairs))
