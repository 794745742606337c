"""The optimizers page with six runners and 500 steps, in real Chromium: python -m benchmarks.optimizers"""

from playwright.sync_api import Browser, Page

from .browser import choose, chromium, pixel_of, serve, settle
from .player import REPEATS, new_page, report, report_times
from .probes import drawn_frames_per_second, redraw_seconds

TARGET = "under 300 ms"
# Long enough to include the last steps, when every path is at its longest.
WHOLE_RACE = 20


def enter_six(browser: Browser, url: str) -> Page:
    page = new_page(browser)
    page.goto(f"{url}/optimizers")
    settle(page)
    page.get_by_role("button", name="More").click()
    steps = page.get_by_role("spinbutton", name="Steps")
    steps.fill("500")
    steps.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Runners").click()
    for name in ("Nesterov", "Adagrad", "RMSprop"):
        choose(page, "Add a runner", name)
    page.mouse.click(5, 300)
    settle(page)
    return page


def time_race(page: Page, where: str) -> None:
    def move_start(turn: int) -> float:
        page.wait_for_timeout(500)  # or this click would be the second half of a double click
        x, y = pixel_of(page, 0, -0.5 - 0.1 * turn, 1)
        return redraw_seconds(page, lambda: page.mouse.click(x, y))

    def frames(what: str) -> None:
        report(f"{where}: {what}", f"{drawn_frames_per_second(page, WHOLE_RACE):.1f}", "at least 55")

    frames("drawn frames a second")
    report_times(f"{where}: new start, all six tuned again", list(map(move_start, range(REPEATS))), TARGET)

    page.get_by_text("Same rate", exact=True).click()
    settle(page)
    dial = page.locator("[data-dial=rate]")
    times = [redraw_seconds(page, lambda: dial.press("ArrowLeft")) for _ in range(REPEATS)]
    report_times(f"{where}: change the shared rate", times, TARGET)
    page.get_by_text("Each at its best").click()
    settle(page)

    adam = page.get_by_role("button", name="Adam", exact=True).first
    times = [redraw_seconds(page, adam.click) for _ in range(REPEATS)]
    report_times(f"{where}: show or hide why Adam moves", times, TARGET)
    frames("drawn frames a second, with Adam's arrows and rule")
    adam.click()
    settle(page)


def main() -> None:
    print("| What | Measured | Target |\n|---|---|---|")
    with chromium() as browser, serve() as server:
        page = enter_six(browser, server.url)
        time_race(page, "Data A")
        choose(page, "Landscape", "Rosenbrock")
        time_race(page, "Rosenbrock")


if __name__ == "__main__":
    main()
