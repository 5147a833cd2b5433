"""Pairs host calls and selections with the key that their file's includes declare."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from enumlint.model.facts import Facts, Failure
from enumlint.reading.feature import Lookup
from enumlint.shapes.tiling.model import KeySite, TilingSite
from enumlint.shapes.tiling.vendor import PREFIX


def link_keys(sites: list[TilingSite], lookup: Lookup) -> Iterator[TilingSite]:
    project = lookup.project

    @cache
    def may_declare(name: str) -> bool:
        return not project.summary(name).problem and PREFIX.encode() in project.tree.read(name)

    headers = {
        path: list(filter(may_declare, project.closure(path, project.flags_for(path))))
        for path in {site.path for site in sites if not site.declarations}
    }
    wanted = defaultdict(set)
    for site in (each for each in sites if not each.declarations):
        wanted[site.variant].update(headers[site.path])
    facts = {variant: lookup.facts(names, variant) for variant, names in wanted.items()}
    for site in sites:
        own = () if site.declarations else headers[site.path]
        yield _linked(site, {name: facts[site.variant][name] for name in own})


def _linked(site: TilingSite, headers: dict[str, Facts | Failure]) -> TilingSite:
    declarations = tuple(
        key.declarations[0]
        for facts in headers.values()
        if isinstance(facts, Facts)
        for key in facts.sites
        if isinstance(key, KeySite) and key.declares
    )
    if declarations:
        return replace(site, name=site.name or declarations[0].name, declarations=declarations)
    for name, facts in headers.items():
        if isinstance(facts, Failure):
            return replace(site, problem=facts.problem(f"{name} may declare its key"))
    return site
