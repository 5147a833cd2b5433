import json

import pytest
from support import DAY, LACKS_SUN, name_switch

OPS = {
    "op.h": "enum class Op { OP_ADD, OP_MUL, OP_LOAD, OP_STORE, OP_ISINF, OP_ISNAN };\n",
    "name.cpp": """#include "op.h"
const char* name(Op op) {
  switch (op) {
    case Op::OP_ADD: return "ADD";
    case Op::OP_MUL: return "MUL";
    case Op::OP_LOAD: return "LOAD";
    case Op::OP_STORE: return "STORE";
    case Op::OP_ISINF: return "ISINF";
    default: return "?";
  }
}
""",
    "use.cpp": """#include "op.h"
const Op kPure[] = {Op::OP_ADD, Op::OP_MUL, Op::OP_ISINF};
const Op kBusy[] = {Op::OP_LOAD, Op::OP_STORE, Op::OP_MUL};
const Op kCheap[] = {Op::OP_ADD, Op::OP_ISINF, Op::OP_ISNAN};
std::map<std::string, int> costs{{"ADD", 1},
                                 {"ISINF", 2}};
bool is_test(Op op) { return op == Op::OP_ISINF || op == Op::OP_ISNAN; }
bool needs_float(Op op) { return op == Op::OP_ISINF; }
void say() { puts("ISINF is slow"); }  // OP_ISINF
""",
    "other.cpp": '#include "op.h"\nenum class Test { OP_ISINF };\nTest t = Test::OP_ISINF;\n',
}


def places(project, *names):
    report = json.loads(project.run("coverage", *names, "--format=json").stdout)
    return [(each["path"], each["line"], each["name"]) for each in report["places"]]


def test_a_member_leads_with_findings_then_what_its_siblings_have_then_what_handles_it(project):
    title, *sites, rest = project.write(OPS).run("coverage", "OP_ISNAN").stdout.splitlines()
    assert title == "Op::OP_ISNAN (op.h:1:12)"
    assert [(line.split()[0], line.split()[3]) for line in sites] == [
        ("reported", "name"),
        ("missing", "kPure"),
        ("handled", "kCheap"),
    ]
    assert sites[1].endswith("(has OP_ISINF)")
    assert rest.startswith("  not in 1 other site;")


def test_a_name_also_finds_the_member_that_has_its_enum_s_prefix(project):
    project.write(OPS | {"test.h": "enum class Test { ISNAN, ISZERO };"})
    titles = [line for line in project.run("coverage", "ISNAN").stdout.splitlines() if "::" in line]
    assert titles == ["Test::ISNAN (test.h:1:12)", "Op::OP_ISNAN (op.h:1:12)"]


def test_like_lists_names_and_string_keys_where_the_new_member_is_absent(project):
    assert places(project.write(OPS), "OP_ISNAN", "--like", "OP_ISINF") == [
        ("name.cpp", 8, "name"),
        ("use.cpp", 2, "kPure"),
        ("use.cpp", 6, "costs"),
        ("use.cpp", 8, "needs_float"),
    ]
    text = project.run("coverage", "OP_ISNAN", "--like", "OP_ISINF").stdout
    assert text.startswith('name.cpp\n  in name\n       8 | case Op::OP_ISINF: return "ISINF";\n')


def test_like_works_before_the_member_exists_and_then_lists_the_enum_too(project):
    assert ("op.h", 1, "Op") in places(project.write(OPS), "ISNEG", "--like", "Op::OP_ISINF")


def test_like_takes_a_registry_in_several_files_as_one_place(project):
    calls = '#include "op.h"\nREGISTER(Op::OP_ADD, f);\nREGISTER(Op::OP_MUL, g);\n'
    project.write({"op.h": OPS["op.h"], "a.cpp": calls + "REGISTER(Op::OP_ISINF, h);\n"})
    assert places(project, "OP_ISNAN", "--like", "OP_ISINF") == [("a.cpp", 4, "REGISTER")]
    project.write({"b.cpp": '#include "op.h"\nREGISTER(Op::OP_ISNAN, k);\n'})
    assert places(project, "OP_ISNAN", "--like", "OP_ISINF") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--like", "OP_ADD"], "needs one NAME"),
        (["X", "--like", "OP_AD"], "did you mean 'OP_ADD'"),
        (["X", "--like", "Op"], "is an enum"),
        (["X", "--like", "OP_ADD", "--format=html"], "text or json"),
    ],
)
def test_like_says_what_is_wrong_with_its_arguments(project, arguments, cause):
    assert cause in project.write(OPS).error("coverage", *arguments)


def test_gaps_that_a_baseline_or_a_directive_accepts_are_shown_as_accepted(project):
    ignored = name_switch("Fri", "Sat", function="label").replace(
        "  switch", "  // enumlint: ignore(Sun)\n  switch"
    )
    project.write({"a.cpp": LACKS_SUN + ignored, "enumlint.toml": 'baseline = "b.json"'})
    assert project.run("coverage").stdout.endswith("2 sites (1 reported, 1 accepted)\n")
    project.run("check", "--update-baseline")
    (day,) = json.loads(project.run("coverage", "Sun", "--format=json").stdout)["enums"]
    assert [(site["cells"], site["reported"]) for site in day["sites"]] == 2 * [
        ({"Sun": "accepted"}, False)
    ]


def test_an_enum_that_files_see_differently_is_listed_once(project):
    header = (
        "#define OPS(X) X(Fri) X(Sat) X(Sun) EXTRA\n#define M(x) x,\nenum class Day { OPS(M) };\n"
    )
    uses = '#include "day.h"\n' + name_switch("Fri", "Sat", "Sun")
    project.write(
        {"day.h": header, "a.cpp": f"#define EXTRA\n{uses}", "b.cpp": f"#define EXTRA Mon\n{uses}"}
    )
    (day,) = json.loads(project.run("coverage", "Day", "--format=json").stdout)["enums"]
    cells = {site["path"]: site["cells"]["Mon"] for site in day["sites"]}
    assert cells == {"a.cpp": "optional", "b.cpp": "reported"}


@pytest.mark.parametrize("arguments", [[], ["Day"], ["Sun"], ["Mon", "--like", "Fri"]])
def test_text_fits_the_terminal(project, arguments):
    switches = "".join(name_switch("Fri", "Sat", function=f"name{n}") for n in range(30))
    project.write({"some/long/folder/and/a/longer/file.cpp": DAY + switches})
    lines = project.run("coverage", *arguments, env={"COLUMNS": "50"}).stdout.splitlines()
    assert 0 < max(map(len, lines)) <= 50


def test_an_enum_shows_its_matrix(project):
    lines = project.copy("example").run("coverage", "UnaryOpType").stdout.splitlines()
    assert "  HUB      + ! ! -" in lines
    assert "  COUNT    . . . .  sentinel" in lines


def test_without_a_name_each_enum_has_a_line_and_those_with_gaps_come_first(project):
    done = project.copy("example").write({"day.h": DAY}).run("coverage")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "include/demo/unary.h:9:12: demo::UnaryOpType: 9 members, "
            "4 sites (3 reported, 1 partial)",
            "day.h:1:12: Day: 3 members, 0 sites",
        ],
    )


def test_a_tiling_key_shows_its_values_against_its_groups(project):
    done = project.copy("tiling").run("coverage", "Scan", "--format=json", "--exclude=values.h")
    (key,) = json.loads(done.stdout)["enums"]
    first, second = (group["cells"] for group in key["sites"])
    assert (first["type=C_DT_FLOAT"], second["type=C_DT_FLOAT"]) == ("handled", "optional")
    assert (first["size=100"], first["size=300"]) == ("handled", "optional")


def test_the_page_lists_unchecked_sites_and_keeps_source_text_as_text(project):
    source = '#include "<img src=x>.h"\nvoid f(M m) { py::enum_<Sdk>(m, "S").value("A", Sdk::A); }'
    page = project.write({"<b>.cpp": source}).run("coverage", "--format=html").stdout
    assert "&lt;b&gt;.cpp:2:15" in page
    assert "&lt;img src=x&gt;.h" in page
    assert "<img" not in page


def test_with_no_argument_it_prints_one_screen_and_with_a_path_all_that_is_there(project):
    idle = "".join(f"enum Idle{number} {{ A{number} }};\n" for number in range(50))
    project.copy("example").write({"lib/idle.h": idle})
    *listed, last = project.run("coverage").stdout.splitlines()
    assert (len(listed), last.partition(";")[0]) == (20, "and 31 more enums, 0 with findings")
    assert len(project.run("coverage", "lib").stdout.splitlines()) == 50
    (line,) = project.run("coverage", "src/parse.cpp").stdout.splitlines()
    assert line.endswith("demo::UnaryOpType: 9 members, 1 site (1 reported)")


def test_a_site_that_few_members_reach_does_not_claim_to_handle_them_all(project):
    inner = "switch (d) { case Day::Fri: return 1; case Day::Sat: return 2; default: return 0; }"
    source = f"int f(Day d) {{ if (d == Day::Fri || d == Day::Sat) {{ {inner} }} return 3; }}"
    shown = project.write({"a.cpp": DAY + source}).run("coverage", "Day").stdout
    assert "(it handles every member that can reach it)" in shown
