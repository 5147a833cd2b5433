"""Python: classes of the `enum` module, and constants in a module or a class."""

import re
from collections.abc import Sequence

from enumlint.languages.grammar import Grammar, language_for

_QUERY = """
(expression_statement (assignment left: (identifier) @name right: (_) @value)) @constant
(assignment left: [(pattern_list) (tuple_pattern)]) @listing
(comment) @comment
"""
_VALUE = rb"[ \t(-]*+(?:\w++\()?\d|\s*\(\w+ \+ 1\)"
_CONSTANT = rb"\n[ \t]*+[A-Za-z]\w*+(?::[^=\n]*+)?[ \t]*+=(?:%b).*+(?:\s*+\#.*+)*+\s*?" % _VALUE
_RANGE = r"=\s*(?:map\(\w+,\s*)?range\(\d+\)"


def _auto(expression: str, own: str, earlier: Sequence[int | None]) -> int | None:
    """In a plain `Enum` of nothing but `auto()`, the numbers mean nothing."""
    if not re.fullmatch(r"(?:\w+\.)?auto\(\)", expression) or "_generate_next_value_" in own:
        return None
    bases, known = own.partition(":")[0], [each for each in earlier if each is not None]
    if len(known) < len(earlier):
        return None
    if re.search(r"Flag\s*[,)]", bases):
        return 1 << max(known, default=0).bit_length()
    has_numbers = known or re.search(r"\b(?:IntEnum|int)\b", bases)
    return max(known, default=0) + 1 if has_numbers else None


LANGUAGE = language_for(
    Grammar(
        module="tree_sitter_python",
        suffixes=(".py",),
        comment_mark="#",
        trigger=rb"(?:Enum|Flag)[\w.\s,=]*\)\s*:|%b%b|%b" % (_CONSTANT, _CONSTANT, _RANGE.encode()),
        query=_QUERY,
        types=("class_definition",),
        functions=("function_definition",),
        enum_bases=r"(?:Enum|Flag)\b",
        precedence=("|", "^", "&", "<< >>", "+ -", "*", "**"),
        implied=_auto,
        listing_name=rf"()(?=[^=]*{_RANGE})",
        listed_member=r"(\w+)(?=[^=]*=)()",
    )
)
