"""The first rows of the visitor's table, as the fit sees them."""

from html import escape

import numpy as np

from ..engine import TimeAxis, tables
from ..translation import tr
from .attempt import Attempt
from .dataset import short_name

_MOST_COLUMNS = 30


def preview(attempt: Attempt, first: int, chosen_only: bool = False) -> str:
    """HTML. Chosen columns show the value that was read; a few left-out rows are added, struck through."""
    table, points = attempt.table, attempt.points
    if table is None:
        return ""
    roles = dict.fromkeys(attempt.reading["x"], "x") | {attempt.reading["y"]: "y"}
    columns = sorted({*roles, *range(0 if chosen_only else min(len(table.names), _MOST_COLUMNS))})
    left_out = [row for group in (points.left_out if points else []) for row in group.rows[:3].tolist()]
    odd = [] if chosen_only else np.flatnonzero(np.isin(table.rows, left_out)).tolist()

    shown = sorted({*range(min(first, len(table.rows))), *odd})
    written = {
        column: dict(zip(shown, table.cells(column, shown).to_pylist(), strict=True)) for column in columns
    }

    def cell(column: int, at: int) -> str:
        read = table.read(column) if points and column in roles else None
        if read is None or np.isnan(read.values[at]):
            return tables.shorten(written[column][at])
        return tables.write_value(
            read.values[at], None if read.kind == "number" else TimeAxis(0, "second", read.kind == "date")
        )

    def tagged(tag: str, column: int, text: str) -> str:
        role = f"<i>{roles[column]}</i>" if tag == "th" and roles.get(column, text) != text else ""
        return f'<{tag} class="dl-{"chosen" if column in roles else "other"}">{role}{escape(text)}</{tag}>'

    head = "".join(tagged("th", column, short_name(table.names[column], 60)) for column in columns)
    corner = escape(tr("row"))
    lines = [f"<tr><th>{corner}</th>{head}</tr>"]
    for at in shown:
        is_used = not points or table.rows[at] in points.rows[: at + 1]
        cells = "".join(tagged("td", column, cell(column, at)) for column in columns)
        lines.append(
            f'<tr class="dl-{"used" if is_used else "left-out"}"><td>{table.rows[at]}</td>{cells}</tr>'
        )
    return f'<div class="dl-preview"><table class="dl-table">{"".join(lines)}</table></div>'
