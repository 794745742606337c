"""The visitor's own points as JSON and back, for links and saved experiments.

Only the chosen columns and the rows in use are written, so nothing else in their file is given away.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from ..engine import InputError, Message, blocks, tables
from ..memory import Memory
from ..settings.reading import Reading, is_reading
from .attempt import SHARED, Attempt, File, try_reading
from .dataset import Dataset

# The text holds values that were settled already, so none of them is to be taken for something else.
_SETTLED = {"compact": "number", "code": "number", "decimal": "point", "wrap": "before"}
_BLOCK_ROWS = 4096


def as_rows(dataset: Dataset) -> Iterator[Sequence[str]]:
    """The names, then every point, with y last. Only a block of them is held as text at a time."""
    columns = [*dataset.x.reshape(len(dataset.y), -1).T, dataset.y]
    times = [*map(dataset.x_times.get, range(len(dataset.x_names))), dataset.y_time]
    yield [*dataset.x_names, dataset.y_name]
    for rows in blocks(len(dataset.y), _BLOCK_ROWS):
        texts = [
            [tables.write_value(value, time) for value in column[rows].tolist()]
            for column, time in zip(columns, times, strict=True)
        ]
        yield from zip(*texts, strict=True)


def plain_reading(count: int) -> Reading:
    """For so many columns, as `as_rows` writes them."""
    answers = {f"{topic}:{column}": answer for topic, answer in _SETTLED.items() for column in range(count)}
    return {"x": list(range(count - 1)), "y": count - 1, "answers": answers}


def own_data_to_json(attempt: Attempt) -> dict[str, Any] | None:
    if attempt.dataset is None:
        return None
    return {
        "csv": tables.write_rows(as_rows(attempt.dataset)).decode(),
        "columns": len(attempt.dataset.x_names) + 1,
        "time_unit": attempt.reading.get("time_unit"),
        "conventions": {str(at): dict(each) for at, each in enumerate(attempt.dataset.x_conventions)},
        "edited": attempt.dataset.edited,
    }


def own_data_from_json(saved: object, memory: Memory) -> Attempt:
    match saved:
        case {"csv": str(text), "columns": int(count), "time_unit": str() | None as unit, **rest} if (
            2 <= count <= 101
        ):
            pass
        case _:
            raise InputError("The saved data is damaged.")
    reading = plain_reading(count)
    reading |= {"conventions": rest.get("conventions", {})} | ({"time_unit": unit} if unit else {})
    if not is_reading(reading):
        raise InputError("The saved data is damaged.")
    is_edited = rest.get("edited") is True
    file = File(Message("Shared data"), text.encode(errors="replace"), SHARED, is_edited)
    attempt = try_reading(file, reading, memory)
    if attempt.problem or attempt.reading != reading:
        raise InputError("The saved data is damaged. {cause}", cause=attempt.problem or "")
    return attempt
