"""How soon a typed function is read and drawn, and how smoothly the derivative page plays."""

import statistics
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np
import sympy
from playwright.sync_api import Page
from sympy.core.cache import clear_cache

from core import InputError, parse_function

from .browser import chromium, serve, settle
from .probes import drawn_frames_per_second, redraw_seconds

# Written so that SymPy's own parser reads them too.
COMMON = ["x**3 - 3*x", "3*sin(x)", "x*exp(-x**2)", "log(x)/sqrt(1 + x**2)", "tan(x)", "(x+1)*(x-1)/(x-2)"]
SURFACES = ["x^2 + xy", "sin x cos y", "(1-x)^2 + 100(y-x^2)^2", "ln(x^2 + y^2)", "|x| + |y|"]
HARD = ["9^9^9^9", "x^" * 19 + "x", "x/(1+" * 10 + "x" + ")" * 10, "+".join(f"tan({k}x)" for k in range(25))]


def ours(text: str) -> None:
    f, x = parse_function(text), np.linspace(0.1, 1.5, 400)
    assert f.derivative().latex
    f(x), f.derivative()(x)


def plain_sympy(text: str) -> None:
    """The usual recipe, which is safe here only because the texts are our own."""
    x, points = sympy.Symbol("x"), np.linspace(0.1, 1.5, 400)
    f = sympy.sympify(text)
    for expression in (f, f.diff(x)):
        sympy.lambdify(x, expression, "numpy")(points)
    assert sympy.latex(f.diff(x))


def best_milliseconds(work: Callable[[str], None], text: str) -> float:
    times = []
    for _ in range(5):
        clear_cache()
        start = time.perf_counter()
        with suppress(InputError):
            work(text)
        times.append(time.perf_counter() - start)
    return 1e3 * min(times)


def time_typing(page: Page, title: str, texts: list[str]) -> None:
    times = []
    for text in texts:
        page.get_by_role("textbox").fill(text)
        times.append(1e3 * redraw_seconds(page, lambda: page.keyboard.press("Enter")))
    print(f"Enter to redrawn, {title}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def main() -> None:
    print("Read, differentiate, typeset and evaluate at 400 points (ms): ours, sympify + lambdify")
    for text in COMMON:
        print(f"  {text:28}{best_milliseconds(ours, text):7.1f}{best_milliseconds(plain_sympy, text):7.1f}")
    for text in HARD:
        print(f"  {text[:26]:28}{best_milliseconds(ours, text):7.1f}")
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(f"{server.url}/derivative")
        settle(page)
        time_typing(page, "secant view", COMMON)
        print(f"Playing the secant view: {drawn_frames_per_second(page):.0f} frames/s")
        for view, texts in [("2 · Steps", COMMON), ("3 · Two variables", SURFACES)]:
            page.get_by_text(view).click()
            settle(page)
            time_typing(page, view, texts)


if __name__ == "__main__":
    main()
