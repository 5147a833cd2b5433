"""Which declarations of a file can be left out unless something names them.

The names that each may declare are guessed from its text. One too many costs only time.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from enumlint.model.names import unqualified
from enumlint.syntax.lexer import IDENTIFIER, STRING
from enumlint.syntax.macros import MACRO_NAME
from enumlint.syntax.outline import Class, Declaration, Outline
from enumlint.syntax.preprocessor import INCLUDES
from enumlint.syntax.tokens import ARGUMENTS, without_template_arguments

CONSTANT = re.compile(
    r"^[ \t]*+(?:#[ \t]*define[ \t]++(?P<macro>\w++)[ \t]++(?P<body>.{1,200})"
    r"|(?=[\w: \t]*\bconst(?:expr)?\s)(?:[\w:]++[ \t]++)+"
    r"(?P<name>\w++)\s*[={](?P<value>[^;{}]{1,200})\}?;)",
    re.MULTILINE,
)
_DECLARATOR = re.compile(
    r"\b(?!operator\b)(\w++)\s*+(?:[(=;,\[]|:(?!:)|$)|\b(operator)\s*(?:->|\*|\[|\(|\w)"
)
_POINTER_DECLARATOR = re.compile(r"\(\s*\*\s*(\w+)\s*\)")
_PARAMETERS = re.compile(ARGUMENTS)
_AFTER_DECLARATOR = re.compile(r"(?<!operator)=|\(\s*(?:noexcept\s*)?:(?!:)")
_MACRO_LIKE = re.compile(rf"\b{MACRO_NAME}\b")
WHOLE_MACRO_CALL = re.compile(rf"\s*{MACRO_NAME}\s*{ARGUMENTS}")
_VALUE = re.compile(r"=[^,\n]*")
_BASES = re.compile(r"(?<!:):(?!:).*", re.DOTALL)
_STRING = re.compile(STRING)
_QUALIFIER = re.compile(r"\b\w++\s*+::")
_CALLED = re.compile(r"(\w++)\s*\(")
_SCOPED = re.compile(r"\benum\s+(?:class|struct)\b")
_KEYWORDS = frozenset(
    {"const", "override", "noexcept", "final", "public", "private", "protected", "static"}
    | {"class", "struct", "union", "enum", "template", "typedef"}
)
# Expressions call these without naming them.
IMPLICIT_NAMES = frozenset({"operator", "begin", "end"})

_ALWAYS_KEPT = re.compile(r"\bnamespace\b|\busing\s+enum\b")
_FORWARD = re.compile(r"\b(?:class|struct|union|enum)\s+(\w+)\s*(?::[^:;]*)?;")
_REPEATED_CALL = re.compile(rf"\s*+({MACRO_NAME})\s*{ARGUMENTS}(?=\s*+\1\s*\()")
IS_EVALUATED = re.compile(r"\bconst(?:expr|eval)\b|\bauto\b")
_MAY_BE_A_TYPE = re.compile(rf"typedef\b|{MACRO_NAME}(?:\s+\w+)?\s*(?::[\w\s:]+)?$")
_IS_COMPILE_TIME = re.compile(
    rf"\b(?:using|typedef|concept|constexpr|consteval)\b|^[^(]*\bconst\b[^(]*=|^{MACRO_NAME}\s*\("
)
_INITIALISER = re.compile(r"=([^,]*)")
_GROUP = re.compile(r"[({]|<(?<!<<)(?!<)")  # a comma within one ends no value
_SHORT_INITIALISER = 40

Index = dict[str, list[Declaration]]  # by the names that they declare


def head_of(outline: Outline, declaration: Declaration) -> str:
    end = declaration.bodies[0][0] - 1 if declaration.bodies else declaration.end
    return outline.bare[declaration.start : end].lstrip()


def declared_names(head: str) -> set[str]:
    """What a declaration may declare, and the macros that may change its meaning."""
    plain = without_template_arguments(head) if "<" in head else head
    plain = _PARAMETERS.sub("(", plain) if "(" in plain else plain
    if "(" in plain or "," not in plain:
        plain = _AFTER_DECLARATOR.split(plain, 1)[0]
    names = {name or operator for name, operator in _DECLARATOR.findall(plain)}
    names.update(_MACRO_LIKE.findall(plain), _POINTER_DECLARATOR.findall(head))
    position = 0
    while call := WHOLE_MACRO_CALL.match(head, position):
        names.update(IDENTIFIER.findall(call[0].partition('"')[0]))
        position = call.end()
    return names - _KEYWORDS


def enum_names(outline: Outline, declaration: Declaration) -> set[str]:
    """Those that lead to it: its own, and its members' unless it is scoped."""
    head, (start, end) = head_of(outline, declaration), declaration.bodies[0]
    members = "" if _SCOPED.search(head) else _VALUE.sub("", outline.bare[start:end])
    text = f"{_without_bases(head)} {members} {outline.bare[end : declaration.end]}"
    return set(IDENTIFIER.findall(text)) - _KEYWORDS


def class_names(outline: Outline, owner: Class) -> tuple[set[str], set[str]]:
    """Those that it declares, and the other words of its head.

    In C, what a struct declares within it belongs to the file.
    """
    *members, last = outline.declarations[owner.members.start : owner.members.stop + 1]
    head = _QUALIFIER.sub("", _without_bases(without_template_arguments(owner.heads[0])))
    own = " ".join([*map(unqualified, owner.names), *_CALLED.findall(head), head_of(outline, last)])
    names = set(IDENTIFIER.findall(own)).union(
        *(enum_names(outline, each) for each in members if each.is_enum)
    )
    return names - _KEYWORDS, set(IDENTIFIER.findall(head)) - _KEYWORDS


def _without_bases(head: str) -> str:
    return _BASES.sub("", _STRING.sub("", head))


class Dependencies:
    """Of a file, or of the members of one of its optional classes."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.declarations: list[Declaration] = []  # an optional class is one, up to its semicolon
        self.optional: set[Declaration] = set()
        self.classes: dict[Declaration, Class] = {}
        self.types: set[Declaration] = set()  # the optional classes and enums
        self.renamed_by: Index = defaultdict(list)  # by the names that a macro may replace
        self.compile_time: Index = defaultdict(list)
        self.run_time: Index = defaultdict(list)  # only an expression at a site can need these
        self.needs: set[str] = set()  # what the parts that always stay name
        self.enum_words: set[str] = set()  # of the enums that always stay; any may be a macro
        self._needs_of: dict[Declaration, frozenset[str]] = {}
        self._within: dict[Declaration, Dependencies] = {}

    def within(self, whole: Declaration) -> "Dependencies":
        """Most classes are never needed, so their members are read only now."""
        if whole not in self._within:
            self._within[whole] = Dependencies(self.outline)
            self._within[whole].add_members(self.classes[whole])
        return self._within[whole]

    def with_word(self, word: str) -> Iterator["Dependencies"]:
        """Itself, and the members of each class that has `word` in its text."""
        yield self
        yield from map(self.within, self.classes_with(word))

    def classes_with(self, word: str) -> list[Declaration]:
        bare = self.outline.bare
        return [each for each in self.classes if bare.find(word, each.start, each.end) >= 0]

    def needs_of(self, declaration: Declaration) -> frozenset[str]:
        if declaration not in self._needs_of:
            self._needs_of[declaration] = frozenset(_names_needed_by(self.outline, declaration))
        return self._needs_of[declaration]

    def add_members(self, owner: Class) -> None:
        self.needs.update(IDENTIFIER.findall(" ".join(owner.heads)))
        for declaration in self.outline.declarations[owner.members.start : owner.members.stop + 1]:
            self.add(declaration)

    def add(self, declaration: Declaration) -> None:
        outline, head = self.outline, head_of(self.outline, declaration)
        if not head and not declaration.bodies:
            return
        if declaration.is_enum:
            self.declarations.append(declaration)
            self._add_enum(declaration, head)
        elif not _is_optional(outline, declaration, head):
            self.declarations.append(declaration)
            self.needs.update(_names_needed_by(outline, declaration))
        elif WHOLE_MACRO_CALL.match(head):
            for part in _taken_apart(outline, declaration):
                self._add_optional(part, head_of(outline, part))
        else:
            self._add_optional(declaration, head)

    def _add_optional(self, declaration: Declaration, head: str) -> None:
        self.declarations.append(declaration)
        if "(" not in head and (forward := _FORWARD.search(head)):
            self.types.add(declaration)
            self._index(self.compile_time, declaration, {forward[1], *declared_names(head)})
        else:
            index = self.compile_time if _IS_COMPILE_TIME.search(head) else self.run_time
            self._index(index, declaration, declared_names(head) - {unqualified(declaration.owner)})

    def _add_enum(self, declaration: Declaration, head: str) -> None:
        is_free = declaration.is_top_level and not declaration.follows_class
        if is_free and _is_optional_type(self.outline, declaration):
            names = enum_names(self.outline, declaration)
            self.types.add(declaration)
            self._index(self.compile_time, declaration, names)
            self._index(self.renamed_by, declaration, names)
        else:
            self.needs.update(_names_needed_by(self.outline, declaration))
            self.enum_words.update(IDENTIFIER.findall(self.outline.bare, *declaration[:2]))

    def add_class(self, whole: Declaration, owner: Class) -> None:
        own, others = class_names(self.outline, owner)
        self.declarations.append(whole)
        self.classes[whole] = owner
        self._index(self.renamed_by, whole, own)
        self.types.add(whole)
        self._index(self.compile_time, whole, own | others)

    def _index(self, index: Index, declaration: Declaration, names: set[str]) -> None:
        self.optional.add(declaration)
        for name in names:
            index[name].append(declaration)


def read_dependencies(outline: Outline) -> Dependencies:
    found, position = Dependencies(outline), 0
    for owner in outline.classes:
        for declaration in outline.declarations[position : owner.members.start]:
            found.add(declaration)
        last = outline.declarations[owner.members.stop]
        whole = Declaration(owner.start, last.end)
        # The last is missing where another class opens before the semicolon.
        if last.follows_class and last.is_top_level and _is_optional_type(outline, whole):
            found.add_class(whole, owner)
            position = owner.members.stop + 1
        else:
            found.needs.update(IDENTIFIER.findall(" ".join(owner.heads)))
            position = max(position, owner.members.start)
    for declaration in outline.declarations[position:]:
        found.add(declaration)
    return found


def _taken_apart(outline: Outline, declaration: Declaration) -> Iterator[Declaration]:
    """Calls of one macro often follow each other with no semicolon between them."""
    start = declaration.start
    end = declaration.bodies[0][0] if declaration.bodies else declaration.end
    while (call := _REPEATED_CALL.match(outline.bare, start, end)) and all(
        outline.conditionals.in_one_branch(at, declaration.end)
        for at in (call.start(1), call.end())
    ):
        yield declaration._replace(start=start, end=call.end(), bodies=())
        start = call.end()
    yield declaration._replace(start=start)


def _is_optional(outline: Outline, declaration: Declaration, head: str) -> bool:
    # Text that nothing ends is a fragment of some other file's enum or list.
    is_ended = outline.bare[declaration.end - 1] in ";}"
    ends_namespace = declaration.is_top_level and outline.bare.startswith("}", declaration.end)
    return (
        (is_ended or (ends_namespace and bool(WHOLE_MACRO_CALL.match(head))))
        and not declaration.follows_class
        and not (("namespace" in head or "using" in head) and _ALWAYS_KEPT.search(head))
        and outline.is_whole(declaration)
    )


def _is_optional_type(outline: Outline, declaration: Declaration) -> bool:
    """What an #include puts within it would otherwise be left outside."""
    start, end = outline.first_offset(declaration), declaration.end
    return (
        outline.bare[end - 1] == ";"
        and outline.is_whole(declaration)
        and not any(line.keyword in INCLUDES for line in outline.preprocessor_lines_in(start, end))
    )


def skippable_bodies(outline: Outline, declaration: Declaration) -> Iterator[tuple[int, int]]:
    """The bodies and long initialisers that no constant or type can depend on."""
    if declaration.is_enum or not declaration.bodies:
        return
    head = head_of(outline, declaration)
    if IS_EVALUATED.search(head) or _MAY_BE_A_TYPE.match(head):  # a macro may hold `enum`
        return
    for start, end in declaration.bodies:
        is_long = end + 1 == declaration.end or end - start > _SHORT_INITIALISER
        if is_long and outline.conditionals.in_one_branch(start, end):
            yield start, end


def _names_needed_by(outline: Outline, declaration: Declaration) -> list[str]:
    """What a declaration needs in turn. An enum's members may share the names of other things."""
    if declaration.is_enum and not _GROUP.search(outline.bare, *declaration.bodies[0]):
        values = _INITIALISER.findall(outline.bare, *declaration[:2])
        base = head_of(outline, declaration).partition(":")[2]
        return IDENTIFIER.findall(" ".join([base, *values]))
    skipped = next(skippable_bodies(outline, declaration), (declaration.end,))
    return IDENTIFIER.findall(outline.bare, declaration.start, skipped[0])
