import pytest
from streamlit.testing.v1 import AppTest

from core import least_squares
from tests.ui.widgets import widget
from ui.scenes.figures.equations import r_squared


def test_the_reveal_ends_on_the_best_line(open_page, scenes, text_at):
    scene = scenes(open_page("residuals"))[0]
    assert "0.61x" not in text_at(scene, "readouts", 0)
    assert text_at(scene, "readouts") == "y = 0.61x + 3.2 · R² = 0.7523 Σr² = 90.284 · best possible 90.284"


def test_the_degree_is_selectable(open_page, scenes, text_at):
    app = open_page("residuals")
    widget(app.number_input, "model.degree").set_value(2).run()
    assert "y = 0.0120292x² + 0.61x + 2.75682" in text_at(scenes(app)[0], "readouts")


def test_the_closed_form_uses_the_datas_own_sums(open_page):
    app = open_page("residuals")
    app.session_state["fold-closed-form"] = True
    formulas = " ".join(formula.value for formula in app.run().latex)
    assert r"\frac{449.47368}{736.84211}=0.61" in formulas
    assert r"\begin{bmatrix}20&0\\0&736.84211\end{bmatrix}" in formulas


def test_the_running_sum_ends_on_the_sum_of_squares(open_page):
    app = open_page("residuals", {"residuals.table": "best"})
    app.session_state["fold-rows"] = True
    assert app.run().dataframe[0].value["running sum"].iloc[-1] == pytest.approx(90.2842105263)


@pytest.mark.parametrize(
    ("source", "words"), [("a", "b = mean(y) = 3.2"), ("a_shifted", "(0.61)·(10) = −2.9")]
)
def test_when_b_is_the_mean_of_y(open_page, source, words):
    app = open_page("residuals", {"data.source": source, "residuals.means": True})
    assert any(words in text.value for text in app.markdown)


def test_without_an_intercept_my_line_cannot_beat_the_best(open_page, scenes, text_at):
    scene = scenes(open_page("residuals", {"model.intercept": False, "residuals.handles": [0.1, 0.8]}))[0]
    mine, best = (float(text_at(scene, "readouts", frame).split("Σr² = ")[1].split()[0]) for frame in (0, -1))
    assert mine > best
    assert "(uncentred)" in text_at(scene, "readouts")


@pytest.mark.parametrize(
    ("miss", "shown"),
    [(0, "1"), (1e-16, "1"), (0.003, "0.9999"), (0.001, "0.99999"), (1e-10, "0.999999999999999…")],
)
def test_r_squared_is_one_only_for_a_perfect_fit(miss, shown):
    # Σr² is about 4·miss², and y varies by 0.45.
    y = [0.1 + miss, 0.4 - miss, 0.7 - miss, 1.0 + miss]
    assert r_squared(least_squares([0, 1, 2, 3], y)) == f"R² = {shown}"


def edit(settings, steps):
    """Each step is a language to change to, or an event's type, index and the step whose scene it is on."""
    import streamlit as st

    from ui.app import session
    from ui.app.data.choice import current_setup
    from ui.app.residuals import editing
    from ui.player import Event
    from ui.scenes.guess import guess_of, points_id
    from ui.settings.app import LANGUAGE

    def scene():
        return points_id(current_setup()), guess_of(current_setup())

    st.session_state["settings"] = settings
    seen = [scene()]
    for step in steps:
        if isinstance(step, str):
            session.put(LANGUAGE, step)
        else:
            kind, index, made_on = step
            name, guess = seen[made_on]
            editing.handle(Event(kind, "add" if kind == "click" else name, index, 1, 2, True), guess)
        seen.append(scene())
    st.session_state["drawn"] = [list(zip(each.view.x, each.view.y, strict=True)) for _, each in seen]
    st.session_state["can undo"] = editing.can_undo()


def after(settings, *steps):
    app = AppTest.from_function(edit, args=(settings, steps), default_timeout=60).run()
    assert not app.exception
    return app.session_state


def test_an_edit_changes_no_other_point_of_a_sample():
    steps = [("click", 0, 0), ("remove", 7, 1), ("drag", 300, 2)]
    first, added, removed, moved = after({"data.source": "batches"}, *steps)["drawn"]
    assert len(first) == 500
    assert added == [*first, (1, 2)]
    assert removed == added[:7] + added[8:]
    assert moved == [*removed[:300], (1, 2), *removed[301:]]


def test_events_made_before_a_removal_are_ignored():
    state = after({}, ("remove", 3, 0), ("drag", 19, 0), ("remove", 5, 0), ("click", 0, 0), ("drag", 4, 1))
    assert state["settings"]["edits.points"] == [["remove", 3], ["add", 1, 2], ["move", 4, 1, 2]]


def test_undo_survives_a_change_of_language():
    assert after({}, ("click", 0, 0), "zh-TW")["can undo"]
