"""The built-in data sets."""

import csv
import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from core import Message, samples
from ui.player.component import plotly_folder

from .dataset import Dataset


@dataclass(frozen=True)
class Sample:
    name: Message
    load: Callable[[], Dataset]


def _from_plotly(file: str, x: str, y: str, credit: Message, **only: str) -> Dataset:
    """Reads the file behind `plotly.data`, whose own loaders would bring in pandas."""
    with gzip.open(plotly_folder() / "datasets" / f"{file}.csv.gz", "rt", encoding="utf-8") as text:
        rows = [row for row in csv.DictReader(text) if only.items() <= row.items()]
    xs, ys = (np.array([float(row[name]) for row in rows]) for name in (x, y))
    return Dataset(xs, ys, (x,), y, credit, measured=True)


SAMPLES = {
    "a": Sample(Message("Data A"), lambda: Dataset(*samples.data_a())),
    "b": Sample(Message("Data B"), lambda: Dataset(*samples.data_b())),
    "a_shifted": Sample(Message("Data A, shifted by 10"), lambda: Dataset(*samples.data_a_shifted())),
    "diagonal": Sample(Message("The line y = x"), lambda: Dataset(*samples.diagonal())),
    "tips": Sample(
        Message("Restaurant tips"),
        lambda: _from_plotly(
            "tips", "total_bill", "tip", Message("Bryant and Smith (1995), from plotly.data.")
        ),
    ),
    "iris": Sample(
        Message("Iris petals"),
        lambda: _from_plotly(
            "iris",
            "petal_length",
            "petal_width",
            Message("Anderson (1935) and Fisher (1936), from plotly.data."),
        ),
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


@cache
def load_sample(id: str) -> Dataset:
    """One copy serves every visitor, so it is made read-only."""
    dataset = SAMPLES[id].load()
    dataset.x.flags.writeable = dataset.y.flags.writeable = False
    return dataset
