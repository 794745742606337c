import base64
import json
import zlib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from core import InputError
from ui import settings
from ui import stored as format
from ui.app.sharing.menu import is_local
from ui.data import portable
from ui.data.attempt import File
from ui.data.dataset import Dataset
from ui.experiment import PAGES, Experiment, page_defaults
from ui.stored import from_code, from_json, to_code, to_json

# Links exactly as released versions made them. Add to these; never edit one.
RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text(encoding="utf-8"))

JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=9), inner, max_size=3),
    max_leaves=8,
)


def packed(text):
    return base64.urlsafe_b64encode(zlib.compress(text)).decode()


def shared_query(app):
    app.session_state["share"] = True
    return dict(parse_qsl(urlsplit(app.run().code[0].value).query))


@given(st.dictionaries(st.text(), JSON, max_size=4), st.integers(0, 5000))
def test_an_experiment_survives_a_link_and_a_file(values, frame):
    experiment = Experiment("descent", values, frame)
    assert from_code(to_code(experiment)) == from_json(to_json(experiment)) == experiment


@given(st.text() | st.binary().map(packed) | JSON.map(lambda value: packed(json.dumps(value).encode())))
def test_anything_else_is_refused_by_name(code):
    with pytest.raises(InputError):
        from_code(code)


@given(JSON)
def test_every_setting_gives_a_plain_answer_about_any_value(value):
    for page in PAGES:
        for id, default in page_defaults(page).items():
            assert settings.REGISTRY[id].accepts(default)
            assert settings.REGISTRY[id].accepts(value) in (True, False)


@pytest.mark.parametrize("name", RELEASED)
@pytest.mark.parametrize("language", ["en", "zh-TW"])
def test_released_links_open_as_they_did(open_page, scenes, text_at, name, language):
    link = RELEASED[name]
    app = open_page(link["page"], query={"x": link["x"], "lang": language})
    assert not app.warning
    assert not app.error
    assert app.session_state["cue"]["frame"] == link["frame"]
    shown = " ".join(text_at(scenes(app)[0], part, link["frame"]) for part in ("readouts", "details"))
    assert [number for number in link["shows"] if number not in shown] == []


@pytest.mark.parametrize("page", PAGES)
def test_a_link_holds_every_setting_and_reopens_the_same_scene(open_page, scenes, page):
    app = open_page(page, {"data.source": "generator", "data.seed": 7, "edits.points": [["add", 1.5, 9]]})
    query = shared_query(app)
    assert from_code(query["x"]).settings.keys() == page_defaults(page).keys() - {"data.reading"}
    assert scenes(open_page(page, query=query)) == scenes(app)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (to_code(Experiment("descent", {"descent.steps": 10}))[:-9], "cut short"),
        ("A" * 20_000, "longer than the limit"),
        (packed(b" " * 5_000_000), "unpacks to more than"),
        (packed(b'{"version": 2}'), "newer"),
        (to_code(Experiment("descent", {"descent.loss": "sse", "descent.steps": 10**9})), "descent.steps"),
        (to_code(Experiment("descent", {"descent.colour": 1})), "descent.colour"),
        (to_code(Experiment("descent", {"descent.loss": "sse"}, data={"rows": 1})), "data is damaged"),
        (to_code(Experiment("descent", {"edits.points": [["remove", 20]]})), "point 21"),
        (to_code(Experiment("descent", {"data.source": "generator", "data.low": 11})), "could not be opened"),
    ],
    ids=["cut", "long", "bomb", "newer", "range", "unknown", "data", "edit", "generator"],
)
def test_a_bad_link_gets_a_message_and_a_working_page(open_page, scenes, code, cause):
    app = open_page("descent", query={"x": code})
    assert cause in app.warning[0].value
    assert scenes(app) == scenes(open_page("descent"))


@pytest.mark.parametrize(
    ("url", "local"),
    [
        ("http://localhost:8501/a", True),
        ("http://127.0.0.1/", True),
        ("http://[::1]:80", True),
        ("https://a.example", False),
    ],
)
def test_local_addresses(url, local):
    assert is_local(url) == local


def with_upload(open_page, page, settings=None, rows=9):
    file = File("mine.csv", b"x,y\n" + b"".join(b"%d,%d\n" % (x, x * x % 7) for x in range(rows)))
    return open_page(
        page, {"data.source": "own", **(settings or {})}, state={"own-file": file, "share": True}
    )


def test_a_link_without_the_upload_loses_only_what_is_in_its_units(open_page):
    kept = {"model.degree": 2, "descent.steps": 40, "descent.batch": 4, "descent.schedule": "cosine"}
    private = {"descent.start": [1, 2, 3], "descent.rate": 0.01, "descent.stop": 1e-9, "descent.delta": 2}
    private["edits.points"] = [["add", 1, 2]]
    query = shared_query(with_upload(open_page, "descent", kept | private))
    expected = page_defaults("descent") | kept
    del expected["data.reading"]
    assert from_code(query["x"]).settings == expected
    assert not open_page("descent", query=query).warning


def test_a_reload_asks_for_the_upload_and_keeps_the_rest(open_page):
    def address():
        import streamlit as st

        from ui.app.sharing.address import current_query

        st.session_state["query"] = current_query()

    before, probe = with_upload(open_page, "descent", {"descent.steps": 40}), AppTest.from_function(address)
    for key in ("settings", "own-file", "page"):
        probe.session_state[key] = before.session_state[key]
    app = open_page("descent", query=dict(parse_qsl(probe.run().session_state["query"])))
    assert "Upload it again" in app.warning[0].value
    app.file_uploader[0].set_value(("mine.csv", before.session_state["own-file"].data, "text/csv")).run()
    assert {"data.source": "own", "descent.steps": 40}.items() <= app.session_state["settings"].items()


def open_file(app, experiment):
    app.session_state["share"] = True
    app.file_uploader(key="saved-experiment").set_value(("a.json", to_json(experiment), "text/plain")).run()
    assert not app.exception
    return app.session_state


@pytest.mark.parametrize(("edits", "opens"), [([], True), ([["remove", 3]], False)])
def test_a_file_replaces_the_upload_and_what_was_tuned_for_it_or_nothing(open_page, edits, opens):
    app = with_upload(open_page, "descent", {"descent.start": [1, 2]})
    file, data = app.session_state["own-file"], {"csv": "x,y\n1,2\n2,3\n4,4", "columns": 2, "time_unit": None}
    state = open_file(app, Experiment("residuals", {"data.source": "own", "edits.points": edits}, data=data))
    assert (state["own-file"] is not file) == ("descent.start" not in state["settings"]) == opens


@pytest.mark.parametrize(("most", "words"), [(10**6, "Save it as a file"), (10**4, "pass on your own file")])
def test_large_data_is_not_written_out_until_it_is_downloaded(open_page, monkeypatch, most, words):
    monkeypatch.setattr(format, "MOST_NUMBERS_IN_FILE", most)
    monkeypatch.setattr(portable, "as_rows", None)
    app = with_upload(open_page, "residuals", rows=6000)
    app.session_state["share"] = True
    app.checkbox(key="share-data").check().run()
    assert not app.exception
    assert words in app.info[0].value
    assert len(app.get("download_button")) == (most > 12_000)


def test_points_written_in_blocks_are_all_there():
    x = np.arange(10_000.0)
    assert list(portable.as_rows(Dataset(x, 2 * x)))[1:] == [(str(i), str(2 * i)) for i in range(10_000)]


def test_only_the_points_of_a_file_may_be_large():
    points = Experiment("descent", {}, data={"csv": '"[a\\"",y\n' + "1,2\n" * 500_000})
    assert from_json(to_json(points)) == points
    with pytest.raises(InputError, match="not a Descent Lab experiment"):
        from_json(to_json(Experiment("descent", {"lists": [[]] * 500_000}, data=points.data)))


@pytest.mark.parametrize(("page", "can_hide"), [("descent", True), ("practice", False), ("scale", False)])
def test_controls_are_hidden_only_where_the_page_works_without_them(open_page, page, can_hide):
    app = open_page(page, query={"controls": "0"}, state={"share": True})
    assert ("Hide the controls" in [box.label for box in app.checkbox]) == can_hide
    assert ("Show the controls" in [button.label for button in app.button]) == can_hide
