"""How a descent on a landscape ended, judged by the ground around where it stopped."""

import numpy as np

from ..common.arrays import Array
from ..common.formatting import format_number
from ..common.messages import Message
from ..descent.arrival import USUAL_STAY, arrival
from ..descent.landscape import Landscape
from ..descent.minima import flat_points, rises
from ..descent.record import Record
from . import findings
from .tail import Tail, tail_of
from .verdict import Cause, Status, Verdict


def judge_landscape(landscape: Landscape, run: Record) -> Verdict:
    if (step := run.steps_to()) is not None:
        if landscape.lowest_in_view < landscape.minimum_loss - landscape.tolerance:
            return _local_minimum(landscape, landscape.minimum_loss, landscape.tolerance)
        return findings.arrived(run, step)
    tail = tail_of(run)
    return _at_rest(landscape, run) or _diverged(landscape, run, tail) or _still_moving(landscape, run, tail)


def _at_rest(landscape: Landscape, run: Record) -> Verdict | None:
    """The verdict on a run that has settled on flat ground other than the minimum."""
    (place,), (curvatures,) = flat_points(landscape, run.points[-1:])
    distance = float(np.linalg.norm(place - run.points[-1]))
    if run.blew_up or not distance < 0.01 * landscape.width:
        return None
    height = float(landscape.value(place))
    tolerance = landscape.tolerance_at(place, height)
    if (
        arrival(run.measured, np.abs(run.losses - height) <= (run.plan.tolerance or tolerance), USUAL_STAY)
        is None
    ):
        return None
    if curvatures[1] < 0:
        message = Message("Stuck on a summit: the ground is level here, but this is a maximum.")
        return Verdict(Status.UNFINISHED, Cause.TERRAIN, message)
    if curvatures[0] < 0 < curvatures[1]:
        message = Message("Stuck at a saddle: the ground is level here, but one way still leads down.")
        return Verdict(Status.UNFINISHED, Cause.TERRAIN, message)
    if not _is_hollow(landscape, place, max(10 * distance, 1e-4 * landscape.width)):
        return None
    if height > landscape.lowest_in_view + landscape.tolerance:
        return _local_minimum(landscape, height, tolerance)
    x, y = (_rounded(value, 1e-4 * landscape.width) for value in place)
    values = {"x": x, "y": y, "value": _rounded(height, tolerance)}
    if landscape.in_view(place):
        message = Message("Converged to a minimum at ({x}, {y}), where f is {value}.", **values)
    else:
        message = Message(
            "Converged to a minimum outside the view, at ({x}, {y}), where f is {value}.", **values
        )
    return Verdict(Status.CONVERGED, Cause.MINIMUM_ELSEWHERE, message)


def _is_hollow(landscape: Landscape, place: Array, radius: float) -> bool:
    around = rises(landscape, place[None], radius)
    rounding = 1e-14 * abs(landscape.value(place))
    return bool(around.min() >= -rounding and around.max() > rounding)


def _local_minimum(landscape: Landscape, height: float, tolerance: float) -> Verdict:
    value = _rounded(height, tolerance)
    if landscape.has_minimum and landscape.minimum_loss < height - landscape.tolerance:
        message = Message(
            "Converged to a local minimum, where f is {value}. At the lowest minimum in view it is {lowest}.",
            value=value,
            lowest=_rounded(landscape.minimum_loss, landscape.tolerance),
        )
    else:
        message = Message(
            "Converged to a local minimum, where f is {value}. There is lower ground in view.", value=value
        )
    return Verdict(Status.CONVERGED, Cause.LOCAL_MINIMUM, message)


def _rounded(value: float, nothing: float) -> str:
    return format_number(value if abs(value) > nothing else 0.0)


def _diverged(landscape: Landscape, run: Record, tail: Tail) -> Verdict | None:
    end, first, last = run.points[-1], run.losses[0], run.losses[-1]
    outside = float(np.max(np.maximum(landscape.low - end, end - landscape.high))) / landscape.width
    if last < min(landscape.lowest_in_view - landscape.tolerance, first):
        # Ground that curves up, or levels off, may yet hold a minimum just outside the view.
        curves_down = flat_points(landscape, end[None])[1][0, 0] <= 0
        plunges = last < landscape.lowest_in_view - landscape.baseline
        if run.blew_up or (outside > 0 and curves_down and plunges):
            return _fallen(landscape, run)
    if run.blew_up and abs(last) < 1e6 * max(abs(first), landscape.baseline):
        message = Message("Diverged: the next step lands where f has no finite value.")
        return Verdict(Status.DIVERGED, Cause.UNSTABLE, message)
    return findings.overshoots(run, tail, min(landscape.lowest_in_view, first))


def _fallen(landscape: Landscape, run: Record) -> Verdict:
    if landscape.has_minimum and run.losses[1] > run.losses[0]:
        message = Message(
            "Diverged: at a rate of {rate} the steps overshoot, onto ground that falls away.",
            rate=format_number(run.learning_rate),
        )
        return Verdict(Status.DIVERGED, Cause.UNSTABLE, message)
    message = Message("Diverged: the ground falls away below anything in view, and the run follows it.")
    return Verdict(Status.DIVERGED, Cause.TERRAIN, message)


def _still_moving(landscape: Landscape, run: Record, tail: Tail) -> Verdict:
    width = landscape.width
    if landscape.has_minimum and tail.keeps_leaving and tail.excess.mean() <= 10 * run.tolerance:
        return findings.hovering(run, tail)
    if tail.bounces and tail.extent.max() < 0.1 * width:
        on_level_floor = landscape.has_minimum and abs(landscape.excess(tail.centre)) <= run.tolerance
        if on_level_floor or any(map(tail.surrounds, landscape.minima)):
            return findings.hovering(run, tail)
        (place,), _ = flat_points(landscape, tail.centre[None])
        if tail.surrounds(place) and _is_hollow(landscape, place, float(tail.extent.max())):
            message = Message(
                "Hovering in a hollow at ({x}, {y}): its steps keep overshooting the bottom.",
                x=_rounded(place[0], 1e-4 * width),
                y=_rounded(place[1], 1e-4 * width),
            )
            return Verdict(Status.HOVERING, Cause.OVERSHOOT, message)
    cause = findings.usual_cause(run, tail)
    is_flat = np.linalg.norm(run.gradients[-1]) * width < 0.01 * landscape.baseline
    is_high = run.losses[-1] > landscape.lowest_in_view + 0.1 * landscape.baseline
    if is_flat and is_high and not tail.turns_back and cause is Cause.UNDER_WAY:
        return findings.unfinished(run, cause, Message("The ground here is almost flat."))
    if landscape.has_minimum and not tail.turns_back:
        away = np.linalg.norm(run.points[[0, tail.rows[0], -1], None] - landscape.minima, axis=-1).min(axis=1)
        if away[0] < away[1] < away[2]:
            return findings.unfinished(run, Cause.UNDER_WAY, Message("It is moving away from the minimum."))
    return findings.unfinished(run, cause)
