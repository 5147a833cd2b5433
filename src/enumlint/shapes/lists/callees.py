"""Which callees of a file may be registries. Only those are worth a parse."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from enumlint.model import vocabulary
from enumlint.model.names import (
    Affixes,
    echoes,
    is_called_as,
    lower_words,
    names_of_callee,
    spellings,
    squash,
    words,
)
from enumlint.model.vocabulary import is_refusal
from enumlint.semantics.unit import Unit
from enumlint.shapes.binding import libraries
from enumlint.shapes.lists.statements import (
    QUOTED,
    CallStart,
    CallStarts,
    Statement,
    calls_at,
    is_of_another_language,
    is_regular,
    may_export,
    says_register,
)
from enumlint.syntax.lexer import offsets_of, split_words
from enumlint.syntax.macros import looks_like_macro, macros_behind
from enumlint.syntax.outline import Declaration
from enumlint.syntax.source import Source

_FEWEST_KEYS = 3
_NEAR = 120  # characters from a member to its name
_MAY_SAY_REGISTER = re.compile("|".join(sorted(vocabulary.REGISTERS)), re.IGNORECASE)
_FEW_OPTIONS = 0.2  # of their enum's members
_OTHER_WORK = 3  # statements
_HANDLE = re.compile(r"[\s&*]*+([A-Za-z_]\w*+)[\w\s.>\[\]-]*+,")
_ENDS_A_TYPE = re.compile(r"(?:\w\s|[\w>]\s*[*&]+\s*)$")
_ARGUMENTS_START = re.compile(r"\s*[(<]")
_SHORT_STRING = re.compile(r'"([^"\\%\n]{1,80})"')
_MAY_EXPORT_UNNAMED = re.compile("Macro$|" + "|".join(sorted(vocabulary.EXPORTERS)).upper())
_may_export_unnamed = lru_cache(maxsize=2**16)(_MAY_EXPORT_UNNAMED.search)
_SCOPED = re.compile(r"\w\s*::\s*([A-Zk]\w*+)(?!\s*(?:::|[(<]))")


def likely_registries(unit: Unit) -> dict[Declaration, list[list[Statement]]]:
    """For each declaration, its calls of each such callee."""
    found = defaultdict(list)
    for heads in sorted(_heads_worth_a_look(unit), key=lambda heads: heads[0].start):
        calls = _calls_if_promising(unit, heads[0].callee, heads)
        for declaration, group in groupby(calls, lambda call: call.declaration):
            found[declaration].append(list(group))
    return found


def _heads_worth_a_look(unit: Unit) -> Iterator[list[CallStart]]:
    """Those of each callee that stands near a word that can give it a key."""
    source = unit.target
    if unit.job.plain or unit.job.complete_calls or unit.lines_declared_complete:
        heads = source.derived(CallStarts)
        yield from map(heads.of, heads.all_callees())
        return
    if telling := _naming_words(unit) if unit.is_brief else _keying_words(unit):
        heads = source.derived(CallStarts)
        for callee, near in heads.near(telling).items():
            if _may_register(callee) and any(_likely_keys(unit, head) for head in near):
                yield heads.of(callee)


def _keying_words(unit: Unit) -> set[str]:
    words = unit.target.words
    pasting = {name for name in unit.macros.keys() & words if unit.macros[name].pasted}
    registering = filter(says_register, filter(_MAY_SAY_REGISTER.search, words))
    return unit.member_words.union(pasting, registering)


def _naming_words(unit: Unit) -> set[str]:
    """The members that a string of the file may spell, and the macros that may make one.

    No list is reported unasked, unless its members stand beside their names.
    """
    source, members = unit.target, unit.member_words
    macros = filter(_may_register, unit.macros.keys() & source.words)
    named = {name for name in macros if _quotes(unit, name)}
    forms = set().union(*map(_spellings_of_member, members))
    for text in _SHORT_STRING.finditer(source.code if members else ""):
        if not forms.isdisjoint(own := _spellings_of_string(text[1])):
            near = source.code[max(0, text.start() - _NEAR) : text.end() + _NEAR]
            keys = members.intersection(split_words(near))
            named.update(key for key in keys if not own.isdisjoint(_spellings_of_member(key)))
    exporting = filter(_may_export_unnamed, source.words) if members else ()
    return named.union(name for name in exporting if _is_called(name, source.code))


def _is_called(name: str, code: str) -> bool:
    return any(_ARGUMENTS_START.match(code, at + len(name)) for at in offsets_of(name, code))


@lru_cache(maxsize=2**16)
def _spellings_of_member(name: str) -> tuple[str, ...]:
    """Whatever prefix and suffix its enum has."""
    return spellings(name, Affixes((), words(name)[-1:]))


@lru_cache(maxsize=2**16)
def _spellings_of_string(text: str) -> set[str]:
    return {squash(text)} if " " in text else set(spellings(text, Affixes()))


def _quotes(unit: Unit, callee: str) -> bool:
    return any(unit.macros[name].quotes for name in macros_behind([callee], unit.macros))


def _calls_if_promising(unit: Unit, callee: str, heads: list[CallStart]) -> list[Statement]:
    source = unit.target
    if is_declared(unit, callee, heads):
        return calls_at(source, heads)
    if not _may_register(callee):
        return []
    keys = [_likely_keys(unit, head) for head in heads]
    if not any(keys):
        return []
    is_named = any(map(_is_named, heads, keys))
    has_strings = any('"' in each.excerpt for each in heads)
    if unit.is_brief and not (has_strings or may_export(callee) or _quotes(unit, callee)):
        return []
    is_lone_kind = is_named or says_register(callee) or looks_like_macro(callee)
    if not is_lone_kind and len(set().union(*keys)) < _FEWEST_KEYS:
        return []
    if not is_named and not says_register(callee) and _sets_a_few_options(unit, heads, keys):
        return []
    calls, keys_by_head = calls_at(source, heads), dict(zip(heads, keys, strict=True))
    is_named |= is_of_another_language(callee) and any(call.strings for call in calls)
    regular = [one for one in calls if keys_by_head[one.head] and is_regular(source, one, is_named)]
    has_run = len({key for call in regular for key in keys_by_head[call.head]}) >= _FEWEST_KEYS
    is_telling = is_named or says_register(callee)
    has_lone_call = any(not (each.is_in_a_run and each.declaration.bodies) for each in regular)
    return calls if has_run or has_lone_call or (regular and is_telling) else []


def _sets_a_few_options(unit: Unit, heads: list[CallStart], keys: list[set[str]]) -> bool:
    """As `set(handle, KEY, ...)` does on a local, in a function that does other work."""
    source, names = unit.target, set().union(*keys)
    if len(names) >= _FEW_OPTIONS * unit.size_of_enum_with(min(names)):
        return False
    keyed = [head for head, own in zip(heads, keys, strict=True) if own]
    calls = Counter(source.declaration_at(head.start) for head in keyed)
    return all(_is_given_a_local(source, head) for head in keyed) and all(
        source.outline.bare.count(";", each.start, each.end) >= count + _OTHER_WORK
        for each, count in calls.items()
    )


def _is_given_a_local(source: Source, head: CallStart) -> bool:
    handle, start = _HANDLE.match(head.excerpt), source.declaration_at(head.start).start
    first = next(offsets_of(handle[1], source.outline.bare[start : head.start]), 0) if handle else 0
    before = source.outline.bare[start : start + first]
    return bool(_ENDS_A_TYPE.search(before[-40:]))


def is_declared(unit: Unit, callee: str, heads: Iterable[CallStart]) -> bool:
    lines = unit.lines_declared_complete
    return is_called_as(callee, unit.job.complete_calls) or (
        bool(lines) and any(unit.target.locate(head.start).line in lines for head in heads)
    )


@lru_cache(maxsize=4096)
def _may_register(callee: str) -> bool:
    name = names_of_callee(callee)[1]
    if callee.endswith("[]") or says_register(callee):
        return True
    is_a_report = is_refusal(name) or not vocabulary.REPORTS.isdisjoint(lower_words(name))
    return not is_a_report and name not in (*libraries.METHODS, *libraries.PAIR_FUNCTIONS)


def _likely_keys(unit: Unit, head: CallStart) -> set[str]:
    identifiers = split_words(QUOTED.sub("", head.excerpt) if '"' in head.excerpt else head.excerpt)
    keys = unit.member_words.intersection(identifiers)
    if not keys and (macro := unit.macros.get(head.callee)) and macro.pasted:
        keys = {word for word in identifiers if any(map(unit.is_member_word, macro.made_of(word)))}
    if not keys and says_register(head.callee):
        return set(_SCOPED.findall(head.excerpt))
    return keys


def _is_named(head: CallStart, keys: set[str]) -> bool:
    texts = QUOTED.findall(head.excerpt) if keys else ()
    return any(echoes(text, key, Affixes()) for text in texts for key in keys)
