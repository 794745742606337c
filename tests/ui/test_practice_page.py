import json

import pytest

from core.common.formatting import format_number, format_polynomial
from core.practice import TOPICS, challenge_for, problem_for
from core.practice.answers import written
from tests.ui.widgets import widget

STUDENT = "B1100"


@pytest.fixture
def practise(open_page):
    def start(topic, settings=None):
        app = open_page("practice", {"practice.topic": topic, **(settings or {})})
        return widget(app.text_input, "student").set_value(STUDENT).run()

    return start


def answer(app, topic, index, text):
    widget(app.text_input, f"answer-{topic}-{index}").set_value(text).run()
    assert not app.exception
    return [html.proto.body for html in app.get("html") if '<div class="dl-verdict' in html.proto.body][index]


def open_elsewhere(app, topic):
    app.session_state[f"fold-solution-{topic}"] = True
    app.run()
    app.session_state[f"fold-solution-{topic}"] = True
    app.button(key="elsewhere").click().run()
    assert not app.exception
    assert not app.error
    return app.session_state["page"]


@pytest.mark.parametrize("topic", TOPICS)
def test_every_problem_can_be_solved_and_survives_odd_answers(practise, scenes, topic):
    app, questions = practise(topic), problem_for(STUDENT, topic).questions
    for odd in ["9e99", "0"]:
        for index in range(len(questions)):
            answer(app, topic, index, odd)
        assert scenes(app)
    for index, question in enumerate(questions):
        assert "dl-right" in answer(app, topic, index, written(question.answer))
    assert scenes(app)


def test_slips_and_unreadable_answers_are_explained_and_stay_in_the_box(practise):
    app = practise("steps")
    assert "factor 2 is missing" in answer(app, "steps", 0, "−0.12")
    assert "Type one number" in answer(app, "steps", 1, "<b>2</b>")
    assert widget(app.text_input, "answer-steps-1").value == "<b>2</b>"


def test_answers_go_with_the_id_and_neither_is_a_setting(practise):
    app = practise("steps")
    answer(app, "steps", 0, "-0.24")
    assert app.session_state["settings"] == {"practice.topic": "steps"}
    widget(app.text_input, "student").set_value(" b1100").run()
    assert widget(app.text_input, "answer-steps-0").value == "-0.24"
    widget(app.text_input, "student").set_value("someone else").run()
    assert widget(app.text_input, "answer-steps-0").value == ""


def test_the_challenge_plays_each_try(practise, scenes):
    app, challenge = practise("challenge"), challenge_for(STUDENT)
    for rate, words in [
        ("-1", "above 0"),
        ("1000", "not stable"),
        ("1e-99", "larger"),
        ("1/2", "not stable"),
    ]:
        assert words in answer(app, "challenge", 0, rate)
    assert "Challenge met" in answer(app, "challenge", 0, str(challenge.best_rate))
    assert len(scenes(app)[0]["times"]) == challenge.record + 1


@pytest.mark.parametrize(
    ("topic", "page"),
    [
        ("residuals", "residuals"),
        ("best_line", "residuals"),
        ("secants", "derivative"),
        ("partials", "derivative"),
        ("steps", "descent"),
        ("limit", "descent"),
    ],
)
def test_a_solution_opens_its_page_on_the_same_numbers(practise, scenes, topic, page):
    left_over = {"model.degree": 3, "descent.optimizer": "adam", "edits.points": [["add", 1, 1]]}
    app, problem = practise(topic, left_over), problem_for(STUDENT, topic)
    assert open_elsewhere(app, topic) == page
    answers = [float(question.answer) for question in problem.questions]
    expected = {
        "residuals": lambda: format_polynomial([float(problem.given[name]) for name in "ba"]),
        "best_line": lambda: format_polynomial(answers[:1:-1]),
        "secants": lambda: format_number(answers[1]),
        "partials": lambda: format_number(answers[1]),
        "steps": lambda: format_polynomial(answers[:1:-1], digits=5),
        "limit": lambda: f"unstable from {format_number(answers[-1], 3)}",
    }[topic]()
    assert expected in json.dumps(scenes(app)[0], ensure_ascii=False)


def test_the_challenge_opens_on_a_run_that_converges(practise, scenes):
    app = practise("challenge")
    assert open_elsewhere(app, "challenge") == "descent"
    assert "dl-good" in scenes(app)[0]["outcome"]
