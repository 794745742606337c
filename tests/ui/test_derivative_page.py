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
from core.functions import parse_number
from tests.ui.widgets import widget
from ui.data.dataset import Dataset
from ui.player.payload import encode
from ui.scenes.derivative.loss import LossScene
from ui.scenes.derivative.partial import PartialScene
from ui.scenes.derivative.secant import SecantScene
from ui.scenes.derivative.steps import downhill_scene, prediction_scene
from ui.scenes.figures.basics import span
from ui.scenes.figures.data import DataView
from ui.settings import derivative as settings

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
    mark = next(mark for panel in scene["panels"] for mark in panel["marks"] if mark.get("id") == mark_id)
    array = scene["arrays"][mark["channels"][name]]
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"]).reshape(*array["shape"], -1)


def test_it_opens_on_the_parabola(open_page, scenes):
    app = open_page("derivative")
    (scene,) = scenes(app)
    assert "5.25 ÷ 1.5 = 3.5" in readouts(scene)
    assert "= 2.001" in readouts(scene, frame=-1)
    assert "f′(1) = 2" in readouts(scene)
    assert "<td>3</td><td>2.1</td><td>2.01</td>" in reading(scene, scene["details"])
    assert "2 x + h" in app.latex[1].value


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
    chosen = {"derivative.secant_formula": "9^9^9^9", "derivative.secant_from": 5, "derivative.secant_x": 4}
    app = open_page("derivative", chosen)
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
    assert "no slope at 0, so the prediction starts from 0.2" in readouts(scene)


@pytest.mark.parametrize(("t", "words"), [(0.5, "die away"), (0.8, "to the right"), (1.5, "too long")])
def test_downhill_says_what_a_step_did(t, words):
    scene = json.loads(encode(downhill_scene(parse_function("x²"), (-3, 3), 2, t)))
    assert words in readouts(scene, frame=1)


@pytest.mark.parametrize(
    ("formula", "shown", "start", "t"), [("e^x + x²", (-3, 12), 12, 1e-4), ("cos x", (-9, 9), 1, 0.5)]
)
def test_only_a_small_slope_is_called_about_zero(formula, shown, start, t):
    scene = json.loads(encode(downhill_scene(parse_function(formula), shown, start, t)))
    slopes = parse_function(formula).derivative()(channel(scene, "trail", "x").ravel())
    for frame, slope in enumerate(slopes):
        assert "about 0" not in readouts(scene, frame=frame) or abs(slope) < 0.01


@pytest.mark.parametrize("name", settings.DOWNHILL.examples)
def test_each_downhill_example_arrives_and_every_sentence_on_the_way_is_true(open_page, scenes, name):
    example = settings.DOWNHILL.examples[name]
    (scene,) = scenes(open_page("derivative", VIEWS[settings.DOWNHILL] | settings.DOWNHILL.preset(name)))
    assert scene["dials"][0]["positions"][scene["dials"][0]["start"]] == example.other
    f, path = parse_function(example.formula), channel(scene, "trail", "x").ravel().astype(float)
    for frame, slope in enumerate(((f(path + 1e-6) - f(path - 1e-6)) / 2e-6)[:-1]):
        words = readouts(scene, frame=frame)
        assert ("to the left" if slope > 0 else "to the right") in words or "about 0" in words
        assert "about 0" not in words or abs(slope) < 0.01
    assert ("a corner" if name == "corner" else "about 0") in readouts(scene, frame=-1)
    assert f(path[-1]) <= f(path[-1] + np.array([-0.02, 0.02])).min()


@pytest.mark.parametrize("typed", [False, True], ids=["link", "typed"])
@pytest.mark.parametrize(
    ("subject", "formula", "point", "words"),
    [
        (settings.SECANT, "x^2", [5], "f′(5) = 10"),
        (settings.SECANT, "sqrt(x-4)", [8], "f′(8) = 0.25"),
        (settings.SECANT, "x^2", [3.14], "f′(3.14) = 6.28"),
        (settings.SECANT, "x^2", [-123456.789], "f′(−123456.789) = −246914"),
        (settings.SECANT, "ln x", [1e-12], "f′(1×10⁻¹²) = 1×10¹²"),
        (settings.SECANT, "L(w) = ln(1+e^w)", [800], "L′(800) = 1"),
        (settings.SECANT, "x^3", ["1/3"], "f′(1/3) = 0.33333"),
        (settings.SECANT, "sin x", ["π"], "f′(π) = −1"),
        (settings.SECANT, "|3x-1|", ["1/3"], "a corner"),
        (settings.PREDICT, "x^2", [4], "× t: 16<"),
        (settings.PREDICT, "x^2", [-30], "× t: 900<"),
        (settings.DOWNHILL, "x^2", [7.25], "7.25 − 0.15 × 14.5 = 5.075"),
        (settings.DOWNHILL, "sin x", ["π/2"], "about 0"),
        (settings.PARTIAL, "x² + 2y²", [3, 40], "f(3, 40) = 3209"),
        (settings.PARTIAL, "x1 cos x2", ["1/3", "π"], "(∂f/∂x₁, ∂f/∂x₂) = (−1, 0)"),
    ],
)
def test_the_window_moves_and_the_point_does_not(open_page, scenes, subject, formula, point, words, typed):
    given = {place.id: value for place, value in zip(subject.point, point, strict=True)}
    app = open_page("derivative", VIEWS[subject] | {subject.formula.id: formula} | ({} if typed else given))
    for id, value in given.items() if typed else ():
        widget(app.text_input, id).set_value(str(value)).run()
    (scene,) = scenes(app)
    assert not app.error
    assert words in readouts(scene, frame=0)
    layout = json.loads(scene["panels"][-1 if len(point) == 2 else 0]["figure"])["layout"]
    for (id, value), axis in zip(given.items(), ["xaxis", "yaxis"], strict=False):
        assert widget(app.text_input, id).value == str(value)
        assert layout[axis]["range"][0] <= parse_number(str(value)).value <= layout[axis]["range"][1]


def test_a_typed_range_stays_and_the_page_says_that_it_shows_more(open_page, scenes):
    app = open_page("derivative")
    widget(app.text_input, "derivative.secant_to").set_value("4π").run()
    widget(app.text_input, "derivative.secant_from").set_value("5").run()
    assert [box.value for box in app.text_input[1:]] == ["5", "4π", "1"]
    assert "f′(1) = 2" in readouts(scenes(app)[0])
    assert "runs from −2 to 12.566" in app.caption[-1].value


def limits(scene, panel, axis):
    return json.loads(scene["panels"][panel]["figure"])["layout"][axis]["range"]


@pytest.mark.parametrize(
    ("typed", "shown", "said"),
    [
        ([("x", "1000")], (997, 1003), "To show the point"),
        ([("x", "1000000")], (999950, 1000050), "To show the point"),
        ([("x", "1000000"), ("x", "1")], (-3, 3), None),
        ([("from", "0"), ("to", "0.003"), ("x", "0.002")], (0, 0.003), None),
        ([("from", "1"), ("to", "1")], (1, 1.0001), "That range is too narrow"),
    ],
)
def test_the_picture_has_the_chosen_range_or_the_page_says_which(open_page, scenes, typed, shown, said):
    app = open_page("derivative")
    for box, text in typed:
        widget(app.text_input, f"derivative.secant_{box}").set_value(text).run()
    boxes = {"from": "-3", "to": "3", "x": "1"} | dict(typed)
    assert [box.value for box in app.text_input[1:]] == list(boxes.values())
    assert limits(scenes(app)[0], 0, "xaxis") == pytest.approx(span(shown, pad=0.04), rel=1e-9)
    notes = [caption.value for caption in app.caption if "picture runs" in caption.value]
    assert len(notes) == bool(said)
    assert all(note.startswith(said) and f"from {shown[0]} to {shown[1]}." in note for note in notes)


@pytest.mark.parametrize(("formula", "x"), [("1/x", 0.2), ("tan x", 1.5), ("ln x", 0.001), ("1/x", -1e-6)])
def test_the_point_and_its_slope_are_inside_their_panels(formula, x):
    f, surface = parse_function(formula), parse_function(f"{formula} + y")
    for built, heights in [
        (SecantScene(f, (-3, 3), x, "right", None).build(), {0: f(x), 2: f.derivative()(x)}),
        (prediction_scene(f, (-3, 3), x, 0.5), {0: f(x), 1: f.derivative()(x)}),
        (downhill_scene(f, (-3, 3), x, 0.1), {0: f(x), 1: f(x)}),
        (PartialScene(surface, (-3, 3), (x, 0), None).build(), {1: f(x), 2: f(x)}),
    ]:
        scene = json.loads(encode(built))
        for panel, height in heights.items():
            low, high = limits(scene, panel, "yaxis")
            assert low < height < high


@pytest.mark.parametrize("point", [(3, 4), (2, 2), (-2, 0), (0, -1.6), (3, 40), (1000, 1000)])
def test_the_map_has_room_for_the_point_and_its_gradient(open_page, scenes, point):
    subject = settings.PARTIAL
    at = {subject.x.id: point[0], subject.other.id: point[1]}
    (scene,) = scenes(open_page("derivative", VIEWS[subject] | subject.preset("bowl") | at))
    column, row = (dial["start"] for dial in scene["dials"])
    tip = np.array([channel(scene, "gradient", name)[row, column, 0] for name in ("x_end", "y_end")])
    low, high = limits(scene, 3, "xaxis")
    assert low < tip.min() <= tip.max() < high
    assert np.hypot(*(tip - point)) > 0.08 * (high - low)


def test_a_prediction_names_its_start_as_typed(open_page, scenes):
    subject = settings.PREDICT
    app = open_page("derivative", VIEWS[subject] | {subject.formula.id: "|3x-1|", subject.x.id: "1/3"})
    assert "no slope at 1/3," in readouts(scenes(app)[0])


@pytest.mark.parametrize(
    ("text", "cause"), [("1/0", "divides by zero"), ("<b>", "“"), ("1e7", "1000000"), ("1,5", "comma")]
)
def test_a_bad_point_is_named_and_the_last_good_one_stays(open_page, scenes, text, cause):
    app = open_page("derivative", {"derivative.secant_x": "1/3"})
    before = scenes(app)
    widget(app.text_input, "derivative.secant_x").set_value(text).run()
    assert cause in app.error[0].value
    assert widget(app.text_input, "derivative.secant_x").value == text
    assert scenes(app) == before


def test_a_sweep_opens_at_the_point(open_page, scenes):
    (scene,) = scenes(open_page("derivative", {"derivative.play": "sweep", "derivative.secant_x": 3.14}))
    assert "f′(3.14) = 6.28" in readouts(scene)


def test_partial_derivatives_of_the_worked_example(open_page, scenes):
    app = open_page("derivative", {"derivative.view": "partial"})
    (scene,) = scenes(app)
    assert "f(4, 2) = 187" in readouts(scene)
    assert "(64, 37)" in readouts(scene)
    assert any("(3.667, −6.667), but that is a saddle" in caption.value for caption in app.caption)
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
    check = "import sys, ui.settings; sys.exit('sympy' in sys.modules)"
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
