"""Finds settings that take some branches and leave others."""

import re
from collections import deque
from collections.abc import Collection
from functools import cache
from itertools import chain
from typing import NamedTuple

from enumlint.branches import platforms
from enumlint.branches.trial import Outcome, Trial, Values, all_hold
from enumlint.branches.unit_lines import Place, UnitLines
from enumlint.model.variants import Setting
from enumlint.project.flags import Flags
from enumlint.semantics.unit import Unit

_MOST_TRIALS = 150  # for one goal
# No build sets these: they are the language's, or a tool's, or say that they are never defined.
_NEVER_SET = re.compile(r"__has_\w+|__STDC__|(?i:\w*doxygen\w*|not_?(?:def|yet|used)|never)|SWIG")


class Goal(NamedTuple):
    taken: tuple[Place, ...]
    left: tuple[Place, ...] = ()
    is_owed: bool = False  # a miss is told, since its last branch holds a site, entry or member


class Solver:
    def __init__(self, unit: Unit, held: Collection[str]) -> None:
        """`held` are names that the code needs as they are."""
        self.lines = UnitLines(unit)
        self._held = held
        self._flags = Flags(
            arguments=unit.job.flags.arguments,
            standard=unit.job.flags.standard,
            language=unit.job.flags.language,
        )
        self.pinned: dict[str, str | None] = {}
        for argument in self._flags.arguments:
            name, equals, value = argument[2:].partition("=")
            if argument.startswith(("-D", "-U")):
                self.pinned[name] = None if argument[1] == "U" else value if equals else "1"
        self.unreal: list[tuple[Place, ...]] = []  # branches that no build takes together
        self._given = cache(self._outside_value)
        self._first = Trial(self.lines, self._given, {})

    def _outside_value(self, macro: str) -> str | None:
        from enumlint.semantics.parsing import predefined  # only a worker loads clang

        return self.pinned[macro] if macro in self.pinned else predefined(macro, self._flags)

    def trial(self, values: Values) -> Trial:
        return Trial(self.lines, self._given, values, self._first) if values else self._first

    def meets(self, trial: Trial, goal: Goal) -> Outcome:
        taken = map(trial.is_taken, goal.taken)
        return all_hold(chain(taken, (trial.is_taken(each).negated() for each in goal.left)))

    def is_real(self, trial: Trial) -> Outcome:
        return all_hold(all_hold(map(trial.is_taken, each)).negated() for each in self.unreal)

    def solve(self, goal: Goal, values: Values, frozen: Collection[str]) -> Values | None:
        """The fewest changes to `values`, none of them to a `frozen` macro."""
        waiting, seen = deque([values]), {frozenset(values.items())}
        for _ in range(_MOST_TRIALS):
            if not waiting:
                break
            trial = self.trial(current := waiting.popleft())
            outcome = self.meets(trial, goal)
            if outcome.holds and (outcome := self.is_real(trial)).holds:
                return current
            for lever in sorted(outcome.levers, key=_plainness):
                changed = self._changed(current, lever, frozen)
                if changed is not None and (key := frozenset(changed.items())) not in seen:
                    seen.add(key)
                    waiting.append(changed)
        return None

    def _changed(self, values: Values, lever: Setting, frozen: Collection[str]) -> Values | None:
        """With all that a platform's macro implies. None if something stands in the way."""
        macro, value = lever
        is_language = macro == "__cplusplus" and (value is None or self._given(macro) is None)
        if is_language or macro in self._held or _NEVER_SET.fullmatch(macro):
            return None

        def is_on(name: str) -> bool:
            return (values[name] if name in values else self._given(name)) not in (None, 0, "0")

        changes = {macro: value}
        known = {*values, *self.pinned, *platforms.BUILT_IN}
        if value:
            if (implied := platforms.IMPLIED.get(macro)) and not is_on(implied):
                changes[implied] = 1
            rivals = (name for name in known if platforms.are_rivals(macro, name))
            changes |= dict.fromkeys(filter(is_on, rivals))
        else:
            implying = (name for name in known if platforms.IMPLIED.get(name) == macro)
            changes |= dict.fromkeys(filter(is_on, implying))
        if any(name in frozen or name in self.pinned for name in changes):
            return None
        return {**values, **changes}


def _plainness(lever: Setting) -> tuple[bool, bool, int, str]:
    """A project's own macro before the compiler's, and 1 before other values."""
    macro, value = lever
    return macro.startswith("_"), value != 1, abs(value or 0) + ((value or 0) < 0), macro
