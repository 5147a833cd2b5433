"""An enum's members and values. What clang made up in recovering from an error is no value."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from typing import NamedTuple

from clang import cindex
from clang.cindex import Cursor, CursorKind, Diagnostic, SourceLocation, TypeKind
from msgspec.structs import replace

from enumlint.model.enums import Enum, Enumerator
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.semantics import libclang
from enumlint.semantics.libclang import ENUMERATOR, REFERENCE, kind, kinds
from enumlint.syntax.lexer import decode, storable

Errors = Mapping[int | None, list[tuple[int, Diagnostic]]]  # offsets, by file

_EXPRESSIONS = range(100, 200)
_ATTRIBUTES = range(400, 500)
_UNSIGNED = {"BOOL", "CHAR_U", "UCHAR", "CHAR16", "CHAR32", "USHORT", "UINT", "ULONG", "ULONGLONG"}
_UNUSED = re.compile(rb"[\w:]*unused", re.IGNORECASE)
_WRAPPERS = kinds("UNEXPOSED_EXPR", "PAREN_EXPR", "DECL_REF_EXPR")
_SIZEOF = CursorKind.CXX_UNARY_EXPR.value
_GARBLED = ("expected '= constant-expression'", "missing ',' between enum", "expected '}' or ','")
_UNEXPANDED = "arguments provided to function-like macro"
_INITIALISER = re.compile(rb"(?:[^=,}\[(]|\[\[.*?\]\]|\(.*?\)+)*?=([^#}]*)", re.DOTALL)
_PLUS_NUMBER = re.compile(r"\(?([\w:]+)(?:\+(\d{1,9}))?\)?")


class _Member(NamedTuple):
    cursor: Cursor
    parts: list[Cursor]  # the expressions in its initialiser, as far as clang kept them
    attributes: list[Cursor]
    written: str | None  # its initialiser, without spaces; None if a macro makes the member
    errors: list[Diagnostic]  # between it and the next


class EnumBody:
    def __init__(
        self,
        definition: Cursor,
        members: list[Cursor],
        errors: Errors,
        text_at: Callable[[SourceLocation], bytes],
        in_template: bool,
    ) -> None:
        self._text_at = text_at
        self._in_template = in_template
        self._is_unsigned = definition.enum_type.get_canonical().kind.name in _UNSIGNED
        places = [libclang.file_and_offset(member.location) for member in members]
        end = libclang.file_and_offset(definition.extent.end)
        self._is_made_by_macro = libclang.file_and_offset(definition.location) in places
        starts = grouped(sorted({*places, end}, key=lambda place: place[1]))
        fragments = starts.keys() - {end[0]}
        self._fragment_errors = [error for file in fragments for _, error in errors.get(file, ())]
        self._members = []
        for cursor, (file, start) in zip(members, places, strict=True):
            following = bisect_right(starts[file], start)
            # The last member of an included list has nothing after it.
            stop = starts[file][following] if following < len(starts[file]) else start + 1
            own = [error for offset, error in errors.get(file, ()) if start <= offset < stop]
            self._members.append(self._member(cursor, start, stop, own))

    def _member(self, cursor: Cursor, start: int, stop: int, errors: list[Diagnostic]) -> _Member:
        below, name = libclang.descendants(cursor), cursor.spelling.encode()
        text, written = self._text_at(cursor.location)[start:stop], None
        if text.startswith(name) and not text[len(name) : len(name) + 1].isalnum():
            match = _INITIALISER.match(text, len(name))
            written = "".join(decode(match[1]).split()).removesuffix(",") if match else ""
        parts = [each for each in below if kind(each) in _EXPRESSIONS]
        attributes = [each for each in below if kind(each) in _ATTRIBUTES]
        return _Member(cursor, parts, attributes, written, errors)

    def is_garbled(self) -> bool:
        errors = (error for member in self._members for error in member.errors)
        # A macro with the wrong number of arguments stays as it is, and looks like a member.
        return any(error.spelling.startswith(_GARBLED) for error in errors) or any(
            _UNEXPANDED in error.spelling for error in self._fragment_errors
        )

    def enumerators(
        self, locate: Callable[[Cursor], Location], read: Callable[[Cursor], Enum | None]
    ) -> list[Enumerator]:
        """`read` gives the other enums that the values may rest on."""
        # A macro that makes a whole enum often makes more, and the errors may lie there.
        can_lose_values = not self._is_made_by_macro or any(each.parts for each in self._members)
        known: dict[str, Enumerator] = {}
        previous = Enumerator("", -1, Location(""))
        for member in self._members:
            name = member.cursor.spelling
            named = [part for part in member.parts if kind(part) == REFERENCE]
            siblings = [known[part.spelling] for part in named if _is_sibling(part, member, known)]
            is_lost = bool(member.errors) and member.written is None and can_lose_values
            enumerator = Enumerator(
                name,
                None,
                locate(member.cursor),
                is_mask=bool(siblings) and any(map(_is_bitwise_or, member.parts)),
                is_derived=bool(siblings),
                is_unusable=self._is_unusable(member),
                is_explicit=bool(member.parts or member.written or is_lost),
            )
            if not enumerator.is_explicit:
                enumerator = _following(enumerator, previous, 1)
            elif len(named) == len(siblings) == 1 and set(map(kind, member.parts)) <= _WRAPPERS:
                enumerator = _following(enumerator, siblings[0], 0)
            elif (value := self._value(member, named, siblings, read)) is not None:
                enumerator = replace(enumerator, value=value)
            else:
                enumerator = _as_written(enumerator, member.written or name, known)
            previous = known[name] = enumerator
        return list(known.values())

    def _value(
        self,
        member: _Member,
        named: list[Cursor],
        siblings: list[Enumerator],
        read: Callable[[Cursor], Enum | None],
    ) -> int | None:
        parts = member.parts
        has_own_error = member.errors and member.written is not None
        if not parts or has_own_error or any(each.value is None for each in siblings):
            return None
        is_dependent = any(each.type.kind == TypeKind.DEPENDENT for each in parts[:2])
        if is_dependent and not self._in_template:
            return None
        # The standard library's classes are only stand-ins, and others may have lost fields.
        if any(kind(part) == _SIZEOF and next(part.get_children(), None) for part in parts):
            return None
        if any(_is_unknown_elsewhere(part, member, read) for part in named):
            return None
        if self._in_template:  # clang leaves every value at zero until it is instantiated
            return None if named else libclang.evaluate(parts[0])
        if self._is_unsigned:
            return int(cindex.conf.lib.clang_getEnumConstantDeclUnsignedValue(member.cursor))
        return int(cindex.conf.lib.clang_getEnumConstantDeclValue(member.cursor))

    def _is_unusable(self, member: _Member) -> bool:
        places = [attribute.location for attribute in member.attributes]
        return bool(places) and (
            member.cursor.availability == cindex.AvailabilityKind.NOT_AVAILABLE
            or any(_UNUSED.match(self._text_at(at), at.offset) for at in places)
        )


def _following(member: Enumerator, other: Enumerator, step: int) -> Enumerator:
    if other.value is None:
        return replace(member, base=other.base, offset=other.offset + step)
    return replace(member, value=other.value + step)


def _as_written(member: Enumerator, written: str, known: dict[str, Enumerator]) -> Enumerator:
    if not (match := _PLUS_NUMBER.fullmatch(written)):
        return replace(member, base=storable(written))
    step = int(match[2] or 0)
    if match[1] in known:
        return _following(member, known[match[1]], step)
    return replace(member, base=match[1], offset=step)


def _is_sibling(reference: Cursor, member: _Member, known: dict[str, Enumerator]) -> bool:
    target = reference.referenced if reference.spelling in known else None
    return target is not None and target.semantic_parent == member.cursor.semantic_parent


def _is_unknown_elsewhere(
    reference: Cursor, member: _Member, read: Callable[[Cursor], Enum | None]
) -> bool:
    target = reference.referenced
    if target is None or kind(target) != ENUMERATOR:
        return False
    home = target.semantic_parent
    enum = read(home) if home != member.cursor.semantic_parent else None
    return enum is not None and enum.values.get(target.spelling) is None


def _is_bitwise_or(part: Cursor) -> bool:
    return kind(part) == CursorKind.BINARY_OPERATOR.value and str(part.binary_operator.name) == "Or"
