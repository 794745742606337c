"""The standings, which also serve as the legend. Pressing a runner's name explains its steps."""

from collections import defaultdict

from ... import theme
from ...engine import MAX_RUNNERS, OPTIMIZERS, SCHEDULES, Cause, Runner, format_number, ranking
from ...player import Html, html, join
from ...player.text import Slot
from ...translation import tr
from .frames import Steps, loss_texts
from .race import Race

# More runners than this are set in two tables side by side.
MOST_ROWS = 6


def runner_key(index: int) -> Html:
    style = theme.series(index)
    return html(
        '<i class="dl-key dl-{symbol}" style="color:{color}"></i>', symbol=style.symbol, color=style.color
    )


def runner_button(index: int, name: str, pressed: bool = False) -> Html:
    return html(
        '<button type="button" class="dl-runner" data-event="explain {index}" aria-pressed="{pressed}" '
        'title="{hint}">{key}{name}</button>',
        index=index,
        pressed=str(pressed).lower(),
        hint=tr("Why {name} moves as it does", name=name),
        key=runner_key(index),
        name=name,
    )


def scoreboard(race: Race, steps: Steps, beside: bool) -> Html:
    """Under the panels, or `beside` them where there are only two, so that the map can be taller."""
    order = ranking(race.runs)
    is_wide = len(order) <= MOST_ROWS and not beside
    half = (len(order) + 1) // 2
    parts = [order] if is_wide or beside else [order[:half], order[half:]]
    tolerance = format_number(race.tolerance, 4 if race.plan.tolerance else 2)
    within = tr("Steps to within {tolerance}", tolerance=tolerance)
    latest = tr("Loss now") if race.runs[0].loss_interval == 1 else tr("Loss")
    heads = [
        tr("Runner"),
        tr("Rate"),
        *([latest] if is_wide else []),
        within if race.surface.has_minimum else tr("Steps to arrive"),
        tr("Final loss"),
        tr("Status"),
    ]
    tables = [
        html(
            "<table><tr>{heads}</tr>{rows}</table>",
            heads=join(heads, "th"),
            rows=join(_row(race, index, steps, is_wide, race.runs[order[0]].steps_to()) for index in part),
        )
        for part in parts
    ]
    return html(
        '<div class="dl-board dl-{layout}" data-rows="{rows}">{tables}{notes}</div>',
        layout="beside" if beside else "wide" if is_wide else "halves",
        rows=len(parts[0]),
        tables=join(tables),
        notes=join(_notes(race) if beside else [], "p"),
    )


def _row(race: Race, index: int, steps: Steps, is_wide: bool, fewest: int | None) -> Html:
    run = race.runs[index]
    arrival, verdict = run.steps_to(), run.verdict
    choices = own_choices(run.runner)
    runner = [runner_button(index, race.names[index])]
    if choices:
        runner.append(html('<small title="{choices}">{choices}</small>', choices=choices))
    cells: list[Slot] = [
        join(runner),
        format_number(run.learning_rate),
        *([loss_texts(run, steps, 6)] if is_wide else []),
        "—" if arrival is None else html("<b>{steps}</b>", steps=arrival) if arrival == fewest else arrival,
        format_number(run.losses[-1], 6 if 0.01 < abs(run.losses[-1]) < 1e10 else 3),
        html(
            '<span class="dl-status dl-{status}" title="{message}">{text}</span>',
            status="local" if verdict.cause is Cause.LOCAL_MINIMUM else run.status.value,
            message=tr(verdict.message),
            text=tr(verdict.message if is_wide and verdict.cause else verdict.label),
        ),
    ]
    return html("<tr>{cells}</tr>", cells=join(cells, "td"))


def _notes(race: Race) -> list[Html]:
    """Why runners did not converge, as far as there is room."""
    runners: dict[str, list[Html]] = defaultdict(list)
    for index in ranking(race.runs)[::-1]:
        if (verdict := race.runs[index].verdict).cause:
            runners[tr(verdict.message)].insert(0, runner_key(index))
    room = (MAX_RUNNERS - len(race.runs)) // 2
    return [join([*keys, message]) for message, keys in list(runners.items())[:room][::-1]]


def own_choices(runner: Runner) -> str:
    """The settings in which a runner departs from its optimizer's defaults."""
    choices = [
        f"{declared.symbol} = {format_number(value, 6)}"
        for name, declared in OPTIMIZERS[runner.optimizer].settings.items()
        if (value := getattr(runner.settings, name)) != declared.default
    ]
    if runner.schedule != "constant":
        choices.append(tr(SCHEDULES[runner.schedule].name))
    return ", ".join(choices)
