"""What a change must and must not bring, against a commit and against a baseline."""

import json

import pytest

OPS = ["Neg", "Abs", "Exp", "Log", "Sin", "Cos", "Tan", "Erf"]
INCLUDE = '#include "op.h"\n'


def enum(*members):
    return {"op.h": "enum class Op {\n" + "".join(f"  {each},\n" for each in members) + "};\n"}


def dispatch(members, name="run", rest="default: break;"):
    cases = "".join(f"    case Op::{each}: step(); rest(); break;\n" for each in members)
    return f"void {name}(Op op) {{\n  switch (op) {{\n{cases}    {rest}\n  }}\n}}\n"


def names(members, name="name", rest='default: return "?";'):
    cases = "".join(f'    case Op::{each}: return "{each}";\n' for each in members)
    return f"const char* {name}(Op op) {{\n  switch (op) {{\n{cases}    {rest}\n  }}\n}}\n"


def suggestions(project, *options):
    found = project.report(*options)["suggestions"]
    return [" ".join([each["kind"], each["path"], *each["enumerators"]]) for each in found]


def test_a_plain_check_guards_uncommitted_changes_beside_the_snapshot(project):
    files = {"run.cpp": INCLUDE + dispatch(OPS), "name.cpp": INCLUDE + names(OPS[:-1])}
    project.write(enum(*OPS) | files).commit().write(enum(*OPS, "Fresh"))
    snapshot = ["name.cpp missing-case Erf Fresh"]
    assert project.findings() == [*snapshot, "run.cpp missing-case Fresh"]
    assert project.findings("--no-guard") == snapshot
    head = project.git("rev-parse", "--short=7", "HEAD").strip()
    summary = project.run("check").stderr
    assert f"compared the working tree with HEAD ({head}): 1 file changed" in summary
    assert project.write({"enumlint.toml": "no-guard = true"}).findings() == snapshot
    assert project.write({"enumlint.toml": ""}).commit().findings() == snapshot


def test_a_plain_check_without_a_commit_compares_nothing(project):
    project.write(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS[1:])})
    assert "compared" not in project.run("check").stderr
    project.git("init", "--quiet")
    done = project.run("check")
    assert (done.returncode, "compared" in done.stderr) == (0, False)


def test_a_plain_check_says_why_it_could_not_compare(project):
    project.write(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)}).commit()
    blob = project.git("rev-parse", "HEAD:op.h").strip()
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    done = project.write(enum(*OPS, "Fresh")).run("check")
    assert done.returncode == 0
    assert "not compared with HEAD, because git lacks the earlier content of op.h" in done.stderr


def test_text_from_an_editor_is_guarded(project):
    project.write(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)}).commit()
    typed = enum(*OPS, "Fresh")["op.h"]
    found = project.findings("--stdin-filename=op.h", "--dependents", stdin=typed)
    assert found == ["run.cpp missing-case Fresh"]


def test_a_site_that_had_nearly_every_member_is_asked_for_the_new_one_alone(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS[1:])})
    (finding,) = project.write(enum(*OPS, "Fresh")).report(option)["findings"]
    assert finding["enumerators"] == ["Fresh"]
    assert finding["notes"][-1].endswith("because it has 7 of the 8 older members")
    assert "whole" not in finding["message"]


def test_an_entry_that_is_taken_from_a_whole_site(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)})
    project.write({"run.cpp": INCLUDE + dispatch(OPS[1:])})
    assert project.findings(option) == ["run.cpp missing-case Neg"]


def test_a_member_that_shifts_an_array_of_numbers_is_named(project, remember):
    array = "const int kCost[] = {3, 1, 4, 1, 5, 9, 2, 6};\nint f(Op o) { return kCost[(int)o]; }\n"
    option = remember(enum(*OPS) | {"cost.cpp": INCLUDE + array})
    project.write(enum(*OPS[:2], "Fresh", *OPS[2:]))
    assert project.findings(option) == ["cost.cpp array-mismatch Fresh Erf"]
    project.run("check", option, "--add-ignores")
    assert project.findings(option) == []


SPLITS = {
    "by its default": names(OPS[4:], "more") + names(OPS[:4], rest="default: return more(op);"),
    "by its labels": names(OPS[4:], "more")
    + names(OPS[:4], rest=" ".join(f"case Op::{op}:" for op in OPS[4:]) + " return more(op);"),
    "into two others": names(OPS[:4], "first") + names(OPS[4:], "second"),
}


@pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)
def test_splitting_a_switch_raises_nothing(project, remember, split):
    option = remember(enum(*OPS) | {"name.cpp": INCLUDE + names(OPS)})
    project.write({"name.cpp": INCLUDE + split})
    assert project.findings("--no-guard")
    assert project.findings(option) == []


def test_a_split_that_loses_an_entry_or_misses_a_new_member(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)})
    split = dispatch(OPS[5:], "more") + dispatch(OPS[:4], rest="default: more(op);")
    project.write(enum(*OPS, "Fresh") | {"run.cpp": INCLUDE + split})
    assert project.findings(option) == ["run.cpp missing-case Sin Fresh"]


def test_merging_switches_raises_nothing(project):
    parts = names(OPS[:2], "first") + names(OPS[2:4], "second") + names(OPS[4:7], "third")
    project.write(enum(*OPS) | {"name.cpp": INCLUDE + parts}).commit()
    project.write({"name.cpp": INCLUDE + names(OPS[:7])})
    assert project.findings("--no-guard") == ["name.cpp missing-case Erf"]
    assert project.findings("--since=HEAD") == []


def test_renaming_a_site_does_not_hide_an_entry_that_it_lost(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)})
    project.write({"run.cpp": INCLUDE + dispatch(OPS[1:], "execute")})
    assert project.findings(option) == ["run.cpp missing-case Neg"]


def test_a_member_under_a_new_condition(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS[1:])})
    project.write({"op.h": enum(*OPS)["op.h"].replace("};", "#ifdef GPU\n  Fresh,\n#endif\n};")})
    assert project.findings(option) == ["run.cpp missing-case Fresh"]


def test_a_member_that_a_namesake_enum_already_has(project, remember):
    files = {"a/op.h": enum(*OPS, "Fresh")["op.h"], "a/run.cpp": INCLUDE + dispatch(OPS[:5])}
    option = remember(
        files | {"b/op.h": enum(*OPS)["op.h"], "b/run.cpp": INCLUDE + dispatch(OPS[1:])}
    )
    project.write({"b/op.h": files["a/op.h"]})
    assert project.findings(option) == ["b/run.cpp missing-case Fresh"]


def test_a_stub_that_its_mended_binding_leaves_behind(project, remember):
    def binding(members):
        values = "".join(f'.value("{each}", Op::{each})' for each in members)
        return {
            "bind.cpp": INCLUDE + f'void f(py::module_ m) {{ py::enum_<Op>(m, "Op"){values}; }}'
        }

    stub = "import enum\nclass Op(enum.Enum):\n" + "".join(f"    {op} = ...\n" for op in OPS[1:])
    option = remember(enum(*OPS) | binding(OPS[1:]) | {"m.pyi": stub})
    assert project.write(binding(OPS)).findings(option) == ["m.pyi stub-mismatch Neg"]


def test_a_member_that_replaces_another_needs_its_entry(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS[1:])})
    project.write(enum(*OPS[:-1], "Fresh") | {"run.cpp": INCLUDE + dispatch(OPS[1:-1])})
    assert project.findings(option) == ["run.cpp missing-case Fresh"]


def test_a_chain_of_constants_is_guarded_and_one_that_does_work_is_suggested(project, remember):
    def chain(name, arm):
        links = " else ".join(f"if (op == Op::{op}) {arm(n)}" for n, op in enumerate(OPS))
        return {f"{name}.cpp": INCLUDE + f"int {name}(Op op) {{ {links} return 0; }}"}

    work = chain("work", lambda n: f"step{n}();")
    option = remember(enum(*OPS) | work | chain("cost", lambda n: f"return {n + 5};"))
    assert project.write(enum(*OPS, "Fresh")).findings(option) == ["cost.cpp missing-entry Fresh"]
    assert suggestions(project, option) == ["place work.cpp Fresh"]


def test_a_small_switch_does_not_take_the_place_of_a_deleted_one(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)})
    project.write({"run.cpp": INCLUDE + dispatch(OPS[:2], "other")})
    assert project.findings(option) == []


@pytest.mark.parametrize(
    "members",
    [
        [*OPS[:-1], "ErrorFunction"],
        ["First", *OPS[:-1], "ErrorFunction"],
        [*OPS[:-1], "ErrorFunction", "Erf = ErrorFunction"],
        [*OPS[:-1], "First", "ErfApproximated"],
        ["Erf", *OPS[:-1]],
    ],
)
def test_a_member_with_an_old_gap_may_be_renamed_or_moved(project, remember, members):
    option = remember(enum(*OPS) | {"name.cpp": INCLUDE + names(OPS[:-1])})
    found = project.write(enum(*members)).findings(option)
    assert found == ["name.cpp missing-case First"] * ("First" in members)


def test_a_member_that_takes_a_reserved_slot_is_new(project, remember):
    option = remember(enum(*OPS, "Reserved1") | {"run.cpp": INCLUDE + dispatch(OPS)})
    assert project.write(enum(*OPS, "Fresh")).findings(option) == ["run.cpp missing-case Fresh"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {
                "name.cpp": INCLUDE
                + "// enumlint: ignore(Erf)\n"
                + names(OPS[:-1]).replace("\n", " ")
            },
            {},
        ),
        (enum(*OPS[:-1], "Erf = Tan"), enum(*OPS)),
        (enum(*OPS[:-1], "Erf  /* enumlint: sentinel */"), enum(*OPS)),
    ],
    ids=["directive", "alias", "sentinel"],
)
def test_taking_away_the_excuse_of_an_old_gap_raises_nothing(project, remember, before, after):
    plain = {"name.cpp": INCLUDE + names(OPS[:-1])}
    option = remember(enum(*OPS) | plain | before)
    assert project.findings("--no-guard") == []
    project.write(plain | after)
    assert project.findings("--no-guard") == ["name.cpp missing-case Erf"]
    assert project.findings(option) == []


def test_a_finding_on_a_change_says_how_to_accept_it_and_that_works(project, remember):
    files = {"run.cpp": INCLUDE + dispatch(OPS[1:]), "name.cpp": INCLUDE + names(OPS[1:])}
    option = remember(enum(*OPS) | files)
    text = project.write(enum(*OPS, "Fresh")).run("check", option).stdout
    assert text.count(", or accept this with --add-ignores [missing-case]") == 2
    assert text.count("to accept it, write `// enumlint: ignore(Fresh)` above line 3") == 2
    assert project.run("check", option, "--add-ignores").returncode == 0
    assert project.findings(option) == suggestions(project, option) == []
    found = project.write(enum(*OPS, "Fresh", "Next")).findings(option)
    assert found == ["name.cpp missing-case Next", "run.cpp missing-case Next"]


def test_a_fault_in_an_enum_is_reported_only_when_it_is_new(project, remember):
    numbered = [f"{name} = {min(at, 4) + max(0, at - 5) + (at > 5)}" for at, name in enumerate(OPS)]
    option = remember(enum(*numbered))
    assert project.findings() == project.findings(option) == []
    old = ["op.h duplicate-value Sin Cos"]
    assert project.findings("--select=duplicate-value") == project.findings("--strict") == old
    fresh = [each.replace("Cos = 4", "Cos = 5") for each in numbered]
    found = project.write(enum(*fresh, "Twist = 7")).findings(option)
    assert found == ["op.h duplicate-value Erf Twist"]


@pytest.fixture
def suggesting(project):
    """Seven places have the member above the new one, and one does not."""
    places = {f"near{count}.cpp": INCLUDE + dispatch(OPS[-count:]) for count in (2, 3, 4, 5)}
    places |= {f"more{n}.cpp": INCLUDE + dispatch(OPS[-2:], f"more{n}") for n in range(3)}
    project.write(enum(*OPS) | places | {"far.cpp": INCLUDE + dispatch(OPS[:2])})
    return project.commit().write(enum(*OPS, "Fresh"))


def test_suggestions_say_why_come_likeliest_first_and_never_fail(suggesting):
    report = suggesting.report()
    assert report["findings"] == []
    assert [each["path"] for each in report["suggestions"]][:3] == [
        f"near{count}.cpp" for count in (5, 4, 3)
    ]
    assert report["suggestions"][0] == {
        "kind": "place",
        "path": "near5.cpp",
        "line": 3,
        "enum": "Op",
        "enumerators": ["Fresh"],
        "message": "the switch in run may need Fresh, because it has Erf, the member just above",
    }
    assert len(report["suggestions"]) == 7
    assert suggesting.report("--no-suggestions")["suggestions"] == []


def test_the_list_of_suggestions_is_short_and_ends_with_the_command_for_the_rest(suggesting):
    *listed, last = suggesting.run("check").stdout.splitlines()
    assert [": suggestion: " in line for line in listed] == [True] * 5
    assert last.endswith("2 more; to see every such place, run enumlint coverage Fresh --like Erf")
    rest = suggesting.run(*last.partition("run enumlint ")[2].split(), "--format=json").stdout
    assert len({each["path"] for each in json.loads(rest)["places"]}) == 7


def test_which_formats_show_suggestions(suggesting):
    notices = suggesting.run("check", "--format=github").stdout.splitlines()
    assert [line.startswith("::notice file=") for line in notices] == [True] * 7
    for form in ("concise", "msvc", "gitlab", "sarif"):
        assert "Fresh" not in suggesting.run("check", f"--format={form}").stdout


def test_shifted_numbers_are_a_suggestion_at_the_enum(project, remember):
    option = remember(enum(*OPS, "Count") | {"run.cpp": INCLUDE + dispatch(OPS[:2])})
    assert suggestions(project.write(enum(*OPS, "Fresh", "Count")), option) == []
    project.write(enum(*OPS[:6], "Fresh", *OPS[6:], "Count"))
    assert suggestions(project, option) == ["renumbered op.h Tan Erf"]
    assert project.findings(option) == []


def test_a_new_member_is_real_whatever_its_name_unless_it_is_a_count(project, remember):
    option = remember(enum(*OPS) | {"run.cpp": INCLUDE + dispatch(OPS)})
    assert project.write(enum("Off", *OPS)).findings(option) == ["run.cpp missing-case Off"]
    assert project.write(enum(*OPS, "None")).findings(option) == ["run.cpp missing-case None"]
    assert project.write(enum(*OPS, "Fence  /* keep last */")).findings(option) == []


def costs(members):
    cases = "".join(f"case Op::{op}: return {n + 2}; " for n, op in enumerate(members))
    return INCLUDE + f"int cost(Op op) {{\n  switch (op) {{ {cases}default: return 0; }}\n}}\n"


def test_a_converter_is_reported_on_a_change_or_on_request(project):
    project.write(enum(*OPS) | {"old.cpp": costs(OPS[:-1])}).commit()
    old = ["old.cpp missing-case Erf"]
    assert project.findings() == []
    assert project.findings("--strict") == project.findings("--select=missing-case") == old
    assert "silenced   by the default for code" in project.run("explain", "old.cpp:3").stdout
    project.write({"new.cpp": costs(OPS[1:]).replace("cost", "weight")})
    assert project.findings() == project.findings("--since=HEAD") == ["new.cpp missing-case Neg"]
    assert project.commit().write({"enumlint.toml": 'complete-enums = ["Op"]'}).findings() == [
        "new.cpp missing-case Neg",
        *old,
    ]


def test_a_renaming_in_one_enum_leaves_its_namesake_alone(project, remember):
    own = enum(*OPS)["op.h"] + names(OPS[:-1])
    other = own.replace("Neg,", "Neg = 1,")  # with the same values, they would be twins
    option = remember({"a.cpp": own, "b.cpp": other})
    project.write({"a.cpp": own.replace("Erf", "Gauss"), "b.cpp": other + "int x;\n"})
    assert project.findings(option) == []


def test_a_split_into_a_file_that_was_not_asked_about(project):
    project.write(enum(*OPS) | {"a.cpp": INCLUDE + dispatch(OPS)}).commit()
    first = dispatch(OPS[:4], rest="default: more(op);")
    project.write({"a.cpp": INCLUDE + first, "b.cpp": INCLUDE + dispatch(OPS[4:], "more")})
    assert project.findings("a.cpp") == []


def test_an_enum_without_members(project):
    source = "enum class Id : int {};\nint f(Id i) { switch (i) { case Id(1): return 1; } }\n"
    assert (
        project.write({"a.cpp": source}).commit().write({"a.cpp": source + "int x;"}).findings()
        == []
    )


def test_an_array_that_keeps_the_slot_of_a_removed_member_says_so(project, remember):
    array = "const char* kNames[] = {" + "".join(f'"{op}", ' for op in OPS) + "};\n"
    option = remember(enum(*OPS) | {"names.cpp": INCLUDE + array})
    (finding,) = project.write(enum(*OPS[:2], *OPS[3:])).report(option)["findings"]
    assert "the change removed Exp" in finding["notes"]


def test_a_second_copied_number_is_reported_only_when_it_is_new(project):
    keys = "enum key { UP = 1, DOWN = 2, HOME = 3, TAB = 4, SPACE = 4, MENU = 5 };"
    project.write({"key.h": keys}).commit()
    project.write({"key.h": keys.replace("5", "5, PAUSE = 5")})
    assert project.findings() == ["key.h duplicate-value MENU PAUSE"]
    assert project.commit().findings("--select=duplicate-value") == []
