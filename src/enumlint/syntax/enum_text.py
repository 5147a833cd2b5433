"""Enums as they are written, in every #if branch."""

import re
from collections import defaultdict

from enumlint.model.names import squash
from enumlint.syntax.brackets import ARGUMENTS
from enumlint.syntax.lexer import split_words
from enumlint.syntax.macros import definitions, macros_behind
from enumlint.syntax.outline import Declaration
from enumlint.syntax.preprocessor import Branch
from enumlint.syntax.source import Source

_ARGUMENTS = re.compile(ARGUMENTS)
_MEMBER = re.compile(r"(?:[{,]|\w\s)\s*+(?=([^\W\d]\w*+)(?:\s*+[=,}]|\s++\w))")


def conditional_members(source: Source, declaration: Declaration) -> dict[str, list[Branch]]:
    """The members that stand under an #if within the enum, each with its branches."""
    if not declaration.is_enum or not source.outline.preprocessor_lines_in(*declaration.bodies[0]):
        return {}
    (start, end), conditionals = declaration.bodies[0], source.conditionals
    members = defaultdict(list)
    for match in _MEMBER.finditer(source.outline.bare, start - 1, end + 1):
        branch = conditionals.branch_at(match.end())
        if branch is not conditionals.branch_at(end) and not branch.is_disabled:
            members[match[1]].append(branch)
    return members


def squashed_enums(source: Source) -> list[str]:
    """The text of each enum and of its file's macros behind it. Its members' names are in there."""
    code = source.code
    if "enum" not in code and "ENUM" not in code:
        return []
    texts = [
        code[each.start : each.end]
        for each in source.outline.declarations
        if each.is_enum or code.find("ENUM", each.start, each.end) >= 0
    ]
    bodies: dict[str, str] = defaultdict(str)
    for each in definitions(source.preprocessor_lines) if texts else ():
        bodies[each.name] += f" {each.body}"
    texts += (body for body in bodies.values() if "enum" in body)
    return [
        squash(text + "".join(map(bodies.__getitem__, sorted(behind))))
        for text in texts
        for behind in [macros_behind(split_words(text), source.macros)]
    ]


def enum_sizes(source: Source) -> dict[str, int]:
    """For each word in an enum, about how many members the smallest such enum has."""
    enums = (each.bodies[0] for each in source.outline.declarations if each.is_enum)
    bodies = [source.outline.bare[start:end] for start, end in enums]
    sized = sorted(
        ((_ARGUMENTS.sub("", body).count(",") + 1, body) for body in bodies), reverse=True
    )
    return {word: size for size, body in sized for word in split_words(body)}
