"""What a script will print, as far as rounding lets anyone say."""

import math
from typing import NamedTuple

from ...engine import MOST_DIGITS, Message, Notation, Objective, Run, cost, sensitivity
from .libraries import LIBRARIES

DIGITS = 10
# Multiplications in making a run again: a few tenths of a second.
MOST_WORK = 2 * 10**8


class Expectation(NamedTuple):
    # The app's result. Unless a caveat says otherwise, the script prints the same, or within a number's ±.
    ending: str
    caveats: list[Message]


def expectation(run: Run, library_id: str) -> Expectation:
    surface, plan = run.surface, run.plan
    found = None
    if cost.work(surface, plan, sensitivity.TWINS) <= MOST_WORK:
        found = sensitivity.sensitivity(run, LIBRARIES[library_id].rounding(run.runner))
    doubt = _doubt(found)
    errors = [found.loss, *found.parameters] if found and not doubt else [0.0] * (1 + surface.size)
    caveats = [Message("This run diverges, and the script stops where the app did.")] * run.blew_up
    return Expectation(_ending(run, errors), [*caveats, doubt] if doubt else caveats)


def _doubt(found: sensitivity.Sensitivity | None) -> Message | None:
    """Why the script's numbers cannot be promised, if they cannot."""
    if found is None:
        return Message(
            "This run is too large to test for how much it magnifies rounding errors, so the script may "
            "print other numbers."
        )
    if found.parts_at is not None:
        return Message(
            "This run magnifies rounding errors: a tiny nudge sends it along another path from about step "
            "{step}. The script rounds in its own way, so it may print other numbers.",
            step=found.parts_at,
        )
    if not found.same_stop:
        return Message("Rounding can tip the stop rule, so the script may stop at another step.")
    return None


def _ending(run: Run, errors: list[float]) -> str:
    digits, order = DIGITS, "x, y"
    if isinstance(run.surface, Objective):
        model = run.surface.regression
        rest = "slope" if model.size - model.intercept == 1 else "the other coefficients in order"
        order = ", ".join(["intercept"] * model.intercept + [rest] * (model.size > model.intercept))
        # Coefficients that cancel need more digits to give the curve back.
        digits = int(min(max(Notation(model.fit, model.x, model.y, digits=6).needs, DIGITS), MOST_DIGITS))
    loss = _number(run.losses[-1], errors[0], DIGITS)
    point = ", ".join(_number(*pair, digits) for pair in zip(run.path[-1], errors[1:], strict=True))
    text = f"In Descent Lab this run ended after {run.updates} steps with a loss of {loss}, "
    text += f"at {point} ({order})."
    return text + " The script rounds in its own way, which may move a number by its ±." * ("±" in text)


def _number(value: float, error: float, digits: int) -> str:
    text = f"{value:.{digits}g}"
    if error <= abs(value) * 10.0**-digits:
        return text
    return f"{text}±{10.0 ** math.ceil(math.log10(error + abs(float(text) - value))):g}"
