"""`names[A] = "a";`, `add(A, ...);`, `REGISTER(A)`: like statements that each take a member."""

from enumlint.model import vocabulary
from enumlint.model.sites import Calls, Exports
from enumlint.reading.feature import Shape, TextReader
from enumlint.reading.inserter import Inserter, Template
from enumlint.shapes.lists.join import is_another_site, join_calls
from enumlint.shapes.lists.reader import find
from enumlint.shapes.lists.seeds import seeds_of
from enumlint.shapes.lists.statements import says_register


def _are_data(site: Calls) -> bool:
    """Calls that export, fill or register. Any other may change the program's state."""
    own = vocabulary.words_of_callee(site.name)
    is_filling = site.name.endswith("[]") or not vocabulary.FILLS.isdisjoint(own)
    is_registering = isinstance(site, Exports) or says_register(site.name)
    return site.is_one_run and (is_filling or is_registering or site.is_declared)


def _objection(site: Calls, template: Template) -> str:
    """Only the member and its name may follow from the neighbours. A handler or a cost does not."""
    if not _are_data(site):
        return "its calls may be steps, which do more than register a member"
    has_lone_key = template.fixed.count(",") == 0 and "=" not in template.fixed
    if isinstance(site, Exports) or has_lone_key:
        return ""
    if template.varying < 2 and not all(entry.text for entry in template.entries):
        return "its other arguments do not follow from its members' names"
    return template.objection_to_data()


SHAPE = Shape(
    site_types=(Calls, Exports),
    text_reader=TextReader(lambda unit: unit.derived(seeds_of).keys(), find),
    join=join_calls,
    repeats=is_another_site,
    inserter=Inserter(
        separator=r"\s*;?\s*", punctuation=";", yields_constants=False, objection=_objection
    ),
)
