"""One step in numbers, for whichever frame is on screen."""

from collections.abc import Sequence

import numpy as np

from core import Message, Objective, Run
from core.arrays import Array
from core.formatting import format_number
from ui.data import Dataset
from ui.figures.equations import term_names
from ui.figures.runs import Steps, batch_rows, batch_sizes
from ui.player import Html, Varying, html, join, numbers
from ui.translation import tr

# Changing cells in the table. It decides how many points are listed; the sums always cover every point.
CELLS = 40
MOST_PARAMETERS = 6


def step_in_numbers(
    objective: Objective, run: Run, steps: Steps, dataset: Dataset, names: Sequence[str]
) -> Html:
    shown = np.flatnonzero(objective.free)[:MOST_PARAMETERS].tolist()
    sizes = batch_sizes(run, steps)
    factors = np.array([objective.kind.factor(size) for size in sizes])
    sums = {index: numbers(run.gradients[steps, index] / factors, 6) for index in shown}
    factor = numbers(factors, 6) if len(set(sizes)) > 1 else format_number(factors[0], 6)
    rate = (
        numbers(run.rates[steps], 6)
        if run.runner.schedule != "constant"
        else format_number(run.learning_rate, 6)
    )
    moves = run.terms["step"][steps]

    def update(index: int) -> Html:
        now, gradient = run.points[steps, index], numbers(run.gradients[steps, index], 6)
        change = (
            html("− {rate} × ({gradient})", rate=rate, gradient=gradient)
            if run.runner.optimizer == "sgd"
            else html(Message("+ the optimizer's step ({move})"), move=numbers(moves[:, index], 6))
        )
        return html(
            "<div>∂L/∂{name} = c·Σ = {factor} × ({sum}) = <b>{gradient}</b></div>"
            "<div>{name} ← {now} {change} = <b>{next}</b></div>",
            name=names[index],
            factor=factor,
            sum=sums[index],
            gradient=gradient,
            now=numbers(now, 8),
            change=change,
            next=numbers(now + moves[:, index], 8),
        )

    return html(
        '<div class="dl-detail"><h4>{title}</h4>{table}</div><div class="dl-pairs">{updates}</div>'
        '<div class="dl-detail">{notes}</div>',
        title=tr("This step in numbers"),
        table=_table(objective, run, steps, dataset, sums),
        updates=join(map(update, shown)),
        notes=join(_notes(objective, dataset, len(shown)), "p"),
    )


def _table(objective: Objective, run: Run, steps: Steps, dataset: Dataset, sums: dict[int, Varying]) -> Html:
    variable = "z" if objective.standardize else "x"
    terms = term_names(dataset, objective.regression.fit, variable)
    products = [index for index in sums if terms[index]]
    changing_rows = 1 + len(products) + (not objective.kind.squared) + bool(run.batch_size)
    points_used = run.batch_size or objective.n
    most = CELLS // changing_rows
    rows = batch_rows(run, steps, most if points_used <= most else min(most, 10))

    design = objective.design(dataset.x[rows.ravel()]).reshape(*rows.shape, -1)
    design[rows < 0] = np.nan
    errors = np.einsum("frp,fp->fr", design, run.points[steps]) - dataset.y[rows]
    pulls = objective.pull(errors)
    pull = {"absolute": "sign(ŷ − y)", "huber": "clip(ŷ − y)"}.get(objective.loss, "(ŷ − y)")
    gap = ["…"] if rows.shape[1] < points_used else []

    def row(name: str, values: Array, total: Varying | str = "", changes: bool = True) -> Html:
        cells = [numbers(column, 3) if changes else format_number(column[0], 3) for column in values.T]
        return html(
            "<tr><th>{name}</th>{cells}<th>{total}</th></tr>",
            name=name,
            cells=join([*cells, *gap], "td"),
            total=total,
        )

    first_term = int(objective.regression.intercept)
    lines = [row(terms[first_term], design[..., first_term], "Σ", changes=bool(run.batch_size))]
    constant = sums.get(0, "") if first_term else ""
    if objective.kind.squared:
        lines.append(row("ŷ − y", errors, constant))
    else:
        lines += [row("ŷ − y", errors), row(pull, pulls, constant)]
    lines += [row(f"{pull}·{terms[index]}", pulls * design[..., index], sums[index]) for index in products]
    markup = '<table class="dl-grid" style="--columns:{columns}">{lines}</table>'
    return html(markup, columns=rows.shape[1], lines=join(lines))


def _notes(objective: Objective, dataset: Dataset, shown: int) -> list[str]:
    notes = []
    if objective.standardize and dataset.x.ndim == 1:
        centre, scale = format_number(objective.centre[0], 6), format_number(objective.scale[0], 6)
        notes.append(
            tr(
                "Descent works on z = (x − {centre}) / {scale}; a primed parameter multiplies z. "
                "The equation above is in your own units.",
                centre=centre if objective.centre[0] >= 0 else f"({centre})",
                scale=scale,
            )
        )
    elif objective.standardize:
        notes.append(
            tr("Descent works on each column standardised, z. The equation above is in your own units.")
        )
    if shown < objective.free.sum():
        notes.append(tr("The other parameters are updated in the same way."))
    return notes
