"""Results kept from one scene to the next. They save time, and never change what a scene shows."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class Memory(dict[str, tuple[object, Any]]):
    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        """Reuse the slot's value while its key stays equal. One value per slot keeps memory bounded."""
        if slot not in self or self[slot][0] != key:
            self[slot] = (key, compute())
        value: T = self[slot][1]
        return value
