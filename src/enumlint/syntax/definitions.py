"""What a file defines that others' enums and sites may rest on, as text that can be compared."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from enumlint.syntax.conditions import conditions_of
from enumlint.syntax.declarators import declared_names, head_of
from enumlint.syntax.lexer import IDENTIFIER
from enumlint.syntax.source import Source

_CONSTANT_OR_ALIAS = re.compile(
    r"\b(?:using|typedef|constexpr|consteval)\b|^[^(]*\bconst\b[^(]*=|\bnamespace\s+\w+\s*="
)


class Definition(NamedTuple):
    name: str
    text: str


def definitions_in(source: Source) -> set[Definition]:
    """Its macros, constants and aliases."""
    return {Definition(name, _text(source, start, end)) for name, start, end in _spans(source)}


def enum_texts_in(source: Source) -> set[str]:
    outline = source.outline
    enums = (each for each in outline.declarations if each.is_enum)
    return {_text(source, outline.first_offset(each), each.end) for each in enums}


def includes_in(source: Source) -> dict[str, set[str]]:
    """Each header as it is written, with the conditions that it is included under."""
    conditions = defaultdict(set)
    for offset, header in source.headers.items():
        conditions[header].add(_text(source, offset, offset))
    return conditions


def _spans(source: Source) -> Iterator[tuple[str, int, int]]:
    for line in source.preprocessor_lines:
        if line.keyword in ("define", "undef") and (macro := IDENTIFIER.match(line.argument)):
            yield macro[0], line.start, line.end
    outline = source.outline
    for each in outline.declarations:
        if not each.is_enum and _CONSTANT_OR_ALIAS.search(head := head_of(outline, each)):
            for name in declared_names(head):
                yield name, outline.first_offset(each), each.end


def _text(source: Source, start: int, end: int) -> str:
    """With the #if conditions around it, and without its indentation and blank lines."""
    branch = source.conditionals.branch_at(start)
    conditions = ("0",) if branch.is_disabled else conditions_of(branch)
    lines = (" ".join(line.split()) for line in source.code[start:end].split("\n"))
    return "\n".join([*conditions, *filter(None, lines)])
