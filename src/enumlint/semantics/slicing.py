"""Cuts from a file the declarations and bodies that are not needed."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

from enumlint.semantics.rendering import Rewrite, fence
from enumlint.syntax.dependencies import Dependencies, skippable_bodies
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source


def cuts(
    source: Source, needed: set[Declaration], whole: Iterable[Declaration] = ()
) -> list[Rewrite]:
    """The rewrites that slice a file, leaving all within the `whole` declarations as it is."""
    rewrites: list[Rewrite] = []
    spans, dropped_until = sorted(each[:2] for each in whole), -1
    for declaration, is_kept in _parts(source.dependencies, needed):
        start, end = declaration[:2]
        nearest = bisect_right(spans, (start, len(source.code))) - 1
        if nearest >= 0 and end <= spans[nearest][1]:
            continue
        if is_kept:
            rewrites += (Rewrite(*body) for body in skippable_bodies(source.outline, declaration))
            rewrites += fence(source, declaration)
        else:
            rewrites.append(Rewrite(rewrites.pop().start if start == dropped_until else start, end))
            dropped_until = end
    return rewrites


def _parts(scope: Dependencies, needed: set[Declaration]) -> Iterator[tuple[Declaration, bool]]:
    for declaration in scope.declarations:
        if declaration not in needed:
            yield declaration, declaration not in scope.optional
        elif declaration in scope.classes:
            yield from _parts(scope.within(declaration), needed)
        else:
            yield declaration, True


def fences(source: Source) -> list[Rewrite]:
    """The only rewrites that a file gets when nothing is to be cut."""
    return [rewrite for each in source.outline.declarations for rewrite in fence(source, each)]
