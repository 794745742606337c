"""The player on the residuals and descent pages, in real Chromium: python -m benchmarks.player"""

import time
from statistics import median

from playwright.sync_api import Browser, Page

from .browser import choose, chromium, pixel_of, player, serve, settle
from .probes import drawn_frames_per_second, redraw_seconds

REPEATS = 9

# Counted in the page: passing every message out to this script would itself delay the figure.
_COUNT_TRAFFIC = """
window.traffic = { messages: 0, received: 0 };
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener('message', ({ data }) => {
      traffic.messages++;
      traffic.received += data.byteLength;
    });
  }
  send(data) { traffic.messages++; super.send(data); }
};"""


def new_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.add_init_script(_COUNT_TRAFFIC)
    return page


def report(what: str, figure: str, target: str) -> None:
    print(f"| {what} | {figure} | {target} |")


def report_times(what: str, seconds: list[float], target: str = "under 200 ms") -> None:
    report(what, f"{1000 * median(seconds):.0f} ms (slowest {1000 * max(seconds):.0f})", target)


def time_descent(page: Page, data: str) -> None:
    before = page.evaluate("traffic.messages")
    report(f"{data}: drawn frames a second", f"{drawn_frames_per_second(page):.1f}", "at least 55")
    report(f"{data}: messages while playing", str(page.evaluate("traffic.messages") - before), "0")

    toggle = page.get_by_text("Standardise x").first
    report_times(f"{data}: standardise", [redraw_seconds(page, toggle.click) for _ in range(REPEATS + 1)])
    dial = page.locator("[data-dial=rate]")
    before = page.evaluate("traffic.received")
    times = [redraw_seconds(page, lambda: dial.press("ArrowLeft")) for _ in range(REPEATS)]
    report_times(f"{data}: change the rate", times)
    received = page.evaluate("traffic.received") - before
    report(f"{data}: sent for one 300-step run", f"{received / REPEATS / 1000:.0f} kB", "under 200 kB")


def time_residuals(page: Page) -> None:
    def add_point(x: float) -> float:
        return redraw_seconds(page, lambda: page.mouse.click(*pixel_of(page, 0, x, 12)))

    report_times("Residuals: add a point and refit", [add_point(x - 9) for x in range(REPEATS)])
    report("Residuals: drawn frames a second", f"{drawn_frames_per_second(page):.1f}", "at least 55")


def main() -> None:
    print("| What | Measured | Target |\n|---|---|---|")
    with chromium() as browser:
        page = new_page(browser)
        launched = time.perf_counter()
        with serve() as server:
            page.goto(f"{server.url}/descent")
            player(page).locator("[data-mark=model][d]").wait_for(state="attached")
            report("From launch to the first figure", f"{time.perf_counter() - launched:.1f} s", "under 3 s")
            settle(page)
            time_descent(page, "Descent, 20 points")
            page.get_by_role("button", name="Data A").click()
            choose(page, "Data", "Restaurant tips")
            page.keyboard.press("Escape")
            time_descent(page, "Descent, 244 points")
            page.close()
            page = new_page(browser)
            page.goto(f"{server.url}/residuals")
            settle(page)
            time_residuals(page)


if __name__ == "__main__":
    main()
