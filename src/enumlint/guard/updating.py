"""The state that a baseline is given by --update-baseline or --prune-baseline."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from enumlint.check.analysis import Analysis, analyse
from enumlint.guard import baseline
from enumlint.guard.past import Pairing
from enumlint.guard.run import compared_with, pairing_with
from enumlint.guard.state import Record, State, accepted_by, record_of
from enumlint.model.enums import EarlierEnum
from enumlint.model.findings import Verdict
from enumlint.workspace.workspace import Workspace


def revise_baseline(workspace: Workspace, path: Path, accepts_all: bool) -> Analysis:
    """Updates it, and returns all that it now accepts; or else prunes it."""
    old = baseline.load(path) if path.exists() else State()
    workspace.scan_ahead()
    analysis = analyse(workspace, workspace.scope.targets())
    pairing = pairing_with(old, workspace, analysis)
    compared = compared_with(workspace, analysis, [pairing], None, keeps_old=accepts_all)
    records = list((_updated if accepts_all else _pruned)(pairing, compared.verdicts))
    findings = () if accepts_all else compared.findings()
    failing = {each.site.enum.name for each in findings if each.site and each.site.enum}
    baseline.save(path, _completed(old, pairing, records, workspace.scope.covers, failing))
    return replace(compared, unguarded=0, suggestions=[])


def _updated(pairing: Pairing, compared: list[Verdict]) -> Iterator[Record]:
    """Accepts every finding. A site that was guarded stays so, with its gaps accepted."""
    needed = pairing.needed()
    for index, now in enumerate(pairing.current):
        if now.status != "unchecked":
            found, kept = accepted_by(compared[index].findings), needed.get(index, {})
            names = {rule: {*found.get(rule, ()), *kept.get(rule, ())} for rule in found | kept}
            now = record_of(
                compared[index], {key: tuple(sorted(names[key])) for key in sorted(names)}
            )
        yield now


def _pruned(pairing: Pairing, compared: list[Verdict]) -> Iterator[Record]:
    """Drops what is no longer needed, and guards what is now complete. What fails still fails."""
    needed = pairing.needed()
    for index, now in enumerate(pairing.current):
        earlier, accepted = pairing.earlier_record(index), needed.get(index, {})
        if now.status != "unchecked":
            yield _without_new_gaps(compared[index], earlier, accepted)
        elif index >= len(compared) or (earlier and earlier.status == "unchecked"):
            yield replace(now, accepted=accepted)
        elif earlier:
            yield earlier


def _without_new_gaps(
    verdict: Verdict, earlier: Record | None, accepted: dict[str, tuple[str, ...]]
) -> Record:
    failing = verdict.reported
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
