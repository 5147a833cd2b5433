"""Pairs a class in a Python stub with the binding that it describes."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from enumlint.languages.stubs.reader import StubClass
from enumlint.model.facts import Failure
from enumlint.model.sites import Binding, Problem, Site
from enumlint.project.graph import Project
from enumlint.reading.feature import Lookup
from enumlint.shapes.binding import libraries
from enumlint.syntax.encoding import encode

_MAY_BIND = [
    *(re.compile(name.encode() + rb"\s*<") for name in libraries.CLASSES),
    *(re.compile(name.encode() + rb'\s*\(\s*"') for name in libraries.METHODS),
]


def pair_stubs(stubs: list[StubClass], lookup: Lookup) -> Iterator[StubClass]:
    """Classes that describe no binding are ordinary classes, and are left out."""
    project = lookup.project
    bindings, failures = defaultdict(list), {}
    paths = lookup.remembered("binders", list[str], lambda: list(_files_that_may_bind(project)))
    names = {encode(stub.name) for stub in stubs}
    paths = [path for path in paths if project.texts.words_among(path, names)]
    for path, facts in lookup.facts(paths).items():
        if isinstance(facts, Failure):
            failures[path] = facts.cause
            continue
        for site in facts.sites:
            if isinstance(site, Binding):
                bindings[site.bound_name].append(site)
    for stub in stubs:
        quoted = f'"{stub.name}"'.encode()
        if binding := _best_of(bindings[stub.name], stub):
            yield replace(stub, binding=binding, enum=binding.enum)
        elif path := next((path for path in failures if quoted in project.tree.read(path)), ""):
            problem = Problem(
                f"{path} may bind it, and could not be read: {failures[path]}", is_failure=True
            )
            yield replace(stub, problem=problem)


def _files_that_may_bind(project: Project) -> Iterator[str]:
    for name in project.sources:
        data = project.text_bytes(name)
        if any(pattern.search(data) for pattern in _MAY_BIND):
            yield name


def _best_of(namesakes: list[Binding], stub: StubClass) -> Binding | None:
    best = max(namesakes, key=lambda binding: _likeness(stub, binding), default=None)
    # Where a name recurs, the class may describe a binding that was not recognised.
    needed = 0.5 if len(namesakes) > 1 else 0
    return best if best and _likeness(stub, best)[0] > needed else None


def _likeness(stub: Site, binding: Site) -> tuple[float, int]:
    declared = {entry.text for entry in stub.entries}
    bound = {entry.text or entry.name for entry in binding.entries}
    shared_path = posixpath.commonprefix([stub.location.path, binding.location.path])
    return len(declared & bound) / len(declared | bound), len(shared_path)
