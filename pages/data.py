"""Your data: any table, its fit with standard errors, a prediction, and a test on points held out."""

import streamlit as st

from core import InputError, Message
from ui.app import controls, player, session, shell
from ui.app.data import inputs, own, reading
from ui.app.data.choice import current_data, current_scene, current_setup
from ui.app.data.picker import picker
from ui.app.fitting import report
from ui.app.fitting.prediction import prediction_controls
from ui.player import Event
from ui.scenes.fit_model import fit_of
from ui.settings.data import DEGREE, INTERCEPT
from ui.settings.fitting import HOLD_OUT, SPLIT_SEED, TEST_PERCENT
from ui.translation import tr, tr_markdown

with shell.enter(Message("Fit your own data")):
    picker(with_own_controls=False)

attempt, dataset = own.at_hand(), current_data()
with controls.bar():
    inputs.uploader("page")
    inputs.paste_menu()
    if attempt:
        reading.sheet_control(attempt, 130)
    if attempt and attempt.table:
        reading.column_controls(attempt)
    else:
        st.caption(tr("CSV, text or Excel, just as it was saved. It becomes the data of every page."))
    controls.integer(DEGREE, tr("Degree"), width=130, disabled=dataset.x.ndim > 1)
    with st.popover(tr("Model"), icon=":material/tune:", key="model-menu"), st.container(width=340):
        if attempt:
            reading.more_columns_control(attempt)
            reading.time_unit_control(attempt)
        controls.toggle(INTERCEPT, tr("Intercept"))
        if session.get(HOLD_OUT):
            controls.slider(TEST_PERCENT, tr("Share held out"), format="%d%%")
            controls.integer(SPLIT_SEED, tr("Seed of the split"))

with st.container(gap="xsmall", key="reading"):
    if attempt:
        reading.problem_notice(attempt)
        reading.question_controls(attempt)
        if attempt.problem:
            report.show_table(attempt)

figures, numbers = st.columns([2.4, 1], gap="medium")
results, test = numbers.container(gap="xsmall", key="results"), numbers.container(gap="xsmall")
with test:
    controls.toggle(HOLD_OUT, tr("Hold out points to test for overfitting"))
try:
    model = fit_of(setup := current_setup())
except InputError as error:
    figures.error(tr_markdown(error.message), icon=":material/error:")
else:
    with results:
        report.coefficient_table(model)
        prediction_controls(setup, model)
    if model.trials:
        test.caption(report.held_out_sentence(model))

    def choose_degree(event: Event) -> None:
        session.put(DEGREE, min(max(round(event.x), 1), len(model.trials) or 1))

    with figures:
        player.show(current_scene(), "data", choose_degree)

if attempt and attempt.points:
    with st.container(horizontal=True, vertical_alignment="center", key="rows-used"):
        st.markdown(reading.rows_used(attempt))
        reading.totals_control(attempt)
    report.show_table(attempt)
elif dataset.credit:
    st.caption(tr_markdown(dataset.credit))

editor = controls.fold(tr("Type or edit the values"), "editor")
if editor.open:
    from ui.app.fitting.editor import show_editor  # it brings in Arrow and pandas

    with editor:
        show_editor()
