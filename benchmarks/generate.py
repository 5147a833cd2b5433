"""Writes a synthetic project whose modules all use the same header names."""

import random
from pathlib import Path

FILES_PER_MODULE = 5
_STANDARD = "".join(f"#include <{name}>\n" for name in ("map", "memory", "string", "vector"))


def generate(root: Path, files: int) -> None:
    chance = random.Random(0)
    (root / "common").mkdir(parents=True)
    (root / "common/base.h").write_text(f"#pragma once\n{_STANDARD}struct Base {{ int id; }};\n")
    for module in range(files // FILES_PER_MODULE):
        folder = root / f"group{module // 50}/module{module}"
        (folder / "include").mkdir(parents=True)
        for name, text in _module(module, chance).items():
            (folder / name).write_text(text)


def _module(number: int, chance: random.Random) -> dict[str, str]:
    names = [f"Step{index}" for index in range(chance.randint(5, 30))]
    listed = names[:-1] if chance.random() < 0.1 else names
    cases = "".join(f'    case Kind::{name}: return "{name}";\n' for name in listed)
    rows = "".join(f'    {{"{name}", Kind::{name}}},\n' for name in names)
    filler = "".join(
        f"int work{index}(const std::vector<int>& values) {{\n  int sum = {index};\n"
        "  for (int value : values) { if (value > sum) { sum += value; } }\n  return sum;\n}\n"
        for index in range(40)
    )

    def scoped(header: str, body: str) -> str:
        return f'#include "{header}"\nnamespace module{number} {{\n{body}}}\n'

    switch = (
        f'const char* name(Kind k) {{\n  switch (k) {{\n{cases}    default: return "?";\n  }}\n}}\n'
    )
    return {
        "include/kind.h": "#pragma once\n"
        + scoped("base.h", f"enum class Kind {{ {', '.join(names)} }};\n"),
        "include/api.h": "#pragma once\n" + scoped("kind.h", "struct Api : Base { Kind kind; };\n"),
        "names.cpp": scoped("api.h", switch + filler),
        "parse.cpp": scoped("api.h", f"std::map<std::string, Kind> kinds = {{\n{rows}}};\n"),
        "work.cpp": scoped("api.h", filler),
    }
