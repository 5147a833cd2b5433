"""Runs of `#define`s and typed constants, which a C API has in place of an enum."""

import re
from collections.abc import Iterator

from enumlint.copies.catalogue import FEWEST_SHARED
from enumlint.copies.names import family_name, parts_of
from enumlint.model.enums import Enum, Enumerator
from enumlint.syntax.arithmetic import Arithmetic
from enumlint.syntax.declarators import CONSTANT
from enumlint.syntax.lexer import token_texts
from enumlint.syntax.source import Source

_CAST = re.compile(r"\(\s*[A-Za-z_][\w ]*\)(?=\s*[\d(])")


def constant_runs(source: Source) -> list[Enum]:
    """Each as an enum that is named after its prefix."""
    return [
        Enum(family_name([each.name for each in run]), run[0].location, tuple(run))
        for run in _runs(source)
        if len(run) >= FEWEST_SHARED
    ]


def _runs(source: Source) -> Iterator[list[Enumerator]]:
    """A run ends at other code, at another first word, or where the numbers start again."""
    run, known, end = list[Enumerator](), dict[str, str](), 0
    for match in CONSTANT.finditer(source.code):
        name, written = match["macro"] or match["name"], match["body"] or match["value"]
        tokens = token_texts(_CAST.sub("", written))
        number = Arithmetic(known.get(each, each) for each in tokens)
        if not number.is_understood:
            continue
        if run and (
            source.code[end : match.start()].strip()
            or parts_of(name)[:1] != parts_of(run[0].name)[:1]
            or number.value == run[0].value
            or 0 <= number.value < (run[0].value or 0)
        ):
            yield run
            run = []
        place = source.locate(match.start("macro" if match["macro"] else "name"))
        run.append(Enumerator(name, number.value, place, is_explicit=True))
        known[name], end = str(number.value), match.end()
    yield run
