"""The plain frozen data that the stages hand to each other."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct, structs

ANONYMOUS = "(anonymous)"
NULL_SLOT = "null"  # the result of an array slot that holds a null pointer

Kind = Literal["switch", "table", "array", "if-chain", "binding", "stub", "tiling-key"]
Status = Literal["complete", "partial", "unchecked"]
SubjectType = Literal["enum", "other", "unknown"]
Severity = Literal["warning", "error"]


class Location(Struct, frozen=True, order=True, array_like=True):
    """`path` is relative to the root, or absolute outside it. Columns count code points."""

    path: str
    line: int = 1
    column: int = 1


class Enumerator(Struct, frozen=True, array_like=True):
    name: str
    value: int | None  # None when it rests on something that could not be resolved
    location: Location
    is_mask: bool = False
    is_derived: bool = False  # its initialiser names another enumerator
    is_unusable: bool = False  # [[maybe_unused]] or unavailable


class Enum(Struct, frozen=True, cache_hash=True):
    name: str
    location: Location
    enumerators: tuple[Enumerator, ...]
    is_scoped: bool = False
    is_truncated: bool = False  # part of its body could not be read


@lru_cache(maxsize=256)
def values_by_name(enum: Enum) -> Mapping[str, int | None]:
    return {each.name: each.value for each in enum.enumerators}


class Entry(Struct, frozen=True, omit_defaults=True):
    """One case, row, slot or `.value()` of a site."""

    location: Location
    name: str | None = None  # the enumerator, as written
    value: int | None = None
    last_value: int | None = None  # the end of a `case A ... B` range
    text: str | None = None  # the string that stands beside the enumerator
    result: str | None = None  # the constant that the entry yields, strings included
    joins_default: bool = False  # a case that only falls through to `default:`
    shares_arm: bool = False  # a case that has its statements in common with another
    is_joined: bool = False  # `text` is several adjacent literals
    span: tuple[int, int] | None = None  # its own stretch of the file, if it has one


class Site(Struct, frozen=True, cache_hash=True, omit_defaults=True):
    """One construct that lists an enum's members."""

    kind: Kind
    name: str
    location: Location
    head_end_line: int = 0  # where the list opens, when that is below the first line
    scope: str = ""  # the function or class around it
    enum: Enum | None = None
    entries: tuple[Entry, ...] = ()
    problem: str = ""  # why it could not be resolved
    is_unresolvable: bool = False  # no flag would mend `problem`
    open_ended: str = ""  # why it may hold more entries than can be seen
    inactive_names: tuple[str, ...] = ()  # identifiers in its inactive #if branches
    macro: str = ""  # the macro whose body holds the site
    has_default: bool = False
    default: Entry | None = None
    subject: SubjectType = "other"
    is_parser: bool = False  # goes from some other key to the enum
    is_selection: bool = False  # a set or a dispatch chain: it picks some members
    is_map: bool = False  # looked up by key, and keeps one entry for each
    is_designated: bool = False  # `[A] = ...`, where no negative value can stand
    is_inline: bool = False  # an if-chain that assigns, in the midst of other work
    is_serialiser: bool = False  # NLOHMANN_JSON_SERIALIZE_ENUM
    is_nested: bool = False  # a row of another table
    python_name: str = ""
    tie: Literal["", "bound", "index", "names"] = ""  # what ties an array to its enum
    bound: str = ""  # the enumerator in an array's bound
    slot_count: int = 0  # the value of that bound
    first_value: int = 0  # the value that an array's first slot stands for
    compared: tuple[str, ...] = ()  # what an array's index is compared with
    reach: Literal["function", "includers", "program"] = "function"  # who can index an array


class IndexUse(Struct, frozen=True):
    """An array indexed by an enum-typed expression."""

    array: str
    enum: Enum
    first_value: int
    compared: tuple[str, ...]

    def tying(self, array: Site) -> Site:
        return structs.replace(
            array, enum=self.enum, tie="index", first_value=self.first_value, compared=self.compared
        )


class Related(Struct, frozen=True):
    location: Location
    message: str


NAMES = "\0"  # where a finding's template takes its enumerators


class Finding(Struct, frozen=True, cache_hash=True):
    rule: str
    severity: Severity
    location: Location
    message: str
    site: Site | None = None
    enumerators: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    template: str = ""  # the message around its names, where they can be narrowed
    arrivals: tuple[Related, ...] = ()  # new enumerators that caused it


class Verdict(Struct, frozen=True):
    """What became of a site."""

    site: Site
    status: Status
    reason: str
    missing: tuple[str, ...] = ()
    handled: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    absent: tuple[str, ...] = ()  # `missing`, with the null values that only --strict asks for
    excused: tuple[str, ...] = ()  # by a directive
    is_ignored: bool = False
