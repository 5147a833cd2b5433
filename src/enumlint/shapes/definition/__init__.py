"""An enum's own definition. It is a site only where something in it seems amiss."""

from msgspec.structs import replace

from enumlint.model.findings import Verdict
from enumlint.model.sites import EnumDefinition
from enumlint.reading.feature import Shape, matching
from enumlint.rules.judge import Criteria
from enumlint.shapes.definition.markers import stale_markers
from enumlint.shapes.definition.reader import find, may_be_faulty
from enumlint.shapes.definition.values import duplicate_values


def _judge(site: EnumDefinition, criteria: Criteria) -> Verdict:
    is_own = site.enum and not criteria.context.is_foreign(site.enum)
    findings = (*stale_markers(site, criteria), *duplicate_values(site, criteria)) if is_own else ()
    findings = tuple(replace(each, needs_change=True) for each in findings)
    return Verdict(site, "complete", "it is an enum's definition", findings=findings)


SHAPE = Shape(
    site_types=(EnumDefinition,),
    trigger=may_be_faulty,
    macro_trigger=matching(),
    find=find,
    judge=_judge,
)
