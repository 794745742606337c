"""Times the CSV writer against pandas and NumPy on the same numbers: `python -m benchmarks.exports`."""

import io
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from core.common.arrays import Array
from ui.exports.sheets import Sheet, SheetColumn


def writers(table: Array) -> dict[str, Callable[[], object]]:
    sheet = Sheet([SheetColumn("x", column.__getitem__) for column in table.T], len(table))
    return {
        "Descent Lab": lambda: sheet.file(lambda done: None),
        "pandas": lambda: pd.DataFrame(table).to_csv(index=False).encode(),
        "np.savetxt": lambda: np.savetxt(io.BytesIO(), table, fmt="%.17g", delimiter=","),
    }


def main() -> None:
    for rows in (300, 100_000):
        contenders = writers(np.random.default_rng(0).normal(size=(rows, 6)))
        best = dict.fromkeys(contenders, np.inf)
        for _ in range(3):
            for name, write in contenders.items():
                began = time.perf_counter()
                write()
                best[name] = min(best[name], time.perf_counter() - began)
        print(f"{rows} rows of 6:", ", ".join(f"{name} {1000 * s:.1f} ms" for name, s in best.items()))


if __name__ == "__main__":
    main()
