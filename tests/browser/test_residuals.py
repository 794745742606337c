import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, settle
from core.fitting import samples

X, Y = samples.data_a()


def outline(page, mark):
    return player(page).locator(f"[data-mark={mark}]").get_attribute("d")


def numbers_in(page, mark):
    return np.array(re.findall(r"-?[\d.]+", outline(page, mark)), dtype=float)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=6)
    page.mouse.up()
    settle(page)


def fitted(page):
    settle(page)
    a, b = re.match(r"y = (\S+)x \+ (\S+)", player(page).locator(".dl-readouts").inner_text()).groups()
    return float(a), float(b)


def test_the_best_line_is_hidden_until_revealed_and_the_squares_shrink(visit):
    page = visit("/residuals")

    def area():
        _, _, width, height, _ = numbers_in(page, "squares").reshape(20, 5).T
        assert width.tolist() == height.tolist()
        return width @ height

    before = area()
    assert outline(page, "best") == ""
    page.get_by_role("button", name="Reveal the best line").click()
    expect(player(page)).to_contain_text("y = 0.61x + 3.2")
    assert outline(page, "best")
    assert area() / before == pytest.approx(90.284 / 293.63, rel=0.02)


def test_the_geometry_that_follows_a_handle_agrees_with_core(visit):
    page = visit("/residuals")
    box = player(page).locator("[data-mark=handles]").bounding_box()
    start = (box["x"] + box["width"] - 10, box["y"] + 10)
    before = numbers_in(page, "residuals")
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0], start[1] - 90, steps=5)
    followed = {mark: numbers_in(page, mark) for mark in ("residuals", "squares", "mine")}
    page.mouse.up()
    settle(page)
    assert np.abs(followed["residuals"] - before).max() > 60
    for mark, numbers in followed.items():
        assert numbers == pytest.approx(numbers_in(page, mark), abs=0.3)


def test_the_fit_follows_moved_added_and_removed_points_and_undo_takes_each_back(visit):
    page = visit("/residuals")
    seek(page, -1)
    fits = [fitted(page)]
    drag(page, pixel_of(page, 0, X[-1], Y[-1]), pixel_of(page, 0, 9, -3))
    x, y = np.append(X[:-1], 9), np.append(Y[:-1], -3)
    fits.append(fitted(page))
    assert fits[-1] == pytest.approx(np.polyfit(x, y, 1), abs=0.01)

    page.mouse.click(*pixel_of(page, 0, -8, 12))
    x, y = np.append(x, -8), np.append(y, 12)
    fits.append(fitted(page))
    assert fits[-1] == pytest.approx(np.polyfit(x, y, 1), abs=0.01)

    page.mouse.dblclick(*pixel_of(page, 0, X[0], Y[0]))
    assert fitted(page) == pytest.approx(np.polyfit(x[1:], y[1:], 1), abs=0.01)
    for earlier in reversed(fits):
        page.get_by_role("button", name="Undo").click()
        assert fitted(page) == earlier
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_on_a_phone_the_panels_stack_and_a_finger_drags(visit):
    page = visit("/residuals", viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)
    first, second = (player(page).locator("figure").nth(index).bounding_box() for index in (0, 1))
    assert second["y"] >= first["y"] + first["height"]
    assert page.evaluate("document.querySelector('[data-testid=stMain]').scrollWidth") <= 390
    seek(page, -1)
    place = player(page).bounding_box()["y"]
    touch = page.context.new_cdp_session(page)
    for kind, y in [("touchStart", Y[-1]), ("touchMove", 8), ("touchMove", 2), ("touchMove", -3)]:
        left, top = pixel_of(page, 0, X[-1], y)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": left, "y": top}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert fitted(page) == pytest.approx(np.polyfit(X, np.append(Y[:-1], -3), 1), abs=0.02)
    assert player(page).bounding_box()["y"] == place
    page.get_by_role("button", name="Restore").tap()
    assert fitted(page) == (0.61, 3.2)


def count_points(page):
    settle(page)
    return outline(page, "squares").count("M")


@pytest.mark.parametrize("touch", [False, True])
def test_a_click_that_closes_a_menu_adds_no_point_and_a_double_click_adds_one(visit, touch):
    page = visit("/residuals", has_touch=touch)
    click = page.touchscreen.tap if touch else page.mouse.click
    for menu, clicks in [("Data A", 1), ("Share", 2), ("Main menu", 1)]:
        page.get_by_role("button", name=menu).click()
        settle(page)
        place = pixel_of(page, 0, -8, 12)
        for _ in range(clicks):
            click(*place)
        assert count_points(page) == 20
        expect(page.locator("[aria-haspopup][aria-expanded=true]")).to_have_count(0)
    expect(page.locator(".st-key-edited")).to_have_count(0)

    page.wait_for_timeout(500)
    for _ in range(2):
        click(*place)
    assert count_points(page) == 21
    expect(page.get_by_role("button", name="Reset zoom")).to_have_count(0)
    page.locator(".st-key-edited").get_by_role("button", name="Restore").click()
    assert count_points(page) == 20


def test_new_data_hides_its_best_line_and_has_nothing_to_undo(visit):
    page = visit("/residuals")
    seek(page, -1)
    page.mouse.click(*pixel_of(page, 0, -8, 12))
    assert count_points(page) == 21
    assert outline(page, "best")
    page.get_by_role("button", name="Data A").click()
    for name in ("Data B", "Data A"):
        choose(page, "Data", name)
        assert outline(page, "best") == ""
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
