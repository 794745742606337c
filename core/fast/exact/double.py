"""Arrays with about 32 digits, each held as the unrounded sum of two float64 arrays (Dekker, 1971)."""

from dataclasses import dataclass

from ...common.arrays import Tensor


@dataclass(slots=True)
class Double:
    high: Tensor
    low: Tensor = 0.0

    def __add__(self, other: "Double | Tensor") -> "Double":
        other = _double(other)
        total = _exact_sum(self.high, other.high)
        return _exact_sum(total.high, total.low + (self.low + other.low))

    def __sub__(self, other: "Double | Tensor") -> "Double":
        other = _double(other)
        return self + Double(-other.high, -other.low)

    def __mul__(self, other: "Double | Tensor") -> "Double":
        other = _double(other)
        (a, small_a), (b, small_b) = _halves(self.high), _halves(other.high)
        # Products of halves are exact, so a compiler that fuses multiply and add cannot change them.
        product = _exact_sum(a * b, a * small_b + small_a * b)
        rest = small_a * small_b + (self.high * other.low + self.low * other.high)
        return _exact_sum(product.high, product.low + rest)


def _double(value: Double | Tensor) -> Double:
    return value if isinstance(value, Double) else Double(value)


def _exact_sum(a: Tensor, b: Tensor) -> Double:
    rounded = a + b
    part_of_b = rounded - a
    return Double(rounded, (a - (rounded - part_of_b)) + (b - part_of_b))


def _halves(a: Tensor) -> tuple[Tensor, Tensor]:
    """Split 53 bits into two numbers of 26."""
    shifted = a * 2.0**27 + a
    high = shifted - (shifted - a)
    return high, a - high
