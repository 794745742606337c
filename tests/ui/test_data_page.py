"""The data page and the shared choice of data, without a browser."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import numpy as np
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.testing.v1 import AppTest

from core import InputError
from ui.app.data.inputs import MOST_MEGABYTES
from ui.app.data.reading import row_ranges
from ui.data.dataset import short_name
from ui.data.portable import own_data_from_json
from ui.data.samples import SAMPLES
from ui.memory import Memory

LINE = b"x,y\n1,3\n2,\n3,7\n4,9\n"


def upload(app, content, name="mine.csv"):
    app.file_uploader[0].set_value((name, content, "text/csv")).run()
    assert not app.exception
    return app


def widget(widgets, label):
    return next(each for each in widgets if label in each.label)


def coefficients(app):
    table = next(each.proto.body for each in app.get("html") if "standard error" in each.proto.body)
    rows = [re.findall("<td>(.*?)</td>", row) for row in table.split("<tr>")[2:]]
    return {unescape(term): value for term, value, _ in rows}


def said(app):
    kinds = (app.markdown, app.caption, app.error, app.warning, app.success)
    return " ".join(each.value for kind in kinds for each in kind)


@pytest.mark.parametrize("source", [*SAMPLES, "generator", "points", "own"])
@pytest.mark.parametrize("hold_out", [False, True])
def test_every_source_draws(open_page, scenes, source, hold_out):
    app = open_page("data", {"data.source": source, "fitting.hold_out": hold_out})
    if source == "anscombe4" and hold_out and app.error:
        assert "held out" in said(app)  # its one distinct x may be among the test points
    else:
        assert len(scenes(app)[0]["panels"]) == 2


def test_an_upload_is_fitted_and_accounted_for(open_page):
    app = upload(open_page("data"), LINE)
    assert coefficients(app) == {"intercept": "1", "x": "2"}
    assert "**3** rows used, **1** left out · row 3: no value for “y”" in said(app)


def test_points_can_be_handed_over_as_a_setting(open_page):
    app = open_page("data", {"data.source": "points", "data.points": [[1, 5], [2, 8], [4, 14]]})
    assert coefficients(app) == {"intercept": "2", "x": "3"}


def test_an_upload_serves_the_other_pages_and_no_other_visitor(open_page, scenes):
    app = upload(open_page("residuals"), b"age,height\n1,3\n2,5\n3,8\n")
    for page in ("descent", "residuals", "data"):
        app.switch_page(f"pages/{page}.py").run()
        assert "height" in scenes(app)[0]["panels"][0]["figure"]
    assert coefficients(open_page("data", {"data.source": "own"})) == {"intercept": "3.2", "x": "0.61"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"x\n1\n2\n", "one column"),
        (b"a,b\nc,d\n", "no numbers"),
        (b"%PDF-1.4", "PDF"),
        (b"x,y\n1,inf\n2,3\n", "infinite"),
        (b"x,y\n1,1e200\n2,3\n", "overflows"),
        (b"x,y\n1,2\n1,3\n", "no unique fit"),
    ],
)
def test_a_bad_file_leaves_the_earlier_data(open_page, content, cause):
    app = upload(upload(open_page("data"), LINE), content)
    assert cause in app.error[0].value
    assert coefficients(app)["x"] == "2"
    widget(app.button, "Dismiss").click().run()
    assert not app.error
    assert "**3** rows used" in said(app)


def test_a_question_is_asked_before_the_file_is_used(open_page):
    app = upload(open_page("data"), b'x,y\n1,"1,500"\n2,"2,500"\n')
    assert "does 1,500 mean 1500 or 1.5?" in said(app)
    assert coefficients(app)["x"] == "0.61"
    for answer, slope in (("point", "1000"), ("comma", "1")):
        widget(app.segmented_control, "1,500").set_value(answer).run()
        assert coefficients(app)["x"] == slope


def test_totals_can_be_put_back(open_page):
    app = upload(open_page("data"), b"town,x,y\nA,1,3\nB,2,5\nC,3,7\nTotal,6,15\n")
    assert coefficients(app)["x"] == "2"
    widget(app.toggle, "Put totals back").set_value(True).run()
    assert coefficients(app)["x"] == "2.42857"


CLASS = b"name,x,y\nAnn,1,3\nBo,2,5\nCy,3,70\nDi,4,9\nTotal,10,87\nAverage,2.5,21.75\n"


def test_single_rows_can_be_left_out_and_put_back(open_page):
    app = upload(open_page("data"), CLASS)
    widget(app.text_input, "Leave out rows").set_value("4").run()
    assert coefficients(app) == {"intercept": "1", "x": "2"}
    assert "**3** rows used, **3** left out · row 4: left out by you" in said(app)
    widget(app.multiselect, "Put rows back").set_value([6]).run()
    assert float(coefficients(app)["x"]) == pytest.approx(
        np.polyfit([1, 2, 4, 10], [3, 5, 9, 87], 1)[0], 1e-5
    )
    widget(app.text_input, "Leave out rows").set_value("").run()
    assert "**5** rows used, **1** left out · row 7: a summary of other rows" in said(app)


@pytest.mark.parametrize(
    ("text", "cause"), [("Cy", "not a row number"), ("1", "Row 1 is not"), ("2-99999", "Up to 10,000")]
)
def test_rows_that_cannot_be_left_out(open_page, text, cause):
    app = upload(open_page("data"), CLASS)
    widget(app.text_input, "Leave out rows").set_value(text).run()
    assert cause in app.toast[0].value
    assert "**4** rows used" in said(app)


def test_a_row_in_doubt_is_asked_about_before_the_file_is_used(open_page):
    app = upload(open_page("data"), b"name,x,y\nOut of,10,100\nAnn,1,3\nBo,2,5\nCy,4,9\n")
    assert coefficients(app)["x"] == "0.61"
    widget(app.segmented_control, "Is row 2").set_value("summary").run()
    assert coefficients(app)["x"] == "2"


@pytest.mark.parametrize(
    ("content", "text", "answer"),
    [
        (b"present,y\n0.5,50\n0.7,70\n0.9,90\n", "85%", "**85** “85%” is read as 0.85."),
        (b"Hours,y\n1,10\n2,20\n4,40\n", "90 min", "**15** “90 min” is read as 1.5."),
        (b"day,y\n01/04/2024,1\n13/04/2024,13\n", "10/04/2024", "**10** “10/04/2024” is read as 2024-04-10."),
    ],
)
def test_a_prediction_is_read_as_its_column_is_written(open_page, content, text, answer):
    app = upload(open_page("data"), content)
    widget(app.text_input, "Predict at").set_value(text).run()
    shown = " ".join([app.success[0].value, *(each.value for each in app.caption if "read" in each.value)])
    assert answer in shown.replace("\\", "")


def test_choosing_the_x_column_as_y_swaps_them(open_page):
    app = upload(open_page("data"), LINE)
    widget(app.selectbox, "y column").set_value(0).run()
    assert coefficients(app)["x: y"] == "0.5"


def test_two_columns_draw_a_plane_and_three_draw_predicted_against_actual(open_page, scenes):
    x = np.random.default_rng(0).integers(0, 50, (12, 3))
    rows = "".join(f"{a},{b},{c},{1 + 2 * a - 3 * b}\n" for a, b, c in x)
    app = upload(open_page("data"), f"a,b,c,y\n{rows}".encode())
    widget(app.multiselect, "More x").set_value([1]).run()
    assert coefficients(app) == {"intercept": "1", "x₁: a": "2", "x₂: b": "−3"}
    assert "scene" in json.loads(scenes(app)[0]["panels"][0]["figure"])["layout"]
    widget(app.multiselect, "More x").set_value([1, 2]).run()
    assert "Predicted against actual" in scenes(app)[0]["panels"][0]["heading"]


def test_dates_have_a_stated_unit_and_can_be_predicted_at(open_page, scenes):
    app = upload(open_page("data"), b"x,y\n2024-01-01,5\n2024-01-03,6\n2024-01-11,10\n")
    assert coefficients(app)["x: days since 2024-01-01"] == "0.5"
    ticks = json.loads(scenes(app)[0]["panels"][0]["figure"])["layout"]["xaxis"]
    assert ticks["ticktext"] == [f"2024-01-{int(x) + 1:02}" for x in ticks["tickvals"]] != []
    widget(app.selectbox, "Count time in").set_value("week").run()
    assert coefficients(app)["x: weeks since 2024-01-01"] == "3.5"
    widget(app.text_input, "Predict at").set_value("5 Jan 2024").run()
    assert "**7**" in app.success[0].value


@pytest.mark.parametrize(
    ("typed", "kind", "text"),
    [
        ("10", "success", "**9.3**"),
        ("20", "warning", "**15.4**  \nThis is extrapolation"),
        ("abc", "error", "not a number"),
    ],
)
def test_prediction(open_page, scenes, typed, kind, text):
    app = open_page("data", {"fitting.predict_at": [typed]})
    assert text in getattr(app, kind)[0].value
    assert ("extrapolated" in scenes(app)[0]["panels"][0]["heading"]) == (kind == "warning")


def test_contradictory_generator_settings_leave_the_earlier_points(open_page):
    app = open_page("data", {"data.source": "generator"})
    before = coefficients(app)
    widget(app.number_input, "x from").set_value(50.0).run()
    assert "must start below" in app.toast[0].value
    assert coefficients(app) == before


def test_a_model_without_a_fit_leaves_the_controls_working(open_page):
    app = upload(open_page("data"), LINE)
    widget(app.number_input, "Degree").set_value(5).run()
    assert "no unique fit" in app.error[0].value
    widget(app.number_input, "Degree").set_value(1).run()
    assert coefficients(app)["x"] == "2"


def round_trip(content, reading):
    import streamlit as st

    from ui.app import session
    from ui.app.data import choice, own
    from ui.data import portable

    own.load(own.File("private.csv", content), reading)
    before, saved = choice.current_data(), portable.own_data_to_json(own.in_use())
    st.session_state.clear()
    own.keep(portable.own_data_from_json(saved, session.memory()))
    st.session_state["result"] = (before, saved, choice.current_data())


@pytest.mark.parametrize(
    ("content", "reading"),
    [
        (b"who;1;=2\nsecret;1.234;0,1\nsecret;2.500;0,30000000000000004\n", {"first_row": 2}),
        (
            b"x,y\n20240101,-999\n20240102,1\n20240103,2\n20240105,3\n",
            {"answers": {"compact:0": "number", "code:1": "number"}},
        ),
        (
            b"t,u,y\n2024-01-01 08:30:01.5,25:10,1\n2024-01-02,0:20,2\n2024-01-09,0:05,7\n",
            {"x": [0, 1], "y": 2, "time_unit": "week", "answers": {"clock:1": "hours"}},
        ),
        (b"t,y\n22:00,1\n23:00,2\n00:30,4\n", {}),
        (b"t,y\n22:00,1\n23:00,2\n00:30,4\n", {"answers": {"wrap:0": "before"}}),
        (b"x;y\n0,5 N;998\n1,5 N;999\n2,5 N;1,001\n", {}),
        (b"x,y\n3,20\n8,71\n4,35\n9,88\n24,214\n", {"keep_totals": True}),
    ],
)
def test_own_data_survives_json_exactly(content, reading):
    app = AppTest.from_function(round_trip, args=(content, reading), default_timeout=60).run()
    assert not app.exception
    before, saved, after = app.session_state["result"]
    assert "secret" not in json.dumps(saved)
    np.testing.assert_equal(vars(after), vars(before))


@pytest.mark.parametrize(
    "saved",
    [
        None,
        {},
        {"csv": "x,y\n1,2\n3,4", "columns": 3, "time_unit": None},
        {"csv": "x,y\n1,2\n3,4", "columns": 2, "time_unit": "?"},
    ],
)
def test_damaged_saved_data_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        own_data_from_json(saved, Memory())


def test_a_large_upload_is_not_spooled_to_disk():
    async def body():
        yield (
            b'--b\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
            + b"1" * 2**21
            + b"\r\n--b--\r\n"
        )

    headers = Headers({"Content-Type": "multipart/form-data; boundary=b"})
    with ThreadPoolExecutor(1) as thread:  # the browser tests may have a loop running in this one
        form = thread.submit(asyncio.run, MultiPartParser(headers, body()).parse()).result()
    assert form["f"].file.name is None
    assert MultiPartParser.spool_max_size > MOST_MEGABYTES * 2**20


def test_short_forms():
    assert row_ranges([3, 4, 5, 9, 11, 12], 3) == "3–5, 9, 11–12"
    assert row_ranges([3, 4, 5, 9, 11, 12], 2) == "3–5, 9, …"
    assert short_name("Equipment of households / Goods / Cars / percent", 24) == "Goods / Cars / percent"
