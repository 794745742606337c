import base64
import json
import zlib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from ui import settings
from ui.navigation import PAGES
from ui.sharing.format import Experiment, from_code, from_json, to_code, to_json
from ui.sharing.menu import is_local
from ui.sharing.state import page_defaults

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
    ],
    ids=["cut", "long", "bomb", "newer", "range", "unknown", "data"],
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
