"""A fragment may hold several lists, of which each includer selects one by a macro.

    #define USE_COLOURS
    #include "lists.inc"
    #undef USE_COLOURS

Its other sections are then no configurations of that list, and need not be read.
"""

import re
from collections.abc import Callable

from enumlint.syntax.lexer import IDENTIFIER, spliced
from enumlint.syntax.preprocessor import PreprocessorLine, expression_of
from enumlint.syntax.source import Source

_DEFINED = re.compile(r"defined\s*\(?\s*(\w+)\s*\)?")


def selected(
    fragment: Source, includer: Source, line: PreprocessorLine, is_set: Callable[[str], bool]
) -> Source | None:
    """Without its other sections, if it has any. `is_set` knows the macros that stay defined."""
    sections = fragment.derived(_sections)
    chosen = sections and sections.keys() & defined_after(includer, line.start)
    undefined = {each.argument for each in fragment.preprocessor_lines if each.keyword == "undef"}
    if not chosen or chosen <= defined_after(includer) - undefined:
        return None
    others = (name for name in sections.keys() - chosen if not is_set(name))
    cuts = sorted((start, end, "") for name in others for start, end in sections[name])
    return Source(fragment.name, spliced(fragment.code, cuts), fragment.dialect)


def _sections(source: Source) -> dict[str, list[tuple[int, int]]]:
    """By macro, the insides of the outermost `#ifdef`s."""
    sections: dict[str, list[tuple[int, int]]] = {}
    for branch in source.conditionals.branches:
        is_outermost = all(each.is_guard or each is branch for each in branch.nesting())
        if is_outermost and branch.end and (test := _DEFINED.fullmatch(expression_of(branch))):
            sections.setdefault(test[1], []).append((branch.start, branch.end - 1))
    return sections


def defined_after(source: Source, offset: int | None = None) -> set[str]:
    """The macros that the file's own lines leave defined at that place, or at its end."""
    defined = set[str]()
    for line in source.outline.preprocessor_lines_in(0, offset or len(source.code)):
        if line.keyword in ("define", "undef") and (name := IDENTIFIER.match(line.argument)):
            (defined.add if line.keyword == "define" else defined.discard)(name[0])
    return defined
