"""Finds settings that take some branches and leave others, with no two rival platforms on."""

import re
from collections import ChainMap, deque
from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from enumlint.model.locations import Setting
from enumlint.reading.branches.trial import FileBranch, Outcome, Trial, UnitLines, Values, all_hold
from enumlint.semantics.unit import Unit

_MOST_TRIALS = 150  # for one choice
# No build sets these: they are the language's, or a tool's, or say that they are never defined.
_NEVER_SET = re.compile(r"__has_\w+|__STDC__|(?i:\w*doxygen\w*|not_?(?:def|yet|used)|never)|SWIG")
_FAMILIES = (
    (
        "win win32 win64 windows winapi winrt mingw32 mingw64 mingw msc msvc",
        "linux android gnulinux",
        "apple mac macos macosx osx darwin ios iphone mach",
        "freebsd",
        "openbsd",
        "netbsd",
        "sun solaris",
        "aix",
        "cygwin",
        "haiku",
        "fuchsia",
        "qnx",
        "emscripten wasi",
    ),
    ("win win32 win64 windows msc msvc", "unix posix"),
    (
        "x86 x64 amd64 i386 ix86 sse sse2 avx avx2",
        "arm arm64 aarch64 neon",
        "ppc ppc64 powerpc powerpc64",
        "riscv",
        "mips",
        "s390 s390x",
        "loongarch",
        "wasm",
    ),
    ("msc msvc", "gnuc clang"),
    ("ndebug", "debug"),
)
# Those that clang may define by itself, and that a rival therefore turns off.
BUILT_IN = (
    *("__linux__", "__linux", "__gnu_linux__", "__unix__", "__unix", "__APPLE__", "__MACH__"),
    *("_WIN32", "_WIN64", "_MSC_VER", "__GNUC__", "__clang__"),
    *("__x86_64__", "__x86_64", "__amd64__", "__amd64", "__SSE__", "__SSE2__", "_M_X64"),
    *("__aarch64__", "__arm64__", "__ARM_NEON"),
)
IMPLIED = {
    "_WIN64": "_WIN32",
    "_MSC_VER": "_WIN32",
    "__MINGW32__": "_WIN32",
    "__MINGW64__": "_WIN32",
    "__ANDROID__": "__linux__",
    "__APPLE__": "__MACH__",
}
_NEGATIONS = frozenset({"no", "not", "without", "disable", "disabled"})


class BranchChoice(NamedTuple):
    """Branches that one configuration must take together, and those that it must leave."""

    taken: tuple[FileBranch, ...]
    left: tuple[FileBranch, ...] = ()
    is_owed: bool = False  # a miss is told, since its last branch holds a site, entry or member


class Configuration(Struct):
    """One in the making, which choices are added to."""

    values: dict[str, int | None] = {}
    frozen: set[str] = set()  # the macros that its choices rest on
    of_platforms: set[str] = set()  # those of its values that have rivals
    choices: list[BranchChoice] = []


class Solver:
    def __init__(self, unit: Unit, held: Collection[str]) -> None:
        """`held` are names that the code needs as they are."""
        self.lines = UnitLines(unit)
        self._held = held
        self._is_plain = unit.job.plain
        self._flags = replace(unit.job.flags, include_dirs=(), forced_includes=())
        self.pinned = self._flags.macros()
        self.unreal: list[tuple[FileBranch, ...]] = []  # branches that no build takes together
        self._given = cache(self._outside_value)
        self._first = Trial(self.lines, self._given, {})

    def _outside_value(self, macro: str) -> str | None:
        from enumlint.semantics.parsing import predefined  # only a worker loads clang

        return self.pinned[macro] if macro in self.pinned else predefined(macro, self._flags)

    def trial(self, values: Values) -> Trial:
        if not values:
            return self._first
        is_comparable = not (self._is_plain or any(name in values for name in self._never_levers))
        return Trial(self.lines, self._given, values, self._first if is_comparable else None)

    @cached_property
    def _never_levers(self) -> list[str]:
        """A platform may set or clear these, and no outcome would show that it rests on them."""
        names = {*BUILT_IN, *IMPLIED.values()}
        return [name for name in names if not self.lines.is_left_to_the_build(name)]

    def meets(self, trial: Trial, choice: BranchChoice) -> Outcome:
        taken = map(trial.is_taken, choice.taken)
        return all_hold(chain(taken, (trial.is_taken(each).negated() for each in choice.left)))

    def is_real(self, trial: Trial) -> Outcome:
        return all_hold(all_hold(map(trial.is_taken, each)).negated() for each in self.unreal)

    def can_meet(self, choice: BranchChoice) -> bool:
        return self.extend(Configuration(), choice)

    def extend(self, configuration: Configuration, choice: BranchChoice) -> bool:
        """Makes the fewest changes that meet the choice, if that leaves its earlier choices met."""
        waiting: deque[dict[str, int | None]] = deque([{}])
        seen = set[frozenset[Setting]]()
        for _ in range(_MOST_TRIALS):
            if not waiting:
                break
            changes = waiting.popleft()
            values = ChainMap(changes, configuration.values) if configuration.values else changes
            trial = self.trial(values)
            outcome = met = self.meets(trial, choice)
            if met.holds and (outcome := self.is_real(trial)).holds:
                configuration.values |= changes
                configuration.choices.append(choice)
                configuration.frozen.update(macro for macro, _ in met.levers)
                configuration.of_platforms.update(filter(is_of_a_platform, changes))
                return True
            for lever in sorted(outcome.levers, key=_plainness):
                changed = self._changed(configuration, changes, lever)
                if changed is not None and (key := frozenset(changed.items())) not in seen:
                    seen.add(key)
                    waiting.append(changed)
        return False

    def _changed(
        self, configuration: Configuration, earlier: dict[str, int | None], lever: Setting
    ) -> dict[str, int | None] | None:
        """With all that a platform's macro implies. None if something stands in the way."""
        macro, value = lever
        is_language = macro == "__cplusplus" and (value is None or self._given(macro) is None)
        if is_language or macro in self._held or _NEVER_SET.fullmatch(macro):
            return None
        values, changes = ChainMap(earlier, configuration.values), {macro: value}

        def is_on(name: str) -> bool:
            return (values[name] if name in values else self._given(name)) not in (None, 0, "0")

        if is_of_a_platform(macro):
            known = {*earlier, *configuration.of_platforms, *self.pinned, *BUILT_IN}
            if value:
                if (implied := IMPLIED.get(macro)) and not is_on(implied):
                    changes[implied] = 1
                rivals = (name for name in known if are_rivals(macro, name))
                changes |= dict.fromkeys(filter(is_on, rivals))
            else:
                implying = (name for name in known if IMPLIED.get(name) == macro)
                changes |= dict.fromkeys(filter(is_on, implying))
        if any(name in configuration.frozen or name in self.pinned for name in changes):
            return None
        return earlier | changes


def _plainness(lever: Setting) -> tuple[bool, bool, int, str]:
    """A project's own macro before the compiler's, and 1 before other values."""
    macro, value = lever
    return macro.startswith("_"), value != 1, abs(value or 0) + ((value or 0) < 0), macro


def is_of_a_platform(macro: str) -> bool:
    return bool(_sides(macro)) or macro in IMPLIED or macro in IMPLIED.values()


def are_rivals(one: str, other: str) -> bool:
    own, theirs = _sides(one), _sides(other)
    return any(theirs.get(family, side) != side for family, side in own.items())


@lru_cache(maxsize=4096)
def _sides(macro: str) -> dict[int, int]:
    """By the words of its name, so that a project's own `OS_WIN` counts too."""
    parts = set(macro.lower().split("_"))
    return {
        family: side
        for family, sides in enumerate(_FAMILIES if parts.isdisjoint(_NEGATIONS) else ())
        for side, names in enumerate(sides)
        if not parts.isdisjoint(names.split())
    }
