"""The fit in numbers, and what became of the visitor's rows."""

import streamlit as st

from core import Message
from core.common.formatting import format_number
from core.common.time_axis import unit_name
from core.fitting.equations import MOST_DIGITS, Notation
from ui.app import controls
from ui.app.data import reading
from ui.app.data.row_choice import row_controls
from ui.data.attempt import BROUGHT, Attempt
from ui.data.dataset import Dataset, short_name
from ui.scenes.figures.equations import term_names
from ui.scenes.fit_model import ShownFit, shown_test_loss
from ui.translation import tr, tr_markdown

_MOST_RANGES = 500


def coefficient_table(model: ShownFit) -> None:
    dataset, fit = model.dataset, model.fit
    notation = Notation(fit, dataset.x, dataset.y, digits=6)
    rows = [
        [_term_label(dataset, term, index - fit.intercept), value, format_number(error, 3)]
        for index, (term, value, error) in enumerate(
            zip(term_names(dataset, fit), notation.numbers, fit.standard_errors, strict=True)
        )
    ]
    with st.container(key="coefficients"):
        controls.table([tr("term"), tr("coefficient"), tr("standard error")], rows)
    if notation.needs > MOST_DIGITS:
        st.caption(tr("These terms cancel too much to calculate with."))


def _term_label(dataset: Dataset, term: str, column: int) -> str:
    if not term:
        return tr("intercept")
    if column >= len(dataset.x_names):
        return term
    name = short_name(dataset.x_names[column])
    if time := dataset.x_times.get(column):
        name = tr("{unit} since {start}", unit=unit_name(time.unit), start=time.write(0))
    return term if name == term else f"{term}: {name}"


def held_out_sentence(model: ShownFit) -> str:
    """As Markdown."""
    trial = model.trials[model.fit.degree - 1]
    text = tr(
        "Loss: **{training}** on the {n} training points, **{test}** on the {held} test points.",
        training=format_number(trial.training_loss),
        test=format_number(shown_test_loss(trial)),
        n=f"{model.fit.n:,}",
        held=f"{model.is_test.sum():,}",
    )
    if len(model.trials) == 1:
        return text
    # Where the points lie on a curve, higher degrees differ only by rounding.
    least = min(each.test_loss for each in model.trials) + 1e-20 * float(model.dataset.y.var())
    best = next(each for each in model.trials if each.test_loss <= least)
    return text + " " + tr("Degree {degree} predicts the test points best.", degree=best.fit.degree)


def show_table(attempt: Attempt) -> None:
    # These bring in Arrow, which a visitor without a file never needs.
    from core.tables import ENCODINGS
    from ui.data.preview import preview

    if table := attempt.table:
        reading.name_controls(attempt)
        st.html(preview(attempt, first=6))
        chosen = dict.fromkeys(attempt.chosen)
        notes = [*table.notes, *(note for column in chosen for note in table.read(column).notes)]
        if table.encoding and not table.encoding.startswith("utf"):
            notes.append(Message("The text is read as {encoding}.", encoding=ENCODINGS[table.encoding]))
        if table.sideways:
            notes.append(Message("Each row of the file is read as a column."))
        if notes:
            st.caption(" ".join(map(tr_markdown, notes)))
    _show_rows(attempt)
    # Another layout would put other cells under the corrections.
    if attempt.reading.get("typed") or attempt.file.origin != BROUGHT:
        return
    with (
        st.expander(tr("Read the file another way")),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        reading.layout_controls(attempt)


def _show_rows(attempt: Attempt) -> None:
    groups = attempt.points.left_out if attempt.points else []
    if attempt.table is None:
        return
    with st.expander(tr("Leave out or put back rows")), st.container(key="left-out"):
        row_controls(attempt)
        rows = [
            [tr(group.reason), f"{len(group.rows):,}", reading.row_ranges(group.rows.tolist(), _MOST_RANGES)]
            for group in groups
        ]
        if rows:
            controls.table([tr("why"), tr("how many"), tr("rows")], rows)
