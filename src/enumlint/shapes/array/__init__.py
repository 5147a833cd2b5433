"""A positional array, whose slots may stand for an enum's values."""

from enumlint.model.sites import Array
from enumlint.reading.feature import INITIALISER, NO_STATEMENT, Shape, matching
from enumlint.shapes.array.comparison import judge_array
from enumlint.shapes.array.join import tie_arrays
from enumlint.shapes.array.reader import find

SHAPE = Shape(
    site_types=(Array,),
    trigger=matching(
        r"\][\w\s()\[\]\".]{0,120}?=\s*\{|\]\s*\{",
        r"\]\s*\)\s*\([^;{}]*=\s*\{",  # of function pointers
        rf"\]\s*\)\s*\{{{NO_STATEMENT}(?!\s*(?:if|for)\b)",  # a compound literal
        r"array\s*<[^;{}]*\{",
        r"const(?:expr)?\s+[\w:]++\s*(?:<[^;{}()]*>)?\s*[\w:]++\s*=?\s*\{",
        r'\{\s*+\w*"',
    ),
    macro_trigger=matching(INITIALISER),
    find=find,
    join=tie_arrays,
    judge=judge_array,
)
