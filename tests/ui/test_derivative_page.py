"""The derivative page's scenes and controls, without a browser."""

import base64
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core import Regression, parse_function
from core.calculus.loss_slice import LossSlice
from ui.data import Dataset
from ui.derivative import settings
from ui.derivative.loss_scene import LossScene
from ui.derivative.partial_scene import PartialScene
from ui.derivative.secant_scene import SecantScene
from ui.derivative.steps_scene import downhill_scene, prediction_scene
from ui.figures.data import DataView
from ui.player.payload import encode

VIEWS = {
    settings.SECANT: {},
    settings.PREDICT: {"derivative.view": "steps"},
    settings.DOWNHILL: {"derivative.view": "steps", "derivative.direction": "downhill"},
    settings.PARTIAL: {"derivative.view": "partial"},
}


def reading(scene, markup, **at):
    """The text of some read-outs, with the dials where the scene starts them unless given."""
    at = {"frame": scene["startFrame"], **{dial["name"]: dial["start"] for dial in scene["dials"]}, **at}
    for number, slot in enumerate(scene["texts"]):
        texts = slot["values"].split("|") if isinstance(slot["values"], str) else slot["values"]
        text = np.reshape(texts, slot["shape"])[tuple(at[dial] for dial in slot["by"])]
        markup = markup.replace(f"<span data-slot={number}></span>", text)
    return markup.replace("<b>", "").replace("</b>", "")


def readouts(scene, **at):
    return reading(scene, scene["readouts"], **at)


def channel(scene, mark_id, name):
    (mark,) = (mark for panel in scene["panels"] for mark in panel["marks"] if mark.get("id") == mark_id)
    array = scene["arrays"][mark["channels"][name]]
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"]).reshape(*array["shape"], -1)


def test_it_opens_on_the_parabola(open_page, scenes):
    app = open_page("derivative")
    (scene,) = scenes(app)
    assert "5.25 ÷ 1.5 = 3.5" in readouts(scene)
    assert "= 2.001" in readouts(scene, frame=-1)
    assert "f′(1) = 2" in readouts(scene)
    assert "<td>3</td><td>2.1</td><td>2.01</td>" in reading(scene, scene["details"])
    assert "2 x + h" in app.latex[0].value


@pytest.mark.parametrize(
    ("subject", "name"),
    [
        pytest.param(subject, name, id=f"{subject.view}-{name}")
        for subject in VIEWS
        for name in subject.examples
    ],
)
def test_every_example_draws(open_page, scenes, subject, name):
    app = open_page("derivative", VIEWS[subject] | subject.preset(name))
    assert not app.error
    assert app.selectbox[0].value == name
    assert len(scenes(app)[0]["panels"]) >= 2


@pytest.mark.parametrize(
    ("formula", "x", "reason"),
    [
        ("|x|", 0, "a corner"),
        ("1/x", 0, "runs off to infinity"),
        ("√x", 0, "the curve ends here"),
        ("∛x", 0, "tangent is vertical"),
        ("ln x", -1, "outside the domain"),
        ("floor(10x)", 0.3, "jumps"),
    ],
)
def test_no_slope_is_made_up(formula, x, reason):
    scene = json.loads(encode(SecantScene(parse_function(formula), (-3, 3), x, "both", None).build()))
    assert reason in readouts(scene)
    assert "tangent slope" not in readouts(scene)
    assert np.isnan(channel(scene, "tangent", "y")[scene["dials"][0]["start"]]).all()


def test_the_zoomed_curve_becomes_its_tangent():
    scene = json.loads(encode(SecantScene(parse_function("sin x"), (-3, 3), 1, "right", None).build()))
    zoomed = channel(scene, "zoomed", "y")[:, scene["dials"][0]["start"]]
    tangent = channel(scene, "zoomed-tangent", "y")[scene["dials"][0]["start"]]
    gaps = np.abs(zoomed - np.linspace(*tangent, zoomed.shape[1])).max(axis=1)
    assert gaps[0] > 0.3
    assert gaps[-1] < 1e-3


def test_a_slip_keeps_the_last_picture_and_names_its_place(open_page, scenes):
    app = open_page("derivative")
    app.text_input[0].set_value("x^3").run()
    before = scenes(app)
    app.text_input[0].set_value("x^3 + <b>").run()
    assert "character 7" in app.error[0].value
    assert app.text_input[0].value == "x^3 + <b>"
    assert scenes(app) == before


def test_a_link_with_a_bad_formula_and_a_backwards_range_still_draws(open_page, scenes):
    app = open_page("derivative", {"derivative.secant_formula": "9^9^9^9", "derivative.secant_from": 5})
    assert "too large" in app.error[0].value
    assert scenes(app)[0]["dials"][0]["positions"][0] == 3


def test_a_large_step_drifts_and_a_small_one_is_slow():
    fall = parse_function("s(t) = ½·9.8t²")
    large, small = (json.loads(encode(prediction_scene(fall, (0, 4), 0, t))) for t in (1, 0.1))
    assert "true value 78.4 · off by 19.6" in readouts(large)
    assert "true value 78.4 · off by 1.96" in readouts(small)
    assert small["times"][-1] > 3 * large["times"][-1]


def test_a_prediction_starts_where_there_is_a_slope():
    scene = json.loads(encode(prediction_scene(parse_function("ln x"), (0, 4), 0, 0.5)))
    assert channel(scene, "trail", "x")[0] == pytest.approx(0.2)


@pytest.mark.parametrize(("t", "words"), [(0.5, "die away"), (0.8, "to the right"), (1.5, "too long")])
def test_downhill_says_what_a_step_did(t, words):
    scene = json.loads(encode(downhill_scene(parse_function("x²"), (-3, 3), 2, t)))
    assert words in readouts(scene, frame=1)


def test_partial_derivatives_of_the_worked_example(open_page, scenes):
    app = open_page("derivative", {"derivative.view": "partial"})
    (scene,) = scenes(app)
    assert "f(4, 2) = 187" in readouts(scene)
    assert "(64, 37)" in readouts(scene)
    assert "(3.667, −6.667), but that is a saddle" in app.caption[-1].value
    column, row = (dial["start"] for dial in scene["dials"])
    tip = [channel(scene, "gradient", name)[row, column, 0] for name in ("x_end", "y_end")]
    assert (tip[1] - 2) / (tip[0] - 4) == pytest.approx(37 / 64, rel=1e-5)


def test_the_three_slopes_of_the_loss_agree(open_page, scenes):
    pytest.importorskip("tensorflow")
    chosen = {"derivative.view": "loss", "derivative.loss": "half_sse", "derivative.tape": True}
    (scene,) = scenes(open_page("derivative", chosen))
    # From a = 0 on data A, a step at rate 0.0025 reaches 1.12368421, so the slope is −449.47368.
    text = readouts(scene, frame=-1)
    assert "secant slope −449.47" in text
    assert text.count("−449.47368") == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "formula",
    ["0", "x", "√(-1-x²)", "e^(x^6)", "-e^(e^(9x))", "1e-99x²", "tan(9x)", "x^x", "sin(1/x)", "1e99+x"],
)
def test_awkward_functions_draw_in_every_view(formula):
    f, surface = parse_function(formula), parse_function(f"({formula})(y+1)")
    built = [
        SecantScene(f, (-3, 3), 1, "both", 0.5).build(),
        prediction_scene(f, (-3, 3), -3, 0.5),
        downhill_scene(f, (-3, 3), 1, 0.1),
        PartialScene(surface, (-3, 3), (1, 1), None).build(),
    ]
    for scene in built:
        for panel in json.loads(encode(scene))["panels"]:
            layout = json.loads(panel["figure"])["layout"]
            low, high = layout.get("scene", {}).get("zaxis", layout.get("yaxis"))["range"]
            assert low < high


def test_the_settings_cost_other_pages_no_sympy():
    check = "import sys, ui.derivative.settings; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[2]).returncode == 0


@pytest.mark.parametrize(
    "chosen",
    [
        {"data.source": "iris_plane", "derivative.coefficient": 2},
        {"data.source": "wave", "model.degree": 9, "derivative.coefficient": 9},
        {"data.source": "batches", "derivative.coefficient": 0},
        {"model.intercept": False, "derivative.coefficient": 7},
    ],
)
def test_the_secant_meets_the_formula_on_any_data(open_page, scenes, chosen):
    (scene,) = scenes(open_page("derivative", {"derivative.view": "loss", **chosen}))
    start = scene["dials"][0]["start"]
    secant, tangent = channel(scene, "secant", "y")[-1, start], channel(scene, "tangent", "y")[start]
    assert np.diff(secant) == pytest.approx(np.diff(tangent), rel=1e-3)
    assert np.diff(tangent) < 0


@pytest.mark.parametrize(("rise", "name"), [(3, "Δa"), (0, "a")])
def test_the_loss_on_timestamps_has_slope_zero_at_the_best_fit(rise, name):
    dataset = Dataset(1.7e9 + 60 * np.arange(5.0), rise * np.arange(5.0))
    cut = LossSlice(Regression(dataset.x, dataset.y), 1, "mse")
    scene = json.loads(encode(LossScene(cut, DataView(dataset, 1), "a", "mse").build(0, None)))
    assert scene["dials"][0]["title"] == name
    assert "by the formula 0<" in readouts(scene)
