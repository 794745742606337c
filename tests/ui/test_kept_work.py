"""Nothing changes behind the visitor's back, and nothing that they typed is lost."""

import json

import pytest
from streamlit.dataframe_util import convert_arrow_bytes_to_pandas_df

from tests.ui.test_data_page import LINE, coefficients, said, upload, widget
from tests.ui.test_edits import labels
from tests.ui.test_sharing import shared_query
from tests.workbooks import workbook
from ui.app.data.own import MOST_SHELVED

CLASS = (
    b"Name,Hours,Score\nAmy,2,55\nBen,3.5,61\nCat,5,72\nDan,1,48\nEve,6,80\nFay,4,66\nGus,7,85\nHal,2.5,59\n"
)
COOLING = b"time,T\n0:00,80\n0:30,78\n1:00,76\n1:30,74\n2:00,72\n"
UNCLEAR = b'x,y\n1,"1,500"\n2,"2,500"\n3,"3,500"\n'
BOOK = workbook(
    Bare=[[1, 3, 9], [2, 5, 4], [3, 70, 8], [4, 9, 1]],
    Notes=[["Nothing but", "words"], ["on this", "sheet"]],
    Times=[["t", "T"], ["0:00", 80], ["0:30", 78], ["1:00", 76]],
)


@pytest.fixture
def bring(open_page):
    return lambda content: run(upload(open_page("data"), content))


def run(app, changes=None):
    """With the editor open. `changes` are sent as its grid would send them."""
    app.session_state["fold-editor"] = True
    states = app._tree.get_widget_states()
    for state in [each for each in states.widgets if each.id.endswith("fold-editor")]:
        states.widgets.remove(state)
    if changes is not None:
        changes = {"edited_rows": {}, "added_rows": [], "deleted_rows": []} | changes
        states.widgets.add(id=app.dataframe[0].proto.id, string_value=json.dumps(changes))
    app._run(states)
    assert not app.exception
    return app


def enter(app, kind, label, value):
    widget(getattr(app, kind), label).set_value(value)
    return run(app)


def press(app, label):
    widget(app.button, label).click()
    return run(app)


def type_in(app, cells, **changes):
    """By line and letter. The grid is then made anew, as it is when the fold has been closed."""
    run(app, {"edited_rows": cells, **changes})
    del app.session_state["remembered"]["editor"]
    return run(app)


def correct(app, cells, **changes):
    return press(type_in(app, cells, **changes), "Fit these values")


def edit_points(app, *edits):
    app.session_state["settings"] |= {"edits.points": list(edits)}
    return run(app)


def choose_data(app, name):
    box = widget(app.selectbox, "Data")
    sources = {box.format_func(id): id for id in ["b", "own", *shelved(app)]}
    return enter(app, "selectbox", "Data", sources[name])


def shelved(app):
    return [f"shelf-{id}" for id in app.session_state["own-shelf"]]


def grid(app):
    rows = convert_arrow_bytes_to_pandas_df(app.dataframe[0].proto.arrow_data.data).to_numpy().tolist()
    return [" ".join(row).strip() for row in rows]


def points(app):
    dataset = app.session_state["remembered"]["edited"][1]
    return list(zip(dataset.x.tolist(), dataset.y.tolist(), strict=True))


def test_typing_outlasts_a_row_left_out_and_a_point_added(bring):
    app = type_in(bring(CLASS), {1: {"C": "56"}, 8: {"C": "60"}}, added_rows=[{"B": "8", "C": "90"}])
    enter(app, "text_input", "Leave out rows", "9")
    edit_points(app, ["add", 3, 62])
    assert (grid(app)[1], *grid(app)[-3:]) == ("2 Amy 2 56", "8 Gus 7 85", "10  3 62", "11  8 90")
    press(app, "Fit these values")
    assert (points(app)[0], *points(app)[-2:]) == ((2, 56), (3, 62), (8, 90))
    enter(app, "text_input", "Leave out rows", "")
    assert "9 Hal 2.5 60" in grid(app)
    assert "not fitted yet" in said(app)


def test_typing_in_a_sample_outlasts_other_data(open_page):
    app = type_in(run(open_page("data")), {1: {"B": "42"}})
    enter(app, "selectbox", "Data", "b")
    assert "not fitted yet" not in said(app)
    assert grid(enter(app, "selectbox", "Data", "a"))[1].endswith(" 42")


def test_each_sheet_keeps_what_was_chosen_and_typed_for_it(bring):
    app = enter(enter(bring(BOOK), "selectbox", "x column", 0), "selectbox", "y column", 2)
    enter(app, "text_input", "Name of column A", "week")
    enter(app, "text_input", "Leave out rows", "3")
    type_in(edit_points(app, ["add", 5, 6]), {0: {"C": "10"}})
    before = points(app), coefficients(app), grid(app)
    enter(app, "selectbox", "Sheet", "Notes")
    assert "sheet “Notes”: This sheet holds no numbers" in app.error[0].value
    enter(app, "selectbox", "Sheet", "Times")
    enter(app, "segmented_control", "hours and minutes", "minutes")
    times = points(app)
    enter(app, "selectbox", "Sheet", "Bare")
    assert (points(app), coefficients(app), grid(app)) == before
    assert points(enter(app, "selectbox", "Sheet", "Times")) == times


@pytest.mark.parametrize(
    ("content", "answer", "at", "added"),
    [
        (COOLING, "minutes", "1:15", [45, 77]),
        (b"t,y\n22:00,80\n23:00,78\n00:00,76\n01:00,74\n", None, "00:30", [210, 73]),
        (
            b"d,y\n05/04/2024,80\n07/04/2024,78\n09/04/2024,76\n11/04/2024,74\n",
            "day",
            "10/04/2024",
            [1.5, 78.5],
        ),
        (b"m,y\n1 kg,80\n2 kg,78\n3 kg,76\n4 kg,74\n", None, "3500 g", [2.5, 77]),
        (b"m;y\n0,5;80\n1,5;78\n2,5;76\n3,5;74\n", None, "3,000", [1.234, 78.532]),
    ],
)
def test_edits_leave_a_column_written_as_it_was(bring, content, answer, at, added):
    app = bring(content)
    if answer:
        enter(app, "segmented_control", "In “", answer)
    questions, cells = labels(app.segmented_control), [row.split()[1] for row in grid(app)]
    edit_points(app, ["add", *added])
    correct(enter(app, "text_input", "Predict at", at), {1: {"B": "80.0"}})
    assert "**75**" in app.success[0].value
    assert labels(app.segmented_control) == questions
    assert [row.split()[1] for row in grid(app)][:-1] == cells
    # The added point's x is shown in a form that can be typed.
    shown = " ".join(grid(app)[-1].split()[1:-1])
    correct(app, {}, added_rows=[{"A": shown, "B": str(added[1])}])
    assert points(app)[-1] == points(app)[-2] == pytest.approx(added)


def test_a_correction_cannot_unsettle_the_order_of_day_and_month(bring):
    app = correct(bring(b"d,y\n01/04/2024,1\n02/04/2024,2\n13/04/2024,3\n"), {3: {"A": "03/04/2024"}})
    assert points(app) == [(0, 1), (1, 2), (2, 3)]


def test_edited_points_stay_with_their_rows(bring):
    app = edit_points(bring(CLASS), ["remove", 0], ["move", 2, 1.5, 50], ["add", 8, 90])
    edited = points(app)
    assert points(choose_data(choose_data(app, "Data B"), "mine.csv")) == edited
    assert points(enter(app, "text_input", "Leave out rows", "3, 5")) == edited[1:2] + edited[3:]
    assert points(enter(app, "text_input", "Leave out rows", "10")) == edited[:-1]
    assert points(enter(app, "text_input", "Leave out rows", "")) == edited
    assert points(enter(app, "selectbox", "y column", 1)) == [(y, x) for x, y in edited]
    assert not app.toast
    assert len(points(press(app, "Restore"))) == 8
    assert "Edited" not in said(app)


def test_edited_points_join_a_long_file(bring):
    app = bring(b"x,y\n" + b"".join(b"%d,%d.5\n" % (x, x % 97) for x in range(200_000)))
    edit_points(app, ["move", 199_999, 1, 2], ["add", 3, 4])
    assert points(enter(app, "text_input", "Leave out rows", "2"))[-3:] == [(199_998, 81.5), (1, 2), (3, 4)]


def test_start_over_takes_back_points_but_not_cells(bring):
    app = edit_points(correct(bring(CLASS), {1: {"C": "56"}}), ["add", 8, 90])
    enter(app, "selectbox", "y column", 1).switch_page("pages/residuals.py").run()
    widget(app.button, "Start over").click().run()
    assert (points(app)[0], len(points(app))) == ((56, 2), 8)


def test_points_that_cannot_stay_are_dropped_with_a_word(bring):
    app = edit_points(enter(bring(COOLING), "segmented_control", "0:00", "minutes"), ["add", 45, 77])
    enter(app, "segmented_control", "0:00", "hours")
    assert len(points(app)) == 5
    assert "dropped" in app.toast[0].value
    edit_points(choose_data(app, "Data B"), ["add", 1, 2])
    assert "dropped" in choose_data(app, "mine.csv").toast[0].value
    edit_points(choose_data(app, "Data B"), ["add", 1, 2])
    assert "dropped" in upload(app, LINE).toast[0].value


def test_the_editor_shows_an_upload_that_waits_for_an_answer(bring):
    app = run(upload(bring(LINE), UNCLEAR))
    assert "earlier data stays in use" in app.warning[0].value
    assert grid(app)[1] == "2 1 1,500"
    correct(app, {3: {"A": "4"}})
    assert points(press(app, "written like 1,000.5")) == [(1, 1500), (2, 2500), (4, 3500)]


def test_a_cell_that_is_refused_can_be_corrected(bring):
    assert points(correct(bring(b"x,y\n1,inf\n2,5\n3,7\n"), {1: {"B": "3"}}))[0] == (1, 3)


def test_other_pages_show_that_an_upload_waits(open_page):
    app = upload(open_page("descent"), UNCLEAR)
    assert any("needs an answer" in link.proto.label for link in app.get("page_link"))


def test_rows_can_be_chosen_after_a_correction_and_are_accounted_for(bring):
    app = enter(bring(CLASS + b"Total,31,526\n"), "text_input", "Leave out rows", "3, 4")
    correct(app, {1: {"C": "56"}})
    assert "**6** rows used, **3** left out" in said(app)
    correct(enter(app, "text_input", "Leave out rows", "3"), {}, deleted_rows=[3])
    assert "row 5: deleted by you" in said(app)
    enter(app, "multiselect", "Put rows back", [10])
    assert (*points(app)[:2], points(app)[-1]) == ((2, 56), (5, 72), (31, 526))


def test_a_column_can_be_added_and_renamed(bring):
    app = correct(bring(LINE), {0: {"A": "t", "C": "z"}, 1: {"C": "4"}, 2: {"C": "8"}})
    assert widget(app.selectbox, "y column").options == ["t", "y", "z"]
    assert points(enter(app, "selectbox", "y column", 2)) == [(1, 4), (2, 8)]


def test_totals_that_were_put_back_can_be_left_out_again(bring):
    app = enter(bring(CLASS + b"Out of,10,100\n"), "segmented_control", "Is row 10", "summary")
    assert len(points(enter(app, "toggle", "Put totals back", True))) == 9
    assert len(points(enter(app, "toggle", "Put totals back", False))) == 8


def type_table(app, last):
    enter(app, "toggle", "empty table", True)
    return correct(app, {1: {"A": "1", "B": "1"}, 2: {"A": "2", "B": str(last)}})


def test_work_by_hand_stays_in_the_menu(bring):
    app = correct(bring(CLASS), {1: {"C": "56"}})
    type_table(type_table(app, 5), 6)
    run(upload(upload(app, LINE, "plain.csv"), LINE))
    names = ["mine.csv", "Typed table", "Typed table (2)", "mine.csv (2)"]
    assert widget(app.selectbox, "Data").options[-4:] == names
    assert points(choose_data(app, "Typed table"))[-1] == (2, 5)
    assert points(choose_data(app, "mine.csv"))[0] == (2, 56)


def test_the_menu_is_bounded_and_says_what_leaves_it(open_page):
    app = run(open_page("data"))
    for last in range(MOST_SHELVED + 2):
        type_table(app, last)
    assert len(shelved(app)) == MOST_SHELVED
    assert app.toast[0].value.startswith("Typed table has left")


def test_an_upload_that_waits_outlasts_a_typed_table(bring):
    app = choose_data(type_table(bring(UNCLEAR), 5), "mine.csv")
    assert "two ways" in app.warning[0].value


def test_the_prediction_stays_while_the_x_columns_do(bring):
    app = enter(bring(COOLING), "segmented_control", "0:00", "minutes")
    enter(app, "text_input", "Predict at", "1:15")
    enter(app, "text_input", "Leave out rows", "3")
    enter(app, "segmented_control", "0:00", "hours")
    assert "**75**" in app.success[0].value
    assert widget(enter(app, "selectbox", "x column", 1).text_input, "Predict at").value == ""


def test_restore_leaves_a_later_answer(bring):
    app = correct(enter(bring(UNCLEAR), "segmented_control", "1,500", "point"), {1: {"A": "0"}})
    press(enter(app, "segmented_control", "1,500", "comma"), "Restore")
    assert points(app) == [(1, 1.5), (2, 2.5), (3, 3.5)]


@pytest.mark.parametrize(("text", "cause"), [("2-9", "at least two rows"), ("3, 5, 99", "Row 99")])
def test_a_refused_choice_of_rows_stays_in_its_box(bring, text, cause):
    app = enter(bring(CLASS), "text_input", "Leave out rows", text)
    assert cause in app.toast[0].value
    assert widget(run(app).text_input, "Leave out rows").value == text
    assert "not been applied" in said(app)
    assert len(points(enter(app, "text_input", "Leave out rows", "3, 5"))) == 6
    assert "not been applied" not in said(app)


def test_a_link_says_that_its_data_was_corrected(bring, open_page):
    app = correct(bring(CLASS), {1: {"C": "56"}})
    app.session_state["share"], app.session_state["share-data"] = True, True
    other = open_page("data", query=shared_query(app))
    assert "Edited" in said(other)
    assert "Restore" not in labels(other.button)


def test_one_typed_date_does_not_change_the_order_of_the_others(bring):
    app = bring(b"Date,H\n01/03/2024,1\n05/03/2024,5\n09/03/2024,9\n15/03/2024,15\n")
    run(
        app,
        {
            "edited_rows": {"4": {"A": "11/03/2024", "B": "11"}},
            "added_rows": [{"A": "03/20/2024", "B": "12"}],
        },
    )
    press(app, "Fit these values")
    assert list(coefficients(app).values()) == ["1", "1"]
    assert "03/20/2024" in said(app)


@pytest.mark.parametrize(
    ("content", "typed", "slope"),
    [
        (b"x;y\n0,125;1\n0,250;2\n0,500;9\n", "1.125", "8"),
        (b"x\ty\n1.125\t9\n1.250\t10\n1.5\t11\n", "1,375", "8"),
        (b"x;y\n500,0;1\n750;2\n900;4\n", "1.250", "0.004"),
    ],
)
def test_a_typed_number_is_never_a_thousand_times_off(bring, content, typed, slope):
    app = press(run(bring(content), {"edited_rows": {"3": {"A": typed}}}), "Fit these values")
    assert list(coefficients(app).values())[1] == slope


def test_another_encoding_keeps_the_rows_left_out(bring):
    app = enter(bring(CLASS), "text_input", "Leave out rows", "2")
    assert "**7** rows used" in said(enter(app, "selectbox", "Encoding", "cp1252"))


def test_restore_leaves_nothing_of_an_added_row(bring):
    app = press(run(bring(CLASS), {"added_rows": [{"B": "8", "C": "90"}]}), "Fit these values")
    press(enter(app, "text_input", "Leave out rows", "3, 10"), "Restore")
    assert widget(app.text_input, "Leave out rows").value == "3"
