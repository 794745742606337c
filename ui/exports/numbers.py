"""What the path, the residuals and a script's data hold, column by column."""

import numpy as np

from ..data.dataset import Dataset
from ..engine import Array, Landscape, Objective, Run, subscript
from ..scenes.figures.equations import parameter_names
from ..translation import tr
from .sheets import Sheet, SheetColumn


def path_sheet(run: Run) -> Sheet:
    """A row for each point of the path, with the rate and the gradient that the next update uses."""
    surface, steps = run.surface, np.arange(run.updates + 1.0)
    if isinstance(surface, Landscape):
        names = moved = surface.variables
        loss = surface.signature
    elif isinstance(surface, Objective):
        names = parameter_names(surface.regression.fit)
        moved = parameter_names(surface.regression.fit, surface.standardize)
        loss = f"L = {surface.kind.formula}"
    columns = {tr("step"): steps}
    if run.batch_size:
        columns[tr("epochs done")] = steps // run.steps_per_epoch
    columns |= dict(zip(names, run.path.T, strict=True))
    columns |= {loss: run.losses, tr("learning rate"): run.rates}
    if moved != names:
        columns |= dict(zip(moved, run.points.T, strict=True))
    columns |= {f"∂{loss[0]}/∂{name}": slopes for name, slopes in zip(moved, run.gradients.T, strict=True)}
    return Sheet(
        [SheetColumn(heading, values.__getitem__) for heading, values in columns.items()], len(steps)
    )


def residual_sheet(run: Run, objective: Objective, dataset: Dataset) -> Sheet:
    """A row for each point of the data, under the run's last curve and under the least-squares one."""
    x, y = objective.regression.columns, objective.regression.y

    def last(rows: slice) -> Array:
        return objective.predict(run.points[-1], x[rows])

    def best(rows: slice) -> Array:
        return objective.regression.fit.predict(x[rows])

    columns = [
        *_data_columns(objective, dataset, dates=True),
        SheetColumn(tr("ŷ after step {step}", step=run.updates), last),
        SheetColumn(tr("y − ŷ after step {step}", step=run.updates), lambda rows: y[rows] - last(rows)),
        SheetColumn(tr("ŷ by least squares"), best),
        SheetColumn(tr("y − ŷ by least squares"), lambda rows: y[rows] - best(rows)),
    ]
    return Sheet(columns, objective.n)


def data_sheet(objective: Objective, dataset: Dataset) -> Sheet:
    return Sheet(_data_columns(objective, dataset, dates=False), objective.n)


def _data_columns(objective: Objective, dataset: Dataset, dates: bool) -> list[SheetColumn]:
    x, y = objective.regression.columns, objective.regression.y
    symbols = ["x"] if x.shape[1] == 1 else [f"x{subscript(j + 1)}" for j in range(x.shape[1])]
    times = [*map(dataset.x_times.get, range(x.shape[1])), dataset.y_time]
    names, columns = [*dataset.x_names, dataset.y_name], []
    for symbol, name, values, time in zip([*symbols, "y"], names, [*x.T, y], times, strict=True):
        if time and dates:
            columns.append(SheetColumn(f"{symbol}: {name}", values.__getitem__, time))
        label = tr(time.describe(name)) if time else name
        columns.append(SheetColumn(symbol if label == symbol else f"{symbol}: {label}", values.__getitem__))
    return columns
