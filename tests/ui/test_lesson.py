import numpy as np
import pytest

from ui.lessons.stops import STOPS


def press(app, key):
    app.button(key=key).click().run()
    assert not app.exception
    assert not app.error
    # A browser follows a change of page by itself.
    return app.switch_page(f"pages/{app.session_state['page']}.py")


def test_next_and_back_lead_through_every_stop(open_page, scenes):
    app = press(open_page("start"), "stop-squares")
    for number, stop in enumerate(STOPS.values(), start=1):
        assert app.subheader[0].value == f"{number}/{len(STOPS)} · {stop.title}"
        assert app.session_state["page"] == stop.page
        assert scenes(app)
        press(press(app, "lesson-next"), "lesson-next")
    assert app.session_state["page"] == "practice"

    app = press(press(open_page("start"), "stop-secant"), "lesson-back")
    assert (app.session_state["page"], app.button(key="lesson-next").label) == ("residuals", "Next")


def test_a_stop_is_not_changed_by_what_the_visitor_did_before(open_page, scenes):
    used = open_page("start", {"data.source": "tips", "model.degree": 3, "descent.optimizer": "adam"})
    assert scenes(press(used, "stop-descent")) == scenes(press(open_page("start"), "stop-descent"))


def test_going_to_another_page_ends_the_lesson_and_keeps_the_data(open_page):
    app = press(open_page("start"), "stop-valley").switch_page("pages/residuals.py").run()
    assert app.subheader[0].value.startswith("Which line")
    assert app.session_state["settings"]["data.source"] == "a_shifted"


@pytest.mark.parametrize(
    ("id", "verdict"), [("missing_two", "Diverged"), ("valley", "Unfinished"), ("standardizing", "Converged")]
)
def test_the_answers_are_what_really_happens(open_page, scenes, text_at, id, verdict):
    assert text_at(scenes(press(open_page("start"), f"stop-{id}"))[0], "outcome").startswith(verdict)


def race_at(open_page, id):
    remembered = press(open_page("start"), f"stop-{id}").session_state["remembered"]
    return remembered["optimizers runs"][1]


def test_adam_really_loses(open_page):
    sgd, momentum, adam = (run.steps_to() for run in race_at(open_page, "adam_loses"))
    assert sgd < min(momentum, adam)


def test_the_walk_nears_the_saddle_and_then_runs_away(open_page):
    distances = np.linalg.norm(race_at(open_page, "saddle")[0].path - [11 / 3, -20 / 3], axis=1)
    assert distances.min() < distances[0] / 2
    assert distances[-1] > 5 * distances[0]
