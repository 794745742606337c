"""What the open fold shows: the animation, and for a run its numbers and its code."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from core import OPTIMIZERS, SCHEDULES, Objective, Run
from ui.app import controls
from ui.app.internals import font_file
from ui.app.session import remember
from ui.data.dataset import Dataset
from ui.exports.numbers import data_sheet, path_sheet, residual_sheet
from ui.exports.scripts import LIBRARIES, expectation, needs_data_file, obstacle, write_script
from ui.exports.sheets import EXCEL_ROWS, MOST_NUMBERS, Progress, Sheet, script_with_data
from ui.exports.web_page import PICTURES_STYLE, fixed_dials, picture_labels, web_page
from ui.player import Scene
from ui.player.bundle import WEB, bundle
from ui.translation import language, tr, tr_markdown

# A file with more numbers than this gets a progress bar.
SLOW_NUMBERS = 1_000_000
_TYPES = {"html": "text/html", "csv": "text/csv", "py": "text/x-python", "zip": "application/zip"}


def show_offers(
    scene: Scene, player: str, heading: str, runs: Mapping[str, Run], dataset: Dataset | None
) -> None:
    name = f"descent-lab-{player}"
    with _row(tr("The animation")):
        page = web_page(scene, player, name, heading, _notes(scene, runs, dataset), font_file())
        _download(tr("Web page (HTML)"), f"{name}.html", lambda progress: page())
        _picture_buttons(player, name)
    st.caption(tr("The web page plays with no network. Whoever gets it can read every number that it shows."))
    if runs:
        run = _choose(runs)
        _numbers(run, dataset)
        _code(run, dataset)


def _picture_buttons(player: str, name: str) -> None:
    """The browser draws the picture, so the server does nothing."""
    script, style = bundle(WEB / "pictures.js"), PICTURES_STYLE.read_text(encoding="utf-8")
    mount = st.components.v2.component("descent_lab_pictures", js=script, css=style, isolate_styles=False)
    mount(key="pictures", data={"player": player, "name": name, "labels": picture_labels()}, width="content")


def _notes(scene: Scene, runs: Mapping[str, Run], dataset: Dataset | None) -> list[str]:
    """What the controls that stay behind would have said, and whose data it is."""
    facts = fixed_dials(scene)
    if len(runs) == 1:
        (run,) = runs.values()
        facts.insert(0, OPTIMIZERS[run.runner.optimizer].name)
        if run.runner.schedule != "constant":
            facts.append(tr(SCHEDULES[run.runner.schedule].name))
    batch_size = next((run.batch_size for run in runs.values()), None)
    if batch_size:
        facts.append(tr("Batches of {size}", size=batch_size))
    credit = tr(dataset.credit) if dataset and dataset.credit else ""
    edited = tr("The data was edited by hand.") if dataset and dataset.edited else ""
    return list(filter(None, [" · ".join(facts), credit, edited, tr("Saved from Descent Lab.")]))


def _row(title: str) -> Any:
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(f"**{title}**", width=120)
    return row


def _choose(runs: Mapping[str, Run]) -> Run:
    name = next(iter(runs))
    if len(runs) > 1:
        with _row(tr("Runner")):
            look = {"key": "home-runner", "label_visibility": "collapsed", "width": 220}
            name = controls.menu(tr("Runner to take home"), {name: name for name in runs}, **look)
    return runs[name]


def _numbers(run: Run, dataset: Dataset | None) -> None:
    sheets = {"path": (tr("Path (CSV)"), path_sheet(run))}
    if isinstance(run.surface, Objective) and dataset:
        sheets["residuals"] = (tr("Residuals (CSV)"), residual_sheet(run, run.surface, dataset))
    with _row(tr("The numbers")):
        buttons = st.container(horizontal=True, vertical_alignment="center", width="content")
        comma = st.toggle(tr("Decimal commas, as in 0,5"), _browser_writes_commas(), key="home-comma")
    for kind, (label, sheet) in sheets.items():
        if sheet.rows > EXCEL_ROWS:
            st.caption(
                tr("{file} is left out: Excel opens at most {most} rows.", file=label, most=f"{EXCEL_ROWS:,}")
            )
        elif _fits(label, sheet):
            with buttons:
                name = f"{run.runner.optimizer}-{kind}{'-edited' if dataset and dataset.edited else ''}.csv"
                _download(label, name, partial(sheet.file, decimal_comma=comma), sheet.numbers)


def _code(run: Run, dataset: Dataset | None) -> None:
    obstacles = {id: obstacle(id, run) for id in LIBRARIES}
    names = {id: tr(LIBRARIES[id].name) for id, reason in obstacles.items() if reason is None}
    row = _row(tr("The code"))
    with row:
        look = {"key": f"home-library-{language()}", "label_visibility": "collapsed"}
        library = controls.buttons(tr("Library"), names, default="numpy", **look)
    expected = remember("expectation", (run, library), lambda: expectation(run, library))
    source, name = write_script(run, library, dataset, expected), f"{run.runner.optimizer}_{library}"
    if isinstance(run.surface, Objective) and dataset and needs_data_file(run.surface):
        label, sheet = tr("Script and data (ZIP)"), data_sheet(run.surface, dataset)
        if _fits(label, sheet):
            with row:
                both = partial(script_with_data, f"{name}.py", source, sheet)
                _download(label, f"{name}.zip", both, sheet.numbers)
    else:
        with row:
            _download(tr("Script (Python)"), f"{name}.py", lambda progress: source.encode())
    remarks = [*expected.caveats, *filter(None, obstacles.values())]
    if remarks:
        st.caption(" ".join(dict.fromkeys(map(tr_markdown, remarks))))
    st.code(source, language="python", height=420)


def _fits(label: str, sheet: Sheet) -> bool:
    if sheet.numbers > MOST_NUMBERS:
        words = tr(
            "{file} is left out: it would hold {count} numbers, and the limit is {most}.",
            file=label,
            count=f"{sheet.numbers:,}",
            most=f"{MOST_NUMBERS:,}",
        )
        st.caption(words)
    return sheet.numbers <= MOST_NUMBERS


def _download(label: str, name: str, build: Callable[[Progress], bytes], numbers: int = 0) -> None:
    """The file is built when it is asked for, in memory."""
    place = st.empty()
    save = partial(place.download_button, file_name=name, mime=_TYPES[name.split(".")[-1]], on_click="ignore")
    if numbers <= SLOW_NUMBERS:
        save(label, lambda: build(lambda done: None))
    elif place.button(label):
        file = build(lambda done: place.progress(done, label, width=200))
        save(tr("Ready: save {file}", file=label), file, type="primary")


def _browser_writes_commas() -> bool:
    try:
        return get_decimal_symbol(Locale.parse(st.context.locale or "en", sep="-")) == ","
    except (ValueError, UnknownLocaleError):
        return False
