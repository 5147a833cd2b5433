"""Keeps an older baseline passing. Its writer read fewer sites, or judged some otherwise."""

from collections.abc import Callable

from enumlint.guard.matching import Pairing
from enumlint.guard.state import Record, State
from enumlint.model.findings import Verdict
from enumlint.model.sentinels import sentinels_of
from enumlint.model.variants import AS_GIVEN
from enumlint.rules.findings import keeping, narrowed

_TOO_OLD = "a baseline from an older enumlint"


def tolerate(
    state: State, verdicts: list[Verdict], is_unchanged: Callable[[str], bool]
) -> tuple[list[Verdict], int]:
    """The verdicts without the findings that it could not know of, and their number."""
    pairing = Pairing(state, verdicts, [])
    tolerated = _under_format_1 if state.baseline_format == 1 else _under_format_2
    kept = [
        tolerated(pairing, pairing.earlier_record(index), each, is_unchanged)
        for index, each in enumerate(verdicts)
    ]
    return kept, sum(len(each.findings) for each in verdicts) - sum(
        len(each.findings) for each in kept
    )


def _under_format_2(
    pairing: Pairing, record: Record | None, verdict: Verdict, is_unchanged: Callable[[str], bool]
) -> Verdict:
    """It left out the partial sites that had no finding then."""
    site = verdict.site
    if record or not site.enum or not verdict.findings or not is_unchanged(site.location.path):
        return verdict
    old_gaps = pairing.members[site.enum.name].intersection(verdict.gaps)
    findings = (narrowed(each, old_gaps) for each in verdict.findings)
    return keeping(verdict, filter(None, findings), _TOO_OLD)


def _under_format_1(
    pairing: Pairing, record: Record | None, verdict: Verdict, is_unchanged: Callable[[str], bool]
) -> Verdict:
    site = verdict.site
    if not verdict.findings:
        return verdict
    # It knew one configuration alone.
    if site.variant != AS_GIVEN:
        return keeping(verdict, (), _TOO_OLD)
    narrower = (narrowed(each, verdict.found_elsewhere) for each in verdict.findings)
    verdict = keeping(verdict, filter(None, narrower), _TOO_OLD)
    is_as_it_was = is_unchanged(site.location.path)
    if record is None:
        return (
            keeping(verdict, (), _TOO_OLD)
            if is_as_it_was or site.first_baseline_format > 1
            else verdict
        )
    if record.status == "unchecked":
        return keeping(verdict, (), _TOO_OLD)
    known = pairing.members[record.enum]
    if site.enum is None:
        return verdict
    if (
        is_as_it_was
        and is_unchanged(site.enum.location.path)
        and known.issuperset(each.name for each in site.enum.enumerators)
    ):
        return keeping(verdict, (), _TOO_OLD)
    old_gaps = known.difference(record.handles) if record.handles else set(record.lacks)
    old_gaps |= known & sentinels_of(site.enum).markers
    findings = (
        narrowed(each, old_gaps) if each.rule == site.gap_rule else each
        for each in verdict.findings
    )
    return keeping(verdict, filter(None, findings), _TOO_OLD)
