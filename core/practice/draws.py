"""A student's own numbers. They come from SHA-256 alone, so no machine or library release can change them."""

import hashlib
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from itertools import count

from ..common.messages import InputError

LONGEST_ID = 200


def plain_id(typed: str) -> str:
    """The same id whatever its capitals, spaces and full-width characters."""
    if len(typed) > LONGEST_ID:
        raise InputError("An id can have at most {most} characters.", most=LONGEST_ID)
    letters = unicodedata.normalize("NFKC", typed).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Zs", "Cc", "Cf"))


class Draws:
    """Each topic has a stream of its own, so that adding a topic changes no other."""

    def __init__(self, student: str, topic: str) -> None:
        self._seed = f"{topic}\n{plain_id(student)}\n".encode(errors="surrogatepass")
        self._counter = count()

    def one_of(self, options: Iterable[int | str]) -> Fraction:
        listed = list(options)
        digest = hashlib.sha256(self._seed + str(next(self._counter)).encode()).digest()
        return Fraction(listed[int.from_bytes(digest, "big") % len(listed)])

    def between(self, low: int, high: int) -> Fraction:
        return self.one_of(range(low, high + 1))

    def nonzero(self, size: int) -> Fraction:
        return self.one_of(value for value in range(-size, size + 1) if value)

    def rising(self, how_many: int, low: int, high: int) -> list[Fraction]:
        """Different whole numbers, in order."""
        drawn: set[Fraction] = set()
        while len(drawn) < how_many:
            drawn.add(self.between(low, high))
        return sorted(drawn)
