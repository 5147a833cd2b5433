"""Kotlin: enum classes, and constants."""

from enumlint.copies.languages.grammar import Grammar, uses_ordinals

_QUERY = """
(enum_entry (identifier) @name (value_arguments)? @arguments) @member
(property_declaration
  (variable_declaration (identifier) @name)
  (_) @value .) @constant
[(line_comment) (block_comment)] @comment
"""
GRAMMAR = Grammar(
    module="tree_sitter_kotlin",
    suffixes=(".kt",),
    comment_mark="//",
    trigger=rb"enum\s+class\s|val\s+[A-Zk]\w+(?::\s*\w+)?\s*=[\s(-]*\d",
    query=_QUERY,
    types=("class_declaration", "object_declaration"),
    functions=("function_body",),
    escape="`",
    precedence=("| ^ & << >>", "+ -", "*"),
    spellings={"shl": "<<", "shr": ">>", "or": "|", "and": "&", "xor": "^"},
    is_numbered=uses_ordinals,
)
