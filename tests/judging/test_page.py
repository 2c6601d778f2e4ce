"""The judging page and the contact sheet, in a real browser."""

import shutil
import sys

import pytest
from playwright.sync_api import expect

import orderlearn
from orderlearn.api.judging import opened, serving
from tests.support.browser import BROWSER, NO_BROWSER, launched
from tests.support.own_data import SMALL
from tests.support.votes import draw_fruit, write_pairs

pytestmark = pytest.mark.skipif(not BROWSER, reason=NO_BROWSER)
expect.set_options(timeout=30_000)
MARKUP = "<img src=x onerror=document.title=1>"


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture
def tab(browser, session):
    with serving(session, "Which is riper?") as address:
        pages = []

        def open_tab(**options):
            pages.append(page := browser.new_page(**options))
            page.goto(address)
            return page

        yield open_tab
        for page in pages:
            page.close()


def showing(page):
    expect(page.locator("main[aria-busy=false]")).to_be_visible()
    return [f"fruit/{name}" for name in page.locator("main span").all_text_contents()]


def press(page, key):
    """Return the pair that the key was pressed on, once the next one shows."""
    pair = showing(page)
    page.keyboard.press(key)
    showing(page)
    return pair


def saved(session):
    return [line.split(",") for line in session.answers.path.read_text().splitlines()[1:]]


def test_each_key_is_on_disk_when_the_next_pair_shows(tab, session):
    page, expected = tab(), []
    for key, answer in [("ArrowLeft", "higher"), ("ArrowDown", "similar"), ("ArrowRight", "lower")]:
        expected.append([*press(page, key), answer])
        assert saved(session) == expected
    skipped = press(page, "s")
    assert showing(page) != skipped
    press(page, "u")
    assert (showing(page), saved(session)) == (skipped, expected)
    press(page, "u")
    assert (showing(page), saved(session)) == (expected[2][:2], expected[:2])
    page.reload()
    expect(page.locator("#count")).to_have_text("2 answers saved")
    press(page, "u")
    assert (showing(page), saved(session)) == (expected[1][:2], expected[:1])


def test_two_tabs_each_save_and_undo_their_own_pair(tab, session):
    one, other = tab(), tab()
    first, second = press(one, "ArrowLeft"), press(other, "ArrowRight")
    assert saved(session) == [[*first, "higher"], [*second, "lower"]]
    press(one, "u")
    assert saved(session) == [[*second, "lower"]]


def test_a_phone_shows_everything_and_takes_taps(tab, session):
    page = tab(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    pair = showing(page)
    for part in page.locator("button, #in-order").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    page.tap("#second")
    showing(page)
    assert saved(session) == [[*pair, "lower"]]


def test_an_answer_that_was_not_saved_keeps_its_pair(browser, session):
    with serving(session, "Which?") as address:
        (page := browser.new_page()).goto(address)
        pair = showing(page)
        session.answers.path.mkdir()
        press(page, "ArrowLeft")
        expect(page.get_by_role("alert")).to_contain_text("Cannot add to")
    press(page, "ArrowLeft")
    expect(page.get_by_role("alert")).to_contain_text("has stopped")
    assert showing(page) == pair


@pytest.mark.skipif(sys.platform == "win32", reason="Windows forbids this name")
def test_names_and_the_question_stay_text_and_broken_files_are_passed_over(browser, tmp_path):
    first, second, third = draw_fruit(tmp_path / "fruit", 3)
    first.rename(first.with_name(f"{MARKUP}.jpg"))
    second.write_bytes(b"")
    with opened(first.parent, tmp_path / "p.csv") as session, serving(session, MARKUP) as address:
        (page := browser.new_page()).goto(address)
        assert set(showing(page)) == {f"fruit/{MARKUP}.jpg", f"fruit/{third.name}"}
        assert page.title() == page.inner_text("h1") == MARKUP
        page.goto(f"{address}sheet")
        expect(page.locator("section")).to_contain_text(MARKUP)
        assert page.locator("img[onerror]").count() == 0


def test_the_sheet_shows_the_order_without_the_files(browser, tmp_path):
    files, sheet = draw_fruit(tmp_path / "fruit", 80), tmp_path / "sheet.html"
    model = orderlearn.fit(write_pairs(tmp_path / "pairs.csv", files, 100), **SMALL)
    order = orderlearn.sort(files, model, sheet=sheet, keep_unfamiliar=True)
    shutil.rmtree(tmp_path / "fruit")
    (page := browser.new_page(viewport={"width": 360, "height": 640})).goto(sheet.as_uri())
    titles = page.locator("section a").evaluate_all("tiles => tiles.map(tile => tile.title)")
    assert titles == [image[-10:] for image in order["image"]]
    page.locator("nav a").last.click()
    expect(page.locator("#r80")).to_be_in_viewport()
    expect(page.locator("#r80 img")).to_have_js_property("complete", True)
    assert page.locator("#r80 img").evaluate("image => image.naturalWidth") > 100
    assert page.evaluate("document.documentElement.scrollWidth") == 360
