"""The optimizers page's examples."""

from ..engine import Message
from .examples import Example


def _race(landscape: str, fairness: str, **more: object) -> dict[str, object]:
    values = {"landscape": landscape, "fairness": fairness, "explained": None, **more}
    return {f"optimizers.{name}": value for name, value in values.items()}


def _on_data(source: str, fairness: str, **more: object) -> dict[str, object]:
    return {"data.source": source} | _race("data", fairness, **more)


def _runners(*optimizers: str) -> list[dict[str, str]]:
    return [{"optimizer": id} for id in optimizers]


_USUAL = _runners("sgd", "momentum", "adam")
_WITH_RMSPROP = _USUAL + _runners("rmsprop")

RACES = {
    "unfair": Example(
        Message("An unfair race"),
        Message("Adam moves each parameter by about the rate, so this rate starves it. Give each its best."),
        _on_data("a", "same", shared_rate=0.012),
    ),
    "three_rates": Example(
        Message("SGD at three rates"),
        Message("One rate creeps, one arrives, and one overshoots by more at every step."),
        _on_data(
            "a", "own", runners=[{"optimizer": "sgd", "learning_rate": rate} for rate in (0.002, 0.02, 0.03)]
        ),
    ),
    "adam_loses": Example(
        Message("Adam loses, fairly"),
        Message(
            "Standardised, the bowl is round and the gradient points at the minimum. Memory only overshoots."
        ),
        _on_data("a", "best", standardize=True, steps=200),
    ),
    "narrow": Example(
        Message("Momentum in a ravine"),
        Message("The steep sides limit SGD's rate, so it crawls along the floor. Momentum's pushes add up."),
        _race("bowl", "best", condition=200.0, steps=500),
    ),
    "inside_adam": Example(
        Message("Inside Adam"),
        Message(
            "Step through it: the gradient is far steeper along a, yet a and b set off at the same pace."
        ),
        _on_data("a", "best", explained=2, steps=200),
    ),
    "six": Example(
        Message("Six in a curved valley"),
        Message("Finding the valley is easy. Following it round the bend is the race."),
        _race("rosenbrock", "best", steps=500, runners=_USUAL + _runners("nesterov", "rmsprop", "adagrad")),
    ),
    "escape": Example(
        Message("Escaping a saddle"),
        Message(
            "The way down starts almost flat. A rule that divides by the gradient's size takes it at once."
        ),
        _race("saddle", "same", shared_rate=0.02, start=[-2.0, 1e-5], steps=500, runners=_WITH_RMSPROP),
    ),
    "no_minimum": Example(
        Message("A saddle with no bottom"),
        Message("Both partial derivatives are 0 at (11/3, −20/3), but it is no minimum: descent runs away."),
        _race(
            "typed",
            "own",
            formula="5x^2 + 2y^2 + 7xy + 10x + y + 1",
            window=[-3.0, 10.0, -13.0, 0.0],
            start=[8.0, -4.5],
            runners=[
                {"optimizer": id, "learning_rate": rate}
                for id, rate in (("sgd", 0.05), ("momentum", 0.01), ("adam", 0.5))
            ],
        ),
    ),
    "hollows": Example(
        Message("Stuck in a hollow"),
        Message("Every hollow looks like the bottom from inside. Momentum can roll through some of them."),
        _race("ripples", "own"),
    ),
    "schedule": Example(
        Message("Noisy batches"),
        Message("Each batch pulls its own way, so a constant rate hovers. A falling rate settles."),
        _on_data(
            "a",
            "same",
            shared_rate=0.015,
            batch=5,
            tolerance=0.01,
            runners=[{"optimizer": "sgd"}, {"optimizer": "sgd", "schedule": "cosine"}],
        ),
    ),
}
