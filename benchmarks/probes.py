"""Stopwatches that run inside the browser, so that they time what a visitor sees."""

from collections.abc import Callable

from playwright.sync_api import Page

from .browser import player, seek, settle


def drawn_frames_per_second(page: Page, seconds: float = 4) -> float:
    """Plays from the start, and counts the screen refreshes at which some mark had really moved."""
    seek(page, 0)
    rate: float = player(page).evaluate(
        """(root, seconds) => new Promise((resolve) => {
          let moved = false, drawn = 0, start;
          const watcher = new MutationObserver(() => (moved = true));
          for (const layer of root.querySelectorAll('.dl-marks')) {
            watcher.observe(layer, { attributes: true, subtree: true });
          }
          root.querySelector('[data-action=play]').click();
          const count = (now) => {
            start ??= now;
            drawn += moved;
            moved = false;
            const playing = root.dataset.playing === 'true';
            if (playing && now - start < 1000 * seconds) return requestAnimationFrame(count);
            if (playing) root.querySelector('[data-action=play]').click();
            watcher.disconnect();
            resolve((1000 * (drawn - 1)) / (now - start));
          };
          requestAnimationFrame(count);
        })""",
        seconds,
    )
    return rate


def redraw_seconds(page: Page, change: Callable[[], object]) -> float:
    """From the last click or key of `change` to the screen refresh after the player has drawn the answer."""
    player(page).evaluate(
        """(root) => {
          const stopwatch = (window.stopwatch = {}), done = new AbortController();
          const begin = (event) => (stopwatch.start = event.timeStamp);
          for (const type of ['pointerup', 'keydown', 'change']) {
            window.addEventListener(type, begin, { capture: true, signal: done.signal });
          }
          const watcher = new MutationObserver(() => {
            watcher.disconnect();
            done.abort();
            requestAnimationFrame(() => (stopwatch.seconds = (performance.now() - stopwatch.start) / 1000));
          });
          watcher.observe(root, { attributeFilter: ['data-scenes'] });
        }"""
    )
    change()
    seconds: float = page.wait_for_function("window.stopwatch.seconds", polling=100).json_value()
    settle(page)
    return seconds
