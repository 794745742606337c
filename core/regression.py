"""Regression."""

from typing import NamedTuple


class Model(NamedTuple):
    """Which terms are fitted: powers of one column, or several columns as they are."""

    columns: int
    degree: int
    intercept: bool

    @property
    def size(self) -> int:
        return self.columns * self.degree + self.intercept


LINE = Model(columns=1, degree=1, intercept=True)
