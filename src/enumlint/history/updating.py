"""The state that a baseline is given by --update-baseline or --prune-baseline."""

from collections.abc import Callable

from msgspec.structs import replace

from enumlint.history.comparison import compare
from enumlint.history.matching import Pairing
from enumlint.history.state import Record, State, members_of
from enumlint.model.findings import Finding, Verdict


def updated(
    old: State,
    verdicts: list[Verdict],
    other_findings: list[Finding],
    is_covered: Callable[[str], bool],
) -> State:
    """Accepts every finding. A site that was guarded stays so, with its gaps accepted."""
    pairing = Pairing(old, verdicts, other_findings)
    records = pairing.current
    for index, verdict in enumerate(verdicts):
        earlier, rule = pairing.earlier_record(index), verdict.site.gap_rule
        gaps = tuple(sorted(set(verdict.gaps).difference(verdict.excused)))
        if (
            gaps
            and rule
            and earlier
            and earlier.is_guarded(verdict.excused)
            and not verdict.site.is_selection()
        ):
            accepted = {
                **records[index].accepted,
                rule: tuple(sorted({*gaps, *records[index].accepted.get(rule, ())})),
            }
            records[index] = replace(
                records[index], lacks=tuple(sorted(verdict.gaps)), handles=(), accepted=accepted
            )
    return _completed(old, members_of(verdicts), records, verdicts, is_covered)


def pruned(
    old: State,
    verdicts: list[Verdict],
    other_findings: list[Finding],
    is_covered: Callable[[str], bool],
) -> State:
    """Drops what is no longer needed, and guards what is now whole. What fails still fails."""
    pairing = Pairing(old, verdicts, other_findings)
    needed, records = pairing.needed(verdicts), []
    for index, now in enumerate(pairing.current):
        earlier, accepted = pairing.earlier_record(index), needed.get(index, {})
        verdict = verdicts[index] if index < len(verdicts) else None
        if verdict and earlier and verdict.status == "unchecked" and earlier.status != "unchecked":
            now = earlier
        elif verdict and earlier and verdict.gaps and earlier.is_guarded(verdict.excused):
            lacks = tuple(name for name in sorted(verdict.gaps) if name in earlier.lacks)
            now = replace(
                now,
                status="partial" if lacks else "whole",
                lacks=lacks,
                handles=(),
                accepted=accepted,
            )
        elif now.status == "unchecked" and not earlier:
            now = replace(now, status="partial", accepted={})  # as good as no record
        else:
            now = replace(now, accepted=accepted)
        records.append(now)
    # A member that is new to a failing site must still be called new.
    enums = members_of(verdicts)
    failing = {
        each.site.enum.name
        for each in compare([old], verdicts, [], is_covered).verdicts
        if each.findings and each.site.enum
    }
    enums |= {name: old.enums[name] for name in failing & old.enums.keys()}
    return _completed(old, enums, records, verdicts, is_covered)


def _completed(
    old: State,
    enums: dict[str, tuple[str, ...]],
    records: list[Record],
    verdicts: list[Verdict],
    is_covered: Callable[[str], bool],
) -> State:
    """Keeps what `old` says of the files that this run did not cover, and drops idle records."""
    kept = [record for record in old.records if not is_covered(record.path)]
    own = _worth_writing(records, verdicts, enums)
    members = {record.enum: old.enums[record.enum] for record in kept if record.enum in old.enums}
    for name, names in enums.items():
        members[name] = tuple(sorted({*names, *members.get(name, ())}))
    return State(members, (*kept, *own))


def _worth_writing(
    records: list[Record], verdicts: list[Verdict], enums: dict[str, tuple[str, ...]]
) -> list[Record]:
    """Those that guard a site, accept a finding or mark a site as unchecked, and their lookalikes.

    Without a record of its own, a lookalike would be paired with that of a site that was deleted.
    """
    excused = [verdict.excused for verdict in verdicts] + [()] * (len(records) - len(verdicts))
    telling = [
        each.is_guarded(names)
        or bool(each.accepted)
        or (each.status == "unchecked" and each.kind != "file")
        for each, names in zip(records, excused, strict=True)
    ]
    sites = {
        (each.kind, each.site, each.enum)
        for each, tells in zip(records, telling, strict=True)
        if tells
    }
    kinds = {(kind, enum) for kind, _, enum in sites}

    def is_lookalike(record: Record) -> bool:
        is_nearly_whole = 0 < len(record.lacks) <= len(enums.get(record.enum, ())) // 10
        return (record.kind, record.site, record.enum) in sites or (
            is_nearly_whole and (record.kind, record.enum) in kinds
        )

    return [
        each for each, tells in zip(records, telling, strict=True) if tells or is_lookalike(each)
    ]
