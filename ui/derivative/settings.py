"""What a visitor can choose on the derivative page. Importing this does not import SymPy."""

from dataclasses import dataclass
from typing import Any

from core import LOSSES, MAX_COLUMNS, MAX_DEGREE, Message
from ui.settings import Choice, Flag, Integer, Number, Setting, Text, apply

FARTHEST = 1e6


@dataclass(frozen=True)
class Example:
    name: Message
    formula: str
    start: float
    stop: float
    x: float
    # The step t of a walk, or the second coordinate on a surface.
    other: float = 0


class Subject:
    """One view's function, the stretch of it that is shown, and the point on it."""

    def __init__(self, view: str, examples: dict[str, Example], other: str = "") -> None:
        self.view, self.examples = view, examples
        first, prefix = next(iter(examples.values())), f"derivative.{view}_"
        # Longer than the parser allows, so that it is the parser that names its limit.
        self.formula = Text(prefix + "formula", first.formula, 2000)
        self.start = Number(prefix + "from", first.start, -FARTHEST, FARTHEST)
        self.stop = Number(prefix + "to", first.stop, -FARTHEST, FARTHEST)
        self.x = Number(prefix + "x", first.x, -FARTHEST, FARTHEST)
        self.others = [Number(prefix + other, first.other, -1e12, 1e12)] if other else []

    @property
    def other(self) -> Number:
        return self.others[0]

    def preset(self, name: str) -> dict[str, object]:
        example = self.examples[name]
        settings: list[Setting[Any]] = [self.formula, self.start, self.stop, self.x, *self.others]
        values = [example.formula, example.start, example.stop, example.x, example.other]
        return {setting.id: value for setting, value in zip(settings, values, strict=False)}

    def choose(self, name: str | None) -> None:
        if name:
            apply(self.preset(name))


SECANT = Subject(
    "secant",
    {
        "square": Example(Message("Parabola x²"), "x^2", -3, 3, 1),
        "cubic": Example(Message("Cubic x³ − 3x"), "x^3 - 3x", -2.5, 2.5, 0.5),
        "sine": Example(Message("Wave sin x"), "sin x", -6, 6, 0.4),
        "exponential": Example(Message("Growth eˣ"), "e^x", -2, 2, 0.5),
        "corner": Example(Message("A corner: |x|"), "|x|", -3, 3, 0),
        "jump": Example(Message("A jump: floor(x)"), "floor(x)", -3, 3, 1),
        "pole": Example(Message("A pole: 1/x"), "1/x", -3, 3, 1),
        "vertical": Example(Message("A vertical tangent: ∛x"), "∛x", -3, 3, 0),
        "root": Example(Message("An end: √x"), "√x", -1, 5, 0),
        "logarithm": Example(Message("Half a domain: ln x"), "ln x", -1, 5, 1),
    },
)
PREDICT = Subject(
    "predict",
    {
        "fall": Example(Message("Falling: s = ½at²"), "s(t) = ½ · 9.8t²", 0, 4, 0, 0.5),
        "square": Example(Message("Parabola x²"), "x^2", -3, 3, -3, 0.5),
        "sine": Example(Message("Wave sin x"), "sin x", 0, 12, 0, 1),
        "exponential": Example(Message("Growth eˣ"), "e^x", 0, 3, 0, 0.5),
    },
    other="t",
)
DOWNHILL = Subject(
    "downhill",
    {
        "square": Example(Message("Parabola x²"), "x^2", -3, 3, 2.5, 0.15),
        "valleys": Example(Message("Two valleys"), "x⁴/4 − x² + x/4", -2.5, 2.5, 2.3, 0.08),
        "corner": Example(Message("A corner: |x|"), "|x|", -3, 3, 2.5, 0.4),
        "sine": Example(Message("Wave sin x"), "sin x", -6, 6, 1.2, 0.5),
    },
    other="t",
)
PARTIAL = Subject(
    "partial",
    {
        "saddle": Example(Message("The worked example"), "5x² + 2y² + 7xy + 10x + y + 1", -8, 8, 4, 2),
        "bowl": Example(Message("A bowl"), "x² + 2y²", -2, 2, 1.2, -0.8),
        "pass": Example(Message("A mountain pass"), "x² − y²", -2, 2, 1, -0.6),
        "hills": Example(Message("Hills and hollows"), "sin x cos y", -3, 3, 0.6, -0.6),
    },
    other="y",
)

VIEW = Choice("derivative.view", "secant", ["secant", "steps", "partial", "loss"])
SIDE = Choice("derivative.side", "right", ["left", "right", "both"])
PLAY = Choice("derivative.play", "shrink", ["shrink", "sweep"])
# The step h while x sweeps.
SWEEP_STEP = Number("derivative.h", 0.5, 1e-12, FARTHEST)
DIRECTION = Choice("derivative.direction", "predict", ["predict", "downhill"])

COEFFICIENT = Integer("derivative.coefficient", 1, 0, max(MAX_DEGREE, MAX_COLUMNS)).resets_with("data.source")
LOSS = Choice("derivative.loss", "mse", [name for name, loss in LOSSES.items() if loss.squared])
# The coefficient's place, from −1 at the panel's left to 1 at its right, so that it is in view on any data.
PLACE = Number("derivative.place", -0.56, -1.001, 1.001)
TAPE = Flag("derivative.tape", False)
