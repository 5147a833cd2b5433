"""Keeps an older baseline passing. Its writer read fewer sites, or judged some otherwise."""

from collections.abc import Callable, Iterator

from enumlint.guard.matching import Pairing
from enumlint.guard.state import Record, State
from enumlint.model.findings import Verdict
from enumlint.model.variants import AS_GIVEN
from enumlint.rules.findings import excusing, keeping, without_gaps

_TOO_OLD = "a baseline from an older enumlint"
_IsUnchanged = Callable[[str], bool]


def tolerate(
    state: State, verdicts: list[Verdict], is_unchanged: _IsUnchanged
) -> Iterator[Verdict]:
    """Without the findings that it could not know of."""
    pairing = Pairing(state, verdicts, [], [])
    for index, verdict in enumerate(verdicts):
        record, site = pairing.earlier_record(index), verdict.site
        if verdict.findings and state.baseline_format == 1:
            verdict = _under_format_1(pairing, record, verdict, is_unchanged)
        elif verdict.findings and not record and site.enum and is_unchanged(site.path):
            # Format 2 left out the partial sites that had no finding then.
            old_gaps = pairing.members[site.enum.name].intersection(verdict.gaps)
            verdict = excusing(verdict, old_gaps, _TOO_OLD)
        yield verdict


def _under_format_1(
    pairing: Pairing, record: Record | None, verdict: Verdict, is_unchanged: _IsUnchanged
) -> Verdict:
    """It knew one configuration alone, and fewer kinds of site."""
    site, silenced = verdict.site, keeping(verdict, (), _TOO_OLD)
    if site.variant != AS_GIVEN or (record and record.status == "unchecked"):
        return silenced
    verdict = excusing(verdict, verdict.found_elsewhere, _TOO_OLD)
    if record is None:
        return silenced if is_unchanged(site.path) or site.first_baseline_format > 1 else verdict
    if site.enum is None:
        return verdict
    known = pairing.members[record.enum]
    if is_unchanged(site.path) and is_unchanged(site.enum.path) and known >= set(site.enum.members):
        return silenced
    old_gaps = known.difference(record.handles) if record.handles else set(record.lacks)
    old_gaps |= known & site.enum.sentinels.markers
    return keeping(verdict, without_gaps(verdict, old_gaps), _TOO_OLD)
