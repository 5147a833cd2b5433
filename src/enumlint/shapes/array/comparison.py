"""array-mismatch: a positional array that is short, long, shifted or out of order."""

import difflib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from enumlint.model import vocabulary
from enumlint.model.enums import Enumerator
from enumlint.model.findings import EACH, NAMES, Verdict
from enumlint.model.names import counted, lower_words, squash, unqualified
from enumlint.model.sites import NULL_SLOT, Array, Entry
from enumlint.model.vocabulary import is_null_word
from enumlint.rules.findings import finding, unchecked, why_reported
from enumlint.rules.judge import COMPLETE, Criteria, decide, with_producer
from enumlint.rules.situation import Checklist, Situation, Tally
from enumlint.rules.wrong_names import wrong_names
from enumlint.shapes.array.claims import Claims
from enumlint.syntax.arithmetic import number_in

# An array of names is taken for other data if it has fewer than these.
_IN_ORDER = 0.75  # of its neighbouring names
_DISTINCT = 0.9  # of its strings


class _Comparison(NamedTuple):
    tally: Tally
    misplaced: tuple[str, ...]
    fault: str  # empty when the array is in step
    is_short: bool
    entries: tuple[Entry, ...]  # with the enumerator that each slot stands for
    is_selection: bool


def judge_array(site: Array, criteria: Criteria) -> Verdict:
    checklist = criteria.checklist
    if checklist is None:
        return unchecked(site, is_reported=True)
    if site.problem or checklist.enum.is_truncated:
        return unchecked(site, is_reported=site.tie != "names")
    tally, misplaced, fault, is_short, entries, is_selection = _compare(site, checklist)
    if is_short and site.doubt:
        return unchecked(replace(site, problem=site.doubt), is_reported=site.tie != "names")
    traits = site.traits()._replace(is_selection=is_selection)
    situation = Situation(site, traits, checklist, tally, criteria.context)
    intent = decide(situation, criteria.demand, is_faulty=bool(fault))
    named = ((each.name, each.text) for each in entries if each.name)
    echoed = {name for name, text in named if checklist.is_name_of(name, text)}
    unnamed = tuple(each.name for each in checklist.required.values() if each.name not in echoed)
    verdict = Verdict(site, "complete", COMPLETE, handled=tally.handled, passed_over=unnamed)
    verdict = replace(verdict, evidence=intent.evidence)
    if not fault:
        return replace(verdict, findings=tuple(wrong_names(situation, entries)))
    reported = [name for name in tally.gaps if name not in intent.excused] or misplaced
    mismatch = finding(
        "array-mismatch",
        site,
        f"{site.describe()} {fault}",
        reported,
        *_consequences(site, entries, reported, misplaced, is_short),
        why_reported(intent.reason),
        severity="error" if is_short and site.tie != "names" else "warning",
    )
    if is_short and (joined := next((each for each in site.entries if each.is_joined), None)):
        mismatch = replace(mismatch, remedy=f'add the comma that is missing within "{joined.text}"')
    elif tally.gaps and not is_short and not misplaced:
        mismatch = replace(mismatch, remedy="replace the null")
    findings = (with_producer(mismatch, situation),) if intent.must_be_complete else ()
    verdict = replace(verdict, gaps=tally.gaps, strict_gaps=tally.gaps, findings=findings)
    return replace(verdict, status="partial", reason=intent.reason)


def _consequences(
    site: Array,
    entries: Sequence[Entry],
    names: Sequence[str],
    misplaced: Sequence[str],
    is_short: bool,
) -> Iterator[str]:
    if misplaced and (spare := sum(not each.name and bool(each.text) for each in entries)):
        yield f"it has {counted(spare, 'entry', 'entries')} more than it needs"
    if misplaced and names != misplaced:
        yield f"that moves {counted(len(misplaced), 'name')} to the wrong slot"
    # A slot may be named by its comment, which is not what the member gets.
    own = (replace(slot, text=each.text) for slot, each in zip(entries, site.entries, strict=True))
    wrong = next((each for each in own if misplaced and each.name in names and each.text), None)
    subject = "the last member" if misplaced else EACH
    if wrong:
        yield f'{wrong.name} gets "{wrong.text}"'
    elif is_short and site.tie == "bound":
        yield f"{subject} gets an empty slot"
    elif is_short and site.tie != "names":
        yield f"{subject} reads past the end of {unqualified(site.name)}[{len(entries)}]"


def _compare(site: Array, checklist: Checklist) -> _Comparison:
    members = _indexable(site, checklist)
    by_slot = {(each.value or 0) - site.first_value: each.name for each in members}
    reading = Claims(site, members, by_slot)
    claims = reading.firm
    slots = _slots(site, members, claims)
    needed = {slot: member for slot, member in slots.items() if member.name not in checklist.nulls}
    place = {member.name: slot for slot, member in slots.items()}
    is_short = len(site.entries) <= max(needed, default=-1)
    if len(site.entries) <= max(slots, default=-1):
        claims = _in_order(reading.with_loose(), claims, place)
    else:
        claims = _beyond_doubt(reading, slots, place)
    misplaced = [name for slot, name in claims.items() if place.get(name, slot) != slot]
    gaps = list(_gaps(site, needed, claims, is_short or bool(misplaced)))
    is_meant = set(gaps) <= set(site.assigned) or (is_short and _is_guarded(site, checklist, gaps))
    if gaps and is_meant and not misplaced:
        gaps, is_short = [], False
    extra = _extra_entries(site, checklist, max(slots, default=-1))
    fault = _fault(gaps, misplaced, is_short, extra)
    entries = tuple(
        replace(entry, name=slots[slot].name, text=text) if slot in slots else entry
        for slot, (entry, text) in enumerate(zip(site.entries, reading.texts, strict=True))
    )
    handled = tuple(member.name for member in needed.values() if member.name not in gaps)
    named_slots = [place[name] for name in claims.values() if name in place]
    return _Comparison(
        Tally(handled, tuple(gaps), tuple(gaps), len(handled) / max(1, len(handled) + len(gaps))),
        tuple(sorted(misplaced, key=place.__getitem__)),
        fault,
        is_short,
        entries,
        site.tie == "names" and _is_selection(site, named_slots, gaps, checklist),
    )


def _is_selection(site: Array, slots: list[int], gaps: list[str], checklist: Checklist) -> bool:
    """Its names repeat or are in another order, or its final null stands for a last `OTHER`."""
    last = checklist.enum.enumerators[-1].name
    is_catch_all = not vocabulary.CATCH_ALLS.isdisjoint(lower_words(last)[-1:])
    named = (text for text in site.texts if not vocabulary.is_placeholder(text))
    texts = [text for text in named if not vocabulary.RETIRED.fullmatch(squash(text))]
    return (
        len(set(texts)) < _DISTINCT * len(texts)
        or sum(one < other for one, other in pairwise(slots)) < _IN_ORDER * (len(slots) - 1)
        or (gaps == [last] and is_catch_all and site.entries[-1].result == NULL_SLOT)
    )


def _in_order(loose: dict[int, str], firm: dict[int, str], place: dict[str, int]) -> dict[int, str]:
    """Loose claims count only if they agree on one order, in which slots were left out."""
    shifts = [place[name] - slot for slot, name in sorted(loose.items()) if name in place]
    is_consistent = shifts == sorted(shifts) and all(shift >= 0 for shift in shifts)
    return dict(sorted(loose.items())) if is_consistent and len(loose) >= 2 else firm


def _beyond_doubt(
    reading: Claims, slots: dict[int, Enumerator], place: dict[str, int]
) -> dict[int, str]:
    """With a slot for every member, a name is out of place only if nothing else explains it."""
    claims = reading.firm

    def is_sure(slot: int, name: str) -> bool:
        if place.get(name, slot) == slot:
            return True
        fits_here = slot in slots and reading.resembles(reading.texts[slot] or "", slots[slot].name)
        its_own_is_taken = claims.get(place[name], name) != name
        return its_own_is_taken or (reading.is_exact(slot, name) and not fits_here)

    return {slot: name for slot, name in claims.items() if is_sure(slot, name)}


def _is_guarded(site: Array, checklist: Checklist, gaps: list[str]) -> bool:
    """Whether the code turns the members without a slot away before it indexes."""
    if set(gaps) <= {operand for _, operand in site.compared}:
        return True
    values, last = checklist.enum.values, site.first_value + len(site.entries) - 1
    limits = {("<", last + 1), (">=", last + 1), ("<=", last), (">", last)}
    return any((test, values.get(each, number_in(each))) in limits for test, each in site.compared)


def _extra_entries(site: Array, checklist: Checklist, last_slot: int) -> list[Entry]:
    """The strings past the last member that can have no use."""
    if site.tie == "names" or any(each.value is None for each in checklist.by_name.values()):
        return []
    members = checklist.required.values()
    if all(each.is_explicit and (each.value or 0).bit_count() == 1 for each in members):
        all_flags = sum(each.value or 0 for each in members)
        last_slot = max(last_slot, all_flags - site.first_value)
    markers = checklist.markers & checklist.by_name.keys()
    return [
        entry
        for entry in site.entries[last_slot + 1 :]
        if entry.text and not vocabulary.FILLER.search(entry.text) and not is_null_word(entry.text)
        if not any(checklist.is_name_of(name, entry.text) for name in markers)
    ]


def _indexable(site: Array, checklist: Checklist) -> list[Enumerator]:
    """The members that can be an index. Under a bound, only the run that leads up to it."""
    members = list(checklist.enum.enumerators)
    if members and all(each.value is None and each.base == members[0].base for each in members):
        members = [replace(each, value=each.offset) for each in members]  # their order is known
    if site.is_negated:
        members = [replace(each, value=-each.value) for each in members if each.value is not None]
    if site.bound and site.bound in checklist.by_name:
        end = list(checklist.by_name).index(site.bound)
        start = end
        while start and (members[start - 1].value or 0) <= (members[end].value or 0):
            start -= 1
        limit = site.slot_count + site.first_value
        members = [each for each in members[start : end + 1] if (each.value or 0) < limit]
    by_value: dict[int, Enumerator] = {}
    for member in members:
        if member.value is not None and member.name not in checklist.markers:
            by_value.setdefault(member.value, member)
    return [by_value[value] for value in sorted(by_value)]


def _slots(site: Array, members: list[Enumerator], claims: dict[int, str]) -> dict[int, Enumerator]:
    """The slot of each member. Only an index proves that slots go by value."""
    layouts = [{(each.value or 0) - site.first_value: each for each in members}]
    bits = [each for each in members if (each.value or 0).bit_count() == 1]
    if site.tie == "names" and len(bits) > max(3, len(members) / 2):
        layouts.append({(each.value or 0).bit_length() - 1: each for each in bits})
    if site.tie != "index":
        layouts.append(dict(enumerate(members)))
        for first in members[:1]:  # it may be read at an offset
            layouts.append({(each.value or 0) - (first.value or 0): each for each in members})
    if site.tie == "names":
        layouts.append(dict(enumerate(members[1:])))
        if all((each.value or 0) <= 0 for each in members):  # error codes are negated
            layouts.append({-(each.value or 0): each for each in members})

    def agreeing(slots: dict[int, Enumerator]) -> int:
        return sum(at in slots and slots[at].name == name for at, name in claims.items())

    best = max(layouts, key=agreeing)
    return {slot: member for slot, member in best.items() if slot >= 0}


def _gaps(
    site: Array, needed: dict[int, Enumerator], claims: dict[int, str], is_displaced: bool
) -> Iterator[str]:
    has_strings = sum(entry.text is not None for entry in site.entries) * 2 >= len(site.entries)
    claimed = set(claims.values())
    if not is_displaced:
        for slot, member in needed.items():
            if has_strings and slot < len(site.entries) and site.entries[slot].result == NULL_SLOT:
                yield member.name
        return
    if not claims:
        yield from (member.name for slot, member in needed.items() if slot >= len(site.entries))
        return
    # Between two named slots, the members that outnumber the slots there are the absent ones.
    # Values that no member has take up slots too. They may be huge, so only some are listed.
    span = range(min(max(needed, default=-1) + 1, 2 * len(site.entries)))
    expected = [needed[slot].name if slot in needed else "" for slot in sorted({*span, *needed})]
    written = [claims.get(slot, "?") for slot in range(len(site.entries))]
    matcher = difflib.SequenceMatcher(None, expected, written, autojunk=False)
    for _, start, end, written_start, written_end in matcher.get_opcodes():
        spare = written[written_start:written_end].count("?")
        unclaimed = [name for name in expected[start:end] if name not in claimed]
        yield from filter(None, unclaimed[spare:])


def _fault(gaps: list[str], misplaced: list[str], is_short: bool, extra: list[Entry]) -> str:
    if gaps:
        return f"lacks {NAMES}" if is_short or misplaced else f"has null for {NAMES}"
    if misplaced:
        return f"has {NAMES} out of place"
    return f"has {counted(len(extra), 'entry', 'entries')} past the last member" if extra else ""
