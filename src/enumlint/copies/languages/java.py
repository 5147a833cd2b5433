"""Java: enums, and the constant fields of a class or an interface."""

from enumlint.copies.languages.grammar import Grammar, uses_ordinals

_QUERY = """
(enum_constant name: (identifier) @name arguments: (argument_list)? @arguments) @member
(constant_declaration (variable_declarator name: (identifier) @name value: (_) @value)) @constant
(field_declaration
  (modifiers "final")
  type: (integral_type)
  (variable_declarator name: (identifier) @name value: (_) @value)) @constant
[(line_comment) (block_comment)] @comment
"""
GRAMMAR = Grammar(
    module="tree_sitter_java",
    suffixes=(".java",),
    comment_mark="//",
    trigger=rb"enum\s+\w+[^;{]*\{|\b(?:int|long|short|byte)\s+[A-Zk]\w+\s*=|final\s+int\s",
    query=_QUERY,
    types=("enum_declaration", "class_declaration", "interface_declaration"),
    functions=("block",),
    has_octals=True,
    is_numbered=uses_ordinals,
)
