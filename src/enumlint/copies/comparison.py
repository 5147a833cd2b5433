"""copy-mismatch: a copy that lacks members, or gives them other values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from enumlint.copies.names import match_names, stems_of
from enumlint.copies.site import Copy
from enumlint.copies.ties import differing
from enumlint.model import vocabulary
from enumlint.model.enums import EnumChange, Enumerator
from enumlint.model.findings import NAMES, THEM, Finding, Verdict
from enumlint.model.names import counted, listed, squash
from enumlint.model.sites import Entry
from enumlint.rules.findings import finding, unchecked
from enumlint.rules.judge import COMPLETE, Criteria
from enumlint.rules.situation import Checklist

_NEEDED = 0.4  # of the members; with fewer, it is a subset on purpose
_NEEDED_WITHOUT_NUMBERS = 0.7
_LONGEST_SERIES = 8  # of members that differ only by a number, and so reserve a range
_SERIAL = re.compile(r"[\dA-F]{1,4}$")
_MOST_VALUES_SHOWN = 2
_Wrong = list[tuple[Entry, int]]  # each with the value in the original


def judge_copy(site: Copy, criteria: Criteria) -> Verdict:
    checklist, demand = criteria.checklist, criteria.demand
    if checklist is None or site.problem or checklist.enum.is_truncated:
        return unchecked(site, is_reported=True)
    lacked = _lacked(site, checklist)
    excused = _excused(site, checklist, lacked)
    gaps = checklist.in_order(each for each in lacked if each.name not in excused)
    names = site.names
    nulls = [each for each in checklist.optional.values() if each.name not in names]
    strict_gaps = checklist.in_order([*lacked, *nulls])
    handled = tuple(filter((names - checklist.markers).__contains__, checklist.by_name))
    has_numbers = any(entry.value is not None for entry in site.entries)
    needed = _NEEDED if has_numbers else _NEEDED_WITHOUT_NUMBERS
    is_subset = len(handled) < needed * (len(handled) + len(gaps))
    reported, evidence, reason = gaps, "copy", "copy: it has most members of its original"
    if demand == "strict":
        reported, evidence, reason = strict_gaps, "strict", "--strict reports every gap"
    elif is_subset and not demand and not site.declared:
        reported, evidence = (), "subset"
        reason = "subset: it has too few members to be meant as complete"
    others = differing(site)
    wrong = [each for each in others if site.values_cross and each[0].name in handled]
    # Without numbers that agree, it may be a list of its own that began as a copy.
    do_numbers_agree = site.values_cross or 2 * len(others) <= len(handled)
    is_in_step = do_numbers_agree if has_numbers else _do_places_agree(site, checklist)
    needs_change = not is_in_step and not site.declared
    found = _mismatch(site, reported, wrong)
    findings = tuple(replace(each, needs_change=needs_change) for each in found)
    paired = match_names(site.texts, tuple(checklist.by_name))
    # A directive may name a member that the original no longer has.
    extra = tuple(each.text for each in site.entries if each.text and each.text not in paired)
    verdict = Verdict(site, "complete", COMPLETE, gaps, handled, findings, strict_gaps)
    if gaps or findings:
        verdict = replace(verdict, status="partial", reason=reason, evidence=(evidence,))
    return replace(verdict, passed_over=extra)


def _do_places_agree(site: Copy, checklist: Checklist) -> bool:
    """Its members have no numbers, but their own names, each at the place of its number."""
    values = (checklist.enum.values.get(entry.name or "") for entry in site.entries)
    return site.has_same_names and all(value == place for place, value in enumerate(values))


def _lacked(site: Copy, checklist: Checklist) -> list[Enumerator]:
    """Flags of different uses may share a bit, so in a literal copy each needs its own name."""
    keys = set(map(checklist.key, site.names))
    if site.has_same_names and site.is_flat:
        real = (each for each in checklist.enum.enumerators if each.key in checklist.required)
        unneeded = site.names | checklist.sentinels
        return [
            each
            for each in real
            if each.name not in unneeded
            if not each.is_derived and (each.value or each.key not in keys)
        ]
    return [each for key, each in checklist.required.items() if key not in keys]


def _excused(site: Copy, checklist: Checklist, lacked: list[Enumerator]) -> set[str]:
    stems = stems_of(tuple(checklist.by_name))
    noted = set(map(squash, site.noted))
    is_of_errors = vocabulary.head_noun(site.name) in ("error", "err", "exception")
    series = Counter(_SERIAL.sub("", each.name) for each in lacked)
    return {
        each.name
        for each in lacked
        if each.conditions
        or (is_of_errors and stems[each.name] in vocabulary.SUCCESSES)
        or not noted.isdisjoint((squash(each.name), stems[each.name]))
        or series[_SERIAL.sub("", each.name)] > _LONGEST_SERIES
    }


def _mismatch(site: Copy, gaps: Sequence[str], wrong: _Wrong) -> Iterator[Finding]:
    assert site.enum
    names = [*gaps, *(entry.name or "" for entry, _ in wrong)]
    faults = [f"lacks {listed(gaps) if wrong else NAMES}"] if gaps else []
    if wrong:
        faults.append(f"gives {counted(len(wrong), 'member')} the wrong value")
    names.sort(key=site.enum.places.__getitem__)
    fact = f"{site.describe()} {' and '.join(faults)}"
    found = finding("copy-mismatch", site, fact, names, *_wrong_values(site, wrong))
    if names:
        yield replace(found, remedy="generate it again") if site.is_generated else found


def _wrong_values(site: Copy, wrong: _Wrong) -> Iterator[str]:
    assert site.enum
    original = site.original_side
    owners = {each.value: each.name for each in reversed(site.enum.enumerators)}
    for entry, value in wrong[:_MOST_VALUES_SHOWN]:
        if entry.value in owners:
            yield f"{entry.value} is {entry.text} here and {owners[entry.value]} in {original}"
        else:
            yield f"{entry.text} is {entry.value} here and {value} in {original}"


def leftovers(copy: Copy, change: EnumChange) -> Finding | None:
    """It names them as the copy does. An old name may stay beside the new one."""
    if not change.earlier or not (gone := change.gone()):
        return None
    before = match_names(copy.texts, change.earlier.names)
    now = match_names(copy.texts, tuple(change.enum.values))
    unmatched = (name for name in copy.texts if before.get(name) in gone and name not in now)
    stale = [name for name in unmatched if gone[before[name]] not in now.values()]
    if not stale:
        return None
    fate = f"{before[stale[0]]} {change.fate_of(before[stale[0]])}"
    found = finding("copy-mismatch", copy, f"{copy.describe()} still has {NAMES}", stale, fate)
    return replace(found, remedy=f"remove or rename {THEM}")
