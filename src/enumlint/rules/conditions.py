"""Says under which #if a finding holds."""

from collections import defaultdict

from msgspec.structs import replace

from enumlint.model.findings import Finding
from enumlint.model.names import listed
from enumlint.syntax.conditions import all_of


def with_condition(finding: Finding) -> Finding:
    """Appends `when ...` to its message. Call it last, once its enumerators are final."""
    site = finding.site
    if site is None:
        return finding
    members = {each.name: each.conditions for each in site.enum.enumerators} if site.enum else {}
    circumstances = dict(finding.circumstances)
    by_condition = defaultdict(list)
    for name in finding.enumerators or [""]:
        terms = members.get(name) or (circumstances.get(name, ""),)
        by_condition[all_of(each for each in terms if each not in site.conditions)].append(name)
    if len(by_condition) == 1:
        condition = all_of([*site.conditions, *by_condition])
        notes = [f"when {condition}"] if condition else []
    else:
        some = (
            ""
            if "" in by_condition
            else " or ".join(f"({each})" if " and " in each else each for each in by_condition)
        )
        condition = all_of([*site.conditions, some])
        notes = [f"when {all_of(site.conditions)}"] if site.conditions else []
        notes += [f"{listed(names)} when {each}" for each, names in by_condition.items() if each]
    if not notes:
        return finding
    return replace(
        finding, message=f"{finding.message}; {listed(notes, most=6)}", condition=condition
    )
