import base64
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ui import theme
from ui.player import Panel, Scene, Varying, dots, html, thin
from ui.player.bundle import bundle
from ui.player.payload import encode
from ui.scenes.figures.basics import axis, dots_trace, figure

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_bundle_follows_imports_however_they_are_formatted(tmp_path):
    modules = {
        "main": "import {\n\tone,\n\ttwo,\n} from './both.js'\nimport {one} from './first.js'\nf(one, two);",
        "both": 'import { one } from "./first.js";\n  // a comment\nexport const two = 2 * one;',
        "first": "export const one = 1;",
    }
    for name, source in modules.items():
        (tmp_path / f"{name}.js").write_text(source)
    assert bundle(tmp_path / "main.js").split("\n") == [
        "export const one = 1;",
        "export const two = 2 * one;",
        "f(one, two);",
    ]


@given(st.integers(1, 10**7), st.sampled_from([60, 151, 301]))
def test_thinning_keeps_the_first_steps_and_the_last(count, most):
    steps = thin(count, most)
    assert len(steps) <= most
    assert np.all(np.diff(steps) > 0)
    assert steps[-1] == count - 1
    assert steps[:20].tolist() == list(range(min(count, 20)))


@pytest.mark.parametrize("count", [601, 1001, 5001])
def test_thinning_keeps_a_zigzag_to_the_end(count):
    signs = (-1) ** thin(count)[-40:]
    assert np.mean(signs[1:] != signs[:-1]) > 0.7


def sent(x, limits):
    still = figure([], axis("x", limits), axis("y", (0, 1)))
    scene = json.loads(encode(Scene([Panel("", still, [dots(x, 0.5, theme.DATA)])])))
    array = scene["arrays"][scene["panels"][0]["marks"][0]["channels"]["x"]]
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def test_timestamps_keep_their_seconds():
    x = 1700000000.0 + np.arange(5)
    assert sent(x, (x[0], x[-1])).tolist() == x.tolist()


def test_a_diverged_value_stays_finite_and_a_gap_stays_a_gap():
    assert np.isfinite(sent([1e300, -np.inf, np.nan], (0, 1))).tolist() == [True, True, False]


def test_users_text_never_becomes_markup():
    still = figure([dots_trace([0], [0], theme.DATA, MARKUP)], axis(MARKUP, (0, 1)), axis("y", (0, 1)))
    panel = Panel(MARKUP, still, [dots(0, 0, theme.BEST, name=MARKUP)], "a description")
    assert "<img" not in encode(Scene([panel], readouts=[html("<b>{name}</b>", name=MARKUP)]))


def test_texts_that_hold_the_separator_stay_whole():
    scene = Scene([], frames=2, readouts=[html("{f}", f=Varying(["|x|", "y"]))])
    assert json.loads(encode(scene))["texts"][0]["values"] == ["|x|", "y"]
