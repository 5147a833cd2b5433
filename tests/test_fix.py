import os
import pty
import stat
import subprocess

import pytest
from support import COMMAND, DAY, LACKS_SUN, name_switch

from enumlint.fix.change import UnfixableError, write
from enumlint.fix.plan import plan_fixes
from enumlint.guard.run import run_check
from enumlint.workspace.tasks import Observe

ENUM = "enum class Op { OP_ADD, OP_MAX_POOL, OP_SOFT_MAX, OP_SUB, OP_MUL };\n"
WHOLE = DAY + name_switch("Fri", "Sat", "Sun")

# «...» is what is cut, and must come back.
RESTORED = {
    "switch, with its comments in place": """
const char* f(Op o) {
  switch (o) {
    case Op::OP_ADD:
      return "add";  // first
«    case Op::OP_MAX_POOL:
      return "max-pool";
»    // about soft max
    case Op::OP_SOFT_MAX:
      return "soft-max";
    case Op::OP_SUB:
      return "sub";
    case Op::OP_MUL:
      return "mul";
    default: return "?";
  }
}""",
    "macro whose target exists": """
enum class Wire { W_ADD, W_MAX_POOL, W_SOFT_MAX, W_SUB, W_MUL };
#define CASE(x) case Op::OP_##x: return Wire::W_##x
Wire f(Op o) {
  switch (o) {
«    CASE(ADD);
»    CASE(MAX_POOL);
    CASE(SOFT_MAX);
    CASE(SUB);
    CASE(MUL);
  }
}""",
    "last row, without a trailing comma": """
const std::map<std::string, Op> t = {
    {"Add", Op::OP_ADD},
    {"MaxPool", Op::OP_MAX_POOL},
    {"SoftMax", Op::OP_SOFT_MAX},
    {"Sub", Op::OP_SUB}«,
    {"Mul", Op::OP_MUL}»};""",
    "else-if chain": """
Op f(Text t) {
  if (t == "ADD") { return Op::OP_ADD; }
  else if (t == "MAX_POOL") { return Op::OP_MAX_POOL; }
«  else if (t == "SOFT_MAX") { return Op::OP_SOFT_MAX; }
»  else if (t == "SUB") { return Op::OP_SUB; }
  else if (t == "MUL") { return Op::OP_MUL; }
  throw t;
}""",
    "chain, without the comments in its tests": """
const char* f(Op o) {
  if (o == /* plus */ Op::OP_ADD) return "add";
«  if (o == Op::OP_MAX_POOL) return "max_pool";
»  if (o == Op::OP_SOFT_MAX) return "soft_max";
  if (o == Op::OP_SUB) return "sub";
  if (o == Op::OP_MUL) return "mul";
  return "?";
}""",
    "registry whose macro makes a variable": """
int add(Op, const char*);
#define JOIN(a, b) a##b
#define UNIQUE(number) JOIN(added_, number)
#define REGISTER(x) static int UNIQUE(__LINE__) = add(Op::x, #x);
REGISTER(OP_ADD)
REGISTER(OP_MAX_POOL)
REGISTER(OP_SOFT_MAX)
«REGISTER(OP_SUB)
»REGISTER(OP_MUL)
""",
    "binding, which needs no docstring": """
void f(M m) {
  py::enum_<Op>(m, "Op")
      .value("OP_ADD", Op::OP_ADD, "a sum")
«      .value("OP_MAX_POOL", Op::OP_MAX_POOL)
»      .value("OP_SOFT_MAX", Op::OP_SOFT_MAX, "normalised")
      .value("OP_SUB", Op::OP_SUB)«
      .value("OP_MUL", Op::OP_MUL)»;
}""",
    "binding with one value": """
enum class Pair { One, Two };
void f(M m) {
  py::enum_<Pair>(m, "Pair")
      .value("One", Pair::One)«
      .value("Two", Pair::Two)»;
}""",
    "binding over statements": """
void f(M m) {
  py::enum_<Op> op(m, "Op");
  op.value("OP_ADD", Op::OP_ADD);
  op.value("OP_MAX_POOL", Op::OP_MAX_POOL);
  op.value("OP_SOFT_MAX", Op::OP_SOFT_MAX);
«  op.value("OP_SUB", Op::OP_SUB);
»  op.value("OP_MUL", Op::OP_MUL);
}""",
}


@pytest.mark.parametrize("name", RESTORED)
def test_a_cut_entry_comes_back_byte_for_byte(project, name):
    parts = (ENUM + RESTORED[name]).replace("»", "«").split("«")
    done = project.write({"a.cpp": "".join(parts[::2])}).run("check", "--fix")
    assert (done.returncode, project.read("a.cpp")) == (0, "".join(parts))


def switch(arms):
    return f"{DAY}auto f(Day d) {{ switch (d) {{ {arms} }} }}\n"


DATES = [f"Day{number}" for number in range(30)]
LEFT = {
    "does not follow from their names": switch(
        "case Day::Fri: work(); break; case Day::Sat: rest(); break;"
    ),
    "no single pattern": switch("case Day::Fri: return 5; case Day::Sat: return 6;"),
    "do does not follow": switch("case Day::Fri: return true; case Day::Sat: return true;"),
    "Wire::Sun is not declared": "enum class Wire { Fri, Sat };\n"
    + switch("case Day::Fri: return Wire::Fri; case Day::Sat: return Wire::Sat;"),
    "on_sun is no member": f"{DAY}void on_fri(), on_sat(), on_sun();\nconst Row t[] = "
    '{{Day::Fri, "Fri", on_fri}, {Day::Sat, "Sat", on_sat}};',
    "sun is no member": f"{DAY}struct Row {{ Day d; const char* s; int n; }};"
    "struct { int fri, sat; } seen;\nconst Row t[] = "
    '{{Day::Fri, "Fri", seen.fri}, {Day::Sat, "Sat", seen.sat}};',
    "the code states": f"{DAY}struct Week {{ int n; Row rows[2]; }};"
    'const Week w = {1, {{Day::Fri, "Fri"}, {Day::Sat, "Sat"}}};',
    "the number of its": f'{DAY}const Row t[] = {{{{Day::Fri, "Fri"}}, {{Day::Sat, "Sat"}}}};'
    "void f() { for (int i = 0; i < 2; i++) use(t[i]); }",
    "body of the macro NAMES": f'{DAY}#define NAMES switch (d) {{ case Day::Fri: return "Fri"; }}\n'
    "auto f(Day d) { NAMES }",
    "only under an #if": LACKS_SUN.replace("Sun", "\n#ifndef SHORT\nSun\n#endif\n"),
    "how a name like this one is spelled": LACKS_SUN.replace("Sun", "SunDay")
    .replace('"Fri"', '"fri"')
    .replace('"Sat"', '"sat"'),
    "deals with Sun in a way that was not understood": LACKS_SUN.replace("Sun", "Sun, Mon").replace(
        "  switch", '  if (d == Day::Sun) return "";\n  switch'
    ),
    "tests are unlike": f"enum Day {{ {', '.join(DATES)}, Early, Late }};\nDay f(Text t) {{"
    + "".join(f'if (t == "{day}") return {day};' for day in DATES)
    + 'if (t == "Early" && awake) return Early; throw t; }',
    "value is not known": LACKS_SUN.replace("Sun", "Sun = SDK_SUNDAY"),
    "commented out": LACKS_SUN.replace(
        "    default", '    // case Day::Sun: return "Sunday";\n    default'
    ),
    "stands commented out": LACKS_SUN.replace(
        "    default", '    // case Day::\n    //     Sun: return "Sunday";\n    default'
    ),
    "Sun exists only under an #if": "enum class Wire { Fri, Sat,\n#ifndef FEW\nSun\n#endif\n};"
    + switch("case Day::Fri: return Wire::Fri; case Day::Sat: return Wire::Sat;"),
    "sorted": f"{DAY.replace('Sun', 'Early')}const Row t[] = "
    '{{"Fri", Day::Fri}, {"Sat", Day::Sat}}; auto* r = bsearch(t);',
    "is deprecated": LACKS_SUN.replace("Sun", "Sun [[deprecated]]"),
    "length of a name": switch(
        'case Day::Fri: return Text("Fri", 3); case Day::Sat: return Text("Sat", 3);'
    ),
    "static assertion failed": f"{DAY}struct Row {{ Day d; const char* s; }};\nconst Row t[] = "
    '{{Day::Fri, "Fri"}, {Day::Sat, "Sat"}};\nconstexpr int n = sizeof t / sizeof *t;\n'
    "static_assert(n == 2);",
    "assertion failed due": f"{DAY}struct Row {{ Day d; const char* s; }};\nconstexpr Row t[] = "
    '{{Day::Fri, "Fri"}, {Day::Sat, "Sat"}};\nconsteval int n() { return sizeof t / sizeof *t; }\n'
    "static_assert(n() == 2);",
    "redefinition": f"{DAY.replace('Fri', 'Thu, Fri')}int add(Day, const char*);\n"
    "#define REGISTER(x) static int has_##x = add(Day::x, #x);\n"
    "REGISTER(Thu)\nREGISTER(Fri)\nREGISTER(Sat)\nvoid f();\nint has_Sun() { return 1; }",
    "only 2 names": f"{DAY}struct Row {{ Day d; const char* s; }};\n"
    'const Row t[] = {{Day::Fri, "Fri"}, {Day::Sat, "Sat"}};\nvoid f() { auto& [a, b] = t; }',
    "call to 'add'": "enum Day { Thu, Fri, Sat, Sunday };\nvoid add(Day, const char (&)[4]);\n"
    'void f() {\n  add(Thu, "Thu");\n  add(Fri, "Fri");\n  add(Sat, "Sat");\n}',
    "raw strings": LACKS_SUN.replace('"Fri"', 'R"(Fri)"').replace('"Sat"', 'R"(Sat)"'),
    "fall through": switch('case Day::Fri: s = "Fri"; case Day::Sat: s = "Sat"; default: ;'),
    'already has the string "Sun"': f"{DAY}std::map<Text, Day> t"
    '{{"Fri", Day::Fri}, {"Sat", Day::Sat}, {"Sun", Day::Sat}};',
    "states the number": f"{DAY}extern const Row t[3];\n"
    'const Row t[] = {{Day::Fri, "Fri"}, {Day::Sat, "Sat"}, {}};',
    "code states": f"{DAY}struct Row {{ Day d; const char* s; }};"
    "using Rows = std::array<Row, 2>;"
    'const Rows t{{{Day::Fri, "Fri"}, {Day::Sat, "Sat"}}};',
    "number of its entries": f"{DAY}// enumlint: complete\n"
    'std::array<std::pair<Day, Text>, 2> t{{{Day::Fri, "Fri"}, {Day::Sat, "Sat"}}};',
}


@pytest.mark.parametrize("why", LEFT)
def test_what_cannot_be_derived_is_left_with_a_reason(project, why):
    done = project.write({"a.cpp": LEFT[why]}).run("check", "--fix")
    assert (done.returncode, project.read("a.cpp")) == (1, LEFT[why])
    assert why in done.stderr


def test_a_fix_is_proven_in_every_configuration(project):
    rows = 'const Row t[] = {{Day::Fri, "Fri"}, {Day::Sat, "Sat"}};'
    day = DAY.replace("Sun", "Sunday,\n#ifdef SMALL\nMon\n#endif\n")
    row = "struct Row { Day d;\n#ifdef SMALL\nchar s[4];\n#else\nconst char* s;\n#endif\n};"
    source = f"{day}{row}\n// enumlint: complete\n{rows}"
    done = project.write({"a.cpp": source}).run("check", "--fix")
    assert "Sunday left out: initializer-string" in done.stderr
    assert project.read("a.cpp") == source


def test_an_ignore_is_a_block_comment_in_a_file_that_has_no_others(project):
    project.write({"a.cpp": f"/* Days. */\n{LACKS_SUN}"}).run("check", "--add-ignores")
    assert "  /* enumlint: ignore(Sun) */\n" in project.read("a.cpp")
    assert project.findings() == []


def test_a_duplicate_entry_does_not_stand_in_the_way(project):
    rows = '{Day::Fri, "Fri"}, {Day::Fri, "Fri"}, {Day::Sat, "Sat"}'
    project.write({"a.cpp": f"{DAY}std::map<Day, Text> t{{{rows}}};"}).run("check", "--fix")
    assert project.findings() == ["a.cpp duplicate-entry Fri"]


def test_other_bytes_the_mode_and_symlinks_are_kept_and_a_second_run_changes_nothing(project):
    def saved(text):
        return b"\xef\xbb\xbf// \xc3\xb6\xbe\xd9\r\n" + text.replace("\n", "\r\n").encode()

    real, link = project.root / "real.cpp", project.root / "link.cpp"
    project.write({"real.cpp": saved(LACKS_SUN)})
    real.chmod(0o750)
    link.symlink_to("real.cpp")
    for _ in range(2):
        assert project.run("check", "--fix", "link.cpp").returncode == 0
        assert real.read_bytes() == saved(WHOLE)
    assert (stat.S_IMODE(real.stat().st_mode), link.is_symlink()) == (0o750, True)


def test_suppressed_and_accepted_gaps_are_never_filled(project):
    project.write({"a.cpp": LACKS_SUN}).run("check", "--baseline=b.json", "--update-baseline")
    source = LACKS_SUN.replace("Sun", "Sun, Mon, Tue").replace(
        "(d) {", "(d) { // enumlint: ignore(Mon)"
    )
    assert (
        project.write({"a.cpp": source}).run("check", "--baseline=b.json", "--fix").returncode == 0
    )
    assert [day for day in ("Sun", "Mon", "Tue") if f"Day::{day}" in project.read("a.cpp")] == [
        "Tue"
    ]


def test_diff_changes_nothing_and_git_can_apply_it(project):
    done = project.write({"my dir/a.cpp": LACKS_SUN.rstrip()}).commit().run("check", "--diff")
    assert (done.returncode, project.git("status", "--porcelain")) == (1, "")
    project.write({"fix.patch": done.stdout}).git("apply", "fix.patch")
    assert project.read("my dir/a.cpp") == WHOLE.rstrip()


def test_a_finding_is_fixable_only_if_all_its_gaps_can_be_filled(project):
    def converter(target):
        cases = "".join(f"case Op::{each}: return {target}::{each};\n" for each in "ABC")
        return f"{target} to{target}(Op o) {{ switch (o) {{\n{cases}}} }}\n"

    enums = "enum class Op { A, B, C, D, E };\n"
    enums += "enum class Short { A, B, C, D };\nenum class Long { A, B, C, D, E };\n"
    project.write({"a.cpp": enums + converter("Short") + converter("Long")})
    found = project.report("--strict")["findings"]
    assert {each["site"]: each["fixable"] for each in found} == {"toShort": False, "toLong": True}
    project.run("check", "--strict", "--fix")
    assert project.findings("--strict") == ["a.cpp missing-case E"]


def test_each_fix_is_proven_where_the_ones_above_have_pushed_it(project):
    days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sunday"]
    head = f"enum class Day {{ {', '.join(days)} }};\nstruct Row {{ Day d; char s[4]; }};\n"
    rows = ", ".join(f'{{Day::{day}, "{day}"}}' for day in days[:-1])
    narrow = f"const Row rows[] = {{{rows}}};\n"

    def source(*cases):
        return head + name_switch(*cases) + narrow + name_switch(*cases, function="again")

    done = project.write({"a.cpp": source("Mon", "Tue")}).run("check", "--strict", "--fix")
    assert "Sunday left out: initializer-string" in done.stderr
    assert project.read("a.cpp") == source(*days)


def test_a_file_that_changed_meanwhile_is_refused(project):
    project.write({"a.cpp": LACKS_SUN})
    with project.workspace() as workspace:
        (fix,) = plan_fixes(workspace, run_check(workspace).findings()).files
    project.write({"a.cpp": "// newer\n"})
    with pytest.raises(UnfixableError, match="changed while"):
        write(project.root, fix)
    assert project.read("a.cpp") == "// newer\n"


@pytest.mark.parametrize(
    ("frame", "entry", "error"),
    [
        ("struct { int e; char *s; } t[2] = { % };", '{@, "@"},', "excess elements"),
        ("void f(int i) { switch (i) { % } }", "case @: break;", "duplicate case"),
    ],
)
def test_the_proof_sees_excess_initialisers_and_duplicate_cases(project, frame, entry, error):
    def errors(names):
        entries = " ".join(entry.replace("@", name) for name in names)
        project.write({"a.c": "enum { A, B, C = B };\n" + frame.replace("%", entries)})
        with project.workspace() as workspace:
            return " ".join(
                workspace.ask({"a.c": Observe(with_errors=True, with_enums=False)})["a.c"].errors
            )

    assert (error in errors("AB"), error in errors("ABC")) == (False, True)


WEEK = "enum class Day { Mon, Tue, Wed, Thu, Fri, Sat };\n"
ROWS = """const std::map<Day, Text> t = {
    {Day::Mon, "Mon"}, {Day::Tue, "Tue"}, {Day::Thu, "Thu"},
    {Day::Fri, "Fri"}, {Day::Sat, "Sat"}};
"""


@pytest.mark.parametrize(
    ("limit", "lines"),
    [
        (100, ['{Day::Mon, "Mon"}, {Day::Tue, "Tue"}, {Day::Wed, "Wed"}, {Day::Thu, "Thu"},']),
        (64, ['{Day::Mon, "Mon"}, {Day::Tue, "Tue"},', '{Day::Wed, "Wed"}, {Day::Thu, "Thu"},']),
    ],
)
def test_a_row_of_several_entries_keeps_to_the_column_limit(project, limit, lines):
    project.write({"src/a.cpp": WEEK + ROWS, ".clang-format": f"ColumnLimit: {limit}\n"})
    assert project.run("check", "--fix").returncode == 0
    assert project.read("src/a.cpp").splitlines()[2:-1] == [f"    {line}" for line in lines]


@pytest.mark.parametrize(
    "member",
    [
        "    {name} = ...\n",
        "    {name} = {value}\n",
        "    {name}: typing.ClassVar[Day]  # value = <Day.{name}: {value}>\n",
        "    {name}: int\r\n",
    ],
)
@pytest.mark.parametrize("cut", ["Fri", "Sat", "Sun"])
def test_a_mended_binding_brings_its_stub_along(project, member, cut):
    def stub(*left_out):
        days = enumerate(("Fri", "Sat", "Sun"))
        members = (
            member.format(name=day, value=value) for value, day in days if day not in left_out
        )
        return "class Day(enum.Enum):" + member[len(member.rstrip()) :] + "".join(members)

    values = "".join(f'.value("{day}", Day::{day})' for day in ("Fri", "Sat", "Sun") if day != cut)
    project.write(
        {"a.cpp": f'{DAY}void f(M m) {{ py::enum_<Day>(m, "Day"){values}; }}', "m.pyi": stub(cut)}
    )
    assert project.run("check", "--fix", "a.cpp").returncode == 0
    assert project.read("m.pyi") == stub()


def test_diff_prints_no_control_characters_to_a_terminal(project):
    project.write({"a\x1b[2J.cpp": LACKS_SUN.replace('"Sat";', '"Sat"; // \x1b]0;x\x07\x9b')})
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "check", "--diff"], cwd=project.root, stdout=theirs, stderr=theirs)
    shown = os.read(ours, 65536).decode()
    assert '+    case Day::Sun: return "Sun";' in shown
    assert not set("\x1b\x07\x9b") & set(shown)
