"""Reads enums from clang's tree."""

import re
import weakref
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache

from clang.cindex import Cursor, SourceLocation
from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.enums import ANONYMOUS, Enum, shared
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import words
from enumlint.semantics import libclang
from enumlint.semantics.enum_body import EnumBody, Errors
from enumlint.semantics.libclang import ENUM, ENUMERATOR, kind, kinds
from enumlint.semantics.parsing import Parsed
from enumlint.semantics.probes import PROBE
from enumlint.semantics.rendering import ABSENT_MEMBERS
from enumlint.semantics.unit import Unit
from enumlint.syntax.enum_text import conditional_members
from enumlint.syntax.lexer import decode, split_words
from enumlint.syntax.macros import looks_like_macro
from enumlint.syntax.preprocessor import Branch, conditions_of

_TEMPLATES = kinds("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION", "FUNCTION_TEMPLATE")
_SCOPES = _TEMPLATES | kinds("NAMESPACE", "STRUCT_DECL", "CLASS_DECL", "UNION_DECL")
_CONTAINERS = _SCOPES | kinds("LINKAGE_SPEC", "UNEXPOSED_DECL")
_VALUE = re.compile(r"=.*")
_NAME = re.compile(r"(?<![\w'])[^\W\d]\w*")
_INTEGER_WORDS = frozenset({"int", "unsigned", "long", "short", "char"})
_TYPEDEF_BEFORE = re.compile(rb"\btypedef\s+$")
_NAME_AFTER = re.compile(rb"\s*(?:__attribute__\s*\(\(.*?\)\)\s*)?(\w+)\s*[;,]")


class EnumReader:
    def __init__(self, unit: Unit, parsed: Parsed) -> None:
        self._unit = unit
        self._parsed = parsed
        self._read: dict[Cursor, Enum | None] = {}
        weakref.finalize(self, libclang.release, parsed.tree)  # every reader of it holds this one

    def read(self, declaration: Cursor) -> Enum | None:
        """None for an enum that is only declared."""
        if declaration not in self._read:
            definition = declaration.get_definition()
            self._read[declaration] = self._enum(definition) if definition else None
        return self._read[declaration]

    def defined_in(self, names: Collection[str]) -> Iterator[Enum]:
        for cursor, name in self._all:
            if name in names and (enum := self.read(cursor)) and enum.enumerators:
                yield enum

    @cached_property
    def _all(self) -> list[tuple[Cursor, str]]:
        found = libclang.descendants(self._parsed.tree.cursor, _CONTAINERS.__contains__)
        return [
            (cursor, self.locate(cursor).path)
            for cursor in found
            if kind(cursor) == ENUM and cursor.is_definition()
        ]

    def locate(self, cursor: Cursor) -> Location:
        place = cursor.location
        source = self._unit.sources_by_memory_path.get(place.file.name if place.file else "")
        before = self._text(place)[place.offset - place.column + 1 : place.offset]  # in bytes
        return source.locate_line(place.line, len(decode(before)) + 1) if source else Location("")

    def _enum(self, definition: Cursor) -> Enum | None:
        if definition.spelling.startswith(PROBE):
            return None
        key = None if self._unit.job.plain else self._key(definition)
        known = {} if key is None else self._unit.memory.of(self.locate(definition).path).enums
        if key not in known:
            known[key] = shared(self._read_afresh(definition, _members(definition)))
        # A member may be a macro from an absent header, which lists the real ones.
        is_doubted = _has_list_macro(known[key]) and self._unit.absent_headers
        return shared(replace(known[key], is_truncated=True)) if is_doubted else known[key]

    def _key(self, definition: Cursor) -> object:
        """Most units see a header's enum just as the last one did. None if other files count."""
        # Its printed form shows what macros made of it, and which initialisers clang dropped.
        printed, extent = libclang.printed(definition), definition.extent
        written = self._text(definition.location)[extent.start.offset : extent.end.offset]
        if b"#include" in written or not _is_self_contained(printed):
            return None
        # Only a preprocessor line can move the members.
        places = map(self.locate, _members(definition)) if b"#" in written else ()
        file, start = libclang.file_and_offset(extent.start)
        end = libclang.file_and_offset(extent.end)[1]
        errors = (at - start for at, _ in self._errors.get(file, ()) if start <= at <= end)
        base = definition.enum_type.get_canonical().kind
        return self._name(definition), self.locate(definition), base, printed, *errors, *places

    def _read_afresh(self, definition: Cursor, members: list[Cursor]) -> Enum:
        in_template = any(kind(scope) in _TEMPLATES for scope in _parents(definition))
        body = EnumBody(definition, members, self._errors, self._text, in_template)
        enumerators = body.enumerators(self.locate, self.read)
        enum = Enum(
            self._name(definition),
            self.locate(definition),
            tuple(each for each in enumerators if not each.name.startswith(ABSENT_MEMBERS)),
            definition.is_scoped_enum(),
            body.is_garbled() or any(each.name.startswith(ABSENT_MEMBERS) for each in enumerators),
        )
        return self._with_conditions(enum)

    def _with_conditions(self, enum: Enum) -> Enum:
        def branch_at(place: Location) -> Branch:
            source = self._unit.memory.source(place.path)
            return source.branch_at(source.lines.starts[place.line - 1])

        if not enum.path or not all(each.location.path for each in enum.enumerators):
            return enum
        home = branch_at(enum.location)
        members = tuple(
            replace(each, conditions=conditions_of(branch_at(each.location), within=home))
            for each in enum.enumerators
        )
        source = self._unit.memory.source(enum.path)
        start = source.offset_of(enum.location)
        others = set(conditional_members(source, source.declaration_at(start)))
        others -= {each.name for each in members}
        return replace(enum, enumerators=members, inactive_names=tuple(sorted(others)))

    @cached_property
    def _errors(self) -> Errors:
        found = libclang.diagnostics(self._parsed.tree)
        placed = ((libclang.file_and_offset(each.location), each) for each in found)
        return grouped((file, (offset, each)) for (file, offset), each in placed)

    def _text(self, place: SourceLocation) -> bytes:
        return self._parsed.texts.get(place.file.name, b"") if place.file else b""

    def _name(self, definition: Cursor) -> str:
        extent, text = definition.extent, self._text(definition.location)
        name = ANONYMOUS if definition.is_anonymous() else definition.spelling
        before = text[max(0, extent.start.offset - 80) : extent.start.offset]
        if _TYPEDEF_BEFORE.search(before) and (alias := _NAME_AFTER.match(text, extent.end.offset)):
            name = alias[1].decode()
        around = (each for each in _parents(definition) if kind(each) in _SCOPES)
        scopes = [each.spelling for each in around if not each.is_anonymous()]
        return "::".join([*reversed(scopes), name])


@lru_cache(maxsize=64)
def _is_self_contained(printed: str) -> bool:
    """Whether its values name nothing but its own members."""
    named = set(_NAME.findall(" ".join(_VALUE.findall(printed))))
    return named <= _INTEGER_WORDS.union(split_words(_VALUE.sub("", printed)))


def _members(definition: Cursor) -> list[Cursor]:
    children = libclang.descendants(definition, lambda _: False)
    return [child for child in children if kind(child) == ENUMERATOR]


def _parents(cursor: Cursor) -> Iterator[Cursor]:
    while (cursor := cursor.semantic_parent) is not None:
        yield cursor


@lru_cache(maxsize=1024)
def _has_list_macro(enum: Enum) -> bool:
    members = enum.enumerators
    firsts = Counter(words(each.name)[:1] for each in members)
    suspects = [
        each
        for each in members
        if "_" in each.name and looks_like_macro(each.name) and not each.is_explicit
        if vocabulary.head_noun(each.name) in vocabulary.MEMBER_LISTS
        and firsts[words(each.name)[:1]] == 1
    ]
    if not suspects:
        return False
    is_all_capitals = len(members) > 1 and all(looks_like_macro(each.name) for each in members)
    has_own_prefix = 2 * firsts.most_common(1)[0][1] > len(members)
    are_markers = all(each.name in enum.sentinels.markers for each in suspects)
    return (has_own_prefix or not is_all_capitals) and not are_markers
