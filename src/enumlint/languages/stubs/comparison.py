"""stub-mismatch: a class in a Python stub that differs from its binding."""

import keyword
from itertools import filterfalse

from enumlint.languages.stubs.reader import StubClass
from enumlint.model.findings import Finding, Related, Verdict
from enumlint.model.names import Affixes, listed, spellings, squash
from enumlint.model.sites import Site
from enumlint.rules.judge import Terms
from enumlint.rules.unchecked import unchecked


def judge_stub(site: StubClass, terms: Terms) -> Verdict:
    binding = site.binding
    if binding is None:
        return unchecked(site, is_reported=True)
    declared = [entry.text or "" for entry in site.entries]
    bound = None if binding.open_ended or binding.problem else _python_names(binding, declared)
    if bound is None:
        return Verdict(site, "unchecked", "the names that its binding gives cannot all be seen")
    # No stub can declare a member called `None`.
    writable = [name for name in bound if name.isidentifier() and not keyword.iskeyword(name)]
    gaps = list(filterfalse(set(declared).__contains__, writable))
    stale = [
        name
        for name in declared
        if name not in bound
        and name.rstrip("_") not in bound
        and not any(name in word for word in binding.inactive_names)
    ]
    handled = tuple(
        bound[each] for name in declared for each in {name, name.rstrip("_")} if each in bound
    )
    if not gaps and not stale:
        return Verdict(site, "complete", "it has the names of its binding", handled=handled)
    faults = [f"lacks {listed(gaps)}"] if gaps else []
    if stale:
        faults.append(f"has {listed(stale)}, which the binding does not")
    finding = Finding(
        "stub-mismatch",
        "warning",
        site.location,
        f"the stub class {site.name} {' and '.join(faults)}",
        site,
        (*gaps, *stale),
        (Related(binding.location, f"{site.name} is bound here"),),
    )
    return Verdict(site, "partial", "it differs from its binding", tuple(gaps), handled, (finding,))


def _python_names(binding: Site, declared: list[str]) -> dict[str, str] | None:
    """Each Python name with its enumerator. A computed name is taken to echo its enumerator."""
    bound = {entry.text: entry.name or "" for entry in binding.entries if entry.text}
    computed = [entry.name or "" for entry in binding.entries if not entry.text]
    affixes = Affixes.shared_by(computed)
    free = {squash(name): name for name in declared if name not in bound}
    unmatched = []
    for name in sorted(dict.fromkeys(computed), key=lambda name: squash(name) not in free):
        if form := next((form for form in spellings(name, affixes) if form in free), None):
            bound[free.pop(form)] = name
        else:
            unmatched.append(name)
    if unmatched and free and len(unmatched) != len(free):
        return None
    return bound | dict(zip(free.values() or unmatched, unmatched, strict=False))
