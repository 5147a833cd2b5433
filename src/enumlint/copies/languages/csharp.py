"""C#: enums, and `const` fields."""

from enumlint.copies.languages.grammar import Grammar

_QUERY = """
(enum_member_declaration name: (identifier) @name value: (_)? @value) @member
(field_declaration
  (modifier ["const" "readonly"])
  (variable_declaration (variable_declarator name: (identifier) @name (_) @value))) @constant
(comment) @comment
"""
GRAMMAR = Grammar(
    module="tree_sitter_c_sharp",
    suffixes=(".cs",),
    comment_mark="//",
    trigger=rb"enum\s+\w+[^;{]*\{|(?:const|static\s+readonly)\s+\w+\s+\w+\s*=[^;\"]*\d",
    query=_QUERY,
    types=("enum_declaration", "class_declaration", "struct_declaration"),
    functions=("block",),
    is_positional=True,
    condition=r"#\s*(?:if|el|endif)",
    escape="^@",
    attribute=r"\[",
)
