"""Predicting at a typed x."""

import re
from dataclasses import dataclass

import numpy as np
import streamlit as st

from core import InputError
from core.common.arrays import Array
from core.common.formatting import digits_beside, format_number
from core.common.time_axis import TimeAxis
from core.fitting.equations import predictions
from ui import controls
from ui.data.dataset import short_name
from ui.translation import tr, tr_markdown

from .model import ShownFit
from .settings import LONGEST_VALUE, PREDICT_AT


@dataclass(frozen=True)
class Prediction:
    x: Array  # one value for each column
    y: float
    outside: list[int]  # the columns in which x lies beyond the points that were fitted


def predict(model: ShownFit, texts: list[str]) -> Prediction:
    from core.tables import read_value  # Arrow is loaded only once something is typed

    dataset = model.dataset
    columns, conventions = dataset.x.reshape(len(dataset.y), -1).T, dict(enumerate(dataset.x_conventions))
    x = np.array(
        [
            read_value(
                text, columns[at], dataset.x_names[at], dataset.x_times.get(at), conventions.get(at, {})
            )
            for at, text in enumerate(texts)
        ]
    )
    y = float(predictions(model.fit, x[None, :])[0][0])
    if not abs(y) < 1e300:
        raise InputError("The prediction there is too large to hold.")
    low, high = _reach(model)
    return Prediction(x, y, np.flatnonzero((x < low) | (x > high)).tolist())


def _reach(model: ShownFit) -> tuple[Array, Array]:
    fitted = model.dataset.x.reshape(len(model.is_test), -1)
    fitted = fitted[~model.is_test] if model.trials else fitted
    return fitted.min(axis=0), fitted.max(axis=0)


def _written(value: float, column: Array, time: TimeAxis | None) -> str:
    """With the digits that tell the column's values apart, however far from 0 they all lie."""
    if time and abs(value) < 1e9:
        return time.write_unmistakably(value)
    spread = np.ptp(column[:: -(-len(column) // 1000)])
    return format_number(value, max(6, digits_beside(column[0], spread, 4)))


def prediction_controls(model: ShownFit) -> Prediction | None:
    dataset = model.dataset
    count = len(dataset.x_names)
    texts = (PREDICT_AT.get() + [""] * count)[:count]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="prediction"):
        for column, name in enumerate(dataset.x_names):

            def changed(text: str, column: int = column) -> None:
                PREDICT_AT.set([*texts[:column], text, *texts[column + 1 :]])

            values = dataset.x.reshape(-1, count)[:, column]
            example = _written(values[0], values, dataset.x_times.get(column))
            st.text_input(
                tr_markdown("Predict at {name}", name=short_name(name)),
                max_chars=LONGEST_VALUE,
                placeholder=tr("such as {value}", value=example),
                width="stretch" if count == 1 else 160,
                **controls.bound(f"predict-{column}", texts[column], changed, in_view=True),
            )
    if not all(text.strip() for text in texts):
        return None
    try:
        prediction = predict(model, texts)
    except InputError as error:
        st.error(tr_markdown(error.message))
        return None
    _report(model, prediction)
    for column, (text, x) in enumerate(zip(texts, prediction.x, strict=True)):
        read = _written(x, dataset.x.reshape(-1, count)[:, column], dataset.x_times.get(column))
        if read != text.strip() and not re.fullmatch(r"[-+\d.eE\s]+", text):
            st.caption(tr_markdown("“{text}” is read as {value}.", text=text, value=read))
    return prediction


def _report(model: ShownFit, prediction: Prediction) -> None:
    dataset = model.dataset
    value = _written(prediction.y, dataset.y, dataset.y_time)
    answer = tr_markdown("Predicted {name}: **{value}**", name=short_name(dataset.y_name), value=value)
    if not prediction.outside:
        st.success(answer)
        return
    column = prediction.outside[0]
    values = dataset.x.reshape(len(dataset.y), -1)[:, column]
    low, high = (_written(ends[column], values, dataset.x_times.get(column)) for ends in _reach(model))
    warning = tr_markdown(
        "This is extrapolation: the fit has only seen {name} from {low} to {high}.",
        name=short_name(dataset.x_names[column]),
        low=low,
        high=high,
    )
    st.warning(f"{answer}  \n{warning}")
