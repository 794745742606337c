"""Exported scripts are run, all in this one interpreter, and their numbers compared with the engine's."""

import ast
import io
import os
import re
import runpy
import subprocess
import sys
import zipfile
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from core import (
    LANDSCAPES,
    LOSSES,
    OPTIMIZERS,
    SCHEDULES,
    Landscape,
    Objective,
    Plan,
    Regression,
    Runner,
    descend_on,
    parse_function,
)
from core.functions.elementary import SPELLINGS
from ui.data.dataset import Dataset
from ui.exports.numbers import data_sheet
from ui.exports.scripts import LIBRARIES, expectation, needs_data_file, obstacle, write_script
from ui.exports.sheets import script_with_data

X = np.linspace(-10, 10, 20)
Y = 0.5 * X + 3 - np.random.RandomState(42).randint(-5, 5, 20)
COLUMNS = np.random.default_rng(0).normal([5, -2, 40], [1, 3, 10], (20, 3))


def require(library):
    package = {"numpy": "numpy", "keras": "tensorflow"}.get(library, "torch")
    if find_spec(package) is None:
        if os.environ.get("CI") and package == "torch":
            pytest.fail("PyTorch must be installed in CI")
        pytest.skip(f"{package} is not installed")


@pytest.fixture
def execute(tmp_path):
    """Saves a run's script as a visitor would get it, runs it, and gives its variables."""

    def run_script(run, library, dataset=None):
        require(library)
        source = write_script(run, library, dataset)
        (tmp_path / "script.py").write_text(source, encoding="utf-8")
        if isinstance(run.surface, Objective) and needs_data_file(run.surface):
            x, y = run.surface.regression.x, run.surface.regression.y
            data = dataset or Dataset(x, y, ("x",) * run.surface.regression.columns.shape[1])
            file = script_with_data("script.py", source, data_sheet(run.surface, data), lambda done: None)
            zipfile.ZipFile(io.BytesIO(file)).extractall(tmp_path)
        try:
            return runpy.run_path(str(tmp_path / "script.py"))
        finally:
            if library == "keras":
                sys.modules["keras"].config.set_floatx("float32")

    return run_script


@pytest.fixture
def agrees(execute):
    def check(run, library, dataset=None):
        found = execute(run, library, dataset)
        rounded = library == "keras" and run.runner.optimizer == "nadam"
        for mine, engines in [(found["path"], run.points), (found["result"], run.path[-1])]:
            room = (1e-6 if rounded else 1e-9) * np.abs(engines).max()
            np.testing.assert_allclose(mine, engines, rtol=0, atol=room)
        return found

    return check


def line_run(runner=None, x=X, y=Y, degree=1, intercept=True, plan=None, **objective):
    surface = Objective(Regression(x, y, degree, intercept), **objective)
    return descend_on(surface, runner or Runner(), plan or Plan(steps=12))


@pytest.mark.parametrize(
    ("optimizer", "library"),
    [
        (optimizer, library)
        for optimizer in OPTIMIZERS
        for library in LIBRARIES
        if not (OPTIMIZERS[optimizer].adaptive and library == "torch_linear")
    ],
)
def test_every_optimizer_with_settings_of_its_own(agrees, optimizer, library):
    chosen = {"momentum": 0.7, "beta_1": 0.8, "beta_2": 0.95, "rho": 0.85, "weight_decay": 0.1}
    own = {name: chosen.get(name, 1e-3) for name in OPTIMIZERS[optimizer].settings}
    agrees(line_run(Runner(optimizer, **own), plan=Plan(12, start=[1, -2])), library)


CASES = {
    **{loss: {"loss": loss, "delta": 2.5, "plan": Plan(9, batch_size=6, seed=3)} for loss in LOSSES},
    **{name: {"runner": Runner(schedule=name)} for name in SCHEDULES},
    "standardised": {"x": X + 2000, "standardize": True, "plan": Plan(12, start=[3, 0.01])},
    "standardised cubic": {"x": X + 20, "degree": 3, "standardize": True},
    "raw quadratic": {"degree": 2},
    "constant model": {"degree": 0, "standardize": True},
    "no intercept": {"x": X + 5, "intercept": False, "standardize": True},
    "no intercept, cubic": {"x": X + 5, "degree": 3, "intercept": False, "standardize": True},
    "held intercept": {"x": X + 5, "standardize": True, "held": {0: 3.2}, "runner": Runner("momentum")},
    "held slope": {"x": X + 5, "standardize": True, "held": {1: 0.4}, "runner": Runner("nesterov")},
    "held in a quadratic": {"x": X + 5, "degree": 2, "standardize": True, "held": {1: 0.4}},
    "columns": {"x": COLUMNS},
    "standardised columns": {"x": COLUMNS, "standardize": True, "held": {2: 0.5}},
    "columns, no intercept": {"x": COLUMNS, "standardize": True, "intercept": False},
    "no momentum": {"runner": Runner("nesterov", momentum=0)},
    "stop rule": {"plan": Plan(300, stop_change=12.0)},
    "data file": {"x": np.tile(COLUMNS, (5, 1)), "y": np.tile(Y, 5), "standardize": True},
}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("case", CASES)
def test_every_choice(agrees, case, library):
    agrees(line_run(**CASES[case]), library)


@pytest.mark.parametrize("seed", range(60))
def test_choices_in_combination(agrees, seed):
    rng = np.random.default_rng(seed)
    n, columns = rng.choice([8, 30, 300]), rng.choice([1, 1, 3])
    x = rng.normal(2, 1.5, (n, columns)).squeeze()
    degree = int(rng.integers(1, 4)) if columns == 1 else 1
    run = line_run(
        Runner(rng.choice(list(OPTIMIZERS)), schedule=rng.choice(list(SCHEDULES))),
        x,
        rng.normal(3, 2, n),
        degree,
        plan=Plan(15, rng.normal(size=degree * columns + 1), rng.choice([None, 3, 7]), seed),
        loss=rng.choice(list(LOSSES)),
        standardize=bool(rng.integers(2)),
        held={int(rng.integers(2)): 0.75} if rng.random() < 0.4 else None,
    )
    agrees(run, "numpy")
    library = ["keras", "torch", "torch_linear"][seed % 3]
    if obstacle(library, run) is None:
        agrees(run, library)


def test_the_textbook_stop_rule_ends_at_the_published_numbers(agrees):
    run = line_run(Runner(learning_rate=2.5e-3), loss="half_sse", plan=Plan(1000, stop_change=0.001))
    found = agrees(run, "numpy")
    assert len(found["path"]) == 99
    assert found["result"][0] == pytest.approx(3.179007542, abs=1e-9)
    assert "rounding" not in found["__doc__"]


@pytest.mark.parametrize(("steps", "flagged"), [(9, False), (5000, True)])
def test_a_stop_rule_is_flagged_once_the_changes_are_as_fine_as_rounding(steps, flagged):
    header = ast.get_docstring(ast.parse(write_script(line_run(plan=Plan(steps, stop_change=0)), "numpy")))
    assert ("may stop at another step" in header) == flagged


def is_promised(header, printed):
    """Whether a script's header promises numbers. If it does, the last line printed must keep the promise."""
    header = " ".join(header.split())
    if re.search("may print other numbers|may stop at another step", header):
        return False
    steps, loss, point = re.search(r"after (\d+) steps with a loss of (\S+), at (.*?) \(", header).groups()
    last = re.fullmatch(r"After (\d+) steps the loss is (\S+), at \[(.*)\]", printed.splitlines()[-1])
    assert last[1] == steps
    for said, found in zip([loss, *point.split(", ")], [last[2], *last[3].split(", ")], strict=True):
        value, _, error = said.partition("±")
        # The tenth digit may be rounded the other way.
        assert float(found) == pytest.approx(float(value), rel=1.2e-9, abs=float(error or 0)), header
    return True


def random_run(seed, steps):
    """Any rule at a rate from timid to wild, on a landscape or on data that is awkward in some way."""
    rng = np.random.default_rng(seed)
    rule = Runner(
        rng.choice([*OPTIMIZERS, *["sgd", "momentum"] * 3]),
        schedule=rng.choice([*SCHEDULES, *["constant"] * 6]),
    )
    plan = Plan(steps, stop_change=rng.choice([None] * 8 + [1e-3, 0.0]))
    if seed % 2:
        surface = LANDSCAPES[rng.choice(list(LANDSCAPES))]
    else:
        x = [X, X + 10, X + 2000, 60 * X + 1.7e9, COLUMNS][rng.integers(5)]
        y = [Y, Y - Y.mean(), 2 * X + 1, X**2, 1e-5 * Y, Y + 1e7][rng.integers(6)]
        regression = Regression(x, y, int(rng.choice([1, 1, 2, 3])) if x.ndim == 1 else 1)
        loss = rng.choice(["mse", "sse", "absolute", "huber"])
        surface = Objective(regression, loss, standardize=bool(rng.integers(3)))
        plan = replace(plan, batch_size=rng.choice([None, None, 4]))
    rate = surface.default_rate(rule, plan.batch_size) * 10 ** rng.uniform(-0.5, 1)
    return descend_on(surface, replace(rule, learning_rate=rate), plan)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_header_is_true_of_what_its_script_prints(execute, capsys, library):
    count, steps = {"numpy": (150, 300), "keras": (16, 60)}.get(library, (40, 150))
    runs = [run for seed in range(count) if obstacle(library, run := random_run(seed, steps)) is None]
    promised = [is_promised(execute(run, library)["__doc__"], capsys.readouterr().out) for run in runs]
    assert np.mean(promised) > 0.6


@pytest.mark.parametrize("library", ["keras", "torch"])
def test_chaos_is_found_in_plain_descent(execute, library):
    run = descend_on(LANDSCAPES["ripples"], Runner(learning_rate=0.5), Plan(120))
    found = execute(run, library)
    warned = int(re.search(r"from\sabout\sstep\s(\d+)", found["__doc__"])[1])
    apart = np.abs(found["path"] - run.points).max(axis=1) > 0.01
    assert not apart[:warned].any()
    assert apart[: 2 * warned].any()


@pytest.mark.parametrize("optimizer", ["adam", "adagrad", "nadam"])
def test_a_calm_adaptive_run_is_promised(execute, capsys, optimizer):
    found = execute(line_run(Runner(optimizer), plan=Plan(40)), "keras")
    assert is_promised(found["__doc__"], capsys.readouterr().out)


def test_a_gradient_that_is_only_rounding_is_found():
    # Ten signs of each kind add up to 0 or to 10⁻¹⁷, by their order, and Lion makes a whole step of that.
    run = line_run(Runner("lion"), y=Y - np.median(Y), loss="absolute")
    assert "magnifies rounding" in str(expectation(run, "numpy").caveats[0])


def test_a_curve_that_never_leaves_zero_keeps_all_its_coefficients(agrees):
    assert (
        len(
            agrees(line_run(Runner(learning_rate=0.1), y=0 * Y, degree=2, standardize=True), "numpy")[
                "result"
            ]
        )
        == 3
    )


def test_a_run_too_large_to_make_again_promises_nothing():
    x = np.random.default_rng(1).normal(size=100_000)
    run = line_run(x=x, y=np.sin(x), loss="huber", plan=Plan(300))
    assert "too large to test" in str(expectation(run, "numpy").caveats[0])


def test_batches_stay_the_same_over_many_shuffles(agrees):
    x = np.random.default_rng(1).normal(size=1500)
    agrees(line_run(x=x, y=2 * x + np.sin(9 * x), plan=Plan(40, batch_size=400, seed=5)), "numpy")


def test_a_stop_rule_on_large_data_looks_as_seldom_as_the_engine(agrees):
    x = np.random.default_rng(1).normal(size=20_000)
    plan = Plan(5000, batch_size=500, stop_change=50.0)
    run = line_run(x=x, y=2 * x + np.sin(9 * x), loss="huber", plan=plan)
    assert run.stopped
    assert run.loss_interval > 1
    agrees(run, "numpy")


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_diverging_run_stops_where_the_app_did_and_says_so(agrees, library):
    run = line_run(Runner(learning_rate=5e-3, schedule="cosine"), loss="sse", plan=Plan(300))
    assert run.blew_up
    assert "diverges" in agrees(run, library)["__doc__"]


@pytest.mark.parametrize("library", ["numpy", "keras", "torch"])
@pytest.mark.parametrize("name", LANDSCAPES)
def test_landscapes(agrees, name, library):
    agrees(descend_on(LANDSCAPES[name], Runner("momentum"), Plan(10)), library)


FORMULAS = [" + ".join(f"{name}(0.3x + y/7)" for name in list(SPELLINGS)[start::3]) for start in range(3)] + [
    "-x^2/(1 + y^2) - (x - y)^-1 - -y",
    "(x - 3)^(1/3) + 2^(-y) + x^y - (y - 2)^(2/3)",
    "pi x - e/(y/x) + (x^2)^1.5 - (x - (y - 1))",
    "floor(x) + ceil(y)",
    "x^2",
]


@pytest.mark.parametrize("library", ["numpy", "keras", "torch"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_typed_landscapes(agrees, formula, library):
    surface = Landscape(parse_function(formula, inputs=2), start=(1.3, 0.6))
    run = descend_on(surface, Runner(learning_rate=0.003), Plan(5))
    found = agrees(run, library)
    assert run.updates == 5
    height = found["loss"](found["theta"])
    assert (height.item() if library == "torch" else float(height)) == pytest.approx(run.losses[-1], rel=1e-9)


@pytest.mark.parametrize("library", ["numpy", "keras", "torch"])
@pytest.mark.parametrize("start", [(800, -800), (0, 0), (25, 25)])
def test_scripts_do_not_overflow_where_the_app_does_not(agrees, start, library):
    f = parse_function("ln(1+e^x) + 1/(1+e^-y) + ln(e^x+e^y) - ln(sigmoid y)")
    run = descend_on(Landscape(f, start=start), Runner(learning_rate=0.5), Plan(3))
    assert run.updates == 3
    agrees(run, library)


def test_what_cannot_match_is_not_offered():
    def offered(run):
        return [library for library in LIBRARIES if obstacle(library, run) is None]

    assert offered(line_run(Runner("nesterov"))) == list(LIBRARIES)
    assert offered(line_run(Runner("adam"))) == ["numpy", "keras", "torch"]
    assert offered(line_run(Runner("lion", beta_1=0))) == ["numpy", "torch"]
    assert offered(line_run(Runner("momentum", schedule="cosine"))) == ["numpy", "keras", "torch"]
    assert offered(descend_on(LANDSCAPES["bowl"], Runner(), Plan(3))) == ["numpy", "keras", "torch"]


@pytest.mark.parametrize("copies", [1, 5])
def test_names_stay_comments(agrees, copies):
    name = '身高"""\nraise SystemExit\r\x00\u2028 \\'
    x, y = np.tile(X, copies), np.tile(Y, copies)
    run, dataset = line_run(x=x, y=y), Dataset(x, y, (name,), name)
    named, plain = (write_script(run, "numpy", data) for data in (dataset, None))
    assert "身高" in named
    assert ast.dump(ast.parse(named)) == ast.dump(ast.parse(plain))
    agrees(run, "numpy", dataset)


def test_a_script_is_short_and_runs_away_from_this_project(tmp_path):
    run = line_run(Runner("adam"), plan=Plan(300))
    source = write_script(run, "numpy")
    (tmp_path / "adam.py").write_text(source, encoding="utf-8")
    nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert list(map(ast.unparse, nodes)) == ["import numpy as np"]
    assert len(source.splitlines()) < 90
    done = subprocess.run([sys.executable, "-I", "adam.py"], cwd=tmp_path, capture_output=True, check=True)
    assert f"After 300 steps the loss is {run.losses[-1]:.10g}" in done.stdout.decode()
