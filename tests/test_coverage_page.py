"""The coverage page, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support import Project, name_switch, needs

pytestmark = needs("chromium")

LONG = "A_NAME_THAT_IS_WIDER_THAN_THE_WINDOW_OF_ANY_TELEPHONE"
OTHERS = f"""#include <map>
enum Port {{ PORT_HUB_MIX, PORT_HUB, PORT_LEAF, PORT_{LONG} }};
std::map<Port, int> costs{{{{PORT_HUB, 1}}, {{PORT_LEAF, 2}}, {{PORT_HUB, 3}}}};
"""
LOST = '#include "sdk.h"\n' + name_switch("Fri", "Sat", function="lost_name")
REGISTRY = {
    "gear.h": "enum Gear { GEAR_A, GEAR_B, GEAR_C, GEAR_D };\nvoid register_gear(Gear, int);\n",
    "first.cpp": '#include "gear.h"\nvoid f() {register_gear(GEAR_A, 1);register_gear(GEAR_B, 2);}',
    "second.cpp": '#include "gear.h"\nvoid g() { register_gear(GEAR_C, 3); }',
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("pages")).copy("example")
    idle = "".join(f"enum Idle{n} {{ IDLE{n}_ONE, IDLE{n}_TWO }};\n" for n in range(60))
    project.write({"ports.cpp": OTHERS, "idle.h": idle, "lost.cpp": LOST, **REGISTRY})
    project.run("coverage", "--format=html", "--output=all.html")
    project.run("coverage", "UnaryOpType::HUB", "--format=html", "--output=hub.html")
    return project.root


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, pages):
    errors = []

    def visit(address, width=1200):
        page = browser.new_page(viewport={"width": width, "height": 600})
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{pages.as_uri()}/{address}")
        return page

    yield visit
    assert errors == []


def titles(page):
    return page.locator("#results > * > :first-child > b").all_text_contents()


def test_a_search_makes_a_link_that_opens_on_it(visit):
    page = visit("all.html")
    page.fill("#search", "HUB ISFINITE")
    found = titles(page)
    assert found[:3] == ["demo::UnaryOpType::HUB", "demo::UnaryOpType::ISFINITE", "Port::PORT_HUB"]
    linked = visit(page.url.rpartition("/")[2])
    assert (linked.input_value("#search"), titles(linked)) == ("HUB ISFINITE", found)


def test_a_changed_address_changes_the_search_and_starts_at_the_top(visit):
    page = visit("all.html")
    page.evaluate("scrollTo(0, 900); location.hash = 'idle'")
    expect(page.locator("#search")).to_have_value("idle")
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("GetUnaryOpName", "GetUnaryOpName"),
        ("ports.cpp", "Port"),
        ("ports.cpp:3", "costs"),
        ("demo/unary.h:17:", "GetUnaryOpName"),
        ("GetUnaryOpName()", "GetUnaryOpName"),
        ("lost_name", "switch lost_name"),
        ("lost.cpp", "switch lost_name"),
        ("binding", "py::enum_<UnaryOpType>"),
    ],
)
def test_it_finds_sites_files_and_kinds(visit, query, first):
    assert titles(visit(f"all.html#{query}"))[0] == first


def test_one_letter_draws_one_page_of_results_and_no_grid(visit):
    page = visit("all.html#e")
    assert (len(titles(page)), page.locator("#results table").count()) == (30, 0)
    page.click("text=Show more")
    assert len(titles(page)) == 60


def test_a_page_for_one_member_shows_its_sites_and_knows_its_whole_enum(visit):
    page = visit("hub.html")
    card = page.locator("#results .member").first
    expect(card).to_contain_text("all 9 members")
    assert card.locator("h3").all_text_contents()[0] == "✗ Reported"
    assert page.locator("#results table").count() == 0


def test_a_message_stands_by_its_site_and_in_the_view_of_findings(visit):
    page = visit("all.html#costs")
    expect(page.locator("#results .site")).to_contain_text("has the key PORT_HUB twice")
    page.fill("#search", "")
    page.check("#findings-only")
    assert visit(page.url.rpartition("/")[2]).locator("#findings > li:visible").count() == 4


def test_typing_the_filter_for_findings_does_what_its_link_does(visit):
    page = visit("all.html")
    page.fill("#search", "is:finding")
    linked = visit("all.html#is:finding")
    assert page.inner_text("main") == linked.inner_text("main") != ""
    assert page.url == linked.url


def test_an_entry_in_another_file_is_shown_in_that_file(visit):
    places = visit("all.html#Gear::GEAR_C").locator("#results .member .site code")
    expect(places).to_have_text(["second.cpp:2:12"])


def test_a_site_lists_its_members(visit):
    card = visit("all.html#GetUnaryOpName").locator("#results .site")
    expect(card).to_contain_text("handles 6 of 9 members")
    expect(card).to_contain_text("reported: HUB ISFINITE")
    expect(card).to_contain_text("handled: EXP SQRT")


def test_back_returns_to_the_place_that_was_left(visit):
    page = visit("all.html#idle")
    page.click("text=Show more")
    link = page.locator("#results summary a").nth(-10)
    link.scroll_into_view_if_needed()
    before = page.evaluate("scrollY"), titles(page)
    link.click()
    expect(page.locator("#search")).not_to_have_value("idle")
    page.go_back()
    expect(page.locator("#search")).to_have_value("idle")
    assert (page.evaluate("scrollY"), titles(page)) == before
    assert before[0] > 0


def test_a_stray_percent_sign_in_the_address_is_searched_for(visit):
    assert visit("all.html#100%").input_value("#search") == "100%"


def test_a_narrow_window_shows_cells_and_does_not_scroll_sideways(visit):
    page = visit("all.html#Port", width=375)
    expect(page.locator("#results td").first).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_header_does_not_hide_what_has_the_focus(visit):
    page = visit("all.html")
    page.locator("#overview summary").last.focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        top = page.evaluate("document.activeElement.getBoundingClientRect().top")
        assert top >= page.locator("header").bounding_box()["height"]
