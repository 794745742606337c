import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

from core import Message
from core.contenders import Result, Standings, Trial
from core.contenders.standings import Finish
from core.fast.backends import faults
from tests.ui.widgets import widget
from ui.app.scale import entry, limits, views
from ui.app.scale.heats import Rules
from ui.app.scale.queueing import Queue
from ui.scenes import scale as figures
from ui.scenes.units import duration


@pytest.fixture(autouse=True)
def quick_races(monkeypatch):
    monkeypatch.setattr(entry, "QUEUE", Queue(patience=1000))
    monkeypatch.setattr(entry, "Rules", lambda *args, **more: Rules(0.2, tensorflow=False))


def table(app):
    return next(html.proto.body for html in app.get("html") if '<table class="dl-bars"' in html.proto.body)


def finish(app):
    assert app.session_state["scale entry"].job.ended.wait(120)
    assert not app.run().exception


def test_the_page_opens_on_a_measured_warm_up(open_page, scenes):
    app = open_page("scale")
    assert "10,000 points" in table(app)
    assert table(app).count("dl-lane") == 4
    assert table(app).count("joins when the race starts") == 2
    assert "scale entry" not in app.session_state
    assert len(scenes(app)) == 1


def test_opening_the_page_does_not_load_tensorflow():
    script = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        "app = AppTest.from_file('streamlit_app.py', default_timeout=120);"
        "app.switch_page('pages/scale.py').run();"
        "assert app.button(key='start') and not app.exception and 'tensorflow' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode == 0


def test_a_race_follows_the_settings(open_page, scenes):
    app = open_page("scale", {"scale.points": 12_345, "scale.loss": "huber", "scale.batch": 512})
    app.button(key="start").click().run()
    finish(app)
    assert app.session_state["scale entry"].standings.trial == Trial(12_345, "huber", 512)
    assert "12,345 points" in table(app)
    assert "shortcut" not in table(app)
    assert any("same 25 batches" in text.value for text in app.markdown)
    assert scenes(app)

    widget(app.selectbox, "scale.loss").set_value("mse").run()
    assert "10,000 points" in table(app)


def test_a_visitor_waits_in_the_queue_and_can_leave_it(open_page):
    gate = threading.Event()
    entry.QUEUE.submit(lambda check: gate.wait(120))
    app = open_page("scale")
    app.button(key="start").click().run()
    assert "Ahead of yours: 1" in app.get("progress")[0].proto.text
    app.button(key="cancel").click().run()
    finish(app)
    gate.set()
    assert any("stopped" in text.value for text in app.markdown)
    assert not app.session_state["scale entry"].standings.finishes


def test_a_link_cannot_ask_for_more_than_the_host_allows(open_page, monkeypatch):
    monkeypatch.setenv(limits.LIMIT_VARIABLE, "250000")
    box = widget(open_page("scale", {"scale.points": 10**9}).selectbox, "scale.points")
    assert (box.value, box.options) == (250_000, ["10,000", "100,000", "250,000"])


def test_sizes_that_do_not_fit_in_memory_are_not_offered(open_page, monkeypatch):
    monkeypatch.setattr(limits, "available_memory", lambda: 10**7)
    app = open_page("scale")
    assert widget(app.selectbox, "scale.points").options == ["10,000", "100,000"]
    assert any("memory" in text.value for text in app.caption)


def test_the_fold_shows_the_code_that_runs(open_page):
    app = open_page("scale")
    app.session_state["fold-loops"] = app.session_state["fold-method"] = True
    codes = [code.value for code in app.run().code]
    assert not app.exception
    assert ["GradientTape" in code for code in codes] == [False, False, True]


def test_bars_are_logarithmic_and_mark_estimates():
    trial = Trial(1000)
    standings = Standings(trial)
    standings.take(Finish("python", 1000, Result(trial, 100.0, np.zeros((2, 2)))))
    standings.take(Finish("textbook_tensorflow", 1000, Message("Why: {why}", why="<b>")))
    standings.take(Finish("tensorflow", 1000, Result(trial, 1.0, np.zeros((100, 2)), "CPU", 0.002, 3.0)))
    bars = figures.bars(standings, "…")
    assert 'class="dl-estimated" style="width: 100.0%"' in bars
    assert 'class="dl-measured" style="width: 33.3%"' in bars
    for text in [
        "<b>≈ 100 s</b></td><td>≈ 1,000<",
        "<b>1 s</b></td><td>100,000</td><td>2 ms + 3 s",
        "&lt;b&gt;",
    ]:
        assert text in bars


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.00004, "0.04 ms"), (0.123, "120 ms"), (0.9999, "1 s"), (95, "95 s"), (300, "5 min"), (9000, "2.5 h")],
)
def test_durations(seconds, text):
    assert duration(seconds) == text


@pytest.mark.parametrize(
    ("device", "card", "words"),
    [
        ("CPU", "", "All ran on the CPU: TensorFlow found no GPU."),
        ("CPU", "Card 9", "All ran on the CPU. TensorFlow cannot use this machine's Card 9."),
        ("Card 9", "Card 9", "TensorFlow ran on Card 9,"),
    ],
)
def test_the_device_is_named_and_so_is_an_idle_gpu(monkeypatch, device, card, words):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(faults, "_nvidia_card", lambda: card)
    standings = Standings(Trial(1000))
    standings.take(Finish("tensorflow", 1000, Result(standings.trial, 1.0, np.zeros((100, 2)), device)))
    assert views._device(standings).startswith(words)


def test_a_race_that_cannot_start_gives_a_message(open_page, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "absent"))
    app = open_page("scale", {"scale.points": 1234})
    assert "could not start" in app.error[0].value
