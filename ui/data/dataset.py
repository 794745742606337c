"""Points, with what a page needs to label them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core import Message


@dataclass(frozen=True, eq=False)
class Dataset:
    # (n,) for one column, or (n, k).
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    # Column names are users' text.
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    credit: Message | None = None
    # Real measurements come in awkward units, so descent starts standardised on them.
    measured: bool = False
