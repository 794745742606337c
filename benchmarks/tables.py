"""Reading a CSV into columns, against pandas.read_csv: python -m benchmarks.tables [millions of rows]."""

import io
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.browser import chromium, serve, settle
from core import read_table
from core.tables import choose_points

MILLION = 1_000_000


def write(**columns: object) -> bytes:
    sink = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), sink, pyarrow.csv.WriteOptions(quoting_style="none"))
    return sink.getvalue()


def files(rows: int) -> Iterator[tuple[str, bytes, dict[str, object]]]:
    """A name, the bytes, and what pandas must be told in order to read the same values at its fastest."""
    random = np.random.default_rng(0)
    x, y = random.normal(50, 20, (2, rows))
    short = write(x=x.round(4), y=y.round(4))
    yield "2 columns, 4 decimals", short, {}
    yield "2 columns, 17 digits", write(x=x, y=y), {}
    if rows <= MILLION:
        yield "Chinese names", short.replace(b'"x","y"', "身高,體重".encode(), 1), {}
        labels = pa.array(["north", "south", "east"]).take(random.integers(3, size=rows))
        yield (
            "5 columns, one of text",
            write(x=x.round(4), y=y.round(4), a=x.round(), b=y.round(), c=labels),
            {},
        )
        yield "1% missing", write(x=x.round(4), y=pa.array(y.round(4), mask=random.random(rows) < 0.01)), {}
        yield (
            "dates",
            write(x=np.arange(rows).astype("datetime64[s]"), y=y.round(4)),
            {"parse_dates": ["x"], "date_format": "ISO8601"},
        )
        yield "decimal commas", short.replace(b",", b";").replace(b".", b","), {"sep": ";", "decimal": ","}
        yield "a footnote", short + b"Source: a generator\n", {"nrows": rows}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_times(data: bytes, options: dict[str, object]) -> list[float]:
    """Ours, pandas on the same bytes, and pandas on a saved file, which it may read on several cores."""

    def ours() -> object:
        table = read_table(data)
        return [table.column(index) for index in table.numeric]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        path.write_bytes(data)
        contenders = [
            ours,
            lambda: pd.read_csv(io.BytesIO(data), **options),
            lambda: pd.read_csv(path, **options),
        ]
        return [min(times) for times in zip(*([*map(seconds, contenders)] for _ in range(7)), strict=True)]


def compare(name: str, data: bytes, options: dict[str, object]) -> None:
    our_time, their_time, from_path = best_times(data, options)
    tracemalloc.start()
    table = read_table(data)
    points = choose_points(table, 0, 1)
    # tracemalloc sees Python's and NumPy's memory; Arrow keeps its own count.
    peak = tracemalloc.get_traced_memory()[1] + pa.total_allocated_bytes()
    tracemalloc.stop()
    print(
        f"| {len(points.y):,} | {name} | {len(data) / MILLION:.0f} | {our_time:.3f} | {their_time:.3f} "
        f"| {their_time / our_time:.2f} | {from_path:.3f} | {peak / MILLION:.0f} |"
    )


def time_upload() -> None:
    """From choosing the file to the drawn fit. The first upload also pays for loading Arrow."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, serve() as server:
        for number, (name, data, _) in enumerate(islice(files(MILLION), 3)):
            path = Path(folder) / f"{number}.csv"
            path.write_bytes(data)
            page = browser.new_page()
            page.goto(f"{server.url}/data")
            settle(page)
            start = time.perf_counter()
            page.locator("input[type=file]").set_input_files(path)
            page.wait_for_function(
                "document.querySelectorAll('.dl-plot .point').length > 1000", timeout=120_000
            )
            print(f"upload to drawn fit, {name}: {time.perf_counter() - start:.2f} s")
            page.close()


def main() -> None:
    # Until the allocator has freed a large block, it asks the system afresh for each one, which slows both.
    np.ones(30 * MILLION, np.uint8)
    print(
        "| rows used | file | MB | read_table, s | pandas, s | speed-up | pandas from a path, s | peak MB |"
    )
    print("|---" * 8 + "|")
    for millions in [float(argument) for argument in sys.argv[1:]] or [1, 10]:
        for name, data, options in files(int(millions * MILLION)):
            compare(name, data, options)
    time_upload()


if __name__ == "__main__":
    main()
