"""Gradient descent against Keras, and the speeds that the pages rely on."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import tensorflow as tf

from benchmarks.engine_keras import FORMS, keras_fit, keras_loop
from benchmarks.engine_timing import Row, check_agreement, duration, line_data, time_all
from core import (
    BACKENDS,
    LANDSCAPES,
    OPTIMIZERS,
    Objective,
    Plan,
    Regression,
    Runner,
    descend,
    descend_on,
    descend_rates,
    race,
    sweep,
)
from core.common.arrays import Array
from core.fast.batches import Batches

RATE = 0.01
Contenders = dict[str, Callable[[], Array]]


def _compare(
    work: str, ours: Contenders, peers: Contenders, target: float | None, steps: int = 1, budget: float = 1.0
) -> Row:
    """Keras rounds its rate and βs through float32, so the answers agree to fewer digits than ours do."""
    times, answers = time_all(ours | peers, budget)
    for name, answer in answers.items():
        check_agreement(name, answer, answers[next(iter(ours))], 1e-4)
    fastest = min(peers, key=times.__getitem__)
    return Row(work, {name: times[name] / steps for name in ours}, {fastest: times[fastest] / steps}, target)


def _ours(x: Array, y: Array, **settings: object) -> Contenders:
    """From the raw arrays, so reading the data and moving it to the device are included."""

    def last_row(backend: str) -> Array:
        return np.asarray(descend(x, y, learning_rate=RATE, backend=backend, **settings).path[-1])  # type: ignore[arg-type]

    return {name: partial(last_row, backend) for backend, name in BACKENDS.items()}


def shortcut_row(n: int, target: float | None) -> Row:
    """Keras takes 50 steps, checked against our 50th, and its time is multiplied by 20."""
    x, y = line_data(n)
    ours = _ours(x, y, steps=1000)
    times, answers = time_all(
        ours | {"Keras": keras_loop(tf.constant(x), tf.constant(y), tf.square, "sgd", RATE, 50)}
    )
    check_agreement("Keras", answers["Keras"], descend(x, y, learning_rate=RATE, steps=50).path[-1], 1e-6)
    check_agreement("TensorFlow", answers["TensorFlow"], answers["NumPy"], 1e-9)
    peer = {"Keras under XLA (50 steps × 20)": 20 * times.pop("Keras")}
    return Row(f"1000 steps, squared loss, {n:,} points (the algorithm's gain)", times, peer, target)


def race_row(n: int, loss: str, names: list[str], steps: int, target: float | None) -> Row:
    """Per step. Our time includes moving the data to the device; Keras's does not."""
    x, y = line_data(n)
    objective, tensors = Objective(Regression(x, y), loss), (tf.constant(x), tf.constant(y))

    def ours(backend: str) -> Array:
        runs = race(objective, [Runner(name, RATE) for name in names], Plan(steps, backend=backend))
        return np.array([run.path[-1] for run in runs])

    def one_after_another(loops: list[Callable[[], Array]]) -> Array:
        return np.array([loop() for loop in loops])

    peers: Contenders = {
        f"Keras under XLA (form {k + 1})" if len(FORMS[loss]) > 1 else "Keras under XLA": partial(
            one_after_another, [keras_loop(*tensors, form, name, RATE, steps) for name in names]
        )
        for k, form in enumerate(FORMS[loss])
    }
    work = f"{'one step' if len(names) == 1 else 'one step of a race of twelve'}, {loss} loss, {n:,} points"
    return _compare(
        work, {name: partial(ours, backend) for backend, name in BACKENDS.items()}, peers, target, steps, 2
    )


def batch_row(n: int, target: float | None) -> Row:
    x, y = line_data(n)
    plan = Plan(n // 32, batch_size=32)
    order = Batches(n, 32, plan.seed, plan.steps).rows(0, plan.steps).ravel()
    peers: Contenders = {
        f"Keras fit (steps_per_execution {count})": keras_fit(x[order], y[order], RATE, 32, count)
        for count in (250, 3125)
    }
    return _compare(
        f"one epoch, batch 32, {n:,} points", _ours(x, y, steps=plan.steps, batch_size=32), peers, target
    )


def small_row(n: int, xla: bool, target: float | None) -> Row:
    x, y = line_data(n)
    loop = keras_loop(tf.constant(x), tf.constant(y), tf.square, "adam", RATE, 1000, xla)
    peers: Contenders = {"Keras under XLA" if xla else "eager Keras": loop}
    return _compare(
        f"1000 Adam steps, {n:,} points", _ours(x, y, optimizer="adam"), peers, target, budget=0.5
    )


def shortcut() -> Iterator[Row]:
    yield shortcut_row(10_000_000, target=200)
    yield small_row(20, xla=False, target=50)
    yield small_row(20, xla=True, target=None)
    yield small_row(1000, xla=True, target=None)


def passes() -> Iterator[Row]:
    for loss in ("huber", "absolute"):
        yield race_row(10_000_000, loss, ["sgd"], 40, target=2)
    yield race_row(1_000_000, "huber", list(OPTIMIZERS), 30, target=2)
    for n, steps in ((1_234_567, 50), (1000, 1000), (20, 1000)):
        yield race_row(n, "huber", ["sgd"], steps, None)


def batches() -> Iterator[Row]:
    yield batch_row(1_000_000, target=20)


def pages() -> Iterator[str]:
    x, y = line_data(20)
    big_x, big_y = line_data(10_000_000)
    runners = [Runner(name) for name in OPTIMIZERS]
    line, rates = Objective(Regression(x, y)), np.geomspace(1e-4, 0.1, 60)
    works: dict[str, Callable[[], object]] = {
        "fit, 300 steps and the status, 20 points": lambda: descend(x, y, steps=300).status,
        "300 steps at 60 rates": lambda: descend_rates(line, Runner(), rates, Plan(300)),
        "a race of six, 500 steps": lambda: [run.status for run in race(line, runners[:6], Plan(500))],
        "tuning twelve over 40 rates and 500 steps (target 500 ms)": lambda: sweep(line, runners, Plan(500)),
        "the same on Rosenbrock's valley": lambda: sweep(LANDSCAPES["rosenbrock"], runners, Plan(500)),
        "one exact fit, 10,000,000 points": lambda: Regression(big_x, big_y),
        "1000 steps on those points (target: about the same)": lambda: descend(big_x, big_y).status,
    }
    yield from (f"| {work} | {duration(seconds)} |" for work, seconds in time_all(works, 0.5)[0].items())
    first, second = (
        descend_on(
            Objective(Regression(x, y), "huber"),
            Runner("nadam", rate),
            Plan(steps, start, backend="tensorflow"),
        )
        for rate, steps, start in ((0.1, 300, (0, 0)), (0.02, 500, (1, 2)))
    )
    yield f"| TensorFlow compiling a first run | {duration(first.timings.compile)} |"
    yield f"| the same with another rate, start and length | {duration(second.timings.compile)} |"
