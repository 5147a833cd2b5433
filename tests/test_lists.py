import pytest

INK = "enum class Ink { Red, Green, Blue, Black };\n"
WITH_CYAN = INK.replace("Black", "Black, Cyan")
INKS = ("Red", "Green", "Blue", "Black")


def statements(pattern, inks=INKS):
    return "".join(f"  {pattern.replace('@', ink)}\n" for ink in inks)


def function(pattern, inks=INKS):
    context = "struct Context { std::map<Ink, char*> names; const char* slots[4]; };"
    return f'#include "ink.h"\n{context}\nvoid fill(Context& c) {{\n{statements(pattern, inks)}}}\n'


@pytest.mark.parametrize(
    "pattern",
    [
        'c.names[Ink::@] = "@";',
        'c.by_name.emplace("@", Ink::@);',
        'PyModule_AddIntConstant(c.module, "@", (int)Ink::@);',
        "BIND_ENUM_CONSTANT(Ink::@);",
    ],
)
def test_fix_adds_the_statement_that_follows_from_its_neighbours(project, pattern):
    project.write({"ink.h": WITH_CYAN, "a.cpp": function(pattern)})
    assert project.run("check", "--fix").returncode == 0
    assert project.read("a.cpp") == function(pattern, (*INKS, "Cyan"))


@pytest.mark.parametrize(
    ("pattern", "why"),
    [
        ('add(Ink::@, "@", 4);', "its entries hold data"),
        ('paint(Ink::@, "@");', "its calls may be steps"),
        ('c.slots[(int)Ink::@] = "@";', "c.slots may have no room"),
    ],
)
def test_fix_leaves_a_statement_that_may_do_harm(project, pattern, why):
    done = project.write({"ink.h": WITH_CYAN, "a.cpp": function(pattern)}).run("check", "--fix")
    assert f"Cyan left out: {why}" in done.stderr
    assert project.read("a.cpp") == function(pattern)


def test_fix_adds_a_pair_to_a_sol2_binding(project):
    project.copy("lists").run("check", "sol.cpp", "--fix")
    assert '"South", Wind::South, "West", Wind::West);' in project.read("sol.cpp")


WHOLE = {
    "ink.h": INK,
    "set.cpp": '#include "ink.h"\n'
    "const std::set<Ink> mixable = {Ink::Red, Ink::Green, Ink::Blue, Ink::Black};\n",
    "one.cpp": '#include "ink.h"\n' + statements("REGISTER_MIXER(Ink::@, mix);", INKS[:3]),
    "two.cpp": '#include "ink.h"\n' + statements("REGISTER_MIXER(Ink::@, mix);", INKS[3:]),
}
BROKEN = ["one.cpp missing-entry Cyan", "set.cpp missing-entry Cyan"]


def test_since_guards_a_list_that_was_whole(project):
    project.write(WHOLE).commit().write({"ink.h": WITH_CYAN})
    assert project.findings("--no-guard") == []
    assert project.findings("--since=HEAD") == BROKEN


def test_a_baseline_guards_a_list_that_was_whole(project):
    project.write(WHOLE).run("check", "--baseline=b.json", "--update-baseline")
    assert project.write({"ink.h": WITH_CYAN}).findings("--baseline=b.json") == BROKEN


def test_a_registry_over_files_is_the_same_for_its_first_file_alone(project):
    project.write({**WHOLE, "ink.h": WITH_CYAN, "enumlint.toml": 'complete-calls = ["REGISTER_*"]'})
    assert project.findings("one.cpp") == project.findings() == BROKEN[:1]


def test_a_member_that_only_the_printer_has_is_a_gap_of_the_parser(project):
    names = {"Red": "r", "Green": "g", "Blue": "b", "Black": "k", "Cyan": "c"}
    cases = "".join(f'case Ink::{ink}: return "{name}";' for ink, name in names.items())
    tests = "".join(f'if (s == "{names[ink]}") return Ink::{ink};' for ink in INKS)
    parser = f"Ink parse(std::string s) {{ {tests} throw 1; }}\n"
    assert project.write({"a.cpp": WITH_CYAN + parser}).findings() == []
    printer = f'const char* code(Ink i) {{ switch (i) {{ {cases} }} return "?"; }}\n'
    project.write({"a.cpp": WITH_CYAN + parser + printer})
    assert project.findings() == []
    assert project.findings("--select=missing-entry") == ["a.cpp missing-entry Cyan"]


def test_hooks_that_share_their_keys_across_files_are_no_list(project):
    header = """enum stage { ST_POWER, ST_CLOCK, ST_MEMORY, ST_DISK, ST_NET, ST_USER };
#define HOOK(s, f) static const struct { enum stage s_; const char *n; } hook_##f = { s, #s }
"""
    pairs = {"a": ("POWER", "DISK"), "b": ("MEMORY", "DISK"), "c": ("NET", "USER")}
    files = {
        f"{name}.c": '#include "boot.h"\n' + "".join(f"HOOK(ST_{s}, {name}{s});\n" for s in stages)
        for name, stages in pairs.items()
    }
    assert project.write({"boot.h": header, **files}).report()["sites"] == []


@pytest.mark.parametrize(
    ("start", "gaps"),
    [
        ("", [[]]),
        (
            "#undef REGISTER\n#define REGISTER(op) int own_##op = op\n",
            [["D", "E", "F"], ["A", "B", "C"]],
        ),
    ],
    ids=["the same macro", "a macro of its own"],
)
def test_each_call_belongs_to_one_registry(project, start, gaps):
    def calls(names):
        return "".join(f"REGISTER({name});\n" for name in names) + "static int helper();\n"

    header = "enum Op { A, B, C, D, E, F };\n#define REGISTER(op) int shared_##op = op\n"
    include = '#include "op.h"\n'
    first = include + calls("ABC").replace("static ", "")
    project.write({"op.h": header, "a.cpp": first, "b.cpp": include + start + calls("DEF")})
    assert [each["missing"] for each in project.report()["sites"]] == gaps


@pytest.mark.parametrize("loop", ["", "for (; i < 6; i++)", "while (i++ < 6)"])
def test_a_registry_that_a_loop_fills_too_has_no_gaps(project, loop):
    calls = statements("register_ink(Ink::@, 1);")
    more = f"void more(int i) {{ {loop} {{ register_ink(i, 0); }} }}\n"
    project.write({"a.cpp": f"{WITH_CYAN}void fill() {{\n{calls}}}\n{more}"})
    assert project.findings("--strict") == ([] if loop else ["a.cpp missing-entry Cyan"])
