"""Where a change may have to be followed, though nothing is surely wrong."""

from collections.abc import Iterable, Sequence

from enumlint.history.guard import neighbour, new_gaps, share_before
from enumlint.history.past import Past
from enumlint.model.changes import EnumChange, Suggestion
from enumlint.model.findings import Verdict
from enumlint.model.names import listed
from enumlint.project.scope import Scope


def suggestions_for(
    verdicts: list[Verdict],
    pasts: Sequence[Sequence[Past]],
    changes: Iterable[EnumChange],
    scope: Scope,
) -> list[Suggestion]:
    """The likeliest come first."""
    found = []
    for verdict, (past, *_) in zip(verdicts, pasts, strict=True):
        site = verdict.site
        if verdict.findings or verdict.is_ignored or not site.enum:
            continue
        names = [name for name in new_gaps(verdict, past) if name in past.added]
        names = [name for name in names if neighbour(verdict, past, name) in verdict.handled]
        if names:
            like = neighbour(verdict, past, names[0])
            found.append(Suggestion("place", site.location, site.enum, tuple(names), like, like))
    return found
