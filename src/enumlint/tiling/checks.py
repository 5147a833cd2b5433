"""The tiling-* rules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from enumlint.model.findings import Severity
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.tiling import vendor
from enumlint.tiling.model import (
    Call,
    Clause,
    Group,
    KeyDeclaration,
    Run,
    Selection,
    common,
    without,
)


class Violation(NamedTuple):
    rule: str
    location: Location
    message: str
    names: Sequence[str] = ()
    severity: Severity = "error"


def check_declaration(declaration: KeyDeclaration) -> Iterator[Violation]:
    parameters = declaration.parameters
    yield from _repeated_parameters(parameters)
    for clause in parameters:
        yield from _repeated_values(clause)
        yield from _overflow(clause)
    for first, second in combinations([each for each in parameters if each.tensor], 2):
        if (first.kind, first.tensor) == (second.kind, second.tensor):
            message = f"{first.name} and {second.name} are both tied to {first.tensor}"
            yield Violation("tiling-duplicate", second.location, message, [second.name])
    bits = sum(clause.bits or 0 for clause in parameters)
    if bits > vendor.KEY_BITS:
        message = f"the key of {declaration.name} takes {bits} bits, and only {vendor.KEY_BITS} fit"
        yield Violation(
            "tiling-overflow", declaration.location, message, [p.name for p in parameters]
        )


def _repeated_parameters(clauses: Sequence[Clause]) -> Iterator[Violation]:
    for name, count in Counter(clause.name for clause in clauses).items():
        if count > 1:
            last = [clause for clause in clauses if clause.name == name][-1]
            yield Violation("tiling-duplicate", last.location, f"{name} is listed twice", [name])


def _repeated_values(clause: Clause) -> Iterator[Violation]:
    widest: Run | None = None
    for run in sorted(clause.runs, key=lambda run: run.low):
        if widest and run.low <= widest.high:
            names = list(dict.fromkeys([str(widest), str(run)]))
            spelled = f", as {names[0]} and {names[1]}" if len(names) > 1 else ""
            value = run.low if spelled else run
            message = f"{clause.name} has the value {value} twice{spelled}"
            yield Violation("tiling-duplicate", clause.location, message, names[-1:])
        if not widest or run.high > widest.high:
            widest = run


def _overflow(clause: Clause) -> Iterator[Violation]:
    if not clause.bits:
        return
    capacity, width = 2 ** min(clause.bits, 128), counted(clause.bits, "bit")
    if clause.kind != "UINT":
        if large := [str(run) for run in clause.runs if run.high >= capacity]:
            message = f"{listed(large)} of {clause.name} does not fit its {width}"
            yield Violation("tiling-overflow", clause.location, message, large)
    elif (count := _distinct_count(clause.runs)) > capacity:
        message = (
            f"{clause.name} has {count} values, and its {width} can tell only {capacity} apart"
        )
        yield Violation("tiling-overflow", clause.location, message, [clause.name])


def _distinct_count(runs: Sequence[Run]) -> int:
    count, reached = 0, None
    for run in sorted(runs):
        low = run.low if reached is None else max(run.low, reached + 1)
        if low <= run.high:
            count, reached = count + run.high - low + 1, run.high
    return count


def check_selection(declaration: KeyDeclaration, selection: Selection) -> Iterator[Violation]:
    for group in selection.groups:
        yield from _repeated_parameters(group.clauses)
        yield from _check_group(declaration, group)
    names = {clause.name for clause in declaration.parameters}
    comparable = [
        (number, group, {clause.name: clause.runs for clause in group.clauses})
        for number, group in enumerate(selection.groups, 1)
        if not group.is_open and names <= {clause.name for clause in group.clauses}
    ]
    for index, (number, group, runs) in enumerate(comparable):
        for earlier_number, earlier, earlier_runs in comparable[:index]:
            if _share_a_build(group, earlier) and (
                shared := _shared_combination(runs, earlier_runs)
            ):
                message = f"groups {earlier_number} and {number} both select {listed(shared)}"
                yield Violation("tiling-duplicate", group.location, message, list(runs))
                break


def _share_a_build(one: Group, other: Group) -> bool:
    return one.builds == other.builds or not set(one.builds).isdisjoint(other.builds)


def _shared_combination(
    one: dict[str, tuple[Run, ...]], other: dict[str, tuple[Run, ...]]
) -> list[str]:
    """Two cross products meet exactly when every parameter's values do."""
    combination = []
    for name in dict.fromkeys([*one, *other]):
        if not (shared := common(one.get(name, ()), other.get(name, ()))):
            return []
        combination.append(f"{name}={shared[0].narrowed(shared[0].low, shared[0].low)}")
    return combination


def _check_group(declaration: KeyDeclaration, group: Group) -> Iterator[Violation]:
    declared = {clause.name: clause for clause in declaration.parameters}
    selected = {clause.name for clause in group.clauses}
    omitted = [name for name in declared if name not in selected and not group.is_open]
    strangers = [c.name for c in group.clauses if c.name not in declared]
    strangers = strangers if declaration.known_prefix is None else []
    faults = [f"omits {listed(omitted)}"] if omitted else []
    if strangers:
        faults.append(f"selects {listed(strangers)}, which is not declared")
    if faults:
        message = f"this group {' and '.join(faults)}"
        yield Violation("tiling-parameter-mismatch", group.location, message, omitted + strangers)
    for clause in group.clauses:
        yield from _repeated_values(clause)
        parameter = declared.get(clause.name)
        if parameter is None:
            continue
        is_unsure = (parameter.is_open or clause.is_open) and "FORMAT" in parameter.kind
        if parameter.kind != clause.kind and not is_unsure:
            message = f"{clause.name} is declared as {parameter.kind} but selected as {clause.kind}"
            yield Violation("tiling-parameter-mismatch", clause.location, message, [clause.name])
        else:
            yield from _undeclared(parameter, clause.runs, clause.location, "this group selects")


def _undeclared(
    parameter: Clause, runs: Sequence[Run], at: Location, who: str
) -> Iterator[Violation]:
    if not parameter.is_open and (names := list(map(str, without(runs, parameter.runs)))):
        declared = listed(list(map(str, parameter.runs)))
        message = f"{who} {listed(names)} for {parameter.name}, which declares only {declared}"
        yield Violation("tiling-undeclared-value", at, message, names)


def _unselected(parameter: Clause, selection: Selection) -> list[Run]:
    """The values that no group selects; none where an unknown macro may select them."""
    selectors = [
        next((clause for clause in group.clauses if clause.name == parameter.name), None)
        for group in selection.groups
    ]
    if selection.is_open or any(clause is None or clause.is_open for clause in selectors):
        return []
    return without(parameter.runs, (run for clause in selectors if clause for run in clause.runs))


def check_unselected(declaration: KeyDeclaration, selection: Selection) -> Iterator[Violation]:
    for parameter in declaration.parameters:
        if names := list(map(str, _unselected(parameter, selection))):
            message = f"no group selects {listed(names)} for {parameter.name}"
            yield Violation(
                "tiling-unselected-value", parameter.location, message, names, "warning"
            )


def check_call(declaration: KeyDeclaration, call: Call) -> Iterator[Violation]:
    parameters = declaration.parameters
    if call.is_open:
        return
    if declaration.known_prefix is None and len(call.arguments) != len(parameters):
        names = [clause.name for clause in parameters]
        message = (
            f"{call.name} passes {counted(len(call.arguments), 'value')}, but {declaration.name} "
            f"declares {len(names)}: {listed(names)}"
        )
        omitted = names[len(call.arguments) :]
        yield Violation("tiling-parameter-mismatch", call.location, message, omitted, "warning")
        return
    for parameter, value in zip(
        parameters[: declaration.known_prefix], call.arguments, strict=False
    ):
        yield from _undeclared(
            parameter, [value] if value else [], call.location, "the host passes"
        )
