"""A file as people really save it gives the same result as a clean one."""

import pytest
from support import DAY, LACKS_SUN, name_switch

COMMENTED = f"// @\n{DAY}/* @ */ // @\n" + name_switch("Fri", "Sat").replace(";\n", "; // @\n")


def saved(comment, encoding="utf-8", newline="\n"):
    return COMMENTED.replace("@", comment).replace("\n", newline).encode(encoding)


VARIANTS = {
    "crlf": saved("x", newline="\r\n"),
    "cr": saved("x", newline="\r"),
    "bom": saved("x", "utf-8-sig"),
    "gbk": saved("枚举", "gbk"),
    "gbk ending in a backslash byte": saved("誠", "gbk"),
    "latin-1": saved("déjà", "latin-1"),
    "tabs": saved("x").replace(b"    case", b"\tcase"),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_variant(project, variant):
    clean = project.write({"a.cpp": saved("x")}).report()
    assert clean["findings"][0]["enumerators"] == ["Sun"]
    assert project.write({"a.cpp": VARIANTS[variant]}).report() == clean


def test_paths_with_spaces_and_other_scripts_in_the_c_locale(project):
    source = '#include "día 日.h"\n' + name_switch("Fri", "Sat")
    project.write({"inc lude/día 日.h": DAY, "源 码/a.cpp": source})
    done = project.run("check", "--format=concise", env={"LC_ALL": "C"})
    assert done.stdout.startswith("源 码/a.cpp:3:3: warning: the switch in name lacks Sun")


def test_upper_case_suffixes(project):
    project.write({"DAY.H": DAY, "A.CPP": '#include "DAY.H"\n' + name_switch("Fri", "Sat")})
    assert project.findings() == ["A.CPP missing-case Sun"]


def test_a_path_that_is_not_utf8(project):
    project.write({"caf\udce9.cpp": LACKS_SUN})
    for _ in ("cold", "cached"):
        assert project.findings() == ["caf\udce9.cpp missing-case Sun"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(LACKS_SUN.encode("utf-16"), "UTF-16"), (b"\x7fELF\0\0\1", "binary")],
)
def test_a_file_that_is_not_text_is_unchecked_and_the_run_goes_on(project, content, cause):
    first, second = project.write({"a.cpp": content, "b.cpp": LACKS_SUN}).report()["findings"]
    assert (first["rule"], first["line"], second["rule"]) == ("unchecked-site", 1, "missing-case")
    assert cause in first["message"]


@pytest.mark.parametrize("form", ["text", "concise", "json", "sarif", "github", "gitlab", "msvc"])
def test_control_characters_never_reach_the_terminal(project, form):
    project.write({"a\x1b]0;x\x07.cpp": LACKS_SUN.replace("(d) {", "(d) { // \x1b[2J\x9b\u202e")})
    done = project.run("check", f"--format={form}")
    assert "Sun" in done.stdout
    assert not set("\x1b\x07\x9b\u202e") & set(done.stdout + done.stderr)


def test_a_member_s_column_counts_characters(project):
    enum = "enum class Day { Mär, Fri, Sat };\n"
    project.write({"a.cpp": enum + name_switch("Mär", "Fri", "Sat")}).commit()
    project.write({"a.cpp": project.read("a.cpp").replace("Sat }", "Sat, Sun }")})
    (finding,) = project.report()["findings"]
    assert finding["related"][0]["column"] == enum.index(" }") + 3
