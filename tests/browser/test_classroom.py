import pytest
from playwright.sync_api import expect

from benchmarks.browser import player, settle
from ui.lessons.stops import STOPS


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1024, 768)])
def test_presenter_mode_is_large_and_fits(visit, width, height):
    page = visit("/descent?present=1", viewport={"width": width, "height": height})
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    for part in (".dl-transport", ".dl-readouts", ".dl-pairs"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator(".dl-readouts").evaluate("part => parseFloat(getComputedStyle(part).fontSize)") > 21
    assert float(page.locator("[data-mark=model]").get_attribute("stroke-width")) > 4.5


def test_one_switch_enters_and_leaves_presenter_mode(visit):
    page = visit("/residuals")
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    assert page.evaluate("document.fullscreenElement !== null")
    page.get_by_role("button", name="Leave").click()
    expect(page.get_by_test_id("stHeader")).to_be_visible()
    assert page.evaluate("document.fullscreenElement === null")


def test_a_clicker_leads_through_the_lesson(visit):
    page = visit("/?present=1")
    page.get_by_role("button", name="Start the lesson").click()
    for number, stop in enumerate(STOPS.values(), start=1):
        expect(page.get_by_role("heading", name=f"{number}/{len(STOPS)}")).to_be_visible()
        settle(page)
        expect(page.get_by_text(str(stop.question))).to_be_visible()
        expect(page.get_by_text(str(stop.answer))).to_be_hidden()
        expect(page.locator("[data-mark=ghost]:visible")).to_have_count(0)
        page.keyboard.press("PageDown")
        settle(page)
        # A press now would race with the animation's own end.
        player(page).locator("[data-action=speed]").select_option("4", force=True)
        expect(page.get_by_text(str(stop.answer))).to_be_visible()
        expect(player(page).locator(".dl-bar")).to_be_in_viewport()
        page.keyboard.press("PageDown" if number < len(STOPS) else "PageUp")
    expect(page.get_by_text(str(stop.question))).to_be_visible()


def test_the_player_is_reachable_by_keyboard_and_its_figures_are_described(visit):
    page = visit("/descent")
    reached = set()
    for _ in range(45):
        page.keyboard.press("Tab")
        reached.add(page.evaluate("document.activeElement.ariaLabel"))
    assert {"Play", "Restart", "Step back", "Step forward", "Frame", "Speed", "Rate"} <= reached
    descriptions = player(page).locator("[role=img]").evaluate_all("all => all.map((plot) => plot.ariaLabel)")
    assert len(set(descriptions)) == 3
