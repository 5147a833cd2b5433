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
    spans, dropped = sorted(each[:2] for each in whole), list[Declaration]()
    for declaration, is_kept in _parts(source.dependencies, needed):
        start, end = declaration[:2]
        nearest = bisect_right(spans, (start, len(source.code))) - 1
        if nearest >= 0 and end <= spans[nearest][1]:
            continue
        if is_kept:
            rewrites += (Rewrite(*body) for body in skippable_bodies(source.outline, declaration))
            rewrites += fence(source, declaration)
        elif dropped and dropped[-1].end == start:
            dropped[-1] = declaration._replace(start=dropped[-1].start)
        else:
            dropped.append(declaration)
    return [*rewrites, *(rewrite for run in dropped for rewrite in _cut(source, run))]


def _cut(source: Source, run: Declaration) -> list[Rewrite]:
    """Leaves a semicolon: after an earlier error, clang would otherwise skip what is kept."""
    if source.outline.bare[run.end - 1] == ";":
        return [Rewrite(run.start, run.end - 1)]
    return [Rewrite(run.start, run.end), *fence(source, run)]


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
