"""The names that a declaration may declare, guessed from its text. One too many costs only time."""

import re

from enumlint.model.names import unqualified
from enumlint.syntax.lexer import IDENTIFIER, STRING
from enumlint.syntax.macros import MACRO_NAME
from enumlint.syntax.outline import Class, Declaration, Outline
from enumlint.syntax.tokens import ARGUMENTS, without_template_arguments

CONSTANT = re.compile(
    r"^[ \t]*+(?:#[ \t]*define[ \t]++(?P<macro>\w++)[ \t]++(?P<body>.{1,200})"
    r"|(?=[\w: \t]*\bconst(?:expr)?\s)(?:[\w:]++[ \t]++)+"
    r"(?P<name>\w++)\s*[={](?P<value>[^;{}]{1,200})\}?;)",
    re.MULTILINE,
)
_DECLARATOR = re.compile(
    r"\b(?!operator\b)(\w++)\s*+(?:[(=;,\[]|:(?!:)|$)|\b(operator)\s*(?:->|\*|\[|\(|\w)"
)
_POINTER_DECLARATOR = re.compile(r"\(\s*\*\s*(\w+)\s*\)")
_PARAMETERS = re.compile(ARGUMENTS)
_AFTER_DECLARATOR = re.compile(r"(?<!operator)=|\(\s*(?:noexcept\s*)?:(?!:)")
_MACRO_LIKE = re.compile(rf"\b{MACRO_NAME}\b")
WHOLE_MACRO_CALL = re.compile(rf"\s*{MACRO_NAME}\s*{ARGUMENTS}")
_VALUE = re.compile(r"=[^,\n]*")
_BASES = re.compile(r"(?<!:):(?!:).*", re.DOTALL)
_STRING = re.compile(STRING)
_QUALIFIER = re.compile(r"\b\w++\s*+::")
_CALLED = re.compile(r"(\w++)\s*\(")
_SCOPED = re.compile(r"\benum\s+(?:class|struct)\b")
_KEYWORDS = frozenset(
    {"const", "override", "noexcept", "final", "public", "private", "protected", "static"}
    | {"class", "struct", "union", "enum", "template", "typedef"}
)


def head_of(outline: Outline, declaration: Declaration) -> str:
    end = declaration.bodies[0][0] - 1 if declaration.bodies else declaration.end
    return outline.bare[declaration.start : end].lstrip()


def declared_names(head: str) -> set[str]:
    """What a declaration may declare, and the macros that may change its meaning."""
    plain = without_template_arguments(head) if "<" in head else head
    plain = _PARAMETERS.sub("(", plain) if "(" in plain else plain
    if "(" in plain or "," not in plain:
        plain = _AFTER_DECLARATOR.split(plain, 1)[0]
    names = {name or operator for name, operator in _DECLARATOR.findall(plain)}
    names.update(_MACRO_LIKE.findall(plain), _POINTER_DECLARATOR.findall(head))
    position = 0
    while call := WHOLE_MACRO_CALL.match(head, position):
        names.update(IDENTIFIER.findall(call[0].partition('"')[0]))
        position = call.end()
    return names - _KEYWORDS


def enum_names(outline: Outline, declaration: Declaration) -> set[str]:
    """Those that lead to it: its own, and its members' unless it is scoped."""
    head, (start, end) = head_of(outline, declaration), declaration.bodies[0]
    members = "" if _SCOPED.search(head) else _VALUE.sub("", outline.bare[start:end])
    text = f"{_without_bases(head)} {members} {outline.bare[end : declaration.end]}"
    return set(IDENTIFIER.findall(text)) - _KEYWORDS


def class_names(outline: Outline, owner: Class) -> tuple[set[str], set[str]]:
    """Those that it declares, and the other words of its head.

    In C, what a struct declares within it belongs to the file.
    """
    *members, last = outline.declarations[owner.members.start : owner.members.stop + 1]
    head = _QUALIFIER.sub("", _without_bases(without_template_arguments(owner.heads[0])))
    own = " ".join([*map(unqualified, owner.names), *_CALLED.findall(head), head_of(outline, last)])
    names = set(IDENTIFIER.findall(own)).union(
        *(enum_names(outline, each) for each in members if each.is_enum)
    )
    return names - _KEYWORDS, set(IDENTIFIER.findall(head)) - _KEYWORDS


def _without_bases(head: str) -> str:
    return _BASES.sub("", _STRING.sub("", head))
