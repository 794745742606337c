"""The optimizers page, as a visitor uses it."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import choose, pixel_of, player, seek, settle


def row(page, name):
    return page.locator(".dl-board tr").filter(has=page.get_by_role("button", name=name, exact=True))


def rate_of(page, name):
    return row(page, name).locator("td").nth(1).inner_text()


def centre(page, mark):
    box = page.locator(f"[data-mark={mark}]").first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_race_fits_the_screen_and_ends_at_the_minimum(visit):
    page = visit("/optimizers")
    expect(page.locator(".dl-board")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Space")
    expect(player(page)).to_have_attribute("data-playing", "true")
    seek(page, -1)
    for index in range(3):
        assert centre(page, f"walker{index}") == pytest.approx(pixel_of(page, 0, 0.61, 3.2), abs=1.5)

    row(page, "Adam").get_by_role("button").click()
    settle(page)
    seek(page, 0)
    expect(page.locator(".dl-rule")).to_be_in_viewport(ratio=0.99)
    # On data A at a = b = 0, ∂L/∂b = −2·mean(y).
    expect(page.locator(".dl-rule")).to_contain_text("0.9 × 0 + (1 − 0.9) × (−6.4) = −0.64")
    page.get_by_text("The code that ran").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("def adam(")


def test_one_optimizer_runs_twice_at_different_rates(visit):
    page = visit("/optimizers")
    before = rate_of(page, "SGD")
    page.get_by_role("button", name="Runners").click()
    choose(page, "Add a runner", "SGD")
    rate = page.get_by_role("spinbutton", name="Rate")
    rate.fill("0.03")
    rate.press("Enter")
    expect(row(page, "SGD 2")).to_contain_text("Diverged")
    assert (rate_of(page, "SGD 1"), rate_of(page, "SGD 2")) == (before, "0.03")
    page.get_by_role("button", name="Remove SGD 2").click()
    expect(page.locator(".dl-board .dl-runner")).to_have_count(3)
    page.get_by_role("button", name="All twelve").click()
    expect(page.locator(".dl-board .dl-runner")).to_have_count(12)


def test_a_click_chooses_the_start_and_the_sweep_chart_chooses_the_rate(visit):
    page = visit("/optimizers")
    choose(page, "Landscape", "Bowl")
    expect(page.locator(".dl-board")).to_be_in_viewport(ratio=1)
    page.locator("[data-dial=condition]").press("ArrowRight")
    expect(player(page)).to_contain_text("x² + 15y²")
    settle(page)
    page.mouse.click(*pixel_of(page, 0, 3, -1))
    settle(page)
    seek(page, 0)
    assert centre(page, "walker0") == pytest.approx(pixel_of(page, 0, 3, -1), abs=2)

    page.get_by_text("How forgiving").click()
    settle(page)
    page.locator(".st-key-player-forgiveness .dl-area").first.click()
    expect(page.locator("[data-dial=rate]")).to_have_attribute("aria-valuetext", re.compile(r"\d"))
    assert rate_of(page, "SGD") == rate_of(page, "Adam")
