"""The state that a baseline is given by --update-baseline or --prune-baseline."""

from collections.abc import Callable

from msgspec.structs import replace

from enumlint.guard.matching import Pairing
from enumlint.guard.state import Record, State, accepted_by, record_of
from enumlint.model.changes import EarlierEnum
from enumlint.model.findings import Finding, Verdict


def updated(
    old: State,
    pairing: Pairing,
    compared: list[Verdict],
    findings: list[Finding],
    is_covered: Callable[[str], bool],
) -> State:
    """Accepts every finding. A site that was guarded stays so, with its gaps accepted."""
    needed, records = pairing.needed(), list(pairing.current)
    for index, verdict in enumerate(compared):
        if verdict.status != "unchecked":
            found, kept = accepted_by(verdict.findings), needed.get(index, {})
            accepted = {
                rule: tuple(sorted({*found.get(rule, ()), *kept.get(rule, ())}))
                for rule in sorted({*found, *kept})
            }
            records[index] = record_of(verdict, accepted)
    return _completed(old, pairing, records, is_covered, failing=set())


def pruned(
    old: State,
    pairing: Pairing,
    compared: list[Verdict],
    findings: list[Finding],
    is_covered: Callable[[str], bool],
) -> State:
    """Drops what is no longer needed, and guards what is now complete. What fails still fails."""
    needed, records = pairing.needed(), []
    for index, now in enumerate(pairing.current):
        earlier, accepted = pairing.earlier_record(index), needed.get(index, {})
        if index >= len(compared):
            now = replace(now, accepted=accepted)
        elif now.status != "unchecked":
            now = _without_new_gaps(compared[index], earlier, accepted)
        elif earlier:
            now = replace(now, accepted=accepted) if earlier.status == "unchecked" else earlier
        else:
            continue
        records.append(now)
    failing = {each.site.enum.name for each in findings if each.site and each.site.enum}
    return _completed(old, pairing, records, is_covered, failing)


def _without_new_gaps(
    verdict: Verdict, earlier: Record | None, accepted: dict[str, tuple[str, ...]]
) -> Record:
    failing = {name for each in verdict.findings for name in each.enumerators}
    gaps = tuple(name for name in verdict.gaps if name not in failing)
    record = record_of(replace(verdict, gaps=gaps), accepted)
    record = replace(record, skips=tuple(name for name in record.skips if name not in failing))
    is_still_complete = not gaps and earlier and earlier.is_guarded(verdict.excused)
    return replace(record, status="whole") if is_still_complete else record


def _completed(
    old: State,
    pairing: Pairing,
    records: list[Record],
    is_covered: Callable[[str], bool],
    failing: set[str],
) -> State:
    """Keeps what `old` says of the files that this run did not cover.

    Their enums keep their old members, as do those with a failing site, so what is new stays new.
    """
    kept = [record for record in old.records if not is_covered(record.path)]
    unmoved = failing.union(each.enum for each in kept).intersection(old.members())
    seen = {each.location.path for each in pairing.changes}

    def is_out_of_sight(enum: EarlierEnum) -> bool:
        return bool(enum.path) and enum.path not in seen and not is_covered(enum.path)

    enums = (
        *(each for each in old.enums if each.name in unmoved or is_out_of_sight(each)),
        *(EarlierEnum.of(each) for each in pairing.changes if each.name not in unmoved),
    )
    return State(enums, (*kept, *_worth_writing(records)))


def _worth_writing(records: list[Record]) -> list[Record]:
    """A site that lacks most members is left out, unless it has a namesake that is not.

    Without a record of its own, it would be paired with that of its namesake once that is deleted.
    """
    telling = {
        (each.kind, each.site, each.enum)
        for each in records
        if each.accepted or not (each.handles or each.kind == "file")
    }
    return [each for each in records if (each.kind, each.site, each.enum) in telling]
