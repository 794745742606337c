"""One step in numbers, for whichever frame is on screen."""

from collections.abc import Sequence

import numpy as np

from ... import engine, tracing
from ...data.dataset import Dataset
from ...engine import Array, Message, Objective, Run, format_number, sensitivity, without_rounding
from ...player import Html, Varying, html, join, numbers
from ...translation import tr
from ..figures.equations import term_names
from .frames import Dealt, Steps

# Changing cells in the table. It decides how many points are listed; the sums always cover every point.
CELLS = 40
MOST_PARAMETERS = 6


def step_in_numbers(
    objective: Objective, run: Run, steps: Steps, dealt: Dealt, dataset: Dataset, names: Sequence[str]
) -> Html:
    shown = np.flatnonzero(objective.free)[:MOST_PARAMETERS].tolist()
    sizes = dealt.sizes
    factors = np.array([objective.kind.factor(size) for size in sizes])
    points, moves = run.points[steps], run.terms["step"][steps]
    terms = (factors * sizes)[:, None] * sensitivity.gradient_sizes(objective, points)
    gradients = without_rounding(run.gradients[steps], terms)
    before, after = _settled(objective, points), _settled(objective, points + moves)
    moves = np.where((before == 0) & (after == 0), 0.0, moves)
    sums = {index: numbers(gradients[:, index] / factors, 6) for index in shown}
    factor = numbers(factors, 6) if len(set(sizes)) > 1 else format_number(factors[0], 6)
    is_constant = run.runner.schedule == "constant"
    rate = format_number(run.learning_rate, 6) if is_constant else numbers(run.rates[steps], 6)

    def update(index: int) -> Html:
        gradient = numbers(gradients[:, index], 6)
        change = (
            html("− {rate} × ({gradient})", rate=rate, gradient=gradient)
            if tracing.is_plain_descent(engine.OPTIMIZERS[run.runner.optimizer])
            else html(Message("+ the optimizer's step ({move})"), move=numbers(moves[:, index], 6))
        )
        return html(
            "<div>∂L/∂{name} = c·Σ = {factor} × ({sum}) = <b>{gradient}</b></div>"
            "<div>{name} ← {now} {change} = <b>{next}</b></div>",
            name=names[index],
            factor=factor,
            sum=sums[index],
            gradient=gradient,
            now=numbers(before[:, index], 8),
            change=change,
            next=numbers(after[:, index], 8),
        )

    return html(
        '<div class="dl-detail"><h4>{title}</h4>{table}</div><div class="dl-pairs">{updates}</div>'
        '<div class="dl-detail">{notes}</div>',
        title=tr("This step in numbers"),
        table=_table(objective, run, steps, dealt, dataset, sums),
        updates=join(map(update, shown)),
        notes=join(_notes(objective, dataset, len(shown)), "p"),
    )


def _settled(objective: Objective, points: Array) -> Array:
    """0 for a parameter that is within rounding of it, where 0 is also its least-squares value."""
    best = objective.bowl.minimum
    belongs_at_zero = without_rounding(best, sensitivity.parameter_sizes(objective, best)) == 0
    return without_rounding(points, sensitivity.parameter_sizes(objective, points) * belongs_at_zero)


def _table(
    objective: Objective, run: Run, steps: Steps, dealt: Dealt, dataset: Dataset, sums: dict[int, Varying]
) -> Html:
    variable = "z" if objective.standardize else "x"
    terms = term_names(dataset, objective.regression.fit, variable)
    products = [index for index in sums if terms[index]]
    changing_rows = 1 + len(products) + (not objective.kind.squared) + bool(run.batch_size)
    points_used = run.batch_size or objective.n
    most = CELLS // changing_rows
    rows = dealt.rows[:, : most if points_used <= most else min(most, 10)]

    design = objective.design(dataset.x[rows.ravel()]).reshape(*rows.shape, -1)
    if objective.centre.any():
        # At the mean z is 0, but for the rounding of the mean.
        design = without_rounding(design, 1 + np.abs(objective.centre / objective.scale).min())
    design[rows < 0] = np.nan
    y, y_hat = dataset.y[rows], np.einsum("frp,fp->fr", design, run.points[steps])
    # An error that is only rounding stays in view where it counts as much as any other, as by its sign.
    sizes = np.einsum("frp,fp->fr", np.abs(design), sensitivity.parameter_sizes(objective, run.points[steps]))
    slopes = without_rounding(
        np.where(rows < 0, np.nan, objective.derivative(y, y_hat)), objective.steepness(sizes)
    )
    errors, slope = without_rounding(y_hat - y, sizes * (slopes == 0)), objective.kind.point_formulas[1]
    gap = ["…"] if rows.shape[1] < points_used else []

    def row(name: str, values: Array, total: Varying | str = "", changes: bool = True) -> Html:
        cells = [numbers(column, 3) if changes else format_number(column[0], 3) for column in values.T]
        markup = "<tr><th>{name}</th>{cells}<th>{total}</th></tr>"
        return html(markup, name=name, cells=join([*cells, *gap], "td"), total=total)

    first_term = int(objective.regression.intercept)
    lines = [row(terms[first_term], design[..., first_term], "Σ", changes=bool(run.batch_size))]
    constant = sums.get(0, "") if first_term else ""
    if objective.kind.squared:
        lines.append(row("ŷ − y", errors, constant))
    else:
        lines += [row("ŷ − y", errors), row(slope, slopes, constant)]
    lines += [row(f"{slope}·{terms[index]}", slopes * design[..., index], sums[index]) for index in products]
    markup = '<table class="dl-grid" style="--columns:{columns}">{lines}</table>'
    return html(markup, columns=rows.shape[1], lines=join(lines))


def _notes(objective: Objective, dataset: Dataset, shown: int) -> list[str]:
    notes = []
    if objective.standardize and dataset.x.ndim == 1:
        scale = float(objective.scale[0])
        mean = float(without_rounding(objective.centre[0], scale))
        centre = format_number(mean, max(6, engine.digits_beside(mean, scale, 5)))
        notes.append(
            tr(
                "Descent works on z = (x − {centre}) / {scale}; a primed parameter multiplies z. "
                "The equation above is in your own units.",
                centre=centre if mean >= 0 else f"({centre})",
                scale=format_number(scale, 6),
            )
        )
    elif objective.standardize:
        notes.append(
            tr("Descent works on each column standardised, z. The equation above is in your own units.")
        )
    if shown < objective.free.sum():
        notes.append(tr("The other parameters are updated in the same way."))
    return notes
