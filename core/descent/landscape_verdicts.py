"""How a descent on a landscape ended, judged by the gradient and the curvature where it stopped."""

from typing import TYPE_CHECKING

import numpy as np

from ..formatting import format_number
from ..messages import Message
from .run import Run, Status
from .verdicts import HOVERING, bounces, converged, overshoots

if TYPE_CHECKING:
    from .landscape import Landscape


def judge_landscape(landscape: "Landscape", run: Run) -> tuple[Status, Message]:
    end, width = run.points[-1], landscape.width
    outside = float(np.max(np.maximum(landscape.low - end, end - landscape.high))) / width
    curvatures, to_flat_point, drop = _surroundings(landscape, run)
    settled = not run.blew_up and to_flat_point < 0.01 * width and drop <= landscape.tolerance
    lowest = abs(run.losses[-1] - landscape.minimum_loss) <= landscape.tolerance
    if landscape.has_minimum and lowest and not run.blew_up:
        return converged(run)
    if settled and curvatures[0] > 0:
        return Status.CONVERGED, Message(
            "Converged to a local minimum, where f is {value}. The lowest value in view is {lowest}.",
            value=format_number(round(run.losses[-1], 12)),
            lowest=format_number(round(landscape.minimum_loss, 12)),
        )
    if settled and curvatures[0] < 0:
        if curvatures[1] < 0:
            return Status.UNFINISHED, Message("Stuck on a summit: the gradient is 0, but this is a maximum.")
        return Status.UNFINISHED, Message(
            "Stuck at a saddle: the gradient is 0, but one way still leads down."
        )
    falling = run.losses[-1] < landscape.minimum_loss - landscape.tolerance
    if falling and (run.blew_up or (outside > 0 and (curvatures[0] <= 0 or outside > 10))):
        return Status.DIVERGED, Message(
            "Diverged: the ground falls away with no minimum, and the run follows it."
        )
    if run.blew_up and abs(run.losses[-1]) < 1e6 * max(abs(run.losses[0]), landscape.baseline):
        return Status.DIVERGED, Message("Diverged: the next step lands where f has no finite value.")
    if run.blew_up or (outside > 10 and run.losses[-1] > run.losses[0]):
        return Status.DIVERGED, overshoots(run)
    tail = run.points[len(run.points) // 2 :]
    if bounces(run) and np.ptp(tail, axis=0).max() < 0.1 * width:
        if np.median(run.excess[-len(tail) :]) > 0.1 * landscape.baseline:
            return Status.HOVERING, Message("Hovering in a hollow, well above the lowest point in view.")
        return Status.HOVERING, HOVERING
    if (
        np.linalg.norm(run.gradients[-1]) * width < 0.01 * landscape.baseline
        and run.excess[-1] > 0.1 * landscape.baseline
    ):
        return Status.UNFINISHED, Message(
            "Unfinished: the ground here is almost flat, but it is not a minimum."
        )
    return Status.UNFINISHED, Message(
        "Unfinished: at step {step} the run has not reached a minimum. Take more steps, or try another rate.",
        step=run.updates,
    )


def _surroundings(landscape: "Landscape", run: Run) -> tuple[list[float], float, float]:
    """The two curvatures at the end, and how far off and how much lower a parabola puts the flat point."""
    hessian = landscape.hessian_at(run.points[-1])
    if not np.isfinite(hessian).all():
        return [0.0, 0.0], np.inf, np.inf
    curvatures, directions = np.linalg.eigh(hessian)
    slopes = run.gradients[-1] @ directions
    distances = slopes / curvatures
    return curvatures.tolist(), float(np.linalg.norm(distances)), float(np.abs(slopes * distances).sum() / 2)
