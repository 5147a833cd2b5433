"""A module for each language, other than C and C++, that may repeat an enum."""

import re
from typing import Any

from enumlint.copies.languages.grammar import Grammar
from enumlint.model.facts import Facts
from enumlint.reading.feature import Language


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
