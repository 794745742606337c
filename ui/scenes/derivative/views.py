"""What each view of the derivative page is about, read from the experiment, and its scene."""

from typing import NamedTuple

from ...engine import Array, InputError, Message, calculus, format_number, functions, load_tensorflow
from ...player import Scene
from ...settings import derivative as settings
from ...settings.derivative import Place, Subject
from ..figures.basics import Span
from ..figures.data import DataView
from ..figures.equations import parameter_names
from ..setup import Setup
from .loss import LossScene
from .partial import PartialScene
from .secant import SecantScene
from .steps import downhill_scene, prediction_scene


class TypedPoint(NamedTuple):
    number: functions.Constant
    name: str  # as read-outs write it: 1/3 stays 1/3


def point_of(setup: Setup, place: Place) -> TypedPoint:
    return setup.remember(place.id, setup[place], lambda: _read(place, setup[place]))


def _read(place: Place, given: float | str) -> TypedPoint:
    number = functions.parse_number(given) if isinstance(given, str) else functions.Constant(float(given))
    if abs(number.value) > place.high:
        raise InputError("Choose a number from −{limit} to {limit}.", limit=format_number(place.high))
    text = str(given).strip().replace("-", "−")
    # Read-outs would not typeset LaTeX.
    is_plain = number.exact and len(text) <= 20 and "\\" not in text
    return TypedPoint(number, text if is_plain else format_number(number.value, 15))


def function_of(setup: Setup, subject: Subject) -> functions.Function:
    text, numbers = setup[subject.formula], [point_of(setup, place).number for place in subject.point]
    exact = [number for number in numbers if number.exact]
    return setup.remember(
        subject.formula.id, (text, exact), lambda: functions.parse_function(text, len(numbers), exact)
    )


def chosen_span(setup: Setup, subject: Subject) -> Span:
    start, stop = sorted(point_of(setup, end).number.value for end in (subject.start, subject.stop))
    return start, stop


def shown_span(setup: Setup, subject: Subject) -> Span:
    """The chosen range, unless that is too narrow or leaves the point out."""
    chosen = calculus.ordered(*chosen_span(setup, subject))
    point = [point_of(setup, place).number.value for place in subject.point]
    if subject is settings.DOWNHILL:  # The walk heads back to the chosen range.
        return calculus.widened_to(chosen, point)
    if subject is settings.PREDICT:  # It needs room to run.
        return calculus.showing(chosen, [*point, point[0] + (chosen[1] - chosen[0]) / 10])
    # The gradient's arrow needs room on every side.
    return calculus.showing(chosen, point, margin=0.1 if subject is settings.PARTIAL else 0)


def stepped_subject(setup: Setup) -> settings.Stepped:
    return settings.DOWNHILL if setup[settings.DIRECTION] == "downhill" else settings.PREDICT


def loss_of(setup: Setup) -> LossScene:
    regression, index, loss = setup.regression, setup[settings.COEFFICIENT], setup[settings.LOSS]
    index = index if index < regression.size else 0
    cut = setup.remember(
        "loss slice", (regression, index, loss), lambda: calculus.LossSlice(regression, index, loss)
    )
    view = DataView(setup.dataset, regression.degree)
    return LossScene(cut, view, parameter_names(regression.fit)[index], loss)


def scene(setup: Setup) -> Scene:
    view = setup[settings.VIEW]
    if view == "loss":
        loss, taped = loss_of(setup), None
        if setup[settings.TAPE] and not load_tensorflow():
            taped = setup.remember("loss tape", loss.cut, lambda: loss.cut.slope_by_tape(loss.changes))
        return loss.build(setup[settings.PLACE], taped)
    stepped = stepped_subject(setup)
    subject = {"secant": settings.SECANT, "partial": settings.PARTIAL}.get(view, stepped)
    f, shown = function_of(setup, subject), shown_span(setup, subject)
    points = [point_of(setup, place) for place in subject.point]
    values, names = [point.number.value for point in points], [point.name for point in points]
    if view == "secant":
        step = setup[settings.SWEEP_STEP] if setup[settings.PLAY] == "sweep" else None
        return SecantScene(f, shown, values[0], setup[settings.SIDE], step, names[0]).build()
    if view == "partial":
        return PartialScene(f, shown, values, flat_point_of(setup)[0], names).build()
    if subject is settings.DOWNHILL:
        return downhill_scene(f, shown, values[0], setup[stepped.step])
    return prediction_scene(f, shown, values[0], setup[stepped.step], names[0])


def flat_point_of(setup: Setup) -> tuple[Array | None, Message | None]:
    f = function_of(setup, settings.PARTIAL)
    return setup.remember("flat point", [f], lambda: calculus.flat_point(f) or (None, None))
