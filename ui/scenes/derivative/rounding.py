"""What rounding does to a tiny h."""

from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Array
from ...player import Panel
from ...translation import tr
from ..figures.basics import axis, dots_trace, figure, line_trace


def rounding_panel(h: Array, errors: Array, place: str) -> Panel:
    """An error of exactly 0 has no place on a logarithmic axis, so it leaves a gap."""
    errors = np.where(errors > 0, errors, np.nan)
    limits = (float(np.nanmin(errors)) / 10, float(np.nanmax(errors)) * 10)
    style = replace(theme.SECANT, dash="solid", width=1.5, size=6)
    notes = [
        (0.02, "left", tr("h too large: the secant is not the tangent")),
        (0.98, "right", tr("h too small: rounding takes over")),
    ]
    still = figure(
        [line_trace(h, errors, style), dots_trace(h, errors, style)],
        axis("h", (5e-17, 2), log=True) | {"range": [0.3, -16.3], "dtick": 2},
        axis(tr("error"), limits, log=True),
        annotations=[
            {
                "x": x,
                "y": 0.03,
                "xref": "paper",
                "yref": "paper",
                "xanchor": anchor,
                "text": text,
                "showarrow": False,
            }
            for x, anchor, text in notes
        ],
    )
    return Panel(tr("The error in the secant's slope at {place}", place=place), still)
