"""What a visitor can choose on the derivative page. Importing this does not import SymPy."""

from dataclasses import dataclass
from typing import Any

from ..engine import LOSSES, MAX_COLUMNS, MAX_DEGREE, Message
from .kinds import Choice, Flag, Integer, Real, Setting, Text, is_number

FARTHEST = 1e6
# Longer than the parser allows, so that it is the parser that names its limit.
LONGEST = 2000


class Place(Setting[float | str]):
    """A number, or the text that was typed for one, such as "1/3" or "π"."""

    def __init__(self, id: str, default: float, farthest: float = FARTHEST) -> None:
        self.low, self.high = -farthest, farthest

        def accepts(value: object) -> bool:
            return len(value) <= LONGEST if isinstance(value, str) else is_number(value, -farthest, farthest)

        super().__init__(id, default, accepts)


@dataclass(frozen=True)
class FunctionExample:
    name: Message
    formula: str
    start: float
    stop: float
    x: float
    # The step t of a walk, or the second coordinate on a surface.
    other: float = 0


class Subject:
    """One view's function, the stretch of it that is shown, and the point on it."""

    def __init__(self, view: str, examples: dict[str, FunctionExample]) -> None:
        self.view, self.examples = view, examples
        self.first, self.prefix = next(iter(examples.values())), f"derivative.{view}_"
        self.formula = Text(self.prefix + "formula", self.first.formula, LONGEST)
        self.start = Place(self.prefix + "from", self.first.start)
        self.stop = Place(self.prefix + "to", self.first.stop)
        self.x = Place(self.prefix + "x", self.first.x)
        self.point = [self.x]
        self.others: list[Setting[Any]] = []

    def preset(self, name: str) -> dict[str, object]:
        example = self.examples[name]
        settings: list[Setting[Any]] = [self.formula, self.start, self.stop, self.x, *self.others]
        values = [example.formula, example.start, example.stop, example.x, example.other]
        return {setting.id: value for setting, value in zip(settings, values, strict=False)}


class Stepped(Subject):
    def __init__(self, view: str, examples: dict[str, FunctionExample]) -> None:
        super().__init__(view, examples)
        self.step = Real(self.prefix + "t", self.first.other, -1e12, 1e12)
        self.others = [self.step]


class TwoVariables(Subject):
    def __init__(self, view: str, examples: dict[str, FunctionExample]) -> None:
        super().__init__(view, examples)
        self.other = Place(self.prefix + "y", self.first.other, 1e12)
        self.point, self.others = [self.x, self.other], [self.other]


SECANT = Subject(
    "secant",
    {
        "square": FunctionExample(Message("Parabola x²"), "x^2", -3, 3, 1),
        "cubic": FunctionExample(Message("Cubic x³ − 3x"), "x^3 - 3x", -2.5, 2.5, 0.5),
        "sine": FunctionExample(Message("Wave sin x"), "sin x", -6, 6, 0.4),
        "exponential": FunctionExample(Message("Growth eˣ"), "e^x", -2, 2, 0.5),
        "corner": FunctionExample(Message("A corner: |x|"), "|x|", -3, 3, 0),
        "jump": FunctionExample(Message("A jump: floor(x)"), "floor(x)", -3, 3, 1),
        "pole": FunctionExample(Message("A pole: 1/x"), "1/x", -3, 3, 1),
        "vertical": FunctionExample(Message("A vertical tangent: ∛x"), "∛x", -3, 3, 0),
        "root": FunctionExample(Message("An end: √x"), "√x", -1, 5, 0),
        "logarithm": FunctionExample(Message("Half a domain: ln x"), "ln x", -1, 5, 1),
    },
)
PREDICT = Stepped(
    "predict",
    {
        "fall": FunctionExample(Message("Falling: s = ½at²"), "s(t) = ½ · 9.8t²", 0, 4, 0, 0.5),
        "square": FunctionExample(Message("Parabola x²"), "x^2", -3, 3, -3, 0.5),
        "sine": FunctionExample(Message("Wave sin x"), "sin x", 0, 12, 0, 1),
        "exponential": FunctionExample(Message("Growth eˣ"), "e^x", 0, 3, 0, 0.5),
    },
)
DOWNHILL = Stepped(
    "downhill",
    {
        "square": FunctionExample(Message("Parabola x²"), "x^2", -3, 3, 2.5, 0.15),
        "valleys": FunctionExample(Message("Two valleys"), "x⁴/4 − x² + x/4", -2.5, 2.5, 2.3, 0.08),
        "corner": FunctionExample(Message("A corner: |x|"), "|x|", -3, 3, 2, 0.4),
        "sine": FunctionExample(Message("Wave sin x"), "sin x", -6, 6, 1.2, 0.5),
    },
)
PARTIAL = TwoVariables(
    "partial",
    {
        "saddle": FunctionExample(
            Message("The worked example"), "5x² + 2y² + 7xy + 10x + y + 1", -8, 8, 4, 2
        ),
        "bowl": FunctionExample(Message("A bowl"), "x² + 2y²", -2, 2, 1.2, -0.8),
        "pass": FunctionExample(Message("A mountain pass"), "x² − y²", -2, 2, 1, -0.6),
        "hills": FunctionExample(Message("Hills and hollows"), "sin x cos y", -3, 3, 0.6, -0.6),
    },
)

VIEW = Choice("derivative.view", "secant", ["secant", "steps", "partial", "loss"])
SIDE = Choice("derivative.side", "right", ["left", "right", "both"])
PLAY = Choice("derivative.play", "shrink", ["shrink", "sweep"])
# The step h while x sweeps.
SWEEP_STEP = Real("derivative.h", 0.5, 1e-12, FARTHEST)
DIRECTION = Choice("derivative.direction", "predict", ["predict", "downhill"])

COEFFICIENT = Integer("derivative.coefficient", 1, 0, max(MAX_DEGREE, MAX_COLUMNS)).resets_with("data.source")
LOSS = Choice("derivative.loss", "mse", [name for name, loss in LOSSES.items() if loss.squared])
# The coefficient's place, from −1 at the panel's left to 1 at its right, so that it is in view on any data.
PLACE = Real("derivative.place", -0.56, -1.001, 1.001)
TAPE = Flag("derivative.tape", False)
