"""Rust: enums, `const` items and `bitflags!`."""

import re

from enumlint.copies.languages.grammar import Grammar

_QUERY = """
(enum_variant name: (identifier) @name body: (_)? @fields value: (_)? @value) @member
(const_item name: (identifier) @name value: (_) @value) @constant
(macro_invocation (token_tree "struct")) @listing
[(line_comment) (block_comment)] @comment
"""


def _is_cast(name: str, own: str, file: str) -> bool:
    layout = rf"#\[repr\([^{{}};]*\benum\s+{re.escape(name)}\b"
    return bool(re.search(rf"{layout}|\bas\s+(?:[iu]\d+|c_u?int)\b|\btransmute\b", file))


GRAMMAR = Grammar(
    module="tree_sitter_rust",
    suffixes=(".rs",),
    comment_mark="//",
    trigger=rb"enum\s+\w+\s*\{|const\s+\w+\s*[:=]",
    query=_QUERY,
    types=("enum_item", "impl_item", "mod_item"),
    functions=("function_item",),
    is_positional=True,
    escape="^r#",
    spellings={"!": "~"},
    condition=r"#\[cfg\(",
    is_numbered=_is_cast,
    attribute=r"#\[",
    listing_name=r"[\w:]*bitflags!.*?\bstruct\s+(\w+)",
    listed_member=r"\bconst\s+(\w+)\s*=([^;]*);",
)
