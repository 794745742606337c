"""The gradient descent page's examples."""

from ..engine import Message
from .examples import Example


def _on(source: str, loss: str, rate: float | None, steps: int, **more: object) -> dict[str, object]:
    run = {"loss": loss, "rate": rate, "steps": steps, **more}
    return {"data.source": source} | {f"descent.{name}": value for name, value in run.items()}


_SCRIPT = _on("a", "half_sse", 2.5e-3, 99)

DESCENTS = {
    "first_step": Example(
        Message("The first step"),
        Message("One update, worked out in the table below. Both parameters move together."),
        _on("a", "half_sse", 2.5e-3, 1),
    ),
    "by_hand": Example(
        Message("Hand-written descent"),
        Message("a zigzags into place while b creeps: one rate has to serve a steep and a gentle direction."),
        _SCRIPT,
    ),
    "stop_rule": Example(
        Message("A stop rule"),
        Message("It stops once Σr² changes by 0.001 or less. Slowing down is not the same as arriving."),
        _on("a", "half_sse", 2.5e-3, 300, stop=0.001),
    ),
    "missing_two": Example(
        Message("The missing 2"),
        Message(
            "The hand-written rate again, but the gradient keeps its factor 2. Watch each step overshoot."
        ),
        _SCRIPT | {"descent.loss": "sse"},
    ),
    "held": Example(
        Message("b held at mean(y)"),
        Message("Only a moves, so the surface is a parabola. This works only because mean(x) is 0."),
        _on("b", "half_sse", 2.5e-3, 34, held=0, start=[3.2, 0.0]),
    ),
    "one_parameter": Example(
        Message("One parameter"),
        Message("The loss is a parabola. As the tangent flattens, the steps shrink by themselves."),
        _on("diagonal", "sse", None, 80) | {"model.intercept": False},
    ),
    "valley": Example(
        Message("A narrow valley"),
        Message("x is far from 0, so the valley is long and narrow. Standardise x and watch it turn round."),
        _on("a_shifted", "mse", None, 300, standardize=False),
    ),
    "quadratic": Example(
        Message("A quadratic"),
        Message("x² is much larger than x, so its coefficient sets the limit and the others crawl."),
        _on("a", "mse", None, 1000, standardize=False) | {"model.degree": 2},
    ),
    "tensorflow_sgd": Example(
        Message("TensorFlow's SGD"),
        Message("On all the points at once, the library's SGD is plain descent, with nothing random in it."),
        _on("b", "sse", 2.5e-4, 1000),
    ),
    "tensorflow_adam": Example(
        Message("TensorFlow's Adam"),
        Message("Adam sizes each parameter's step separately, so a and b set off at the same pace."),
        _on("b", "sse", 5e-2, 1000, optimizer="adam"),
    ),
    "batches": Example(
        Message("Mini-batches"),
        Message("Each step sees only the ten ringed points. Five epochs pass over the data five times."),
        _on("batches", "half_mse", 0.03, 500, batch=10, start=[0.0, 0.01]),
    ),
    "batches_library": Example(
        Message("Mini-batches, library style"),
        Message("Libraries leave out the ½, so the same rate takes steps twice as long."),
        _on("batches_library", "mse", 0.03, 500, batch=10, start=[0.0, 0.01]),
    ),
    "outlier": Example(
        Message("One outlier"),
        Message(
            "Squaring lets one far point drag the least-squares line away. Huber's loss limits its pull."
        ),
        _on("outlier", "huber", None, 500, delta=1.0),
    ),
}
