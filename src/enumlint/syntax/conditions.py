"""What an #if branch asks for, in words."""

import re
from collections.abc import Iterable
from itertools import permutations

from enumlint.model.names import cut
from enumlint.syntax.encoding import storable
from enumlint.syntax.preprocessor import Branch

_DEFINED = re.compile(r"(!\s*)?\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_LONGEST = 120


def conditions_of(branch: Branch, within: Branch | None = None) -> tuple[str, ...]:
    """All that must hold for it to be taken, given that `within` is. The outermost come first."""
    given = set(within.nesting()) if within else set()
    terms = []
    for each in reversed([each for each in branch.nesting() if each not in given]):
        terms += [_worded(other, holds=False) for other in each.earlier() if not other.is_disabled]
        terms.append(_worded(each, holds=True))
    return tuple(dict.fromkeys(filter(None, terms)))


def expression_of(branch: Branch) -> str:
    """Its own line as an expression; nothing for an #else."""
    assert branch.line
    keyword, argument = branch.line.keyword, " ".join(branch.line.argument.split())
    if keyword.endswith("def"):
        name = argument.partition(" ")[0]
        return f"!defined({name})" if keyword.endswith("ndef") else f"defined({name})"
    return "" if keyword == "else" else argument


def _worded(branch: Branch, holds: bool) -> str:
    test = expression_of(branch)
    if branch.is_guard or test in ("", "1", "defined(__cplusplus)"):
        return ""
    if lone := _DEFINED.fullmatch(test):
        return _definedness(lone, holds)
    if re.fullmatch(r"!?\s*\w+", test):
        is_on = holds != test.startswith("!")
        return f"{test.lstrip('! ')} is {'true' if is_on else 'false'}"
    if holds:
        test = _DEFINED.sub(lambda match: _definedness(match, holds), test)
        words = re.sub(r"\s*\|\|\s*", " or ", re.sub(r"\s*&&\s*", " and ", test))
    else:
        words = f"not ({test})"
    return cut(storable(words), _LONGEST)


def _definedness(match: re.Match[str], holds: bool) -> str:
    return f"{match[2] or match[3]} is {'defined' if holds != bool(match[1]) else 'not defined'}"


def are_opposed(one: Iterable[str], other: Iterable[str]) -> bool:
    """Whether some condition of each, as `conditions_of` words them, denies one of the other."""
    return not set(map(_denial, one)).isdisjoint(other)


def _denial(term: str) -> str:
    endings = ((" is defined", " is not defined"), (" is true", " is false"))
    for one, other in (pair for each in endings for pair in permutations(each)):
        if term.endswith(one):
            return term.removesuffix(one) + other
    return term[5:-1] if term.startswith("not (") else f"not ({term})"


def all_of(terms: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, terms)))
    return " and ".join(
        f"({each})" if " or " in each and len(distinct) > 1 else each for each in distinct
    )
