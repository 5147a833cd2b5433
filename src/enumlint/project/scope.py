"""Chooses the files that findings are wanted for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from enumlint.project.graph import Project
from enumlint.project.ownership import Ownership
from enumlint.project.tree import ignore_spec, is_under


@dataclass(frozen=True)
class Scope:
    project: Project
    paths: tuple[str, ...]  # files and folders, as the tree names them
    exclude: tuple[str, ...]
    ownership: Ownership
    _covered: dict[str, bool] = field(default_factory=dict, init=False, compare=False)
    _own: dict[frozenset[str], list[str]] = field(default_factory=dict, init=False, compare=False)

    def covers(self, name: str) -> bool:
        if name not in self._covered:
            self._covered[name] = self._covers(name)
        return self._covered[name]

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
        """Not tests, which try every value, nor other projects' code."""
        is_test, is_vendored = self.ownership.is_test, self.ownership.is_vendored
        if (names := self.project.files_that_see(home)) not in self._own:
            self._own[names] = sorted(
                name for name in names if not is_test(name) and not is_vendored(name)
            )
        return self._own[names]

    def included(self, names: Sequence[str]) -> list[str]:
        if not self.exclude:
            return list(names)
        excluded = ignore_spec(self.exclude).match_file
        return [name for name in names if not excluded(name)]

    def candidates(self) -> list[str]:
        """Every file of the project that can be checked and is not excluded."""
        tree = self.project.tree
        named = (path for path in self.paths if path in tree.files and path.endswith(tree.suffixes))
        others = (name for name in tree.files if name.endswith(tree.other_suffixes))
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
