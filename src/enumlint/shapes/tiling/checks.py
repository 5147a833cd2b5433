"""The tiling-* rules."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.groups import grouped
from enumlint.model.locations import Location
from enumlint.model.names import counted, listed
from enumlint.model.sites import Site
from enumlint.rules.catalogue import REMEDIES
from enumlint.rules.findings import unchecked
from enumlint.rules.judge import Criteria
from enumlint.shapes.tiling.model import (
    KEY_BITS,
    CallSite,
    Clause,
    Fault,
    Group,
    KeyDeclaration,
    KeySite,
    Run,
    Selection,
    TilingSite,
    common,
    without,
)

_NO_DECLARATION = "no ASCENDC_TPL_ARGS_DECL is in this file or its includes; add a folder with -I"


def check_declaration(declaration: KeyDeclaration) -> Iterator[Fault]:
    parameters = declaration.parameters
    yield from _repeated_parameters(parameters)
    for clause in parameters:
        yield from _repeated_values(clause)
        yield from _overflow(clause)
    for first, second in combinations([each for each in parameters if each.tensor], 2):
        if (first.kind, first.tensor) == (second.kind, second.tensor):
            message = f"{first.name} and {second.name} are both tied to {first.tensor}"
            yield Fault("tiling-duplicate", second.location, message, (second.name,))
    bits = sum(clause.bits or 0 for clause in parameters)
    if bits > KEY_BITS:
        message = f"the key of {declaration.name} takes {bits} bits, and only {KEY_BITS} fit"
        names = tuple(each.name for each in parameters)
        yield Fault("tiling-overflow", declaration.location, message, names)


def _repeated_parameters(clauses: Sequence[Clause]) -> Iterator[Fault]:
    for name, own in grouped((clause.name, clause) for clause in clauses).items():
        if len(own) > 1:
            yield Fault("tiling-duplicate", own[-1].location, f"{name} is listed twice", (name,))


def _repeated_values(clause: Clause) -> Iterator[Fault]:
    widest: Run | None = None
    for run in sorted(clause.runs, key=lambda run: run.low):
        if widest and run.low <= widest.high:
            names = list(dict.fromkeys([str(widest), str(run)]))
            spelled = f", as {names[0]} and {names[1]}" if len(names) > 1 else ""
            value = run.low if spelled else run
            message = f"{clause.name} has the value {value} twice{spelled}"
            yield Fault("tiling-duplicate", clause.location, message, (names[-1],))
        if not widest or run.high > widest.high:
            widest = run


def _overflow(clause: Clause) -> Iterator[Fault]:
    if not clause.bits:
        return
    capacity, width = 2 ** min(clause.bits, 128), counted(clause.bits, "bit")
    if clause.kind != "UINT":
        if large := [str(run) for run in clause.runs if run.high >= capacity]:
            message = f"{listed(large)} of {clause.name} does not fit its {width}"
            yield Fault("tiling-overflow", clause.location, message, tuple(large))
    elif (count := _distinct_count(clause.runs)) > capacity:
        message = (
            f"{clause.name} has {count} values, and its {width} can tell only {capacity} apart"
        )
        yield Fault("tiling-overflow", clause.location, message, (clause.name,))


def _distinct_count(runs: Sequence[Run]) -> int:
    count, reached = 0, None
    for run in sorted(runs):
        low = run.low if reached is None else max(run.low, reached + 1)
        if low <= run.high:
            count, reached = count + run.high - low + 1, run.high
    return count


def check_selection(declaration: KeyDeclaration, selection: Selection) -> Iterator[Fault]:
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
            is_built_too = group.builds == earlier.builds or set(group.builds) & set(earlier.builds)
            if is_built_too and (shared := _shared_combination(runs, earlier_runs)):
                message = f"groups {earlier_number} and {number} both select {listed(shared)}"
                yield Fault("tiling-duplicate", group.location, message, tuple(runs))
                break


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


def _check_group(declaration: KeyDeclaration, group: Group) -> Iterator[Fault]:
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
        yield Fault("tiling-parameter-mismatch", group.location, message, (*omitted, *strangers))
    for clause in group.clauses:
        yield from _repeated_values(clause)
        parameter = declared.get(clause.name)
        if parameter is None:
            continue
        is_unsure = (parameter.is_open or clause.is_open) and "FORMAT" in parameter.kind
        if parameter.kind != clause.kind and not is_unsure:
            message = f"{clause.name} is declared as {parameter.kind} but selected as {clause.kind}"
            yield Fault("tiling-parameter-mismatch", clause.location, message, (clause.name,))
        else:
            yield from _undeclared(parameter, clause.runs, clause.location, "this group selects")


def _undeclared(parameter: Clause, runs: Sequence[Run], at: Location, who: str) -> Iterator[Fault]:
    if not parameter.is_open and (names := tuple(map(str, without(runs, parameter.runs)))):
        declared = listed(list(dict.fromkeys(map(str, parameter.runs))))
        message = f"{who} {listed(names)} for {parameter.name}, which declares only {declared}"
        yield Fault("tiling-undeclared-value", at, message, names)


def check_unselected(declaration: KeyDeclaration, selection: Selection) -> Iterator[Fault]:
    for parameter in declaration.parameters:
        selectors = [group.clause_of(parameter.name) for group in selection.groups]
        if selection.is_open or any(clause is None or clause.is_open for clause in selectors):
            continue  # an unknown macro may select them
        selected = (run for clause in selectors if clause for run in clause.runs)
        if names := tuple(map(str, without(parameter.runs, selected))):
            message = f"no group selects {listed(names)} for {parameter.name}"
            yield Fault("tiling-unselected-value", parameter.location, message, names, "warning")


def check_call(declaration: KeyDeclaration, call: CallSite) -> Iterator[Fault]:
    parameters = declaration.parameters
    if call.is_open:
        return
    if declaration.known_prefix is None and len(call.arguments) != len(parameters):
        names = tuple(clause.name for clause in parameters)
        message = (
            f"{call.name} passes {counted(len(call.arguments), 'value')}, but {declaration.name} "
            f"declares {len(names)}: {listed(names)}"
        )
        omitted = names[len(call.arguments) :]
        yield Fault("tiling-parameter-mismatch", call.location, message, omitted, "warning")
        return
    known = parameters[: declaration.known_prefix]
    for parameter, value in zip(known, call.arguments, strict=False):
        if value:
            yield from _undeclared(parameter, [value], call.location, "the host passes")


def judge_tiling(site: TilingSite, criteria: Criteria) -> Verdict:
    if site.problem:
        return unchecked(site, is_reported=True)
    if isinstance(site, CallSite):
        return _judge_call(site)
    assert isinstance(site, KeySite)
    return _judge_key(site, criteria.demand == "strict")


def _judge_key(site: KeySite, is_strict: bool) -> Verdict:
    declaration = next(iter(site.declarations), None)
    faults = list(site.faults)
    if declaration and site.declares:
        faults += check_declaration(declaration)
    if declaration and site.selection:
        faults += check_selection(declaration, site.selection)
        if is_strict:
            faults += check_unselected(declaration, site.selection)
    unknown = f"{listed(site.unknown, 3)} could not be expanded" if site.unknown else ""
    return _verdict(site, declaration, faults, unknown)


def _judge_call(site: CallSite) -> Verdict:
    # Of several keys that the includes declare, #if may choose any.
    readings = [(each, list(check_call(each, site))) for each in site.declarations]
    declaration, faults = min(readings, key=lambda each: len(each[1]), default=(None, []))
    is_open = site.is_open or (declaration and declaration.known_prefix is not None)
    unknown = "a macro from an absent header hides the number of parameters" if is_open else ""
    return _verdict(site, declaration, faults, unknown)


def _verdict(
    site: Site, declaration: KeyDeclaration | None, faults: list[Fault], unknown: str
) -> Verdict:
    related: tuple[Related, ...] = ()
    if declaration and declaration.location.path != site.path:
        note = f"the key of {declaration.name} is declared here"
        related = (Related(declaration.location, note),)
    findings = tuple(
        Finding(rule, severity, location, message, REMEDIES[rule], site, names, related)
        for rule, location, message, names, severity in dict.fromkeys(faults)
    )
    if findings:
        return Verdict(site, "partial", "it is faulty", findings=findings)
    if declaration is None:
        return Verdict(site, "unchecked", _NO_DECLARATION)
    if unknown:
        return Verdict(site, "partial", f"read only in part: {unknown}")
    return Verdict(site, "complete", "it agrees with its declaration")
