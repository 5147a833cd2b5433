"""Bracket matching: over tokens, and over text that is too long to be made into tokens."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from enumlint.model import limits
from enumlint.syntax.lexer import LITERAL

# The groups within a declaration's head are matched by pattern, as each file has thousands of them.
ARGUMENTS = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_INNERMOST_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*+>")
# Literals are matched too, so that the brackets in them are passed over.
_BRACKET = re.compile(rf"\{{|\}}|\(|\)|{LITERAL}")
_NO_BRACE = rf"""[^{{}}"']++|{LITERAL}"""
# It also passes over groups that nest two deep, which most functions are made of.
_NEXT_BRACE = re.compile(
    rf"(?:{_NO_BRACE}|\{{(?:{_NO_BRACE}|\{{(?:{_NO_BRACE})*+\}})*+\}})*+([{{}}]?)"
)
_CLOSER = {"(": ")", "[": "]", "{": "}"}


def find_closer(opener: str, marks: Iterable[tuple[int, str]]) -> int | None:
    """Where `opener` is closed among the marks after it. Other brackets may be unbalanced."""
    closer, depth = _CLOSER[opener], 1
    for position, mark in marks:
        if mark == opener:
            depth += 1
        elif mark == closer:
            depth -= 1
            if not depth:
                return position
    return None


def closing_brace(text: str, position: int) -> int:
    braces = ((match.start(1), match[1]) for match in _NEXT_BRACE.finditer(text, position))
    close = find_closer("{", braces)
    return len(text) if close is None else close


def is_balanced(text: str) -> bool:
    marks = _BRACKET.findall(text)
    return marks.count("{") == marks.count("}") and marks.count("(") == marks.count(")")


def without_template_arguments(head: str) -> str:
    count = 1
    while count:
        head, count = _INNERMOST_TEMPLATE_ARGUMENTS.subn("", head)
    return head


class Brackets(NamedTuple):
    partner: dict[int, int]  # a bracket that is never closed has the end as its partner
    parent: list[int]  # the bracket that each token is in, or -1


def pair_brackets(tokens: Sequence[str]) -> Brackets:
    partner, parent, stack, awaited = {}, [], [-1], [""]
    for index, token in enumerate(tokens):
        if token == awaited[-1]:
            awaited.pop()
            opener = stack.pop()
            partner[opener], partner[index] = index, opener
        parent.append(stack[-1])
        if token in _CLOSER:
            stack.append(index)
            awaited.append(_CLOSER[token])
            if len(stack) > limits.BRACKET_DEPTH:
                raise limits.LimitError(f"it nests brackets over {limits.BRACKET_DEPTH} deep")
    partner.update(dict.fromkeys(stack[1:], len(tokens)))
    return Brackets(partner, parent)
