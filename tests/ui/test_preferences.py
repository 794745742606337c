import sys
from unittest.mock import Mock

import pytest

from core import Message, tensorflow_problem
from core.fast import backends
from tests.ui.widgets import widget
from ui.app import preferences
from ui.experiment import PAGES, Experiment
from ui.stored import to_code

BROKEN = "raise AttributeError('no **names**')"
CAUSE = "could not be loaded: ` AttributeError: no **names** `"


def link(page, **more):
    return {"x": to_code(Experiment(page, {"app.backend": "tensorflow", **more}))}


def says(elements, words):
    return any(words in element.value for element in elements)


@pytest.mark.parametrize("page", PAGES)
def test_a_link_to_a_broken_tensorflow_opens_on_numpy(open_page, break_tensorflow, page):
    tries = break_tensorflow(BROKEN)
    app = open_page(page, query=link(page))
    assert says(app.toast, CAUSE)
    assert not app.error
    assert "app.backend" not in app.session_state["settings"]

    assert not app.run().exception
    assert not app.toast
    assert says(app.caption, CAUSE)
    assert widget(app.get("button_group"), "app.backend").value == "numpy"
    assert says(open_page(page, query=link(page)).toast, CAUSE)
    assert tries() == 1


def test_the_check_with_a_broken_tensorflow_leaves_the_picture(open_page, scenes, break_tensorflow):
    break_tensorflow(BROKEN)
    app = open_page("derivative", {"derivative.view": "loss", "derivative.tape": True})
    assert says(app.toast, CAUSE)
    assert scenes(app)
    assert not widget(app.toggle, "derivative.tape").value


def test_a_link_to_a_missing_tensorflow_says_so(open_page, monkeypatch):
    monkeypatch.setattr(backends, "_loaded", {"numpy": backends.get_backend("numpy")})
    monkeypatch.setattr(backends, "tensorflow_problem", lambda: Message("Not here."))
    assert says(open_page("descent", query=link("descent")).toast, "Not here.")


def test_a_link_that_waits_for_its_upload_keeps_its_note_and_settings(open_page, scenes, break_tensorflow):
    break_tensorflow(BROKEN)
    app = open_page("descent", query=link("descent", **{"data.source": "own", "model.degree": 2}))
    assert says(app.warning, "Upload it again")
    assert says(app.caption, CAUSE)
    assert app.session_state["own-awaited"] == app.session_state["settings"]
    assert widget(app.get("button_group"), "app.backend").value == "numpy"
    assert scenes(app)


@pytest.mark.skipif(tensorflow_problem() is not None, reason="no TensorFlow")
@pytest.mark.parametrize(
    ("engine", "device", "is_said"),
    [("tensorflow", "CPU", True), ("tensorflow", "GPU", False), ("numpy", "CPU", False)],
)
def test_the_menu_mentions_a_gpu_that_tensorflow_leaves_idle(open_page, monkeypatch, engine, device, is_said):
    monkeypatch.setattr(preferences, "idle_gpu", lambda: Message("The card is idle."))
    monkeypatch.setattr(preferences, "device_name", lambda name: device)
    assert says(open_page("start", {"app.backend": engine}).caption, "The card is idle.") == is_said


def test_a_loaded_keras_is_not_reset_after_every_run(open_page, monkeypatch):
    keras = Mock()
    monkeypatch.setitem(sys.modules, "keras", keras)
    open_page("practice").run()
    keras.backend.clear_session.assert_not_called()
