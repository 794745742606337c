"""Predicting at a typed x."""

import re

import numpy as np
import streamlit as st

from core import InputError
from core.common.arrays import Array
from core.common.formatting import digits_beside, format_number
from core.common.time_axis import TimeAxis
from ui.app import controls, session
from ui.data.dataset import short_name
from ui.scenes.fit_model import Prediction, ShownFit, fitted_range, prediction_of, typed_x
from ui.scenes.setup import Setup
from ui.settings.fitting import LONGEST_VALUE, PREDICT_AT
from ui.translation import tr, tr_markdown


def _written(value: float, column: Array, time: TimeAxis | None) -> str:
    """With the digits that tell the column's values apart, however far from 0 they all lie."""
    if time and abs(value) < 1e9:
        return time.write_unmistakably(value)
    spread = np.ptp(column[:: -(-len(column) // 1000)])
    return format_number(value, max(6, digits_beside(column[0], spread, 4)))


def prediction_controls(setup: Setup, model: ShownFit) -> None:
    dataset = model.dataset
    count = len(dataset.x_names)
    texts = typed_x(setup)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="prediction"):
        for column, name in enumerate(dataset.x_names):

            def changed(text: str, column: int = column) -> None:
                session.put(PREDICT_AT, [*texts[:column], text, *texts[column + 1 :]])

            values = dataset.x.reshape(-1, count)[:, column]
            example = _written(values[0], values, dataset.x_times.get(column))
            st.text_input(
                tr_markdown("Predict at {name}", name=short_name(name)),
                max_chars=LONGEST_VALUE,
                placeholder=tr("such as {value}", value=example),
                width="stretch" if count == 1 else 160,
                **controls.bound(f"predict-{column}", texts[column], changed, in_view=True),
            )
    try:
        prediction = prediction_of(setup)
    except InputError as error:
        st.error(tr_markdown(error.message))
        return
    if prediction is None:
        return
    _report(model, prediction)
    for column, (text, x) in enumerate(zip(texts, prediction.x, strict=True)):
        read = _written(x, dataset.x.reshape(-1, count)[:, column], dataset.x_times.get(column))
        if read != text.strip() and not re.fullmatch(r"[-+\d.eE\s]+", text):
            st.caption(tr_markdown("“{text}” is read as {value}.", text=text, value=read))


def _report(model: ShownFit, prediction: Prediction) -> None:
    dataset = model.dataset
    value = _written(prediction.y, dataset.y, dataset.y_time)
    answer = tr_markdown("Predicted {name}: **{value}**", name=short_name(dataset.y_name), value=value)
    if not prediction.outside:
        st.success(answer)
        return
    column = prediction.outside[0]
    values = dataset.x.reshape(len(dataset.y), -1)[:, column]
    low, high = (_written(ends[column], values, dataset.x_times.get(column)) for ends in fitted_range(model))
    warning = tr_markdown(
        "This is extrapolation: the fit has only seen {name} from {low} to {high}.",
        name=short_name(dataset.x_names[column]),
        low=low,
        high=high,
    )
    st.warning(f"{answer}  \n{warning}")
