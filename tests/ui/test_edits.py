"""Edits by hand: what they keep, where they are shown, and the way back."""

import json

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.tables import choose_points, corrections, read_table
from tests.ui.test_data_page import LINE, coefficients, said, upload, widget
from tests.ui.test_sharing import shared_query
from tests.workbooks import CLASS, workbook
from ui.data import grid
from ui.data.dataset import Dataset
from ui.data.edits import by_row, edited

ADDED = {"edits.points": [["add", 1, 50]]}


def labels(widgets):
    return [each.label for each in widgets]


@pytest.mark.parametrize("page", ["residuals", "derivative", "descent", "optimizers", "data"])
def test_every_page_says_that_points_were_edited_and_leads_back(open_page, scenes, page):
    plain = {"derivative.view": "loss", "optimizers.landscape": "data", "model.degree": 2}
    app = open_page(page, plain | ADDED)
    assert "Edited" in said(app)
    widget(app.button, "Restore").click().run()
    assert "Edited" not in said(app)
    assert scenes(app) == scenes(open_page(page, plain))


def test_the_account_of_the_rows_includes_edited_points(open_page):
    app = upload(open_page("data"), LINE)
    app.session_state["settings"] |= ADDED
    assert "**3** rows were read, then edited on Residuals: **4** points are fitted · row 3" in said(
        app.run()
    )


def test_a_script_says_that_its_data_was_edited(open_page):
    assert "edited by hand" in open_page("descent", ADDED, state={"fold-home": True}).code[0].value


def correct(content, reading, chosen, cells, restores):
    """Fits a grid in which these cells, by line and letter, were changed."""
    import streamlit as st

    from ui.app import session
    from ui.app.data import choice, original, own
    from ui.app.fitting import editor
    from ui.data import grid

    if content:
        own.load(own.File("mine", content), reading)
    session.apply(chosen)
    subject, draft = editor._subject(), grid.Draft()
    changes = {"edited_rows": cells, "added_rows": [], "deleted_rows": []}
    draft.note(subject.start, subject.start.changed(changes))
    st.session_state["refused"] = editor._fit(subject, draft, {})
    if restores:
        original.restore()
    st.session_state["result"] = choice.current_data(), own.in_use(), own.shelf()


def corrected(content, cells, chosen=None, reading=None, restores=False):
    arguments = (content, reading or {}, chosen or {}, cells, restores)
    app = AppTest.from_function(correct, args=arguments, default_timeout=60).run()
    assert not app.exception
    return app.session_state, *app.session_state["result"]


@pytest.mark.parametrize("content", [None, LINE])
def test_a_correction_keeps_the_model_and_the_prediction(content):
    chosen = {"model.degree": 2, "model.intercept": False, "fitting.predict_at": ["3"]}
    state, dataset, *_ = corrected(content, {1: {"B": "42"}}, chosen)
    assert (dataset.y[0], dataset.edited) == (42, True)
    assert chosen.items() <= state["settings"].items()


def test_a_correction_keeps_the_columns_the_answers_and_the_row_numbers():
    content = b'Title\n\nid,a,b\n1,"1,500",3\n\n2,"2,500",5\n3,"4,500",6\nTotal,"8,500",14\n'
    reading = {"x": [2], "y": 1, "answers": {"decimal:1": "comma"}}
    _, dataset, attempt, _ = corrected(content, {1: {"C": "4"}}, reading=reading)
    assert (dataset.x.tolist(), dataset.y.tolist()) == ([4, 5, 6], [1.5, 2.5, 4.5])
    assert attempt.points.rows.tolist() == [4, 6, 7]


def test_a_row_in_the_grid_is_fitted_whatever_its_label():
    _, dataset, *_ = corrected(b"who,x,y\nA,1,3\nB,2,5\nC,3,8\n", {3: {"A": "Total"}})
    assert (len(dataset.y), dataset.edited) == (3, True)


def test_a_correction_never_swaps_in_another_column():
    state, dataset, *_ = corrected(b"x,y,z\n1,3,1\n2,5,7\n", {1: {"B": "a"}, 2: {"B": "b"}})
    assert state["refused"].problem
    assert dataset.y.tolist() == [3, 5]


def test_an_edited_sample_leaves_the_upload_on_the_shelf_and_can_be_restored():
    chosen = {"data.source": "b", "model.degree": 2}
    state, dataset, _, shelf = corrected(LINE, {1: {"B": "42"}}, chosen, restores=True)
    assert chosen.items() <= state["settings"].items()
    assert not dataset.edited
    assert [file.data for file, _ in shelf.values()] == [LINE]


def test_restoring_gives_the_file_with_its_own_answers():
    content, reading = b"x;y\n1;1.500\n2;2.500\n3;4.000\n", {"answers": {"decimal:1": "comma"}}
    _, dataset, *_ = corrected(content, {1: {"A": "0"}}, ADDED, reading, restores=True)
    assert (dataset.x.tolist(), dataset.y.tolist()) == ([1, 2, 3], [1500, 2500, 4000])


@pytest.mark.parametrize(
    "content",
    [
        b"who;x;y\nA;1;0,5\nB;2;\nC;3;1.000,5\nD;4;2,25\n",
        b"who,x,y\nA,31/01/2024,5%\nB,01/02/2024,\nC,03/02/2024,8%\nD,09/02/2024,9%\n",
    ],
)
def test_edited_points_read_back_from_the_grid_as_they_were_drawn(content):
    table, edits = read_table(content), [["move", 1, 2.5, 1.234], ["remove", 0], ["add", 7, 2.345]]
    points = choose_points(table, 1, 2)
    drawn = edited(Dataset(points.x, points.y), edits)
    placed = corrections.correct(table, by_row(edits, points, [1, 2], 6))
    again = choose_points(placed, 1, 2)
    assert [row[0] for row in grid.of_table(placed, 7).rows.values()] == ["who", "B", "C", "D", ""]
    assert again.y.tolist() == drawn.y.tolist()
    assert np.diff(again.x).tolist() == np.diff(drawn.x).tolist()


def test_the_sheet_box_stays_when_a_sheet_holds_no_numbers(open_page):
    app = upload(open_page("data"), CLASS)
    widget(app.selectbox, "Sheet").set_value("Notes").run()
    assert app.error
    widget(app.selectbox, "Sheet").set_value("Autumn").run()
    assert coefficients(app)["x"] == "3"


@pytest.mark.parametrize("page", ["data", "residuals"])
def test_the_sheet_box_is_there_when_the_first_sheet_tried_fails(open_page, page):
    content = workbook(Flat=[["x", "y"], [1, 2], [1, 3]], Good=[["x", "y"], [1, 2], [2, 5]])
    app = upload(open_page(page), content)
    widget(app.selectbox, "Sheet").set_value("Good").run()
    assert not app.error
    app = upload(app, workbook(One=[["words"]], Two=[["more"]]))
    assert widget(app.selectbox, "Sheet").options == ["One", "Two"]


def test_names_reach_the_figure_the_table_a_link_and_a_script(open_page, scenes):
    assert "Name of column A" not in labels(upload(open_page("data"), LINE).text_input)
    app = upload(open_page("data"), b"1,3\n2,5\n3,7\n")
    widget(app.text_input, "Predict at").set_value("2").run()
    widget(app.text_input, "Name of column A").set_value(" 2024 ").run()
    widget(app.text_input, "Name of column B").set_value("mark, %").run()
    assert coefficients(app)["x: 2024"] == "2"
    assert "Predicted mark, %: **5**" in said(app)
    assert "by letter" not in said(app)
    widget(app.text_input, "Name of column B").set_value("2024").run()
    assert "already" in app.toast[0].value

    app.session_state["share"], app.session_state["share-data"] = True, True
    other = open_page("data", query=shared_query(app))
    layout = json.loads(scenes(other)[0]["panels"][0]["figure"])["layout"]
    assert [layout[axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["2024", "mark, %"]
    app.session_state["fold-home"] = True
    assert "x is '2024' and y is 'mark, %'" in app.switch_page("pages/descent.py").run().code[-1].value


def test_a_table_with_no_header_keeps_its_names_and_first_row_when_corrected():
    _, dataset, attempt, _ = corrected(b"1,3\n2,5\n3,7\n", {0: {"B": "4"}}, reading={"names": {"0": "hours"}})
    assert (dataset.x_names, dataset.y.tolist()) == (("hours",), [4, 5, 7])
    assert attempt.points.rows.tolist() == [1, 2, 3]
