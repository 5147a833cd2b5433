"""Julia: `@enum` and `@cenum`, and `const`s."""

from enumlint.copies.languages.grammar import Grammar

# The grammar takes `A=1 B` among a macro's arguments for a product, so those are read as text.
_QUERY = """
(macrocall_expression) @listing
(const_statement (assignment . (identifier) @name (_) @value .)) @constant
[(line_comment) (block_comment)] @comment
"""
_OPERAND = r"-?(?:\w*\([^()]*\)|\w+)"
GRAMMAR = Grammar(
    module="tree_sitter_julia",
    suffixes=(".jl",),
    comment_mark="#",
    trigger=rb"@c?enum|const\s+\w+\s*=\s*[\w(]*-?\d",
    query=_QUERY,
    types=(),
    functions=("function_definition",),
    attribute='"',
    has_docstrings_above=True,
    precedence=("+ - | ^", "* &", "<< >>", "**"),
    spellings={"^": "**", "⊻": "^"},
    listing_name=r"(?:\w+\.)?@c?enum(?:x)?[\s(]*(\w+)(?:::\w+|\{\w+\})?",
    listed_member=rf"\b(?!begin\b|end\b)(\w+)(?:\s*=\s*({_OPERAND}(?:\s*(?:<<|>>|[-+*^&|⊻])\s*{_OPERAND})*))?",
)
