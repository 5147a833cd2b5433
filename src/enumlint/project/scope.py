"""Chooses the files that findings are wanted for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache

from enumlint.project.graph import Project
from enumlint.project.ownership import Ownership
from enumlint.project.tree import ignore_spec, is_under


class Scope:
    def __init__(
        self, project: Project, paths: Sequence[str], exclude: Sequence[str], ownership: Ownership
    ) -> None:
        """`paths` are files and folders, as the tree names them."""
        self.project, self.paths, self.ownership = project, paths, ownership
        self._excluded = ignore_spec(exclude) if exclude else None
        self._own: dict[frozenset[str], list[str]] = {}
        self.covers = cache(self._covers)

    def _covers(self, name: str) -> bool:
        """Vendored code is checked only for a path that itself lies in it."""
        is_vendored = self.ownership.is_vendored
        return any(
            is_under(name, path)
            and (name == path or not is_vendored(name) or is_vendored(f"{path}/"))
            for path in self.paths
        )

    def vendored(self) -> list[str]:
        """The files under the paths that are not checked for being another project's."""
        others = (name for name in self.candidates() if not self.covers(name))
        return [name for name in others if any(is_under(name, path) for path in self.paths)]

    def own_files_that_see(self, home: str) -> list[str]:
        if (names := self.project.files_that_see(home)) not in self._own:
            self._own[names] = sorted(filter(self.ownership.is_own, names))
        return self._own[names]

    def included(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if not (self._excluded and self._excluded.match_file(name))]

    def candidates(self) -> list[str]:
        """Every file of the project that can be checked and is not excluded."""
        tree = self.project.tree
        named = (path for path in self.paths if path in tree.files and path.endswith(tree.suffixes))
        others = (name for name in tree.files if not tree.is_c(name))
        return self.included(sorted({*self.project.sources, *others, *named}))

    def with_edited(self, paths: Iterable[str], edited: Collection[str]) -> list[str]:
        """A site may have moved to or from any of the project's own files that was edited."""
        wanted, is_vendored = set(paths), self.ownership.is_vendored
        wanted.update(name for name in edited if self.covers(name) or not is_vendored(name))
        return [name for name in self.candidates() if name in wanted]

    def skipped(self) -> Iterator[tuple[str, str]]:
        """The files that were asked for by name and are not checked, and why."""
        named = [path for path in self.paths if path in self.project.tree.files]
        for name in sorted(set(named).difference(self.candidates()) if named else ()):
            if self.included([name]):
                yield name, "it has no C or C++ suffix, and no source includes it"
            else:
                yield name, "it is excluded"

    def targets(self) -> list[str]:
        return [name for name in self.candidates() if self.covers(name)]
