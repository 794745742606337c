from playwright.sync_api import expect

from benchmarks.browser import choose


def start(page):
    page.get_by_role("button", name="Start the race").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()


def test_leaving_and_cancelling_free_the_queue(visit):
    first, second = visit("/scale"), visit("/scale")
    expect(second.locator(".dl-lane")).to_have_count(4)
    expect(second.locator(".dl-plot")).to_be_in_viewport(ratio=1)
    choose(first, "Points", "10,000,000")
    start(first)
    start(second)
    expect(second.get_by_text("Ahead of yours: 1")).to_be_visible()

    first.goto("about:blank")
    expect(second.locator(".dl-bars").get_by_text("1,000 points")).to_be_visible()
    second.get_by_role("button", name="Cancel").click()
    expect(second.get_by_text("The race was stopped")).to_be_visible()
    expect(second.get_by_role("button", name="Start the race")).to_be_enabled()
