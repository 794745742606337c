"""A formula in writing, got by running the engine's own function on symbols in place of arrays.

So a rule or a loss is written once, and the pages and the exported scripts cannot disagree with it. Typed
text never gets here: only numbers, our own names, operators and the names of NumPy's functions are written.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, ClassVar

from .engine import Moment, Optimizer, format_number

_COMPARISON, _SUM, _PRODUCT, _NEGATIVE, _POWER, ATOM = range(6)


def _operator(sign: str, level: int, swapped: bool = False) -> Callable[["Code", Any], "Code"]:
    def apply(self: "Code", other: Any) -> "Code":
        left, right = (other, self) if swapped else (self, other)
        return self.writer.join(self.writer.code(left), sign, self.writer.code(right), level)

    return apply


@dataclass(frozen=True)
class Code:
    writer: "Python"
    text: str
    level: int = ATOM  # how tightly its outermost operation binds
    is_array: bool = True  # PyTorch's functions take no plain number in an array's place

    __sub__, __rsub__ = _operator("-", _SUM), _operator("-", _SUM, True)
    __truediv__, __rtruediv__ = _operator("/", _PRODUCT), _operator("/", _PRODUCT, True)
    __lt__, __le__, __gt__, __ge__ = (_operator(sign, _COMPARISON) for sign in ("<", "<=", ">", ">="))
    __mul__ = _operator("*", _PRODUCT)

    def __add__(self, other: Any) -> "Code":
        right = self.writer.code(other)
        if right.text[0] in "-−" and right.level > _SUM:
            return self - replace(right, text=right.text[1:])
        return self if other == 0 else self.writer.join(self, "+", right, _SUM)

    def __radd__(self, other: float) -> "Code":
        return self if other == 0 else self.writer.code(other) + self

    def __rmul__(self, other: float) -> "Code | float":
        return 0 if other == 0 else self.writer.code(other) * self

    def __neg__(self) -> "Code":
        return self.writer.made(self.writer.signs["-"].strip() + self.within(_POWER), _NEGATIVE, self)

    def __pow__(self, other: Any) -> "Code":
        return self.writer.power(self, self.writer.code(other))

    def __rpow__(self, other: float) -> "Code":
        return self.writer.code(other) ** self

    def __abs__(self) -> Any:
        return self.writer.abs(self)

    def within(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


class Python:
    """Stands in for NumPy, and writes each call with the name of `module` before it."""

    signs: ClassVar = {sign: f" {sign} " for sign in ("+", "-", "*", "/", "<", "<=", ">", ">=")}

    def __init__(self, module: str = "np") -> None:
        self.module = module
        self.names: dict[str, str] = {}  # what stands for an expression wherever it comes up again

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *parts: self.call(name, *map(self.code, parts))

    def made(self, text: str, level: int = ATOM, *parts: Code) -> Code:
        text, level = (self.names[text], ATOM) if text in self.names else (text, level)
        return Code(self, text, level, not parts or any(part.is_array for part in parts))

    def code(self, value: Code | float) -> Code:
        if isinstance(value, Code):
            return value
        return Code(self, self.number(value), _NEGATIVE if value < 0 else ATOM, is_array=False)

    def number(self, value: float) -> str:
        return literal(value)

    def name(self, slot: str) -> str:
        """For the gradient g, the rate, t, theta, a term, a term's last_ value or a SETTING."""
        return f'last["{slot[5:]}"]' if slot.startswith("last_") else "gradient" if slot == "g" else slot

    def join(self, left: Code, sign: str, right: Code, level: int) -> Code:
        # Brackets on the right keep the engine's order of operations, and so its rounding.
        return self.made(left.within(level) + self.signs[sign] + right.within(level + 1), level, left, right)

    def power(self, base: Code, exponent: Code) -> Code:
        return self.made(f"{base.within(ATOM)} ** {exponent.within(_NEGATIVE)}", _POWER, base, exponent)

    def call(self, name: str, *parts: Code) -> Code:
        module = self.module if any(part.is_array for part in parts) else "np"
        texts = [part.text for part in parts]
        if module == "torch" and (name != "clip" or parts[1].is_array != parts[2].is_array):
            texts = [part.text if part.is_array else f"torch.tensor({part.text})" for part in parts]
        return self.made(f"{module}.{name}({', '.join(texts)})", ATOM, *parts)


class Markup(Python):
    """Writes HTML as a textbook would, with a {slot} for each name."""

    signs: ClassVar = Python.signs | {"-": " − ", "*": "·", "<=": " ≤ ", ">=": " ≥ "}
    signs |= {"<": " &lt; ", ">": " &gt; "}

    def number(self, value: float) -> str:
        return format_number(value, 15)

    def name(self, slot: str) -> str:
        return f"{{{slot.lower()}}}"

    def power(self, base: Code, exponent: Code) -> Code:
        if exponent.text == "0.5":
            return self.call("sqrt", base)
        return self.made(
            base.within(ATOM) + ("²" if exponent.text == "2" else f"<sup>{exponent.text}</sup>"), _POWER
        )

    def call(self, name: str, *parts: Code) -> Code:
        if name == "sqrt":
            return self.made("√" + parts[0].within(ATOM), _POWER)
        inside = ", ".join(part.text for part in parts)
        return self.made(f"|{inside}|" if name == "abs" else f"{name.removesuffix('imum')}({inside})")


def formulas(optimizer: Optimizer, writer: Python) -> dict[str, str]:
    """Each of the rule's terms and then its step, in terms of those before it."""

    def symbol(slot: str) -> Code:
        return Code(writer, writer.name(slot), is_array=slot in ("g", "theta") or slot.startswith("last_"))

    now = Moment(*map(symbol, ("g", "theta", "rate", "t")))
    last = {name: symbol(f"last_{name}") for name in optimizer.state}
    settings = SimpleNamespace(**{name: symbol(name.upper()) for name in optimizer.settings})
    written = {}
    for name in (*optimizer.terms, "step"):
        written[name] = writer.code(optimizer.rule(writer, now, last, settings)[name]).text
        writer.names[written[name]] = writer.name(name)
    return written


def is_plain_descent(optimizer: Optimizer) -> bool:
    return formulas(optimizer, Python()) == {"step": "-rate * gradient"}


def literal(value: float) -> str:
    """The shortest source that gives this very number back."""
    if abs(value) == math.pi or not math.isfinite(value):
        name = "pi" if math.isfinite(value) else str(abs(float(value)))
        return f"{'-' * bool(value < 0)}np.{name}"
    return repr(float(value) + 0.0).removesuffix(".0")
