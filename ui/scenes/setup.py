"""An experiment together with its data: all that a scene is made from."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np

from ..data.dataset import Dataset
from ..data.edits import edited
from ..data.samples import load_sample
from ..engine import Regression, load_tensorflow, samples
from ..experiment import Experiment
from ..memory import Memory
from ..settings import data
from ..settings.app import BACKEND
from ..settings.kinds import Setting

T = TypeVar("T")


class Setup:
    """`table` is the visitor's own data, if they have any. Each result stays the same object for as long as
    `memory` does and its settings stand, so it can serve as a key."""

    def __init__(
        self, experiment: Experiment, table: Dataset | None = None, memory: Memory | None = None
    ) -> None:
        self.experiment, self.memory = experiment, Memory() if memory is None else memory
        self.table, self.remember = table, self.memory.remember
        if table is None and (stored := experiment.data) is not None:
            from ..data.portable import own_data_from_json  # it brings in Arrow

            self.table = self.remember(
                "stored", stored, lambda: own_data_from_json(stored, self.memory)
            ).dataset

    def __getitem__(self, setting: Setting[T]) -> T:
        return self.experiment[setting]

    @property
    def backend(self) -> str:
        """A link may ask for TensorFlow on a machine that cannot run it."""
        return "numpy" if self[BACKEND] == "tensorflow" and load_tensorflow() else self[BACKEND]

    @property
    def source(self) -> str:
        """A link may also ask for the visitor's own data when they have none."""
        chosen = self[data.SOURCE]
        is_absent = (chosen == "own" and not self.table) or (chosen == "points" and not self[data.POINTS])
        return data.SOURCE.default if is_absent else chosen

    @property
    def unedited(self) -> Dataset:
        if self.source == "generator":
            curve, x_range = [self[each] for each in data.COEFFICIENTS], (self[data.LOW], self[data.HIGH])
            noise, outliers = self[data.NOISE], self[data.OUTLIERS]
            recipe = (self[data.COUNT], curve, noise, outliers, x_range, self[data.SEED])
            return self.remember("generated", recipe, lambda: Dataset(*samples.generate(*recipe)))
        if self.source == "points":
            points = self[data.POINTS]
            return self.remember("given", points, lambda: Dataset(*np.array(points, float).T.copy()))
        return self.table if self.table and self.source == "own" else load_sample(self.source)

    @property
    def dataset(self) -> Dataset:
        dataset, edits = self.unedited, self[data.EDITS]
        return self.remember("edited", (dataset, edits), lambda: edited(dataset, edits))

    @property
    def regression(self) -> Regression:
        dataset = self.dataset
        model = (self[data.DEGREE] if dataset.x.ndim == 1 else 1, self[data.INTERCEPT], self.backend)
        return self.remember(
            "regression", (dataset, model), lambda: Regression(dataset.x, dataset.y, *model, dataset.x_names)
        )

    def but(self, changes: Mapping[str, object]) -> "Setup":
        return Setup(self.experiment.but(changes), self.table, self.memory)
