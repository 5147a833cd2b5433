"""Seeded tests over generated programs."""

import random
import shutil
import subprocess

import pytest
from conditional_programs import conditional_program, every_combination
from programs import BINDING, SDK, SHAPES, program

ALL_SHAPES = {**SHAPES, "binding": BINDING}


def programs(project, name, count, oddness):
    chance = random.Random(name)
    made = {
        f"p{number:02}.cpp": program(ALL_SHAPES[name], chance, oddness) for number in range(count)
    }
    project.write({path: each.source for path, each in made.items()})
    return made


@pytest.mark.parametrize("name", ALL_SHAPES)
def test_exactly_the_cut_members_are_reported_or_the_site_is_unchecked(project, name, count=12):
    made = programs(project, name, count, oddness=0.4)
    report = project.report()
    unchecked = {site["path"] for site in report["sites"] if site["status"] == "unchecked"}
    found = [
        (f["path"], f["rule"], f["enumerators"])
        for f in report["findings"]
        if f["path"] not in unchecked
    ]
    rule = ALL_SHAPES[name].rule
    assert found == [
        (path, rule, each.cut) for path, each in made.items() if each.cut and path not in unchecked
    ]
    assert sorted(site["path"] for site in report["sites"]) == list(made)
    assert all(
        "SDK_CASE" in made[path].source or "SDK_BASE" in made[path].source for path in unchecked
    )


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
@pytest.mark.parametrize("name", [name for name in SHAPES if name != "array"])
def test_a_fixed_program_compiles_and_its_old_members_give_the_old_results(project, tmp_path, name):
    made = programs(project, name, 12, oddness=0.06)

    def answers(members):
        """Of all the programs, compiled as one."""
        source = "".join(f"#include <{header}>\n" for header in ("cstdio", "map", "string"))
        calls = ""
        for path, each in made.items():
            scope = path.removesuffix(".cpp")
            source += f"namespace {scope} {{\n{project.read(path)}\n}}\n"
            for member in members(each):
                if SHAPES[name].is_parser:
                    answer = f'{scope}::ask("{member}") == {scope}::E::{member} ? "{member}" : "?"'
                else:
                    answer = f"{scope}::ask({scope}::E::{member}).c_str()"
                calls += f'std::printf("{path} {member} %s\\n", {answer});\n'
        (tmp_path / "sdk.h").write_text(SDK)
        (tmp_path / "all.cpp").write_text(f"{source}int main() {{\n{calls}}}\n")
        subprocess.run(
            ["c++", "-std=c++17", "-w", "all.cpp", "-o", "all"], cwd=tmp_path, check=True
        )
        lines = subprocess.run(
            [tmp_path / "all"], capture_output=True, text=True
        ).stdout.splitlines()
        return {tuple(line.split()[:2]): line.split()[2] for line in lines}

    before = answers(lambda each: each.kept)
    project.run("check", "--fix")
    after = answers(lambda each: each.kept + each.cut)
    assert {key: after[key] for key in before} == before
    added = [
        (path, member)
        for path, each in made.items()
        for member in each.cut
        if f'"{member}"' in project.read(path)
    ]
    assert len(added) >= 3
    assert all(after[key] == key[1] for key in added)


def test_one_run_finds_what_every_combination_of_macros_finds(project, count=3):
    chance = random.Random("branches")
    project.write({f"p{number:02}.cpp": conditional_program(chance) for number in range(count)})

    def faults(*arguments):
        return {
            (each["path"], each["line"], each["rule"], name)
            for each in project.report(*arguments)["findings"]
            for name in each["enumerators"]
        }

    union = set().union(*(faults("--single-config", *flags) for flags in every_combination()))
    assert len(union) > len(faults("--single-config")) > 0
    assert faults() == union
