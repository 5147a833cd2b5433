"""Python stubs, whose classes describe bound enums. A stub is never run."""

import ast
import keyword
import posixpath
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from typing import ClassVar

from msgspec.structs import replace

from enumlint.model.facts import Facts, Failure
from enumlint.model.findings import Related, Verdict
from enumlint.model.locations import Location
from enumlint.model.names import Affixes, listed, spellings, squash
from enumlint.model.sites import Binding, Entry, Site
from enumlint.model.vocabulary import head_noun
from enumlint.project.graph import Project
from enumlint.project.tree import UnreadableError
from enumlint.reading.feature import Language, Lookup
from enumlint.rules.findings import finding, unchecked
from enumlint.rules.judge import Criteria
from enumlint.shapes.binding import libraries
from enumlint.syntax.directives import directives_in
from enumlint.syntax.lexer import blanked, encode, plain_text

# Generators write a member called `None` as it is, which is not Python.
_KEYWORDS = "|".join(sorted(set(keyword.kwlist) - {"else", "try", "except", "finally", "lambda"}))
_KEYWORD_MEMBER = re.compile(rf"(?m)^([ \t]+(?:{_KEYWORDS}))(?=[ \t]*(?::[ \t]*\S|=[^=]))")
_NUMBER_TYPE = re.compile(r"(?:[\w.]+\[)*(?:\w+\.)*int\]*")
_CLASS_TYPE = re.compile(r"\b[tT]ype\[")
_NOT_MEMBERS = ("name", "value")
_SPEAKS_OF_ENUMS = re.compile(rb"Enum\b|Flag\b|__members__|__entries")
_MAY_BIND = [
    *(re.compile(name.encode() + rb"\s*<") for name in libraries.CLASSES),
    *(re.compile(name.encode() + rb'\s*\(\s*"') for name in libraries.METHODS),
]


class StubClass(Site, frozen=True, kw_only=True):
    kind: ClassVar[str] = "stub"

    binding: Binding | None = None


def read_stub(path: str, data: bytes) -> Facts:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(_KEYWORD_MEMBER.sub(r"\1_", data.decode("utf-8-sig", "replace")))
    except (SyntaxError, ValueError) as error:
        if _SPEAKS_OF_ENUMS.search(data):
            raise UnreadableError(f"it is not valid Python: {error}") from error
        module = ast.Module([], [])
    text = plain_text(data)
    remarks = ((each.start(), each[0]) for each in re.finditer(r"#\s*enumlint.*", text))
    directives = directives_in(remarks, blanked("#.*", text))
    return Facts(tuple(_classes(path, module, "")), tuple(directives))


def _classes(path: str, parent: ast.AST, scope: str) -> Iterator[Site]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.ClassDef):
            if entries := tuple(_members(path, node)):
                place = _locate(path, node)
                yield StubClass(name=node.name, location=place, scope=scope, entries=entries)
            yield from _classes(path, node, f"{scope}.{node.name}".lstrip("."))
        elif isinstance(node, ast.If):
            yield from _classes(path, node, scope)


def _members(path: str, definition: ast.ClassDef) -> Iterator[Entry]:
    is_enum = any(head_noun(ast.unparse(base)) in ("enum", "flag") for base in definition.bases)
    has_own_type = re.compile(
        rf"(?:(?:\w+\.)*(?:ClassVar|Final|Literal)\[)*'?(?:\w+\.)*{definition.name}'?\]*|Self"
    ).fullmatch
    has_methods = any(isinstance(node, ast.FunctionDef) for node in definition.body)
    targets: list[ast.expr]
    for node in _statements(definition):
        if isinstance(node, ast.AnnAssign):
            annotation = ast.unparse(node.annotation)
            is_number = bool(_NUMBER_TYPE.fullmatch(annotation)) and not has_methods
            is_member = is_enum or is_number or has_own_type(annotation)
            targets = [node.target] if is_member and not _CLASS_TYPE.search(annotation) else []
        elif isinstance(node, ast.Assign):
            targets = node.targets[:1]
        else:
            continue
        for target in targets:
            name = target.id if isinstance(target, ast.Name) else "__"
            is_special = name.startswith("__") or name[0] == name[-1] == "_"
            if not is_special and name not in _NOT_MEMBERS:
                yield Entry(_locate(path, target), text=name)


def _statements(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        yield from _statements(node) if isinstance(node, ast.If) else [node]


def _locate(path: str, node: ast.stmt | ast.expr) -> Location:
    return Location(path, node.lineno, node.col_offset + 1)


def pair_stubs(stubs: list[StubClass], lookup: Lookup) -> Iterator[StubClass]:
    """Classes that describe no binding are ordinary classes, and are left out."""
    project = lookup.project
    bindings, failures = defaultdict(list), {}
    paths = lookup.remembered("binders", list[str], lambda: list(_files_that_may_bind(project)))
    names = {encode(stub.name) for stub in stubs}
    paths = [path for path in paths if names & project.text(path).words]
    for path, facts in lookup.facts(paths).items():
        if isinstance(facts, Failure):
            failures[path] = facts.problem(f"{path} may bind it")
            continue
        for site in facts.sites:
            if isinstance(site, Binding):
                bindings[site.bound_name].append(site)
    for stub in stubs:
        quoted = f'"{stub.name}"'.encode()
        if binding := _best_of(bindings[stub.name], stub):
            yield replace(stub, binding=binding, enum=binding.enum)
        elif path := next((path for path in failures if quoted in project.tree.read(path)), ""):
            yield replace(stub, problem=failures[path])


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
    shared_path = posixpath.commonprefix([stub.path, binding.path])
    return len(declared & bound) / len(declared | bound), len(shared_path)


def judge_stub(site: StubClass, criteria: Criteria) -> Verdict:
    binding = site.binding
    if binding is None:
        return unchecked(site, is_reported=True)
    declared = list(site.texts)
    bound = None if binding.open_ended or binding.problem else _python_names(binding, declared)
    if bound is None:
        return Verdict(site, "unchecked", "the names that its binding gives cannot all be seen")
    # No stub can declare a member called `None`.
    writable = [name for name in bound if name.isidentifier() and not keyword.iskeyword(name)]
    gaps = list(filterfalse(set(declared).__contains__, writable))
    unbound = (name for name in declared if bound.keys().isdisjoint((name, name.rstrip("_"))))
    stale = [name for name in unbound if not any(name in word for word in binding.inactive_names)]
    spelled = (each for name in declared for each in {name, name.rstrip("_")})
    handled = tuple(bound[each] for each in spelled if each in bound)
    if not gaps and not stale:
        return Verdict(site, "complete", "it has the names of its binding", handled=handled)
    faults = [f"lacks {listed(gaps)}"] if gaps else []
    if stale:
        faults.append(f"has {listed(stale)}, which the binding does not")
    fact = f"the stub class {site.name} {' and '.join(faults)}"
    related = Related(binding.location, f"{site.name} is bound here")
    found = finding("stub-mismatch", site, fact, [*gaps, *stale], related=[related])
    return Verdict(site, "partial", "it differs from its binding", tuple(gaps), handled, (found,))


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


STUB_LANGUAGE = Language(
    site_types=(StubClass,),
    suffixes=(".pyi",),
    comment_mark="#",
    read=read_stub,
    join=pair_stubs,
    judge=judge_stub,
)
