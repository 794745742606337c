"""A seeded, impatient visitor, who changes pages, data and controls while the player is playing."""

import os
import random
import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError, expect

from benchmarks.browser import settle

SEEDS = range(*map(int, os.environ.get("DESCENT_LAB_SEEDS", "0:1").split(":")))
PAGES = ["Residuals", "Derivative", "Gradient descent", "Optimizers", "Your data"]
BLANK_FIGURES = """() => [...document.querySelectorAll('.dl-area')].filter((area) =>
  !area.querySelector('.main-svg') || area.clientHeight < 80
  || /NaN/.test(area.querySelector('.dl-marks').innerHTML)).length"""


def press_one(dice, choices):
    if count := choices.count():
        choices.nth(dice.randrange(count)).click()


def pick_from(page, dice, boxes):
    press_one(dice, boxes)
    page.get_by_role("option").first.wait_for()
    press_one(dice, page.get_by_role("listbox").get_by_role("option"))


def act(page, dice):
    match dice.choice(["page", "data", "select", "select", "switch", "switch", "drag"]):
        case "page":
            page.get_by_role("link", name=dice.choice(PAGES)).first.click()
        case "data" if page.locator(".st-key-data-picker").count():
            page.locator(".st-key-data-picker button").first.click()
            pick_from(page, dice, page.locator(".st-key-data-menu").get_by_role("combobox"))
            page.keyboard.press("Escape")
        case "select" if page.locator(".st-key-controls").get_by_role("combobox").count():
            pick_from(page, dice, page.locator(".st-key-controls").get_by_role("combobox"))
        case "switch":
            press_one(dice, page.locator("[role=radio]:visible, .st-key-controls [data-testid=stCheckbox]"))
        case _:
            page.mouse.move(dice.uniform(90, 900), dice.uniform(270, 480))
            page.mouse.down()
            page.mouse.move(dice.uniform(0, 1280), dice.uniform(100, 700), steps=dice.choice([1, 4]))
            page.mouse.up()


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_breaks_mid_play(visit, seed):
    dice, page = random.Random(seed), visit("/descent")
    page.set_default_timeout(3000)
    for _ in range(10):
        for _ in range(3):
            # What was about to be pressed may have gone with the last change, as it can for anyone.
            with suppress(TimeoutError):
                act(page, dice)
            page.evaluate("document.querySelector('[data-playing=false] [data-action=play]')?.click()")
        settle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stMain")).not_to_contain_text(
            re.compile(r"NaN|undefined"), use_inner_text=True
        )
        page.wait_for_function(f"({BLANK_FIGURES})() === 0", timeout=30_000)
