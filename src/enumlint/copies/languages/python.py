"""Python: classes of the `enum` module, and constants in a module or a class."""

import ast
import re
from collections.abc import Sequence

from enumlint.copies.languages.grammar import Grammar

_QUERY = """
(expression_statement (assignment left: (identifier) @name right: (_) @value)) @constant
(assignment left: [(pattern_list) (tuple_pattern)]) @listing
((call function: (_) @callee) @made (#match? @callee "(Enum|Flag)$"))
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


def _made(call: str) -> tuple[str, dict[str, int | None]]:
    """The functional API, as in `IntEnum("Wave", "SINE SAW", start=0)`. Only literals are read."""
    try:
        node = ast.parse(call, mode="eval").body
        assert isinstance(node, ast.Call)
        given = dict(zip(("value", "names"), node.args, strict=False))
        given |= {each.arg or "": each.value for each in node.keywords}
        title, names = (ast.literal_eval(given[key]) for key in ("value", "names"))
        start = ast.literal_eval(given["start"]) if "start" in given else 1
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        if not isinstance(names, dict) and all(isinstance(each, str) for each in names):
            maker = ast.unparse(node.func)
            is_numbered = "start" in given or maker.endswith(("IntEnum", "Flag"))
            values = (start << at if "Flag" in maker else start + at for at in range(len(names)))
            names = zip(names, values if is_numbered else [None] * len(names), strict=True)
        pairs = dict(names).items()
    except (SyntaxError, ValueError, TypeError, KeyError, RecursionError):
        return "", {}
    return str(title), {str(name): value if type(value) is int else None for name, value in pairs}


GRAMMAR = Grammar(
    module="tree_sitter_python",
    suffixes=(".py",),
    comment_mark="#",
    trigger=rb"(?:Enum|Flag)(?:\(|[\w.\s,=]*\)\s*:)|%b%b|%b"
    % (_CONSTANT, _CONSTANT, _RANGE.encode()),
    query=_QUERY,
    types=("class_definition",),
    functions=("function_definition",),
    enum_bases=r"(?:Enum|Flag)\b",
    precedence=("|", "^", "&", "<< >>", "+ -", "*", "**"),
    implied=_auto,
    made=_made,
    listing_name=rf"()(?=[^=]*{_RANGE})",
    listed_member=r"(\w+)(?=[^=]*=)()",
)
