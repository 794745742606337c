"""What the pages print gives the curve back, and shows no rounding noise."""

import re

import numpy as np
import pytest

from core import Objective, Plan, Regression, Runner, descend_on
from tests.core.test_equations import allowance, awkward_data
from tests.printed import height, number
from ui.data.samples import SAMPLES
from ui.scenes.figures.equations import run_equations
from ui.settings.fitting import HOLD_OUT

NOISE = re.compile(r"×10⁻(¹[³-⁹]|[²³][⁰¹²³⁴⁵⁶⁷⁸⁹])")
LIFE = SAMPLES["life"].load()


def equation_in(text):
    return re.search(r"y = .*?(?= · | [LΣ]| This|$)", text)[0]


def points(x, y):
    return {"data.source": "points", "data.points": np.column_stack([x, y]).tolist()}


@pytest.mark.parametrize("seed", range(40))
def test_every_frame_of_a_descent_gives_its_curve_back(seed):
    x, y, degree, intercept = awkward_data(seed)
    objective = Objective(Regression(x, y, degree, intercept), standardize=seed % 4 > 0)
    run = descend_on(objective, Runner("momentum"), Plan(200))
    steps = np.array([0, 1, 2, 5, 20, 60, 200])
    for equation, point in zip(run_equations(objective, run, steps), run.points[steps], strict=True):
        curve = objective.design(x) @ point
        printed = [float(height(equation, row)) for row in x.reshape(len(x), -1).tolist()]
        assert printed == pytest.approx(curve, rel=0, abs=allowance(curve, y, 4)), equation


@pytest.mark.parametrize(
    ("source", "degree"), [("a", 1), ("a", 2), ("life", 1), ("life", 3), ("iris_plane", 1)]
)
def test_the_best_fit_and_a_finished_descent_read_the_same(open_page, scenes, text_at, source, degree):
    settings = {"data.source": source, "model.degree": degree, "descent.steps": 3000}
    found = {}
    for page in ("data", "residuals", "descent"):
        scene = scenes(open_page(page, settings))[0]
        found[page] = equation_in(text_at(scene, "readouts") + " · " + text_at(scene, "details"))
    assert found["data"] == found["descent"]
    # The residuals page has the same form, with one more digit.
    short, long = (re.split(r"([\d.]+)", found[page]) for page in ("data", "residuals"))
    assert short[::2] == long[::2]
    assert [*map(float, short[1::2])] == pytest.approx([*map(float, long[1::2])], rel=6e-5)


@pytest.mark.parametrize("degree", [3, 8])
def test_life_expectancy(open_page, scenes, text_at, degree):
    app = open_page("data", {"data.source": "life", "model.degree": degree})
    scene = scenes(app)[0]
    equation = equation_in(text_at(scene, "readouts" if degree == 3 else "details"))
    fitted = np.polynomial.Polynomial.fit(LIFE.x, LIFE.y, degree)(LIFE.x)
    assert [float(height(equation, [year])) for year in LIFE.x] == pytest.approx(fitted, abs=0.04)
    table = next(each.proto.body for each in app.get("html") if "standard error" in each.proto.body)
    coefficients = [number(cell) for cell in re.findall("<td>(.*?)</td>", table)[1::3]]
    by_table = float(sum(value * 2007**power for power, value in enumerate(coefficients)))
    warned = any("cancel too much" in caption.value for caption in app.caption)
    assert (by_table == pytest.approx(fitted[-1], abs=0.001)) != warned


@pytest.mark.parametrize("page", ["data", "residuals"])
def test_an_equation_that_cannot_give_the_fit_back_is_not_shown(open_page, scenes, text_at, page):
    settings = points(np.logspace(0, 3, 20), np.sin(np.arange(20) ** 2)) | {"model.degree": 15}
    assert "No equation can be shown" in text_at(scenes(open_page(page, settings))[0], "details")


def test_my_line_is_written_in_the_same_form_as_the_best(open_page, scenes, text_at):
    scene = scenes(open_page("residuals", {"data.source": "life", "model.degree": 3}))[0]
    for frame in (0, 12, -1):
        text = text_at(scene, "readouts", frame)
        sse = sum((y - height(equation_in(text), [x])) ** 2 for x, y in zip(LIFE.x, LIFE.y, strict=True))
        assert "(x − 1980)" in text or frame == 0
        assert sse == pytest.approx(float(re.search(r"Σr² = (\S+)", text)[1]), rel=0.005)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shape", [lambda x: 0.3 * x, lambda x: x * x, lambda x: 0.1 + 0 * x])
def test_a_step_shows_no_rounding_noise(open_page, scenes, text_at, standardize, shape):
    x = np.linspace(-1.1, 1.1, 7)
    settings = points(x, shape(x)) | {"descent.standardize": standardize, "descent.steps": 3000}
    scene = scenes(open_page("descent", settings))[0]
    for frame in (0, 1, 2, -1):
        text = text_at(scene, "readouts", frame) + text_at(scene, "details", frame)
        assert not NOISE.search(text), text
    assert ("(x − 0)" in text) == standardize


def test_really_small_numbers_stay(open_page, scenes, text_at):
    x = np.array([1.0, 2, 4]) * 1e-18
    scene = scenes(open_page("descent", points(x, 3 * x + 1e-20) | {"descent.standardize": True}))[0]
    assert "y = 3x + 1×10⁻²⁰" in text_at(scene, "readouts")
    assert "(x − 2.33333×10⁻¹⁸)" in text_at(scene, "details")
    assert "(0)" not in text_at(scene, "details", 0)


def test_points_on_the_line_leave_no_residuals(open_page):
    x = np.linspace(-0.7, 1.4, 7)
    app = open_page("residuals", points(x, 0.3 * x) | {"residuals.table": "best"}, state={"fold-rows": True})
    assert not app.dataframe[0].value["r = y − ŷ"].any()


def test_held_out_points_on_the_line_have_no_loss(open_page):
    x = np.linspace(-0.7, 1.4, 17)
    app = open_page("data", points(x, 0.3 * x + 0.1) | {HOLD_OUT.id: True})
    assert any(caption.value.count("**0**") == 2 for caption in app.caption)


def test_the_intercept_adds_up_where_its_terms_cancel(open_page):
    x = np.array([2015.0, 2016, 2019])
    app = open_page("residuals", points(x, x / 3 + 0.01234) | {"residuals.means": True})
    sentence = next(text.value for text in app.markdown if "a·mean(x)" in text.value)
    mean_y, a, mean_x, b = map(
        number, re.search(r"= (\S+) − \((\S+)\)·\((\S+)\) = (\S+)\.$", sentence).groups()
    )
    assert float(mean_y - a * mean_x) == pytest.approx(float(b), rel=0.005)


def test_a_prediction_tells_far_off_values_apart(open_page):
    x = 1.7e12 + np.array([0.0, 1000, 2000])
    app = open_page(
        "data", points(x, 1e7 + np.array([0.1, 0.2, 0.3])) | {"fitting.predict_at": ["1700000003000"]}
    )
    assert "10000000.4" in app.warning[0].value
    assert "from 1700000000000 to 1700000002000" in app.warning[0].value
