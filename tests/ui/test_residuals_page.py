import pytest

from tests.ui.widgets import widget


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
