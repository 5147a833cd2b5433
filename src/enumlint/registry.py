"""Every shape and language that enumlint knows."""

import re
from typing import Any

from enumlint.copies.comparison import judge_copy
from enumlint.copies.languages import csharp, java, julia, kotlin, python, rust
from enumlint.copies.languages.grammar import Grammar
from enumlint.copies.pairing import pair_copies
from enumlint.copies.site import Copy
from enumlint.copies.stubs import STUB_LANGUAGE
from enumlint.copies.twins import find_twins
from enumlint.model.facts import Facts
from enumlint.model.sites import Site
from enumlint.reading.feature import Feature, Language, Shape
from enumlint.shapes import array, binding, definition, switch, table, tiling
from enumlint.shapes.chain import ifs, others
from enumlint.shapes.lists import calls, sets
from enumlint.syntax.macros import Dialect

# Of several readings of the same tokens, the first that turns out to be about an enum is kept.
SHAPES: tuple[Shape[Any], ...] = (
    switch.SHAPE,
    binding.SHAPE,
    binding.PAIRS,
    table.SHAPE,
    array.SHAPE,
    ifs.SHAPE,
    others.TERNARY,
    others.STRING_SWITCH,
    others.HASHED,
    sets.SHAPE,
    calls.SHAPE,
    definition.SHAPE,
    tiling.SHAPE,
)
GRAMMARS = tuple(each.GRAMMAR for each in (python, java, kotlin, csharp, rust, julia))


def language_for(grammar: Grammar) -> Language[Any]:
    pattern = re.compile(grammar.trigger)

    def trigger(data: bytes) -> bool:
        # A file in UTF-16 is refused, with a word, if it may hold an enum.
        return b"enumlint" in data or bool(pattern.search(data.replace(b"\0", b"")))

    def read(path: str, data: bytes) -> Facts:
        from enumlint.copies.languages.reader import read_copies  # only a worker loads tree-sitter

        return read_copies(grammar, path, data)

    return Language(
        site_types=(),
        suffixes=grammar.suffixes,
        comment_mark=grammar.comment_mark,
        read=read,
        trigger=trigger,
        has_docstrings_above=grammar.has_docstrings_above,
    )


LANGUAGES: tuple[Language[Any], ...] = (STUB_LANGUAGE, *map(language_for, GRAMMARS))
OTHER_SUFFIXES = tuple(suffix for each in LANGUAGES for suffix in each.suffixes)
COPIES = Feature(site_types=(Copy,), join=pair_copies, discover=find_twins, judge=judge_copy)
FEATURES: dict[type[Site], Feature[Any]] = {
    site_type: feature
    for feature in (*SHAPES, *LANGUAGES, COPIES)
    for site_type in feature.site_types
}
DIALECT = Dialect(
    re.compile("|".join(shape.kept_macros for shape in SHAPES if shape.kept_macros)),
    "".join(shape.prelude for shape in SHAPES),
    lambda body: any((shape.macro_trigger or shape.trigger)(body) for shape in SHAPES),
)


def language_of(path: str) -> Language[Any] | None:
    """None for C and C++."""
    return next((each for each in LANGUAGES if path.endswith(each.suffixes)), None)


def comment_mark_of(path: str) -> str:
    return language.comment_mark if (language := language_of(path)) else "//"
