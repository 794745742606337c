"""The built-in data sets."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..engine import Message, samples
from ..player.plotly_files import plotly_folder
from ..translation import language, tr
from .dataset import Dataset


@dataclass(frozen=True)
class Sample:
    name: Message
    load: Callable[[], Dataset]


_COLUMNS = {
    "total_bill": Message("total bill"),
    "tip": Message("tip"),
    "petal_length": Message("petal length"),
    "petal_width": Message("petal width"),
    "sepal_length": Message("sepal length"),
    "sepal_width": Message("sepal width"),
    "year": Message("year"),
    "lifeExp": Message("life expectancy"),
}


def _from_plotly(file: str, x: str | tuple[str, ...], y: str, credit: Message, **only: str) -> Dataset:
    """Reads the file behind `plotly.data`, whose own loaders would bring in pandas."""
    with gzip.open(plotly_folder() / "datasets" / f"{file}.csv.gz", "rt", encoding="utf-8") as text:
        rows = [row for row in csv.DictReader(text) if only.items() <= row.items()]
    x_names = (x,) if isinstance(x, str) else x
    xs = np.array([[float(row[name]) for name in x_names] for row in rows]).squeeze()
    ys = np.array([float(row[y]) for row in rows])
    labels = tuple(tr(_COLUMNS[name]) for name in x_names)
    return Dataset(xs, ys, labels, tr(_COLUMNS[y]), credit, measured=True)


def _anscombe(number: int) -> Sample:
    credit = Message(
        "F. J. Anscombe (1973), Graphs in Statistical Analysis. All four sets have the same best line."
    )
    return Sample(
        Message("Anscombe's quartet, set {number}", number=number),
        lambda: Dataset(*samples.anscombe(number), credit=credit, measured=True),
    )


_IRIS_CREDIT = Message("Anderson (1935) and Fisher (1936), from plotly.data.")

SAMPLES = {
    "a": Sample(Message("Data A"), lambda: Dataset(*samples.data_a())),
    "b": Sample(Message("Data B"), lambda: Dataset(*samples.data_b())),
    "a_shifted": Sample(Message("Data A, shifted by 10"), lambda: Dataset(*samples.data_a_shifted())),
    "diagonal": Sample(Message("The line y = x"), lambda: Dataset(*samples.diagonal())),
    "outlier": Sample(Message("One outlier"), lambda: Dataset(*samples.one_outlier())),
    "wave": Sample(Message("A noisy wave"), lambda: Dataset(*samples.wave(), measured=True)),
    "batches": Sample(Message("1000 points on y = 2x + 6.7"), lambda: Dataset(*samples.mini_batch(6.7))),
    "batches_library": Sample(
        Message("1000 points on y = 2x + 4.2"), lambda: Dataset(*samples.mini_batch(4.2))
    ),
    **{f"anscombe{number}": _anscombe(number) for number in (1, 2, 3, 4)},
    "tips": Sample(
        Message("Restaurant tips"),
        lambda: _from_plotly(
            "tips", "total_bill", "tip", Message("Bryant and Smith (1995), from plotly.data.")
        ),
    ),
    "iris": Sample(
        Message("Iris petals"), lambda: _from_plotly("iris", "petal_length", "petal_width", _IRIS_CREDIT)
    ),
    "iris_plane": Sample(
        Message("Iris, with two x columns"),
        lambda: _from_plotly("iris", ("sepal_width", "petal_length"), "sepal_length", _IRIS_CREDIT),
    ),
    "life": Sample(
        Message("Life expectancy in Taiwan"),
        lambda: _from_plotly(
            "gapminder",
            "year",
            "lifeExp",
            Message("Gapminder (CC BY 4.0), from plotly.data."),
            country="Taiwan",
        ),
    ),
}


def load_sample(id: str) -> Dataset:
    return _shared_copy(id, language())


@cache
def _shared_copy(id: str, named_in: str) -> Dataset:
    """One copy for each language of its column names serves every visitor, so it is made read-only."""
    dataset = SAMPLES[id].load()
    dataset.x.flags.writeable = dataset.y.flags.writeable = False
    return dataset
