"""`switch (subject) { case ...: }`"""

from enumlint.model.sites import Switch
from enumlint.reading.feature import Inserter, Shape, Template, matching
from enumlint.shapes.switch.reader import find_switches


def _objection(site: Switch, template: Template) -> str:
    if any(entry.falls_through for entry in template.entries[:-1] or template.entries):
        return "its cases fall through"
    if "case" in template.fixed and template.varying < 2 and template.member_count < 2:
        return "one entry is too few to show a pattern"
    return ""


def _is_first_arm(site: Switch, offset: int) -> bool:
    """Nothing can fall through into a case that is put before the first."""
    arms = (*site.entries, site.fallback.entry)
    return offset == min(arm.span[0] for arm in arms if arm and arm.span)


SHAPE = Shape(
    site_types=(Switch,),
    trigger=matching(r"switch\s*\((?!\s*\d+\s*\))"),  # `switch (0)` is only a macro's wrapper
    find=find_switches,
    inserter=Inserter(
        separator=r"\s*;?\s*", objection=_objection, can_precede=_is_first_arm, needs_values=True
    ),
)
