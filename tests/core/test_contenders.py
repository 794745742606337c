import inspect
import re
import threading
import time
import tracemalloc
from dataclasses import replace
from fractions import Fraction as F
from itertools import count, repeat

import numpy as np
import psutil
import pytest

from core import InputError, Message, tensorflow_problem
from core.common.memory import kills_for_memory
from core.contenders import CONTENDERS, RACE_LOSSES, Result, Standings, Trial, timing
from core.contenders.standings import Finish
from core.contenders.timing import Budget
from ui.app.scale import limits
from ui.app.scale import process as apart
from ui.app.scale.heats import Heats, Rules
from ui.app.scale.process import run_in_process
from ui.app.scale.queueing import Queue

needs_tensorflow = pytest.mark.skipif(tensorflow_problem() is not None, reason="no TensorFlow")
ON_NUMPY = Rules(budget=1000, tensorflow=False)
CHARGES = {
    "mse": lambda r: r * r,
    "absolute": abs,
    "huber": lambda r: r * r / 2 if abs(r) <= 1 else abs(r) - F(1, 2),
}


def race(trial, rules=ON_NUMPY):
    return Heats(Standings(trial), rules, lambda news: None).run()


def exact_steps(x, y, loss, rate, steps):
    """Descent in exact fractions, with slopes from differences of the loss itself."""
    points, h = [(F(u), F(v)) for u, v in zip(x, y, strict=True)], F(1, 10**20)

    def mean(a, b):
        return sum(CHARGES[loss](a * u + b - v) for u, v in points) / len(points)

    a = b = F(0)
    for _ in range(steps):
        slopes = (mean(a + h, b) - mean(a - h, b)) / (2 * h), (mean(a, b + h) - mean(a, b - h)) / (2 * h)
        a, b = a - F(rate) * slopes[0], b - F(rate) * slopes[1]
        yield float(a), float(b)


@pytest.mark.parametrize("loss", RACE_LOSSES)
@pytest.mark.parametrize(
    "id", ["python", "textbook_numpy", pytest.param("textbook_tensorflow", marks=needs_tensorflow)]
)
def test_each_textbook_loop_agrees_with_exact_fractions(id, loss):
    x, y = np.random.default_rng(3).normal(size=(2, 9)) * 2
    path = list(CONTENDERS[id].loop([(x, y)] * 4, loss, 0.1))
    np.testing.assert_allclose(path, list(exact_steps(x, y, loss, 0.1, 4)), rtol=0, atol=1e-14)


@pytest.mark.parametrize("id", [id for id, contender in CONTENDERS.items() if contender.loop])
def test_the_shown_residual_is_the_point_minus_the_line(id):
    assert re.findall(r"\br = (.*)", inspect.getsource(CONTENDERS[id].loop)) == ["y - (a * x + b)"]


@pytest.mark.parametrize("batch_size", [0, 32, 512])
@pytest.mark.parametrize("loss", RACE_LOSSES)
def test_all_take_the_same_steps(loss, batch_size):
    trial = Trial(5003 if batch_size else 1003, loss, batch_size)
    standings = race(trial)
    results = standings.results(trial.n)
    assert ("shortcut" in results) == (loss == "mse" and not batch_size)
    assert {len(result.path) for result in results.values()} == {trial.steps}
    assert not any(result.estimated for result in results.values())
    assert all(standings.largest_difference(n) < 1e-12 for n in trial.sizes)


@needs_tensorflow
@pytest.mark.parametrize("trial", [Trial(1001), Trial(1001, "huber", 32)])
def test_tensorflow_takes_the_same_steps_and_compiles_outside_the_run(trial):
    standings = race(trial, Rules(budget=1000))
    results = standings.results(trial.n)
    assert list(results) == standings.entered
    assert standings.largest_difference(trial.n) < 1e-12
    assert [id for id, result in results.items() if result.compile is not None] == ["tensorflow"]
    assert results["textbook_tensorflow"].transfer is not None


def test_the_largest_difference_looks_at_every_shared_step():
    standings = Standings(Trial(1000))
    for id, path in [("python", [[1, 1], [2, 2.5]]), ("numpy", [[1, 1.25], [2, 2], [9, 9]])]:
        standings.take(Finish(id, 1000, Result(standings.trial, 1.0, np.array(path))))
    assert standings.largest_difference(1000) == 0.5


def test_a_budget_extrapolates_the_steps_but_not_the_setting_up(monkeypatch):
    clock = iter([50.0, 50.5, 51.0])
    monkeypatch.setattr(timing, "perf_counter", lambda: next(clock))
    budget = Budget(1.0, lambda share: None)
    assert [budget.is_spent(done, 100) for done in (1, 2, 3)] == [False, False, True]
    assert budget.remaining(100) == 97 * 0.5


def test_what_is_extrapolated_is_marked():
    cut, scaled = race(Trial(10_000), Rules(budget=1e-9, tensorflow=False)).history("python")
    assert (len(cut.path), len(scaled.path)) == (2, 0)
    assert cut.estimated
    assert scaled.estimated
    assert scaled.seconds == pytest.approx(10 * cut.seconds)


@pytest.mark.parametrize(("text", "limit"), [("", 10**7), ("5e7", 5 * 10**7), (" 250,000 ", 250_000)])
def test_the_host_sets_the_limit(monkeypatch, text, limit):
    monkeypatch.setenv(limits.LIMIT_VARIABLE, text)
    monkeypatch.setattr(limits, "available_memory", lambda: 10**12)
    assert limits.most_points() == limit
    with pytest.raises(InputError, match="at most"):
        race(Trial(limit + 1))


@pytest.mark.parametrize("text", ["many", "0", "nan", "1e12"])
def test_a_bad_limit_names_the_variable(monkeypatch, text):
    monkeypatch.setenv(limits.LIMIT_VARIABLE, text)
    with pytest.raises(InputError, match=limits.LIMIT_VARIABLE):
        limits.host_limit()


def test_memory_is_checked_before_any_point_is_made(monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 10**8)
    monkeypatch.setattr(Trial, "points", lambda trial: pytest.fail("allocated"))
    assert 10**6 < limits.most_points() < 2 * 10**6
    with pytest.raises(InputError, match="MB of memory"):
        race(Trial(10**7))


def test_a_contender_that_does_not_fit_sits_out(monkeypatch):
    free = iter([10**9])
    monkeypatch.setattr(limits, "available_memory", lambda: next(free, 20_000))
    standings = race(Trial(1000))
    assert "MB of memory" in str(standings.outcome("textbook_numpy", 1000))
    assert list(standings.results(1000)) == ["python", "numpy", "shortcut"]


@pytest.mark.parametrize("id", ["textbook_numpy", "numpy"])
def test_the_stated_memory_is_enough(id):
    trial = Trial(1_000_000, "huber")
    x, y = trial.points()
    tracemalloc.start()
    CONTENDERS[id].time(trial, x, y, Budget(1e-9, lambda share: None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= CONTENDERS[id].bytes_per_point * trial.n + 10_000  # for what does not grow with n


def racing_processes():
    return [child for child in psutil.Process().children() if "serve()" in " ".join(child.cmdline())]


def test_a_race_apart_gives_the_same_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    standings = Standings(Trial(2000, "huber", 32))
    run_in_process(standings, ON_NUMPY)
    assert standings.is_complete
    for id, result in race(standings.trial).results(2000).items():
        np.testing.assert_array_equal(standings.outcome(id, 2000).path, result.path)


def test_a_refusal_comes_back_from_the_other_process(monkeypatch):
    monkeypatch.setenv(limits.LIMIT_VARIABLE, "1000")
    with pytest.raises(InputError, match="at most 1,000"):
        run_in_process(Standings(Trial(2000)), ON_NUMPY)


def test_cancelling_ends_the_process():
    standings = Standings(Trial(1_000_000))
    job = Queue(patience=1000).submit(lambda check: run_in_process(standings, ON_NUMPY, check))
    while not standings.finishes and not job.ended.is_set():
        time.sleep(0.01)
    assert len(racing_processes()) == 1
    job.cancel()
    assert job.ended.wait(60)
    assert (racing_processes(), standings.is_complete, job.problem) == ([], False, None)


def test_a_process_that_dies_outside_any_turn_gives_a_message():
    def kill():
        for process in racing_processes():
            process.kill()

    with pytest.raises(InputError, match="broke off: the process ended with code SIGKILL"):
        run_in_process(Standings(Trial(1_000_000)), ON_NUMPY, kill)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (ZeroDivisionError("by zero"), "ZeroDivisionError: by zero"),
        (MemoryError(), "the memory ran out"),
        (type("ResourceExhaustedError", (Exception,), {})("OOM"), "the memory ran out"),
    ],
)
def test_a_contender_that_fails_sits_out_from_then_on(monkeypatch, error, cause):
    tried, whole = [], CONTENDERS["textbook_numpy"]

    def time(trial, *rest):
        tried.append(trial.n)
        if trial.n > 1000:
            raise error
        return whole.time(trial, *rest)

    monkeypatch.setitem(CONTENDERS, "textbook_numpy", replace(whole, time=time))
    standings = race(Trial(20_000, "huber", 512))
    assert tried == [1000, 10_000]
    assert str(standings.outcome("textbook_numpy", 20_000)) == f"Failed on 10,000 points: {cause}"
    assert list(standings.results(20_000)) == ["python", "numpy"]


KILLED = "import os; os.kill(os.getpid(), 9)"


@pytest.mark.parametrize(
    ("source", "kills", "words"),
    [
        ("raise AttributeError('no names')", [0], "could not be loaded: AttributeError: no names"),
        ("import os; os._exit(3)", count(), "Failed on 1,000 points: the process ended with code 3"),
        (KILLED, repeat(7), "Failed on 1,000 points: the process ended with code SIGKILL"),
        (KILLED, count(), "Failed on 1,000 points: the memory ran out"),
    ],
    ids=["raises", "exits", "is killed", "is killed for memory"],
)
def test_the_others_finish_when_tensorflow_breaks(tmp_path, monkeypatch, source, kills, words):
    (tmp_path / "tensorflow.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(apart, "kills_for_memory", iter(kills).__next__)
    standings = Standings(Trial(2000, "mse", 512))
    run_in_process(standings, Rules(budget=1000))
    assert standings.is_complete
    assert len(standings.finishes) == 2 * len(standings.entered)
    assert list(standings.results(2000)) == ["python", "textbook_numpy", "numpy"]
    for id in ("textbook_tensorflow", "tensorflow"):
        assert str(standings.outcome(id, 2000)).endswith(words)


def test_kills_for_memory_are_read_from_the_kernel(tmp_path):
    assert kills_for_memory(tmp_path / "vmstat") == 0
    (tmp_path / "vmstat").write_text("pgfault 12\noom_kill 3\n")
    assert kills_for_memory(tmp_path / "vmstat") == 3


def endless(check):
    while True:
        check()
        time.sleep(0.002)


def test_jobs_take_turns_and_a_cancelled_one_gives_up_its_place():
    queue, order, gate = Queue(most=4, patience=1000), [], threading.Event()
    first = queue.submit(lambda check: gate.wait(60))
    second, third, fourth = (queue.submit(lambda check, name=name: order.append(name)) for name in "bcd")
    assert [queue.ahead_of(job) for job in (first, second, third, fourth)] == [0, 1, 2, 3]
    with pytest.raises(InputError, match="waiting already"):
        queue.submit(endless)
    third.cancel()
    assert third.ended.wait(10)
    assert (queue.ahead_of(fourth), order) == (2, [])
    gate.set()
    assert fourth.ended.wait(60)
    assert order == ["b", "d"]


def test_a_job_that_nobody_watches_frees_the_queue():
    queue = Queue(patience=0.3)
    running, waiting = queue.submit(endless), queue.submit(endless)
    watched = queue.submit(lambda check: None)
    while not watched.ended.wait(0.002):
        watched.watch()
    assert (running.cancelled, waiting.cancelled, watched.cancelled) == (True, True, False)


def test_a_refused_job_keeps_its_message_and_frees_the_queue():
    def refuse(check):
        raise InputError("Too many.")

    queue = Queue()
    refused, following = queue.submit(refuse), queue.submit(lambda check: None)
    assert following.ended.wait(60)
    assert isinstance(refused.problem, Message)
    assert str(refused.problem) == "Too many."
