"""What the rules share in wording a finding."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from enumlint.model.enums import ANONYMOUS, Enum
from enumlint.model.findings import EACH, NAMES, Finding, Related, Severity
from enumlint.model.names import listed
from enumlint.model.sites import Entry, Site


def finding(
    rule: str,
    site: Site,
    message: str,
    names: Sequence[str] = (),
    *,
    severity: Severity = "warning",
    entry: Entry | None = None,
    notes: Iterable[Related] = (),
) -> Finding:
    """NAMES in `message` stands for `names`. It sits on `entry`, or else on the site's head."""
    related = tuple(notes)
    if site.enum and not related:
        related = (Related(site.enum.location, f"{site.enum.name} is declared here"),)
    text = _filled(message, names)
    place = entry or site
    return Finding(
        rule, severity, place.location, text, site, tuple(names), related, message, end=place.end
    )


def narrowed(found: Finding, excused: Collection[str]) -> Finding | None:
    """`found` without the excused enumerators; None if it had no others."""
    names = tuple(name for name in found.enumerators if name not in excused)
    if names == found.enumerators:
        return found
    message = _filled(found.template, names) or found.message
    related = tuple(each for each in found.related if each.message.partition(" ")[0] not in excused)
    return replace(found, enumerators=names, message=message, related=related) if names else None


def with_names(found: Finding, names: tuple[str, ...]) -> Finding:
    """`found`, about further enumerators too."""
    further = [name for name in names if name not in found.enumerators]
    if NAMES in found.template and found.rule != "array-mismatch":
        return replace(found, enumerators=names, message=_filled(found.template, names))
    message = f"{found.message}; other configurations affect {listed(further)} too"
    return replace(found, enumerators=names, message=message, template="")


def _filled(template: str, names: Sequence[str]) -> str:
    return template.replace(NAMES, listed(names)).replace(
        EACH, names[0] if len(names) == 1 else "each"
    )


def of_enum(enum: Enum, preposition: str = "of") -> str:
    return "" if enum.name.endswith(ANONYMOUS) else f" {preposition} {enum.name}"


def label_of(reason: str) -> str:
    """The words before the colon, for a message. The JSON report has the whole reason."""
    return reason.partition(": ")[0]
