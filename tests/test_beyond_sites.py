"""What a change to an enum breaks besides sites: numbers, twins, copies and lists in text."""

import pytest
from test_guard import suggestions

from enumlint.guard.breaks import forbids_renumbering

FIVE = ["MERCURY", "VENUS", "EARTH", "JUPITER", "SATURN"]
INSERTED = [*FIVE[:3], "MARS", *FIVE[3:]]
APPENDED = [*FIVE, "URANUS"]
STABLE = "// enumlint: stable\n"
SHIFTED = ["planet.h value-changed PLANET_JUPITER PLANET_SATURN"]


def planets(members, above="", path="planet.h"):
    body = "".join(f"  PLANET_{each},\n" for each in members)
    return {path: f"{above}enum planet {{\n{body}  PLANET_COUNT\n}};\n"}


def python_copy(members):
    lines = "".join(f"    {each} = {value}\n" for value, each in enumerate(members))
    return {"planet.py": f"class Planet(IntEnum):\n{lines}"}


def constants(form, members=FIVE):
    lines = (form.format(name=each, value=value) for value, each in enumerate(members))
    return {"api.h": "#define SKY_VERSION 3\n\n" + "\n".join(lines) + "\n#define SKY_LIMIT 9\n"}


@pytest.mark.parametrize(
    ("above", "configuration"),
    [
        (STABLE, ""),
        ("", 'stable-enums = ["plan*"]'),
        ("/* These are saved to disk.\n * Never renumber\n * them. */\n", ""),
    ],
)
def test_a_stable_enum_keeps_its_numbers(project, remember, above, configuration):
    option = remember(planets(FIVE, above) | {"enumlint.toml": configuration})
    report = project.write(planets(INSERTED, above)).report(option)
    (found,) = report["findings"]
    assert found["enumerators"] == ["PLANET_JUPITER", "PLANET_SATURN"]
    assert "changes PLANET_JUPITER from 3 to 4" in found["message"]
    assert "append" in found["message"]
    assert report["suggestions"] == []
    renamed = ["MERCURY", "VENUS", "TERRA", "HOME = PLANET_TERRA", *APPENDED[3:]]
    assert project.write(planets(renamed, above)).findings(option) == []


def test_a_member_under_an_if_shifts_the_others_in_some_builds(project, remember):
    def kinds(middle):
        body = f"A,\n#ifdef OLD\nB,\n#endif\n{middle}D, E = 9, F"
        return {"a.h": f"{STABLE}enum Kind {{ {body} }};\n"}

    option = remember(kinds(""))
    assert project.findings(option) == []
    (found,) = project.write(kinds("#ifdef TLS\nC,\n#endif\n")).report(option)["findings"]
    assert "changes D from 1 to 2 in builds that have C" in found["message"]


def test_a_member_that_is_called_like_an_end_may_not_simply_be_renumbered(project):
    project.write({"a.h": STABLE + "enum Whence { W_SET, W_CUR, W_END = 2 };"}).commit()
    project.write({"a.h": STABLE + "enum Whence { W_SET, W_CUR, W_END = 7 };"})
    assert project.findings() == ["a.h value-changed W_END"]


def test_a_new_prefix_leaves_copies_and_lists_alone(project):
    project.write(planets(FIVE) | python_copy(FIVE) | LISTS).commit()
    project.write({"planet.h": planets(FIVE)["planet.h"].replace("PLANET_", "SKY_BODY_")})
    assert project.findings() == suggestions(project) == []


def test_an_alias_and_a_mask_may_move_in_a_stable_enum(project, remember):
    def bits(*extra):
        members = ["A = 1", "B = 2", *extra]
        names = [each[0] for each in members]
        body = f"{', '.join(members)}, Newest = {names[-1]}, Every = {' | '.join(names)}"
        return {"a.h": f"{STABLE}enum Bits {{ {body} }};\n"}

    option = remember(bits())
    assert project.write(bits("C = 4")).findings(option) == []


def test_a_deliberate_break_is_accepted_and_its_directive_is_never_unused(project):
    project.write(planets(FIVE, STABLE)).commit().write(planets(INSERTED, STABLE))
    assert project.findings() == SHIFTED
    project.run("check", "--add-ignores")
    assert "// enumlint: ignore(PLANET_JUPITER, PLANET_SATURN)\n" in project.read("planet.h")
    assert project.findings() == []
    assert project.commit().findings() == []


def test_only_an_update_of_the_baseline_accepts_new_numbers(project):
    option = "--baseline=baseline.json"
    project.write(planets(FIVE, STABLE)).run("check", option, "--update-baseline")
    project.write(planets(INSERTED, STABLE)).run("check", option, "--prune-baseline")
    assert project.findings(option) == SHIFTED
    project.run("check", option, "--update-baseline")
    assert project.findings(option) == []
    assert project.write(planets(FIVE, STABLE)).findings(option) == SHIFTED


def test_a_stable_enum_that_cannot_be_compared_is_not_silently_clean(project):
    option, first = "--baseline=baseline.json", ["MERCURY = ELSEWHERE"]
    project.write({"a.c": "int x;"}).run("check", option, "--update-baseline")
    project.write(planets(first + FIVE[1:], STABLE)).commit()
    assert "lacks the values of 1 stable enum" in project.run("check", option).stderr
    assert project.write(planets(first + APPENDED[1:], STABLE)).findings() == []
    project.write(planets(first + INSERTED[1:], STABLE))
    assert project.findings() == ["planet.h unchecked-site"]
    project.write({"enumlint.toml": 'stable-enums = ["plant"]'})
    assert "'plant' in stable-enums matches no enum; did you mean 'planet'?" in (
        project.run("check").stderr
    )


@pytest.mark.parametrize(
    ("comment", "forbids"),
    [
        ("Entries should not be renumbered and numeric values should never be reused.", True),
        ("DO NOT CHANGE THE ORDER", True),
        ("Append only.", True),
        ("The values are sent to peers, so they must not change", True),
        ("New values must be added at the end.", True),
        ("These values are not stable and may be renumbered.", False),
        ("Do not change the order without updating the table.", False),
        ("Do not rely on the values", False),
        ("The modes of the append-only log", False),
        ("Do not modify this file", False),
    ],
)
def test_comments_that_forbid_renumbering(comment, forbids):
    assert forbids_renumbering(f"// {comment}") == forbids


@pytest.mark.parametrize("members", [FIVE[:4], [*FIVE[:4], "CRONUS"]])
def test_a_name_that_is_gone_stays_behind_in_a_copy(project, remember, members):
    option = remember(planets(FIVE) | python_copy(FIVE))
    assert project.write(planets(members)).findings(option) == ["planet.py copy-mismatch SATURN"]
    project.run("check", option, "--fix")
    assert project.read("planet.py") == python_copy(FIVE)["planet.py"]
    project.run("check", option, "--add-ignores")
    assert project.findings(option) == project.findings("--no-guard") == []
    assert project.write(python_copy(members)).findings(option) == []


def test_twins_that_agreed_need_no_tie(project, remember):
    twin = planets(FIVE, path="device/kernel.h")
    other = {"b.h": "enum class Moon { Mercury, Earth, Venus, Jupiter, Saturn };"}
    option = remember(planets(FIVE) | twin | other)
    found = project.write(planets(APPENDED)).findings(option)
    assert found == ["device/kernel.h copy-mismatch PLANET_URANUS"]
    assert project.findings("--no-guard") == []
    assert project.write(planets(APPENDED, path="device/kernel.h")).findings(option) == []


def test_a_new_frozen_copy_and_three_common_names_are_no_twins(project, remember):
    levels = (
        "enum class Priority { Low, Medium, High%s };\nenum class Quality { Low, Medium, High };"
    )
    option = remember(planets(FIVE) | {"a.h": levels % ""})
    project.write(planets(APPENDED) | planets(FIVE, path="v1.h") | {"a.h": levels % ", Urgent"})
    assert project.findings(option) == []


@pytest.mark.parametrize(
    "form",
    [
        "#define SKY_PLANET_{name} {value}  /* a planet */",
        "#define SKY_PLANET_{name} ((sky_planet){value}u)",
        "static const int SKY_{name} = {value};\n",
        "inline constexpr std::uint8_t SKY_{name}{{{value}}};",
    ],
)
def test_a_run_of_constants_that_agreed(project, remember, form):
    option = remember(planets(FIVE) | constants(form))
    found = project.write(planets(APPENDED)).findings(option)
    assert found == ["api.h copy-mismatch PLANET_URANUS"]
    assert project.write(constants(form, APPENDED)).findings(option) == []


def test_a_run_of_constants_may_be_declared_a_copy(project):
    lines = "".join(f"#define SKY_{each} {at}\n" for at, each in enumerate(FIVE))
    project.write(planets(APPENDED) | {"api.h": f"// enumlint: copy-of(planet)\n{lines}"})
    assert project.findings() == ["api.h copy-mismatch PLANET_URANUS"]


LISTS = {
    "planet.ts": "export enum Planet { Mercury, Venus, Earth, Jupiter, Saturn }",
    "planet.go": "".join(f"\tPlanet{each.title()}\n" for each in FIVE),
    "manual.md": "".join(f"## `--{each.lower()}-mode`\n" + "Some words.\n" * 9 for each in FIVE),
    "tool.1": "".join(f".TP\n\\fB{each.lower()}\\fR\n" for each in FIVE),
    "ui.c": 'void ui(void) { choices("Mercury,Venus,Earth,Jupiter,Saturn"); }',
}


def test_lists_in_any_text(project, remember):
    plain = LISTS["planet.ts"]
    skipped = {
        "CHANGELOG.md": plain,
        "third_party/a.ts": plain,
        "made.ts": f"// Generated by a tool.\n{plain}",
        "huge.ts": plain + " " * 2**20,
        "image.bin": f"\0{plain}",
        "comment.c": f"// {plain}",
        "prose.md": ("Some words.\n" * 20).join(f"{each.title()} is far.\n" for each in FIVE),
        "tale.md": "We saw mercury in the east, venus in the west, and earth at our feet.\n"
        "Both jupiter and saturn are far away.",
        ".gitattributes": "marked.ts linguist-generated",
        "marked.ts": plain,
        "few.ts": "[Mercury, Venus, Earth]",
    }
    option = remember(planets(FIVE) | LISTS | skipped)
    project.write(planets(APPENDED))
    assert suggestions(project, option) == [f"place {name} PLANET_URANUS" for name in sorted(LISTS)]
    assert suggestions(project, option, "--no-suggestions") == []
    project.write({"planet.ts": plain.replace("Saturn", "Saturn, Uranus")})
    assert "place planet.ts PLANET_URANUS" not in suggestions(project, option)
    project.write(planets(FIVE[:4]))
    assert suggestions(project, option) == [f"place {name} PLANET_SATURN" for name in sorted(LISTS)]
