"""Small projects about one enum, and random changes to them."""

import copy
import random
from dataclasses import dataclass

NAMES = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
USES = '#include "sky.h"\n'


def member(name):
    return f"PLANET_{name.upper()}"


def each(pattern, names):
    return "".join(
        pattern.format(m=member(name), U=name.upper(), l=name.lower(), n=number)
        for number, name in enumerate(names)
    )


def switch(name, cases):
    return f"int {name}(Planet p) {{\n switch (p) {{\n{cases} default: return -1;\n }}\n}}\n"


def stub(names):
    return "import enum\nclass Planet(enum.Enum):\n" + each("    {U} = ...\n", names)


# Each gives the files of one site. Most of them never spell a member where the site is.
SITES = {
    "dispatch": lambda names: {
        "run.cpp": USES + switch("run", each(" case {m}: work(); return {n} / 3;\n", names))
    },
    "pasted": lambda names: {
        "paste.cpp": USES
        + "#define ARM(x) case PLANET_##x: work(); return 1;\n"
        + switch("paste", each(" ARM({U})\n", names))
    },
    "macro": lambda names: {
        "labels.h": "#define LABELS " + each("case {m}: ", names) + "\n",
        "labels.cpp": USES + '#include "labels.h"\n' + switch("labelled", " LABELS return 1;\n"),
    },
    "fragment": lambda names: {
        "arms.inc": each(" case {m}: work(); return 1;\n", names),
        "arms.cpp": USES + switch("spliced", '#include "arms.inc"\n'),
    },
    "numbers": lambda names: {
        "numbers.cpp": USES + switch("numbered", each(" case {n}: work(); return 1;\n", names))
    },
    "names": lambda names: {
        "names.cpp": USES + "const char* const kNames[] = {" + each('"{l}", ', names) + "};\n"
    },
    "indexed": lambda names: {
        "moons.h": "static const int kMoons[] = {" + each("{n}0, ", names) + "};\n",
        "moons.cpp": USES + '#include "moons.h"\nint moons(Body b) { return kMoons[b.p]; }\n',
    },
    "registry": lambda names: {
        "early.cpp": USES + each("REGISTER_PLANET({m}, draw_{l});\n", names[:3]),
        "late.cpp": USES + each("REGISTER_PLANET({m}, draw_{l});\n", names[3:]),
    },
    "binding": lambda names: {
        "bind.cpp": USES
        + 'void bind(py::module_& m) {\n py::enum_<Planet>(m, "Planet")'
        + each('\n  .value("{U}", {m})', names)
        + ";\n}\n"
    },
    "stub": lambda names: {"sky.pyi": stub(names)},
    "copy": lambda names: {
        "sky.py": "import enum\nclass Planet(enum.IntEnum):\n" + each("    {U} = {n}\n", names)
    },
}
ENUMS = {
    "written": lambda names: {"planet.h": "enum Planet {" + each(" {m},", names) + " };\n"},
    "listed": lambda names: {
        "list.h": "#define PLANETS(X) " + each("X({U}) ", names) + "\n",
        "all.h": '#include "list.h"\n#define ALL(X) PLANETS(X)\n',
        "planet.h": '#include "all.h"\n#define ONE(x) PLANET_##x,\nenum Planet { ALL(ONE) };\n',
    },
    "included": lambda names: {
        "planets.def": each("{m},\n", names),
        "planet.h": 'enum Planet {\n#include "planets.def"\n};\n',
    },
    "conditional": lambda names: {
        "planet.h": "enum Planet {"
        + each(" {m},", names[:-1])
        + each("\n#ifdef FAR\n {m},\n#endif\n", names[-1:])
        + "};\n"
    },
}


@dataclass
class Program:
    way: str
    members: list
    sites: dict
    includes_enum: bool = True

    def files(self):
        include = '#include "planet.h"\n' if self.includes_enum else '#include "gone.h"\n'
        files = {
            "sky.h": include + "struct Body { Planet p; };\nvoid work();\n",
            "other.cpp": "enum Ink { Red };\nint f(Ink i) { switch (i) { case Red: return 1; } }\n",
            **ENUMS[self.way](self.members),
        }
        for kind, names in self.sites.items():
            files |= SITES[kind](names)
        return files


def program_and_change(seed):
    """The files before and after one or two edits."""
    rng = random.Random(seed)
    members = NAMES[:7]
    sites = {kind: members[: rng.choice([7, 7, 7, 6, 4])] for kind in SITES}
    before = Program(list(ENUMS)[seed % len(ENUMS)], members, sites)
    after = copy.deepcopy(before)
    for edit in (
        rng.choice(["add", "add", "cut", "uninclude"]),
        rng.choice(["", "", "cut", "remove"]),
    ):
        if edit == "add":
            after.members.insert(rng.randrange(len(after.members) + 1), NAMES[7])
        elif edit == "remove":
            after.members.pop(0)
        elif edit == "cut":
            for kind in rng.sample(list(SITES), 4):
                after.sites[kind] = after.sites[kind][:-1]
        elif edit == "uninclude":
            after.includes_enum = False
    return before.files(), after.files()
