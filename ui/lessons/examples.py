"""A named preset of a page."""

from dataclasses import dataclass

from ..engine import Message


@dataclass(frozen=True)
class Example:
    name: Message
    watch: Message
    values: dict[str, object]
