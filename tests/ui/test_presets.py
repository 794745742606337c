"""What an example, a lesson stop or a practice problem does to the settings that it does not name."""

import pytest

from tests.ui.widgets import widget
from ui.data.attempt import File
from ui.lessons.stops import STOPS
from ui.settings import optimizers as race

TUNED = {race.TRAINING.start.id: [1.0, 2.0], race.SHARED_RATE.id: 0.5}
READING = {"x": [1], "y": 0}


def open_example(app):
    widget(app.selectbox, "descent-example").set_value("by_hand").run()


def go_back_a_stop(app):
    app.button(key="lesson-back").click().run()


def follow_the_problem(app):
    app.session_state["fold-solution-residuals"] = True
    app.button(key="elsewhere").click().run()


@pytest.mark.parametrize(
    ("page", "stop", "choose"),
    [
        ("descent", "", open_example),
        ("descent", "valley", go_back_a_stop),
        ("practice", "", follow_the_problem),
    ],
)
def test_new_data_resets_what_other_pages_tuned_and_keeps_the_upload(open_page, page, stop, choose):
    file = File("mine.csv", b"x,y\n1,3\n2,4\n3,8\n")
    settings = TUNED | {"data.source": "own", "data.reading": READING, "lesson.stop": stop}
    app = open_page(page, settings, state={"own-file": file, "fold-solution-residuals": True})
    choose(app)
    assert not app.exception
    assert not TUNED.keys() & app.session_state["settings"].keys()
    assert app.session_state["settings"]["data.reading"] == READING
    assert app.session_state["own-file"] is file


def test_the_same_data_resets_nothing(open_page):
    app = open_page("descent", TUNED)
    open_example(app)
    assert TUNED.items() <= app.session_state["settings"].items()


def test_a_landscape_leaves_the_points_and_the_model_alone(open_page):
    work = {"edits.points": [["add", 1, 2]], "model.degree": 2}
    app = open_page("optimizers", work | {"optimizers.fairness": "own"})
    widget(app.selectbox, "optimizers-example").set_value("hollows").run()
    assert widget(app.selectbox, "optimizers-example").value == "hollows"
    assert work.items() <= app.session_state["settings"].items()


def test_the_saddle_stop_speaks_of_lines_only():
    """Other sums of squares, such as Himmelblau's function, do have saddles."""
    assert "A line's squared loss is a bowl" in str(STOPS["saddle"].answer)
