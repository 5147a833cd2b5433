"""Finds what a name on the command line means."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from enumlint.model.errors import InputError, nearest_spelling
from enumlint.model.matrix import Matrix
from enumlint.model.names import unqualified

_WORD_BREAK = re.compile(r"(?<=_)(?=[^_])|(?<=[a-z])(?=[A-Z])")
_USUAL = 0.75  # of the members, for what they start with to be their prefix


def named(matrices: Sequence[Matrix], name: str) -> list[Matrix]:
    """Whole matrices for an enum's name, and focused ones for a member's. Exact names lead."""
    tail = "::" + name.removeprefix("::")
    found = [matrix for matrix in matrices if f"::{matrix.name}".endswith(tail)]
    exact, prefixed = list[Matrix](), list[Matrix]()
    for matrix in matrices:
        owners, prefix = (matrix.name, matrix.name.rpartition("::")[0]), prefix_of(matrix)
        for index, member in enumerate(matrix.members):
            own = member.name.rpartition("=")[2]  # a tiling key's value follows its parameter
            for group, spelling in ((exact, own), (prefixed, own.removeprefix(prefix))):
                if any(f"::{owner}::{spelling}".endswith(tail) for owner in owners):
                    group.append(replace(matrix, focus=index))
                    break
    return [*found, *exact, *prefixed]


def required(matrices: Sequence[Matrix], name: str) -> list[Matrix]:
    if found := named(matrices, name):
        return found
    known = {member.name for matrix in matrices for member in matrix.members}
    known.update(unqualified(matrix.name) for matrix in matrices)
    raise InputError(f"no enum or member is called '{name}'{nearest_spelling(name, known)}")


def prefix_of(matrix: Matrix) -> str:
    """What most members start with, as `OP_`. A large enum seldom has no exception."""
    names = [each.name for each in matrix.members if each.role != "sentinel"]
    starts = Counter(name[: match.end()] for name in names for match in _WORD_BREAK.finditer(name))
    usual = [start for start, count in starts.items() if count >= max(2, _USUAL * len(names))]
    return max(usual, key=len, default="")
