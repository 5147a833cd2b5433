import json

from support import DAY


def test_an_enumerator_shows_whether_each_site_handles_it(project):
    title, *sites = project.copy("example").run("coverage", "HUB").stdout.splitlines()
    assert title == "demo::UnaryOpType::HUB (include/demo/unary.h:9:12)"
    assert sorted((line.split()[3], line.split()[0]) for line in sites) == [
        ("GetUnaryOpName", "reported"),
        ("NeedsFloat", "missing"),
        ("kOpByName", "reported"),
        ("py::enum_<UnaryOpType>", "handled"),
    ]


def test_an_enum_shows_its_matrix(project):
    lines = project.copy("example").run("coverage", "UnaryOpType").stdout.splitlines()
    assert "  HUB      + ! ! -" in lines
    assert "  COUNT    . . . .  sentinel" in lines


def test_without_a_name_each_enum_has_a_line_and_those_with_gaps_come_first(project):
    done = project.copy("example").write({"day.h": DAY}).run("coverage")
    assert (done.returncode, done.stdout.splitlines()) == (
        0,
        [
            "include/demo/unary.h:9:12: demo::UnaryOpType: 9 enumerators, "
            "4 sites (4 partial, 3 reported)",
            "day.h:1:12: Day: 3 enumerators, 0 sites",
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
