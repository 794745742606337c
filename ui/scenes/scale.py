"""The race as a table of bars, and as time against the number of points. The table is the legend."""

import math
from dataclasses import replace
from html import escape

from .. import theme
from ..engine import Message, contenders
from ..player import Html, Panel, html, join
from ..translation import tr
from .figures.basics import axis, dots_trace, figure, line_trace
from .units import duration, rough_count

# A textbook loop is dotted, and shares its hue with our engine on the same library.
LOOKS = {
    "python": replace(theme.DATA, dash="dot"),
    "textbook_numpy": replace(theme.series(3), dash="dot", size=9),
    "textbook_tensorflow": replace(theme.series(5), dash="dot", size=9),
    "numpy": replace(theme.series(3), symbol="square", size=9),
    "tensorflow": replace(theme.series(5), symbol="square", size=9),
    contenders.SHORTCUT: replace(theme.series(1), symbol="diamond"),
}


def bars(standings: contenders.Standings, waiting: str) -> str:
    """HTML for the largest size reached. `waiting` stands where a contender has no result."""
    n = standings.size
    times = [result.seconds for result in standings.results(n).values()] or [1]
    # The bars span whole powers of ten, and the shortest is still in sight.
    low, high = math.floor(math.log10(min(times) / 2)), math.ceil(math.log10(max(times)))

    def row(id: str) -> Html:
        outcome = standings.outcome(id, n)
        if isinstance(outcome, contenders.Result):
            cells = _cells(outcome, (math.log10(outcome.seconds) - low) / (high - low))
        else:
            words = tr(outcome) if isinstance(outcome, Message) else waiting
            cells = html('<td colspan="4" class="dl-absent">{words}</td>', words=words)
        return html(
            '<tr data-contender="{id}" style="--hue: {hue}"><th scope="row">{key}{name}</th>{cells}</tr>',
            key=html(
                '<i style="border-top-style: {dash}"></i>', dash=LOOKS[id].dash.replace("dot", "dotted")
            ),
            id=id,
            hue=LOOKS[id].color,
            name=tr(contenders.CONTENDERS[id].name),
            cells=cells,
        )

    heads = [
        tr("{n} points", n=f"{n:,}"),
        tr("each gridline: ten times as long"),
        tr("time"),
        tr("points a second"),
        tr("copy + compile"),
    ]
    table = html(
        '<table class="dl-bars" style="--decades: {decades}"><tr>{heads}</tr>{rows}</table>',
        decades=high - low,
        heads=join(heads, "th"),
        rows=join(map(row, standings.entered)),
    )
    return "".join(map(str, table.parts))


def _cells(result: contenders.Result, length: float) -> Html:
    about = "≈ " if result.estimated else ""
    outside = [duration(seconds) for seconds in (result.transfer, result.compile) if seconds is not None]
    return html(
        '<td class="dl-lane"><div class="{look}" style="width: {width}%"></div></td>'
        "<td><b>{time}</b></td><td>{pace}</td><td>{outside}</td>",
        look="dl-estimated" if result.estimated else "dl-measured",
        width=f"{100 * length:.1f}",
        time=about + duration(result.seconds),
        pace=about + rough_count(result.points_per_second),
        outside=" + ".join(outside),
    )


def growth(standings: contenders.Standings) -> Panel:
    """Both axes are logarithmic, so time in proportion to the points is a straight line."""
    traces, times = [], [1e-3, 0.1]
    for id in standings.entered:
        results, style = standings.history(id), LOOKS[id]
        if not results:
            continue
        sizes, seconds = [result.trial.n for result in results], [result.seconds for result in results]
        name = tr(contenders.CONTENDERS[id].name)
        texts = [f"{escape(name)}: {'≈ ' * result.estimated}{duration(result.seconds)}" for result in results]
        spots = dots_trace(sizes, seconds, style, hovertext=texts, hoverinfo="text")
        spots["marker"]["symbol"] = [style.symbol + "-open" * result.estimated for result in results]
        traces += [line_trace(sizes, seconds, replace(style, width=2)), spots]
        times += seconds
    sizes = standings.trial.sizes
    across = axis(tr("points"), (sizes[0] / 1.5, sizes[-1] * 1.5), log=True, dtick=1, minexponent=0)
    up = axis(tr("seconds"), (min(times) / 2, max(times) * 2), log=True, dtick=1)
    description = tr("Each contender's time as the number of points grows.")
    return Panel(tr("Time against points"), figure(traces, across, up), description=description)
