"""The project's C and C++ enums as they are written, and runs of constants that stand for one."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from enumlint.copies.names import family_name, keys_of, parts_of
from enumlint.model.enums import Enum, Enumerator
from enumlint.model.facts import Failure
from enumlint.model.groups import grouped
from enumlint.model.names import squash, unqualified
from enumlint.project.graph import Project
from enumlint.reading.feature import Lookup
from enumlint.semantics.questions import ReadEnums
from enumlint.syntax.arithmetic import Arithmetic
from enumlint.syntax.dependencies import CONSTANT
from enumlint.syntax.lexer import token_texts
from enumlint.syntax.source import Source

_MOST_OWNERS = 100  # a name such as `none` tells nothing, and would make pairing quadratic
_MOST_OFFERED = 4
FEWEST_SHARED = 3
_CAST = re.compile(r"\(\s*[A-Za-z_][\w ]*\)(?=\s*[\d(])")


class KnownEnum(Struct, frozen=True, array_like=True, order=True):
    path: str
    line: int
    name: str
    members: tuple[str, ...]


class Catalogue:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def enums(self) -> list[KnownEnum]:
        return [
            KnownEnum(path, each.line, each.name, tuple(each.members.split()))
            for path in self._project.sources
            for each in self._project.summary(path).enums
        ]

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        return self._index(lambda enum: keys_of(enum.members) | {f" {squash(enum.name)}"})

    @cached_property
    def _by_member(self) -> dict[str, list[int]]:
        return self._index(lambda enum: enum.members)

    def _index(self, keys: Callable[[KnownEnum], Iterable[str]]) -> dict[str, list[int]]:
        index = grouped((key, at) for at, enum in enumerate(self.enums) for key in keys(enum))
        return {key: owners for key, owners in index.items() if len(owners) <= _MOST_OWNERS}

    def like(self, name: str, members: tuple[str, ...]) -> list[KnownEnum]:
        """Those with the most names in common. A macro may hide the members of a namesake."""
        votes = Counter(at for key in keys_of(members) for at in self._by_key.get(key, ()))
        namesakes = self._by_key.get(f" {squash(name)}", []) if name else []
        needed = max(FEWEST_SHARED, len(members) // 3)
        best = sorted((at for at in votes if votes[at] >= needed), key=lambda at: (-votes[at], at))
        chosen = sorted(namesakes, key=lambda at: (-votes[at], at))[:_MOST_OFFERED]
        return [self.enums[at] for at in dict.fromkeys([*best[:_MOST_OFFERED], *chosen])]

    def with_nearly_all(self, members: tuple[str, ...]) -> list[KnownEnum]:
        """Those that have most of `members`, and not many more."""
        keys = keys_of(members)
        sized = (each for each in self.enums if 0.5 < len(each.members) / len(members) < 3)
        return [each for each in sized if 2 * len(keys & keys_of(each.members)) > len(members)]

    def with_members(self, names: Iterable[str]) -> list[KnownEnum]:
        """Those that have several of `names`, letter for letter."""
        votes = Counter(at for name in names for at in self._by_member.get(name, ()))
        return [self.enums[at] for at, count in votes.most_common() if count >= FEWEST_SHARED]

    def called(self, name: str) -> list[KnownEnum]:
        return [each for each in self.enums if each.name == unqualified(name)]


def read_enums(lookup: Lookup, wanted: Iterable[KnownEnum]) -> dict[KnownEnum, Enum | Failure]:
    """As clang sees them. One in an #if branch that is not taken is left out."""
    wanted = set(wanted)
    results = lookup.ask({path: ReadEnums() for path in sorted({each.path for each in wanted})})
    read = (each for each in results.values() if not isinstance(each, Failure))
    by_line = {(enum.path, enum.location.line): enum for each in read for enum in each}
    found: dict[KnownEnum, Enum | Failure] = {}
    for entry in wanted:
        # Clang places an enum at its name, which may be on the next line.
        enum = by_line.get((entry.path, entry.line)) or by_line.get((entry.path, entry.line + 1))
        if isinstance(result := results[entry.path], Failure):
            found[entry] = result
        elif enum:
            found[entry] = enum
    return found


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
