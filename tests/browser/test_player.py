import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, serve, settle


def frame(page):
    return int(player(page).get_attribute("data-frame"))


def centre(page, mark):
    box = player(page).locator(f"[data-mark={mark}]").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_transport_and_the_keys(visit):
    page = visit("/descent")
    expect(player(page)).to_have_attribute("data-frames", "301")
    for key, expected in [
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageDown", 3),
        ("PageUp", 2),
        ("ArrowLeft", 1),
    ]:
        page.keyboard.press(key)
        assert frame(page) == expected
    for name, expected in [("Step forward", 2), ("Step back", 1), ("Restart", 0)]:
        page.get_by_role("button", name=name).click()
        assert frame(page) == expected
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-frame", re.compile(r"\d\d"))
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-playing", "false")
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play").click()
    expect(player(page)).to_have_attribute("data-frame", "300")
    expect(player(page)).to_contain_text("y = 0.61x + 3.19")


def test_a_clicker_steps_frames_while_a_control_has_the_focus(visit):
    page = visit("/descent")
    choose(page, "Optimizer", "Momentum")
    page.keyboard.press("PageDown")
    rate = page.locator("[data-dial=rate]")
    before = rate.input_value()
    rate.press("PageDown")
    assert (frame(page), rate.input_value()) == (2, before)


def test_playing_needs_no_server_and_outlives_it(browser):
    with serve() as server:
        page = browser.new_page()
        messages = []
        page.on("websocket", lambda socket: socket.on("framesent", lambda message: messages.append(message)))
        page.goto(f"{server.url}/descent")
        settle(page)
        messages.clear()
        page.keyboard.press("Space")
        expect(player(page)).to_have_attribute("data-frame", re.compile(r"\d\d"))
        assert messages == []
    expect(player(page)).to_have_attribute("data-frame", "300")
    page.close()


def test_another_rerun_does_not_interrupt_play(visit):
    page = visit("/descent")
    page.get_by_label("Speed").select_option("0.1")
    seek(page, 50)
    page.keyboard.press("Space")
    page.get_by_text("Where the gradient comes from").click()
    expect(page.locator(".katex").first).to_be_visible()
    expect(player(page)).to_have_attribute("data-playing", "true")
    assert frame(page) >= 50


def test_marks_stay_on_plotlys_axes_after_a_resize_and_a_zoom(visit):
    page = visit("/descent")
    assert centre(page, "walker") == pytest.approx(pixel_of(page, 1, 0, 0), abs=1)
    page.set_viewport_size({"width": 1024, "height": 768})
    settle(page)
    before = pixel_of(page, 1, 0, 0)
    assert centre(page, "walker") == pytest.approx(before, abs=1)
    page.mouse.move(*pixel_of(page, 1, -1, 1.5))
    page.mouse.down()
    page.mouse.move(*pixel_of(page, 1, 1.5, -0.5), steps=5)
    page.mouse.up()
    settle(page)
    assert pixel_of(page, 1, 0, 0) != pytest.approx(before, abs=5)
    assert centre(page, "walker") == pytest.approx(pixel_of(page, 1, 0, 0), abs=1)
    page.get_by_role("button", name="Reset zoom").click()
    settle(page)
    assert centre(page, "walker") == pytest.approx(before, abs=1)


@pytest.mark.parametrize(("scheme", "ink"), [("light", "rgb(31, 39, 51)"), ("dark", "rgb(232, 236, 243)")])
def test_figures_take_the_themes_ink(visit, scheme, ink):
    expect(visit("/descent", color_scheme=scheme).locator(".xtick text").first).to_have_css("fill", ink)


def test_reduced_motion_stops_autoplay(visit):
    page = visit("/", reduced_motion="reduce")
    assert (player(page).get_attribute("data-playing"), player(page).get_attribute("data-ended")) == (
        "false",
        "true",
    )
