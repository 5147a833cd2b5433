"""An initialiser made of rows: `{{A, "a"}}`, `{make_pair(A, 1)}`, `{[A] = "a"}`."""

import re

from enumlint.model.sites import Table
from enumlint.reading import feature
from enumlint.shapes.table.listing import SERIALISER
from enumlint.shapes.table.reader import find
from enumlint.syntax.lexer import STRING
from enumlint.syntax.macros import MACRO_NAME


def _objection(site: Table, template: feature.Template) -> str:
    head = template.head.partition("{")[0]
    is_in_head = re.search(rf"\b{len(site.entries)}[uUlL]*\s*[\])>]", head)
    if site.is_sized or is_in_head:
        return "the code states the number of its entries, or relies on it"
    return template.objection_to_data()


_CALL = r"(?!(?:if|for|while|switch|return)\b)[\w:]++(?:<[^;{}()]*>)?\s*[({]"
SHAPE = feature.Shape(
    site_types=(Table,),
    trigger=feature.matching(
        r"\{\s*+(?:"
        r'\{[\s{]*+[^{};]{0,300}?(?:(?<![\w.])[A-Za-z_]|")'  # rows
        r"|(?:[^{};]{0,300}?,\s*)??\[[^\[&=\]]"  # designators
        rf"|(?:\w*{STRING}\w*[\s,]*+)++[\w(&:-]"  # a string and its name
        r'|(?:NULL|nullptr|0)\s*,\s*(?:"|NULL|nullptr)'
        rf"|{feature.NO_STATEMENT}{_CALL}[^;{{}}]*?[)}}]\s*[,}}]"  # make_pair(...), ROW(...)
        rf"|{_CALL}[^;{{}}]{{0,300}}?,\s*\["  # such a row with a lambda
        r"|[\w:]++\s*,\s*\""  # a name and its string
        rf"|{MACRO_NAME}\s*[}}A-Z_#]"  # a list macro
        rf"|{feature.NO_STATEMENT}#\s*(?:include|if)|#\s*define"
        r")",
        r"list_of\s*\(",
        r"make_pair\s*\([\s\S]*?make_pair",
    ),
    macro_trigger=feature.matching(
        feature.INITIALISER, r"\}\s*,\s*\{|\{\s*\{|=\s*__VA_ARGS__|[=\]]\s*\{\s*$"
    ),
    find=find,
    repeats=feature.is_also_an_array,
    kept_macros=rf"{SERIALISER}\w*",
    inserter=feature.Inserter(
        separator=r"\s*,?\s*", punctuation=",", objection=_objection, needs_values=True
    ),
)
