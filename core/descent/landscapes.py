"""Well-known test functions, each beside its gradient."""

import math

from ..common.arrays import Namespace, Tensor, Tensors
from ..common.formatting import format_sum
from ..common.messages import Message
from ..fast.problems import Formula
from ..settings import positive_number
from .landscape import Landscape


def _bowl(xp: Namespace, x: Tensor, y: Tensor, condition: Tensor) -> Tensor:
    return 0.5 * (x * x + condition * y * y)


def _bowl_gradient(xp: Namespace, x: Tensor, y: Tensor, condition: Tensor) -> Tensors:
    return x, condition * y


def _rosenbrock(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    return (1 - x) ** 2 + 100 * (y - x * x) ** 2


def _rosenbrock_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    wall = 200 * (y - x * x)
    return 2 * (x - 1 - x * wall), wall


def _beale_parts(x: Tensor, y: Tensor) -> Tensors:
    return 1.5 - x + x * y, 2.25 - x + x * y * y, 2.625 - x + x * y * y * y


def _beale(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    a, b, c = _beale_parts(x, y)
    return a * a + b * b + c * c


def _beale_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    a, b, c = _beale_parts(x, y)
    return 2 * (a * (y - 1) + b * (y * y - 1) + c * (y * y * y - 1)), 2 * x * (a + 2 * b * y + 3 * c * y * y)


def _himmelblau(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    return (x * x + y - 11) ** 2 + (x + y * y - 7) ** 2


def _himmelblau_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    a, b = x * x + y - 11, x + y * y - 7
    return 4 * x * a + 2 * b, 2 * a + 4 * y * b


def _saddle(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    return x * x + (y * y - 2) ** 2 / 4


def _saddle_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    return 2 * x, y * (y * y - 2)


def _plateau(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    return 1 - xp.exp(-0.5 * (x * x + 2 * y * y))


def _plateau_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    depth = 1 - _plateau(xp, x, y)
    return x * depth, 2 * y * depth


def _ripples(xp: Namespace, x: Tensor, y: Tensor) -> Tensor:
    return 0.25 * (x * x + y * y) + 2 - xp.cos(math.pi * x) - xp.cos(math.pi * y)


def _ripples_gradient(xp: Namespace, x: Tensor, y: Tensor) -> Tensors:
    return 0.5 * x + math.pi * xp.sin(math.pi * x), 0.5 * y + math.pi * xp.sin(math.pi * y)


def bowl(condition: float = 10.0) -> Landscape:
    """A bowl that curves `condition` times as much along y as along x."""
    condition = positive_number(condition, "condition")
    return Landscape(
        Formula(_bowl, _bowl_gradient),
        start=(-4, 2),
        window=((-5, 5), (-3, 3)),
        name=Message("Bowl"),
        formula=f"½({format_sum([1, condition], ['x²', 'y²']).replace('·', '')})",
        minima=[(0, 0)],
        constants=(condition,),
    )


LANDSCAPES = {
    "bowl": bowl(),
    "rosenbrock": Landscape(
        Formula(_rosenbrock, _rosenbrock_gradient),
        start=(-1.2, 1),
        window=((-2, 2), (-1, 3)),
        name=Message("Rosenbrock's valley"),
        formula="(1 − x)² + 100(y − x²)²",
        minima=[(1, 1)],
    ),
    "beale": Landscape(
        Formula(_beale, _beale_gradient),
        start=(1, 1.5),
        window=((-1, 4.5), (-2, 2)),
        name=Message("Beale's function"),
        formula="(1.5 − x + xy)² + (2.25 − x + xy²)² + (2.625 − x + xy³)²",
        minima=[(3, 0.5)],
    ),
    "himmelblau": Landscape(
        Formula(_himmelblau, _himmelblau_gradient),
        start=(-0.5, -0.5),
        name=Message("Himmelblau's four minima"),
        formula="(x² + y − 11)² + (x + y² − 7)²",
        minima=[
            (3, 2),
            (-2.805118086952745, 3.131312518250573),
            (-3.779310253377747, -3.283185991286170),
            (3.584428340330492, -1.848126526964404),
        ],
    ),
    "saddle": Landscape(
        Formula(_saddle, _saddle_gradient),
        start=(-2, 0.001),
        window=((-2.5, 2.5), (-2.5, 2.5)),
        name=Message("Saddle"),
        formula="x² + ¼(y² − 2)²",
        minima=[(0, math.sqrt(2)), (0, -math.sqrt(2))],
    ),
    "plateau": Landscape(
        Formula(_plateau, _plateau_gradient),
        start=(-3, 1.5),
        window=((-4, 4), (-3, 3)),
        name=Message("Plateau"),
        formula="1 − exp(−½x² − y²)",
        minima=[(0, 0)],
    ),
    "ripples": Landscape(
        Formula(_ripples, _ripples_gradient),
        start=(-4.6, 3.1),
        name=Message("Many local minima"),
        formula="¼(x² + y²) + 2 − cos πx − cos πy",
        minima=[(0, 0)],
    ),
}
