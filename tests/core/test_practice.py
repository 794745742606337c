import hashlib
import re
from fractions import Fraction as F

import numpy as np
import pytest

from core import InputError, Objective, Regression, Runner, descend, least_squares, parse_function
from core.practice import TOPICS, challenge_for, problem_for, read_answer
from core.practice.answers import written

STUDENTS = ["", "王小明", *(f"B110{number:03}" for number in range(40))]


def answers(problem):
    return [question.answer for question in problem.questions]


def columns(problem):
    return np.array(problem.points, dtype=float).T


def mse(points, a, b):
    return sum((a * x + b - y) ** 2 for x, y in points) / len(points)


def slopes(points, a, b):
    """Central differences, which are exact on a quadratic."""
    return (
        (mse(points, a + 1, b) - mse(points, a - 1, b)) / 2,
        (mse(points, a, b + 1) - mse(points, a, b - 1)) / 2,
    )


def test_numbers_are_frozen():
    """Teachers hand out ids and keep the answers, so a change here breaks every printed sheet."""
    problem = problem_for("B1100", "steps")
    assert problem.points == [(-1, 6), (1, 4), (2, 1)]
    assert problem.given == {"a": 0, "b": 2, "rate": F(9, 100)}
    problems = [problem_for(student, topic) for student in STUDENTS for topic in TOPICS]
    numbers = [[*np.ravel(p.points), *p.given.values(), *answers(p)] for p in problems]
    numbers += [[*np.ravel(c.points), c.goal] for c in map(challenge_for, STUDENTS)]
    text = "\n".join(" ".join(map(str, row)) for row in numbers)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "219b56b593b68e5e"


@pytest.mark.parametrize("typed", ["b1100", " B 1100\t", "Ｂ１１００", "B1100\u200b", "B\u30001100"])
def test_an_id_is_the_same_however_it_is_typed(typed):
    assert problem_for(typed, "best_line").points == problem_for("B1100", "best_line").points


@pytest.mark.parametrize("topic", TOPICS)
def test_students_get_their_own_numbers(topic):
    problems = [problem_for(student, topic) for student in STUDENTS]
    assert len({(str(problem.task), str(problem.points)) for problem in problems}) >= len(STUDENTS) - 2


def test_a_long_id_is_refused():
    with pytest.raises(InputError, match="at most 200"):
        problem_for("x" * 201, "steps")


def test_residuals_and_the_best_line_agree_with_the_engine():
    for student in STUDENTS:
        problem = problem_for(student, "residuals")
        x, y = columns(problem)
        r = y - (float(problem.given["a"]) * x + float(problem.given["b"]))
        assert answers(problem) == [*r, r @ r]

        problem = problem_for(student, "best_line")
        x, y = columns(problem)
        b, a = least_squares(x, y).coefficients
        assert list(map(float, answers(problem))) == pytest.approx([x.mean(), y.mean(), a, b], abs=1e-12)
        assert slopes(problem.points, *answers(problem)[2:]) == (0, 0)


def test_slopes_agree_with_the_formula_that_is_shown():
    for student in STUDENTS[:12]:
        problem = problem_for(student, "secants")
        f, x = parse_function(problem.formula, inputs=1), float(problem.given["x"])
        expected = [(f(x + 0.5) - f(x)) / 0.5, (f(x + 0.1) - f(x)) / 0.1, (f(x + 1) - f(x - 1)) / 2]
        assert list(map(float, answers(problem))) == pytest.approx(expected)

        problem = problem_for(student, "partials")
        f = parse_function(problem.formula, inputs=2)
        x, y = float(problem.given["at x"]), float(problem.given["at y"])
        assert answers(problem) == [(f(x + 1, y) - f(x - 1, y)) / 2, (f(x, y + 1) - f(x, y - 1)) / 2]


def walk(problem, scale=1, together=True):
    a, b, rate = (problem.given[name] for name in ("a", "b", "rate"))
    path = []
    for _ in range(2):
        new_a = a - scale * rate * slopes(problem.points, a, b)[0]
        a, b = new_a, b - scale * rate * slopes(problem.points, a if together else new_a, b)[1]
        path += [a, b]
    return path


def engine_walk(problem, loss):
    a, b, rate = (float(problem.given[name]) for name in ("a", "b", "rate"))
    run = descend(*columns(problem), loss=loss, learning_rate=rate, steps=2, start=[b, a])
    return run.path[1:, ::-1].ravel()


def test_two_steps_agree_with_differences_and_with_the_engine():
    for student in STUDENTS:
        problem = problem_for(student, "steps")
        assert answers(problem) == walk(problem)
        assert list(map(float, answers(problem))) == pytest.approx(engine_walk(problem, "mse"), abs=1e-12)


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda problem: walk(problem, F(1, 2)), "factor 2 is missing"),
        (lambda problem: walk(problem, 3), "1/n is missing"),
        (lambda problem: walk(problem, F(3, 2)), "2/n"),
        (lambda problem: walk(problem, -1), "uphill"),
        (lambda problem: [None, *walk(problem, together=False)[1:]], "new a"),
        (lambda problem: [*engine_walk(problem, "absolute").round(9)[:2], None, None], "Σ|r|"),
    ],
)
def test_each_slip_in_a_descent_step_is_named(slip, advice):
    for student in STUDENTS:
        problem = problem_for(student, "steps")
        for question, wrong in zip(problem.questions, slip(problem), strict=True):
            if wrong is not None:
                verdict = question.judge(read_answer(f"{float(wrong):.4g}"))
                assert not verdict.right
                assert advice in str(verdict.message)


def test_the_limit_is_where_descent_stops_being_stable():
    for student in STUDENTS:
        problem = problem_for(student, "limit")
        objective = Objective(Regression(*columns(problem)), "mse")
        expected = [*np.diag(objective.hessian)[::-1], objective.stable_rate(Runner())]
        assert list(map(float, answers(problem))) == pytest.approx(expected)


@pytest.mark.parametrize("topic", TOPICS)
def test_three_digits_are_enough_to_tell_the_answer_from_every_slip(topic):
    for student in STUDENTS:
        for question in problem_for(student, topic).questions:
            assert question.judge(read_answer(f"{float(question.answer):.3g}")).right
            assert question.judge(read_answer(written(question.answer))).right
            for advice, wrong in question.slips.items():
                verdict = question.judge(read_answer(f"{float(wrong):.3g}"))
                assert (verdict.right, verdict.message) == (False, advice)


def test_too_few_digits_are_called_close():
    question = problem_for("B1100", "limit").questions[-1]
    assert question.answer == F(1, 12)
    assert "Close" in str(question.judge(F("0.083")).message)
    assert "Not yet" in str(question.judge(F("0.07")).message)


@pytest.mark.parametrize("topic", ["residuals", "best_line", "partials", "steps", "limit"])
def test_the_arithmetic_in_a_worked_solution_is_true(topic):
    checked = 0
    for student in STUDENTS[:6]:
        for line in (line for step in problem_for(student, topic).working for line in step.lines):
            sides = [
                side for side in line.split(" ≈ ")[0].split(" = ") if re.fullmatch(r"[-−+·/²().\d ]+", side)
            ]
            values = [float(parse_function(f"{side} + 0x", inputs=1)(0.0)) for side in sides]
            assert values == pytest.approx(values[:1] * len(values), abs=1e-12)
            checked += len(values) > 1
    assert checked >= 12


@pytest.mark.parametrize(
    ("value", "ways"),
    [
        (
            F(-3, 4),
            ["-0.75", "−0.75", "–.75", " - 3 / 4 ", "－３／４", "－０．７５", "-0。75", "-0,75", "-¾"],
        ),
        (
            F(-3, 4),
            ["3/-4", "(-3)/4", "-(3/4)", "-1.5/2", "-3÷4", "= -0.75", "-7.5E-1", "-0,750", "\u200e-.75"],
        ),
        (F(3, 2), ["1 1/2", "1½", "1 ½", "+1.5", "1\u00a01/2", "１，５", "≈1.50"]),
        (F(-3, 2), ["-1 1/2", "−1½"]),
        (F(12), ["12", "12.", "012", "１２\u3000"]),
    ],
)
def test_answers_as_students_type_them(value, ways):
    assert [read_answer(typed) for typed in ways] == [value] * len(ways)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *(
            (typed, "one number")
            for typed in ["", "abc", "3²", "1 2", "1/2/3", "1+2", "nan", "1e999", "1_0", "--1"]
        ),
        ("1/0", "0 below"),
        ("1,234", "thousands or decimals"),
        ("9" * 61, "at most 60"),
    ],
)
def test_unreadable_answers_name_the_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        read_answer(typed)


def exact_steps(points, rate):
    """Steps until the loss is above its least by under a millionth of the variance of y."""
    mean_x, mean_y = (sum(column) / len(points) for column in zip(*points, strict=True))
    best = sum((x - mean_x) * y for x, y in points) / sum((x - mean_x) ** 2 for x, _ in points)
    near = mse(points, best, mean_y - best * mean_x) + mse(points, 0, mean_y) / 10**6
    a = b = steps = 0
    while mse(points, F(a), b) > near:
        along_a, along_b = slopes(points, F(a), F(b))
        a, b, steps = a - rate * along_a, b - rate * along_b, steps + 1
    return steps


def test_the_challenge_can_be_met_and_its_count_is_exact():
    for student in STUDENTS[:12]:
        challenge = challenge_for(student)
        rate = F(str(challenge.best_rate))
        attempt = challenge.attempt(rate)
        assert attempt.verdict.right
        assert attempt.steps == challenge.record == exact_steps(challenge.points, rate)
        limit = F(challenge.objective.stable_rate(Runner()))
        for tried, advice in [
            (rate / 3, "larger"),
            (limit * F("0.99"), "zigzags"),
            (limit * 2, "not stable"),
        ]:
            verdict = challenge.attempt(tried).verdict
            assert not verdict.right
            assert advice in str(verdict.message)
    with pytest.raises(InputError, match="above 0"):
        challenge.attempt(F(0))
