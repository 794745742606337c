"""Time TensorFlow's compiled descent on a GPU through JAX, against PyTorch and the card's copy bandwidth.

    python -m benchmarks.gpu export FOLDER    needs TensorFlow, and no GPU
    python -m benchmarks.gpu run FOLDER       needs JAX and PyTorch, and no TensorFlow

The figures time the program that TensorFlow compiled, not TensorFlow's own runtime. Without a GPU the same
checks run on the CPU: export with, say, --points 200003 --steps 100.
"""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.engine_timing import check_agreement, duration, line_data, print_table, time_all
from core import Objective, Plan, Regression, Runner, descend_on
from core.common.arrays import Array, Tensor
from core.fast.compiled import CompiledLoop

RUNNER = Runner("adam", 0.05)
CHECKED_STEPS = 100


def export(folder: Path, points: int, steps: int) -> None:
    """Save the engine's own loop for Huber loss as StableHLO, with every argument but the data."""
    import tensorflow as tf

    objective = Objective(Regression(*line_data(points)), "huber")
    rates = np.full((steps + 1, 1), RUNNER.learning_rate)
    loop = CompiledLoop(objective.fast_problem(Plan(steps)), [RUNNER], np.zeros(2), None, rates, None)
    if steps >= loop.capacity:
        raise SystemExit(f"One program takes at most {loop.capacity - 1} steps.")
    program, arguments = loop.program, (*loop.fixed, loop.carry, *loop.inputs(0, steps + 1))
    (folder / f"{points}.mlir").write_text(
        program.experimental_get_compiler_ir(*arguments)(stage="stablehlo")
    )
    _, _, *small = (tensor.numpy() for tensor in tf.nest.flatten(arguments) if tensor is not None)
    np.savez(folder / f"{points}.npz", *small)


def through_jax(device: Any, text: str, arrays: list[Array]) -> Callable[[], Array]:
    """A function that returns a row of b, a and the loss for each step, and unused rows after them."""
    import jax
    import jax.extend

    program = device.client.compile_and_load(text, [device], jax.extend.backend.get_compile_options(1, 1))
    placed = [jax.device_put(array, device) for array in arrays]

    def run() -> Array:
        *_, points, _, losses = program.execute(placed)
        return np.hstack([np.asarray(points)[:, 0], np.asarray(losses)])

    return run


def through_torch(x: Tensor, y: Tensor, steps: int, compiled: bool) -> Callable[[], Array]:
    """The same Adam steps. Eager PyTorch has its fused Huber kernel; the compiler gets the gradient
    by hand."""
    import torch

    def by_autograd(theta: Tensor) -> tuple[Tensor, Tensor]:
        theta = theta.detach().requires_grad_()
        loss = torch.nn.functional.huber_loss(torch.addcmul(theta[0], theta[1], x), y)
        return loss.detach(), torch.autograd.grad(loss, theta)[0]

    def by_hand(theta: Tensor) -> tuple[Tensor, Tensor]:
        residuals = theta[0] + theta[1] * x - y
        slopes = residuals.clamp(-1, 1)
        return (slopes * (residuals - 0.5 * slopes)).mean(), torch.stack([slopes.mean(), (slopes * x).mean()])

    def step(theta: Tensor, m: Tensor, v: Tensor, t: Tensor) -> tuple[Tensor, ...]:
        loss, gradient = (by_hand if compiled else by_autograd)(theta)
        m, v = 0.9 * m + 0.1 * gradient, 0.999 * v + 0.001 * gradient**2
        rate = RUNNER.learning_rate * (1 - 0.999**t).sqrt() / (1 - 0.9**t)
        return torch.cat([theta, loss[None]]), theta - rate * m / (v.sqrt() + 1e-7), m, v, t + 1

    take_step = torch.compile(step, dynamic=False) if compiled else step

    def run() -> Array:
        rows, state = [], [x.new_zeros(2), x.new_zeros(2), x.new_zeros(2), x.new_ones(())]
        for _ in range(steps + 1):
            row, *state = take_step(*state)
            rows.append(row)
        return np.asarray(torch.stack(rows).cpu().numpy())

    return run


def compare(program: Path, device: Any) -> str:
    import torch

    x, y = line_data(int(program.stem))
    with np.load(program.with_suffix(".npz")) as saved:
        small = list(saved.values())
    steps = int(small[-1]) - 1
    tensors = [torch.from_numpy(array).to("cpu" if device.platform == "cpu" else "cuda") for array in (x, y)]
    copy = torch.empty_like(tensors[0])

    def copy_as_many_bytes() -> float:
        # Copying x moves as many bytes as reading x and y. Fetching a number waits for the card.
        for _ in range(steps + 1):
            copy.copy_(tensors[0])
        return float(copy[0])

    times, answers = time_all(
        {
            "ours": through_jax(device, program.read_text(), [x[:, None], y, *small]),
            "eager": through_torch(tensors[0], tensors[1], steps, compiled=False),
            "compiled": through_torch(tensors[0], tensors[1], steps, compiled=True),
            "copy": copy_as_many_bytes,
        },
        budget=2,
    )
    ours = answers["ours"][: steps + 1]
    checked = min(steps, CHECKED_STEPS)
    on_cpu = descend_on(Objective(Regression(x, y), "huber"), RUNNER, Plan(checked))
    check_agreement("NumPy", np.column_stack([on_cpu.path, on_cpu.losses]), ours[: checked + 1], 1e-9)
    # Near the minimum Adam amplifies rounding, so whole paths agree to fewer digits than their starts.
    for name in ("eager", "compiled"):
        check_agreement(f"PyTorch, {name}", answers[name], ours, 1e-3)
    cells = [
        f"{len(x):,}",
        str(steps),
        duration(times["ours"]),
        *(f"{duration(times[name])} ({times[name] / times['ours']:.1f}x)" for name in ("eager", "compiled")),
        f"{16 * len(x) * (steps + 1) / times['ours'] / 1e9:.0f} GB/s ({times['copy'] / times['ours']:.0%})",
    ]
    return f"| {' | '.join(cells)} |"


def run_all(folder: Path) -> None:
    import jax

    jax.config.update("jax_enable_x64", True)
    device = jax.devices()[0]
    programs = sorted(folder.glob("*.mlir"), key=lambda path: int(path.stem))
    if not programs:
        raise SystemExit(f"{folder} holds no exported program.")
    headings = (
        "points",
        "steps",
        "TensorFlow's program",
        "eager PyTorch (target 10x)",
        "torch.compile (target above 1x)",
        "of copy bandwidth (target 90% at 100 million)",
    )
    title = f"Adam on Huber loss, run through JAX on: {device.device_kind}. The targets are for a GPU."
    print_table(title, headings, (compare(program, device) for program in programs))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=("export", "run"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--points", type=int, nargs="+", default=[10_000_000, 100_000_000])
    parser.add_argument("--steps", type=int, default=1000)
    options = parser.parse_args()
    if options.action == "run":
        # JAX would otherwise take most of the card's memory before PyTorch starts.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        run_all(options.folder)
        return
    options.folder.mkdir(parents=True, exist_ok=True)
    for points in options.points:
        export(options.folder, points, options.steps)


if __name__ == "__main__":
    main()
