"""Reads what the probes mean from clang's tree."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

from clang.cindex import Cursor, CursorKind, SourceLocation, TypeKind

from enumlint.model.enums import Enum
from enumlint.semantics import libclang
from enumlint.semantics.enums import EnumReader
from enumlint.semantics.libclang import ENUM, ENUMERATOR, REFERENCE, kind, kinds
from enumlint.semantics.parsing import Parsed
from enumlint.semantics.probes import PROBE, Answer, Declared, Probe, ProbeScope
from enumlint.semantics.rendering import memory_path
from enumlint.semantics.unit import Unit

_PARENTHESES = CursorKind.PAREN_EXPR.value
_VARIABLE = CursorKind.VAR_DECL.value
_RECOVERED = CursorKind.UNEXPOSED_EXPR.value
_TYPE_NAMES = kinds("TYPE_REF", "TEMPLATE_REF")
_NAMES = kinds("DECL_REF_EXPR", "MEMBER_REF_EXPR")
_FUNCTIONS = kinds("FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD", "CONSTRUCTOR")
_CLASSES = kinds("STRUCT_DECL", "CLASS_DECL", "CLASS_TEMPLATE")
_NEVER_CONSTANT = kinds("PARM_DECL", "FIELD_DECL", "UNEXPOSED_DECL")
_PROBE_START = re.compile(rf"enum (?={PROBE}(\d+) )".encode())
_WHOLE_PROBE = re.compile(rf"enum {PROBE}\d+ .*? \}}; ".encode())
_MOST_INDIRECTIONS = 3
_MOST_LOOKUPS = 100


class Answers:
    def __init__(self, unit: Unit, parsed: Parsed) -> None:
        self.enums = EnumReader(unit, parsed)
        self._tree = parsed.tree
        self._path = memory_path(unit.job.path)
        self._text = parsed.texts[self._path]
        found = _PROBE_START.finditer(self._text)
        self._offsets = {int(match[1]): match.end() for match in found}
        self._members: dict[int, dict[int, list[Cursor]]] = {}

    def errors(self) -> Iterator[str]:
        """Clang's messages on the target, without those on the probes."""
        edges = [edge for probe in _WHOLE_PROBE.finditer(self._text) for edge in probe.span()]
        for diagnostic in libclang.diagnostics(self._tree):
            place = diagnostic.location
            is_own = place.file and place.file.name == self._path
            is_in_a_probe = bisect_right(edges, place.offset) % 2
            if is_own and not is_in_a_probe:
                yield diagnostic.spelling

    def get(self, place: ProbeScope, expression: str) -> Answer:
        for probe, attempt in place.attempts(expression):
            answer = self._interpret(self._members_of(probe).get(probe.expressions[attempt], []))
            if answer.is_known or answer.is_generic:
                return answer
        return Answer()

    def _members_of(self, probe: Probe) -> dict[int, list[Cursor]]:
        if probe.number not in self._members:
            members = self._members[probe.number] = {}
            if (cursor := self._cursor_of(probe)) is not None:
                below: list[Cursor] = []
                for each in libclang.descendants(cursor):
                    if kind(each) == ENUMERATOR:
                        below = members[int(each.spelling.rpartition("_")[2])] = []
                    else:
                        below.append(each)
        return self._members[probe.number]

    def _cursor_of(self, probe: Probe) -> Cursor | None:
        """Clang looks for a place from the start of its function, so many call for one walk."""
        name = f"{PROBE}{probe.number}"
        if len(self._members) > _MOST_LOOKUPS:
            return self._enums_by_name.get(name)
        file = self._tree.get_file(self._path)
        place = SourceLocation.from_offset(self._tree, file, self._offsets[probe.number])
        cursor = Cursor.from_location(self._tree, place)
        return cursor if cursor is not None and cursor.spelling == name else None

    @cached_property
    def _enums_by_name(self) -> dict[str, Cursor]:
        found = libclang.descendants(self._tree.cursor, ENUM.__ne__)
        return {each.spelling: each for each in found if kind(each) == ENUM}

    def _interpret(self, member: list[Cursor]) -> Answer:
        # sizeof ( ( expression ) , 0 ): the expression follows the second parenthesis.
        parentheses = [at for at, cursor in enumerate(member) if kind(cursor) == _PARENTHESES]
        if len(parentheses) < 2:
            return Answer()
        parts = member[parentheses[1] + 1 :]
        expression = parts[0]
        target = expression.referenced if kind(expression) in _NAMES else None
        if target is not None and kind(target) == ENUMERATOR:
            return Answer.naming(self.enums.read(target.semantic_parent), target.spelling)
        canonical = expression.type.get_canonical()
        if canonical.kind in (TypeKind.DEPENDENT, TypeKind.UNEXPOSED):
            if kind(expression) == _RECOVERED:
                return Answer(is_known=len(parts) == 3 and kind(parts[1]) == REFERENCE)
            return Answer(is_generic=any(kind(part) in _TYPE_NAMES for part in parts))
        declaration = canonical.get_declaration()
        made_from = self._made_from(parts, _MOST_INDIRECTIONS)
        is_made_up = made_from and made_from[0].values.get(made_from[1]) is None
        return Answer(
            is_known=True,
            enum=self.enums.read(declaration) if kind(declaration) == ENUM else None,
            value=None if is_made_up else libclang.evaluate(expression),
            type_name=canonical.spelling,
            is_local=target is not None and _is_local(target),
            made_from=made_from,
            is_class=canonical.kind == TypeKind.RECORD,
            variable=self._variable(target),
        )

    def _variable(self, declaration: Cursor | None) -> Declared | None:
        if declaration is None or kind(declaration) != _VARIABLE:
            return None
        definition, parent = declaration.get_definition(), declaration.semantic_parent
        is_member = kind(parent) in _CLASSES
        place = self.enums.locate(definition) if definition is not None else None
        return Declared(parent.spelling if is_member else "", place)

    def _made_from(self, parts: list[Cursor], indirections: int) -> tuple[Enum, str] | None:
        for part in parts:
            if kind(part) != REFERENCE or (target := part.referenced) is None:
                continue
            if kind(target) == ENUMERATOR:
                enum = self.enums.read(target.semantic_parent)
                return (enum, target.spelling) if enum else None
            if kind(target) == _VARIABLE and indirections and target.type.is_const_qualified():
                return self._made_from(libclang.descendants(target), indirections - 1)
        return None


def _is_local(declaration: Cursor) -> bool:
    if kind(declaration) == _VARIABLE:
        return kind(declaration.semantic_parent) in _FUNCTIONS
    return kind(declaration) in _NEVER_CONSTANT
