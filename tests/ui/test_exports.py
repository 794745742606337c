"""The CSV files, the saved page, and the fold that offers them."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import LANDSCAPES, Objective, Plan, Regression, Runner, descend_on, read_table
from core.common.time_axis import TimeAxis
from ui import player, theme
from ui.app import offers
from ui.data.dataset import Dataset
from ui.exports.numbers import path_sheet, residual_sheet
from ui.exports.sheets import Sheet, SheetColumn
from ui.exports.web_page import fixed_dials, web_page, without_server
from ui.scenes.figures.basics import axis, figure

X = np.linspace(-10, 10, 20)
Y = 0.5 * X + 3 - np.random.RandomState(42).randint(-5, 5, 20)


def file_of(sheet, decimal_comma=False):
    return sheet.file(lambda done: None, decimal_comma)


def rows_of(file, separator=","):
    return list(csv.reader(io.StringIO(file.decode("utf-8-sig"), newline=""), delimiter=separator))


def columns_of(sheet):
    return {heading: list(cells) for heading, *cells in zip(*rows_of(file_of(sheet)), strict=True)}


def residuals_of(dataset, steps=1):
    objective = Objective(Regression(dataset.x, dataset.y), "half_sse")
    run = descend_on(objective, Runner(learning_rate=2.5e-3), Plan(steps))
    return residual_sheet(run, objective, dataset)


def test_the_path_holds_the_textbook_first_step():
    run = descend_on(Objective(Regression(X, Y), "half_sse"), Runner(learning_rate=2.5e-3), Plan(99))
    head, *rows = rows_of(file_of(path_sheet(run)))
    assert head == ["step", "b", "a", "L = ½Σr²", "learning rate", "∂L/∂b", "∂L/∂a"]
    assert [row[0] for row in rows] == list(map(str, range(100)))
    table = np.array(rows, dtype=float)
    assert table[0, 3:] == pytest.approx([569.263157895 / 2, 2.5e-3, -Y.sum(), -X @ Y])
    assert table[1, 1:3] == pytest.approx([0.16, 1.12368421053])
    assert (table[:, 1:3] == run.path).all()


def test_a_standardised_path_has_both_coordinates_and_counts_epochs():
    run = descend_on(Objective(Regression(X + 50, Y), standardize=True), Runner(), Plan(6, batch_size=8))
    found = {name: np.array(cells, dtype=float) for name, cells in columns_of(path_sheet(run)).items()}
    assert found["epochs done"].tolist() == [0, 0, 0, 1, 1, 1, 2]
    assert found["a"] == pytest.approx(found["a′"] / X.std())
    assert np.diff(found["a′"]) == pytest.approx(-(found["learning rate"] * found["∂L/∂a′"])[:-1])


def test_a_landscape_has_a_path_too():
    found = columns_of(path_sheet(descend_on(LANDSCAPES["rosenbrock"], Runner(), Plan(2))))
    first = {name: float(cells[0]) for name, cells in found.items() if name != "learning rate"}
    assert first == pytest.approx(
        {"step": 0, "x": -1.2, "y": 1, "f(x, y)": 24.2, "∂f/∂x": -215.6, "∂f/∂y": -88}
    )


def test_residuals_under_the_last_line_and_the_best():
    found = {name: np.array(cells, float) for name, cells in columns_of(residuals_of(Dataset(X, Y))).items()}
    assert found["y − ŷ after step 1"] == pytest.approx(Y - (1.12368421053 * X + 0.16))
    assert found["ŷ by least squares"] == pytest.approx(0.61 * X + 3.2)
    assert found["y − ŷ by least squares"] == pytest.approx(Y - (0.61 * X + 3.2))
    assert (found["y − ŷ by least squares"] ** 2).sum() == pytest.approx(90.2842105263)


def test_dates_are_written_as_dates_beside_the_numbers_that_were_fitted():
    days = TimeAxis(1704067200, "day")
    found = columns_of(residuals_of(Dataset(np.array([0.0, 2, 10]), Y[:3], ("when",), x_times={0: days})))
    assert found["x: when"] == ["2024-01-01", "2024-01-03", "2024-01-11"]
    assert found["x: when (days since 2024-01-01)"] == ["0", "2", "10"]


@pytest.mark.parametrize("decimal_comma", [False, True])
@pytest.mark.parametrize("name", ["=1+1", "-3", "@home", "1-2", "TRUE", 'a;=B1,"+2', "two\n=lines", "身高"])
def test_names_stay_text_whichever_separator_the_spreadsheet_expects(name, decimal_comma):
    file = file_of(residuals_of(Dataset(X, Y, (name,), name)), decimal_comma)
    assert file.startswith(b"\xef\xbb\xbf")
    head = rows_of(file, ";" if decimal_comma else ",")[0]
    assert [cell.replace("'", "") for cell in head[:2]] == [f"{s}: {' '.join(name.split())}" for s in "xy"]
    for separator in ",;":
        head, *rows = rows_of(file, separator)
        assert len(rows) == 20
        assert not any(re.match(r'[ "]*[=+\-@]', cell) for cell in head)


@given(st.lists(st.floats(), min_size=1), st.booleans())
def test_every_number_comes_back_exactly_and_the_rest_are_blank(numbers, decimal_comma):
    column = SheetColumn("v", np.array(numbers).__getitem__)
    rows = rows_of(
        file_of(Sheet([column, column], len(numbers)), decimal_comma), ";" if decimal_comma else ","
    )
    assert not (decimal_comma and "." in str(rows))
    read = [float(cell.replace(",", ".")) if cell else None for _, cell in rows[1:]]
    assert read == [number if np.isfinite(number) else None for number in numbers]


@pytest.mark.parametrize("decimal_comma", [False, True])
def test_the_app_reads_its_own_files(decimal_comma):
    table = read_table(file_of(residuals_of(Dataset(X, Y, ("身高",), "體重")), decimal_comma))
    assert list(table.names[:2]) == ["x: 身高", "y: 體重"]
    assert table.column(1).tolist() == Y.tolist()


def test_a_long_file_reports_its_progress():
    values, seen = np.arange(250_000) / 7, []
    file = Sheet([SheetColumn("v", values.__getitem__)], len(values)).file(seen.append)
    assert seen == [0.4, 0.8, 1]
    assert (np.array(file.split()[1:], dtype=float) == values).all()


def small_scene(title="Points"):
    marks = [
        player.dots(player.Varying([0, 1], ("live",)), 0, theme.DATA, drag="xy"),
        player.dots(player.Varying([0, 1], ("previewed",)), 0, theme.DATA, preview=True),
    ]
    plot = figure([], axis("x", (0, 1)), axis("y", (0, 1)))
    panel = player.Panel(title, plot, marks, click="add", scrub={"x": "live", "y": "asked"})
    dials = [
        player.Dial(name, [0, 1], 1, name, ["low", "high"], previews=name == "previewed")
        for name in ("live", "previewed", "asked")
    ]
    return player.Scene([panel], dials=dials)


def test_the_saved_scene_keeps_only_what_works_without_a_server():
    scene = without_server(small_scene())
    (panel,) = scene.panels
    assert [dial.name for dial in scene.dials] == ["live"]
    assert (panel.click, panel.scrub, [mark.drag for mark in panel.marks]) == ("", {"x": "live"}, [""])
    assert fixed_dials(small_scene()) == ["previewed: high", "asked: high"]


def test_text_cannot_break_out_of_the_saved_page():
    text = "</script><!-- <b>$plotly"
    page = web_page(small_scene(text), "residuals", "name", text, [text])().decode()
    assert text not in page
    assert page.count("</script>") == 3
    saved = json.loads(re.search('id="saved">(.*?)</script>', page)[1])
    assert json.loads(saved["scene"])["panels"][0]["description"] == text


def opened(app):
    app.session_state["fold-home"] = True
    app.run()
    assert not app.exception
    return app


def downloads(app):
    return [button.proto.label for button in app.get("download_button")]


RUN_FILES = ["Web page (HTML)", "Path (CSV)", "Residuals (CSV)", "Script (Python)"]


@pytest.mark.parametrize(
    ("page", "settings", "files"),
    [
        ("residuals", {}, RUN_FILES[:1]),
        *(("derivative", {"derivative.view": view}, RUN_FILES[:1]) for view in ("steps", "partial", "loss")),
        ("descent", {}, RUN_FILES),
        ("descent", {"data.source": "iris_plane"}, [*RUN_FILES[:3], "Script and data (ZIP)"]),
        ("optimizers", {"optimizers.landscape": "data"}, RUN_FILES),
        ("optimizers", {"optimizers.landscape": "typed"}, [*RUN_FILES[:2], RUN_FILES[3]]),
    ],
)
def test_each_page_offers_its_files_once_the_fold_is_open(open_page, page, settings, files):
    app = open_page(page, settings)
    assert not downloads(app)
    assert downloads(opened(app)) == files
    # A button with no address yet has had no file built for it.
    assert not any(button.proto.url for button in app.get("download_button"))


def test_a_library_that_no_longer_fits_gives_way_to_numpy_with_a_reason(open_page):
    app = opened(open_page("descent"))
    app.session_state["home-library-en"] = "torch_linear"
    assert "nn.Linear(1, 1" in opened(app).code[0].value
    app.session_state["settings"]["descent.optimizer"] = "adam"
    assert "def adam(" in opened(app).code[0].value
    assert any("nn.Linear is left out" in caption.value for caption in app.caption)


def test_a_slow_file_is_built_after_a_press(open_page, monkeypatch):
    monkeypatch.setattr(offers, "SLOW_NUMBERS", 1000)
    app = opened(open_page("descent"))
    assert "Path (CSV)" not in downloads(app)
    next(button for button in app.button if button.label == "Path (CSV)").click()
    assert "Ready: save Path (CSV)" in downloads(opened(app))


@pytest.mark.parametrize(
    ("limit", "words"), [("EXCEL_ROWS", "Excel opens"), ("MOST_NUMBERS", "the limit is")]
)
def test_a_file_past_a_limit_is_refused_with_the_reason(open_page, monkeypatch, limit, words):
    monkeypatch.setattr(offers, limit, 200)
    app = opened(open_page("descent"))
    assert downloads(app) == [file for file in RUN_FILES if file != "Path (CSV)"]
    assert any(words in caption.value for caption in app.caption)


def test_the_shut_fold_imports_nothing():
    code = "import sys, ui.exports; print([name for name in sys.modules if name.startswith('ui.exports.')])"
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root).strip() == b"[]"
