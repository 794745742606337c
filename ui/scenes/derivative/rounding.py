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
    at_foot = {"y": 0.03, "xref": "paper", "yref": "paper"}
    too_large = tr("h too large: the secant is not the tangent")
    too_small = tr("h too small: rounding takes over")
    notes = [
        {"x": x, **at_foot, "xanchor": anchor, "text": text, "showarrow": False}
        for x, anchor, text in [(0.02, "left", too_large), (0.98, "right", too_small)]
    ]
    still = figure(
        [line_trace(h, errors, style), dots_trace(h, errors, style)],
        axis("h", (5e-17, 2), log=True) | {"range": [0.3, -16.3], "dtick": 2},
        axis(tr("error"), limits, log=True),
        annotations=notes,
    )
    return Panel(tr("The error in the secant's slope at {place}", place=place), still)
