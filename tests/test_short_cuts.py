"""What is passed over for speed, and what still is not."""

import pytest
from support import DAY

from enumlint.guard.run import run_check
from enumlint.model import limits

CHECKS = "".join(f"if (option == OPTION_{number}) check_{number}(value); " for number in range(60))
WORK = "connect(handle); fetch(handle); close(handle);"
OPTIONS = f"enum option {{ {', '.join(f'OPTION_{number}' for number in range(60))} }};\n"


def kinds(project):
    return [(site["kind"], site["name"]) for site in project.report()["sites"]]


def test_the_members_in_a_long_statement_macro_are_not_mentions_at_each_use(project):
    source = f"""{OPTIONS}#define SET(option, value) do {{ {CHECKS} }} while (0)
    int f(enum option option) {{
      SET(option, 1);
      switch (option) {{ case OPTION_0: case OPTION_1: return 1; default: return 0; }}
    }}"""
    (site,) = project.write({"a.c": source}).report()["sites"]
    assert (len(site["missing"]), site["evidence"]) == (58, [])


def test_a_long_statement_macro_that_holds_a_site_is_still_expanded(project):
    switch = 'switch (d) { case Day::Fri: return "Fri"; case Day::Sat: return "Sat"; }'
    source = f"""{DAY}{OPTIONS}#define RUN(d) do {{ {CHECKS} {switch} }} while (0)
    const char* f(Day day, int option, int value) {{ RUN(day); }}"""
    assert project.write({"a.cpp": source}).findings() == ["a.cpp missing-case Sun"]


@pytest.mark.parametrize(
    ("call", "count", "rest", "is_a_site"),
    [
        ("set(handle, OPTION_@, 1);", 4, WORK, False),
        ("set(handle, OPTION_@, 1);", 4, "", True),
        ("set(handle, OPTION_@, 1);", 30, WORK, True),
        ("set(shared, OPTION_@, 1);", 4, WORK, True),
        ('set(handle, OPTION_@, "option_@");', 4, WORK, True),
        ("register_option(handle, OPTION_@, 1);", 4, WORK, True),
    ],
)
def test_a_few_options_on_a_local_are_no_registry(project, call, count, rest, is_a_site):
    calls = "\n".join(call.replace("@", str(number)) for number in range(count))
    project.write({"a.c": f"{OPTIONS}void *shared;\nvoid f(void *handle) {{\n{calls}\n{rest}}}"})
    assert bool(kinds(project)) == is_a_site


@pytest.mark.parametrize(("bound", "width"), [("LEVEL_COUNT", 9000), ("ROWS", 600)])
def test_many_numbers_are_read_where_a_name_gives_their_length(project, bound, width):
    row = "{" + "1, " * width + "}"
    source = f"""enum Level {{ LOW, MID, HIGH, LEVEL_COUNT }};
    #define ROWS LEVEL_COUNT
    const int gains[{bound}][{width}] = {{{row}, {row.replace("1", "2")}}};"""
    assert project.write({"a.cpp": source}).findings() == ["a.cpp array-mismatch HIGH"]


def test_an_enum_after_a_declaration_that_an_if_tears_keeps_its_own_name(project):
    findings = project.copy("slicing").report("sites.cpp")["findings"]
    assert findings[-1]["enum"] == "After"


@pytest.mark.parametrize(
    ("files", "flags"), [({}, ["-DNAMES_H"]), ({"day.h": f"#define NAMES_H\n{DAY}"}, [])]
)
def test_a_guard_that_something_else_defines_is_not_taken_for_live(project, files, flags):
    switch = "inline int f(Day d) { switch (d) { case Day::Fri: case Day::Sat: return 1; } }"
    names = f'#include "day.h"\n#ifndef NAMES_H\n#define NAMES_H\n{switch}\n#endif\n'
    project.write({"day.h": DAY, "names.h": names})
    assert project.findings("--single-config") == ["names.h missing-case Sun"]
    assert project.write(files).findings("--single-config", *flags) == []


DAY_MACROS = """enum day { DAY_FRI, DAY_SAT, DAY_SUN };
#define NAME_FRI "fri"
#define PREFIX "s"
#define NAME_SAT (PREFIX "at")
#define IS_FRI(d) ((d) == DAY_FRI)
#define IS_SAT(d) (DAY_SAT == (d))
#define IS(d, name) ((d) == DAY_##name)
"""


@pytest.mark.parametrize(
    "body",
    [
        "if (!strcmp(s, NAME_FRI)) return DAY_FRI; if (!strcmp(s, NAME_SAT)) return DAY_SAT;",
        "return !strcmp(s, NAME_FRI) ? DAY_FRI : !strcmp(s, NAME_SAT) ? DAY_SAT : -1;",
        "if (d == DAY_FRI) return NAME_FRI; if (d == DAY_SAT) return NAME_SAT;",
        'if (IS_FRI(d)) return "fri"; if (IS_SAT(d)) return "sat";',
        'if (IS(d, FRI)) return "fri"; if (IS(d, SAT)) return "sat";',
        'return IS_FRI(d) ? "fri" : IS_SAT(d) ? "sat" : "?";',
        'return d == DAY_FRI ? NAME_FRI : d == DAY_SAT ? NAME_SAT : "?";',
    ],
)
def test_a_chain_is_seen_where_macros_hold_its_strings_or_tests(project, body):
    source = f'#include "day.h"\nResult convert(const char *s, enum day d) {{ {body} }}'
    (site,) = project.write({"day.h": DAY_MACROS, "a.c": source}).report()["sites"]
    assert (site["enum"], site["missing"]) == ("day", ["DAY_SUN"])


def test_statements_under_if_0_do_not_hide_the_table_around_them(project):
    rows = '{Day::Fri, "Fri"}, {Day::Sat, "Sat"}'
    source = f"{DAY}std::map<Day, const char*> names {{\n#if 0\nold(); way();\n#endif\n{rows}}};"
    assert project.write({"a.cpp": source}).findings() == ["a.cpp missing-entry Sun"]


@pytest.mark.parametrize("unused", ["typedef int unused;", "static void unused(void) {}"])
def test_an_error_at_the_end_of_a_header_does_not_swallow_the_enum_after_a_cut(project, unused):
    files = {
        "tests.h": "#include <framework.h>\ndeclare_test(one)\ndeclare_test(two)\n",
        "day.h": unused + "\ntypedef enum { DAY_FRI, DAY_SAT, DAY_SUN } day;\n",
        "a.c": """#include "tests.h"\n#include "day.h"
        int f(day d) { switch (d) { case DAY_FRI: case DAY_SAT: return 1; } }""",
    }
    (site,) = project.write(files).report()["sites"]
    assert (site["enum"], site["missing"]) == ("day", ["DAY_SUN"])


@pytest.mark.parametrize("definition", ["typedef PACKED {@} day;", "PACKED day {@};"])
def test_the_members_are_not_cut_from_an_enum_whose_keyword_is_in_a_macro(project, definition):
    members = "DAY_MONDAY, DAY_TUESDAY, DAY_WEDNESDAY, DAY_THURSDAY"
    header = "#define PACKED enum __attribute__((packed))\n" + definition.replace("@", members)
    cases = "case DAY_MONDAY: case DAY_TUESDAY: case DAY_WEDNESDAY: return 1;"
    source = f'#include "day.h"\nint f(day d) {{ switch (d) {{ {cases} }} }}'
    findings = project.write({"day.h": header, "a.cpp": source}).findings()
    assert findings == ["a.cpp missing-case DAY_THURSDAY"]


def test_a_site_that_cannot_be_reported_is_read_once_a_change_reaches_it(project):
    cases = "case Day::Fri: a(); break; case Day::Sat: b(); break; case Day::Sun: c(); break;"
    source = f'#include "day.h"\nvoid f(Day d) {{ switch (d) {{ {cases} default: break; }} }}'
    project.write({"day.h": DAY, "a.cpp": source}).commit()
    assert "read only the sites that can give a finding" in project.run("check").stderr
    assert "; 0 sites" in project.run("check").stderr
    assert "; 1 site: 1 complete" in project.run("check", "--format=json").stderr
    project.write({"day.h": DAY.replace("Sun", "Sun, Mon")})
    assert project.findings("--no-sites") == ["a.cpp missing-case Mon"]


def test_the_sections_that_other_includers_select_are_no_configurations(project):
    lists = "#ifdef DAYS\nX(Fri) X(Sat)\n#if LONG\nX(Sun)\n#endif\n#endif\n"
    lists += "#ifdef INKS\nX(Red) X(Blue)\n#endif\n"
    use = '#define DAYS\n#define X(name) {}\n#include "lists.inc"\n#undef X\n#undef DAYS\n'
    cases = 'case Fri: return "Fri"; case Sat: return "Sat"; default: return "?";'
    source = f"""enum day {{\n{use.format("name,")}}};
    const char *names[] = {{\n{use.format("#name,")}}};
    const char *name(enum day d) {{ switch (d) {{ {cases} }} }}"""
    report = project.write({"lists.inc": lists, "a.c": source}).report()
    assert [each["enumerators"] for each in report["findings"]] == [["Sun"]]
    assert report["inactive"] == []


@pytest.mark.parametrize("words", ["Pen, Kind", "Pen, 2"])
def test_a_type_whose_name_a_macro_joins_is_not_cut(project, words):
    name = words.replace(", ", "")
    header = f"enum class {name} {{ Thin, Bold, Wide }};\n#define JOIN(a, b) a##b\n"
    header += f"using Pen = JOIN({words});\n"
    switch = "int f(Pen p) { switch (p) { case Pen::Thin: case Pen::Bold: return 1; } }\n"
    project.write({"pen.h": header, "a.cpp": f'#include "pen.h"\n{switch}'})
    assert project.findings() == ["a.cpp missing-case Wide"]


INKS = "enum ink { red, green, blue, pink };\n#define STR(x) #x\n#define TAG(p, x) p #x\n"
RGB = "#define RGB(red, green, blue) red\nenum ink { red = RGB(1, 0, 0), green, blue, pink };\n"
PRINTER, OTHERS = INKS + "char *name(enum ink v) {", 'return "?"; }'


@pytest.mark.parametrize(
    ("head", "entry", "tail"),
    [
        (PRINTER, "if (v == @) return STR(@);", OTHERS),
        (PRINTER, """if (get(')', v == 1) == @) return "@";""", OTHERS),
        (PRINTER + "switch (v) {", 'case @: return TAG("ink.", @);', f"default: {OTHERS} }}"),
        (RGB + "void start(void) {", 'add(@, "@");', "}"),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--no-sites",)])
def test_no_test_of_text_hides_a_finding(project, head, entry, tail, flags):
    entries = "\n".join(entry.replace("@", name) for name in ("red", "green", "blue"))
    (finding,) = project.write({"a.c": f"{head}\n{entries}\n{tail}\n"}).findings(*flags)
    assert finding.endswith(" pink")


@pytest.mark.parametrize("member", ["JOIN(@, I32)", "k@I32BytesPerSecondLimit"])
def test_an_array_is_tied_by_names_that_are_pasted_or_have_a_long_suffix(project, member):
    names = ("Add", "Sub", "Mul", "Div", "Pow")
    members = ", ".join(member.replace("@", name) for name in names)
    strings = ", ".join(f'"{name.lower()}{"_i32" * ("JOIN" in member)}"' for name in names[:-1])
    source = f"#define JOIN(a, b) Op_##a##_##b\nenum op {{ {members} }};\n"
    project.write({"a.c": f"{source}const char *names[] = {{ {strings} }};\n"})
    assert [each.split()[1] for each in project.findings()] == ["array-mismatch"]


@pytest.mark.parametrize(
    ("bound", "row", "is_a_site"),
    [("", "{SKIP, @}", False), ("OP_COUNT", "{SKIP, @}", True), ("", "{run_@, @}", True)],
)
def test_a_long_array_that_repeats_a_few_names_is_data(project, monkeypatch, bound, row, is_a_site):
    monkeypatch.setattr(limits, "NAMED_NUMBERS", limits.PLAIN_NUMBERS)
    numbers = range(limits.PLAIN_NUMBERS + 1)
    members = ", ".join(f"OP_{each}" for each in numbers)
    rows = ", ".join(row.replace("@", str(each)) for each in numbers)
    source = f"""enum op {{ {members}, OP_NEW, OP_COUNT }};
    struct step {{ int how, cost; }};
    const struct step steps[{bound}] = {{ {rows} }};
    int cost(enum op op) {{ return steps[op].cost; }}"""
    with project.write({"a.c": source}).workspace() as workspace:
        names = [verdict.site.name for verdict in run_check(workspace).verdicts]
    assert ("steps" in names) == is_a_site


def test_a_table_whose_keys_are_other_constants_is_read_without_a_list_of_sites(project):
    keys = "constexpr ink kWarm = red, kCalm = green, kCold = blue;\n"
    table = 'std::map<ink, Text> t{{kWarm, "red"}, {kCalm, "green"}, {kCold, "blue"}};'
    project.write({"a.cpp": INKS + keys + table})
    assert project.findings("--no-sites") == ["a.cpp missing-entry pink"]


def test_a_few_long_rows_are_no_data(project, monkeypatch):
    monkeypatch.setattr(limits, "NAMED_NUMBERS", limits.PLAIN_NUMBERS)
    rows = ", ".join(f"{{{name}, {{{'7, ' * 500}}}}}" for name in ("red", "green", "blue"))
    project.write({"a.c": f"{INKS}const struct icon t[] = {{{rows}}};"})
    with project.workspace() as workspace:
        assert [verdict.gaps for verdict in run_check(workspace).listed_verdicts()] == [("pink",)]


def test_an_index_before_the_first_brace_of_an_initialiser_ties_its_array(project):
    source = "const int t[] = {1, 2, 4};\nink now();\nint v = run(t[now()], Options{1, 2});"
    assert project.write({"a.cpp": INKS + source}).findings() == ["a.cpp array-mismatch pink"]
