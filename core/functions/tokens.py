"""Typed text, cut into numbers, names and signs that each remember where they stood."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..messages import InputError
from .elementary import SPELLINGS
from .tree import CONSTANTS

MAX_LENGTH = 250

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸᵗ"
# Look-alikes that Unicode's own normalisation leaves alone. A Chinese keyboard types …… for ^.
_LOOK_ALIKES = {
    "-": "−–—‐‑‒",
    "*": "×·⋅∙•∗✕・",
    "/": "÷∕⁄",
    "^": "ˆ∧…︿",
    "|": "∣│丨",
    ".": "。",
    "[": "【〔",
    "]": "】〕",
    "pi": "π",
}
_PLAIN = {look: plain for plain, looks in _LOOK_ALIKES.items() for look in looks}
_NAMES = "|".join(sorted([*SPELLINGS, *CONSTANTS, "theta"], key=len, reverse=True))
_TOKEN = re.compile(
    r"(?P<skip>\s+|(?:np|numpy|math|tf)\.(?=[a-z]))"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    r"|(?P<logarithm>log_?(?!(?:2|10)(?![0-9.]))[0-9.]+(?=\s*\()|log_(?!(?:2|10)(?![0-9.])))"
    rf"|(?P<name>(?:log_?(?:2|10))(?![0-9.])|log|{_NAMES}|[a-zα-ω])"
    r"|(?P<sign>\*\*|\^+|[-+*/()\[\]{}|,=√∛])"
)


class Token(NamedTuple):
    kind: Literal["number", "function", "name", "sign", "end"]
    text: str
    place: int  # counted in the text as typed, from 1
    word: str = ""  # the run of letters that a name was cut from


def tokenize(text: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise InputError(
            "The formula has {length} characters; the limit is {limit}.", length=len(text), limit=MAX_LENGTH
        )
    pieces = list(_plain_characters(text))
    plain = "".join(piece for piece, _ in pieces)
    places = [place for piece, place in pieces for _ in piece]
    words = {i: word[0] for word in re.finditer("[a-z]+", plain) for i in range(*word.span())}
    tokens, start = [], 0
    while start < len(plain):
        place = places[start]
        found = _TOKEN.match(plain, start)
        if found is None:
            raise InputError(
                "“{sign}” at character {place} cannot be used in a formula.",
                sign=text[place - 1] if text[place - 1].isprintable() else ascii(text[place - 1])[1:-1],
                place=place,
            )
        match found.lastgroup, found[0]:
            case "logarithm", _:
                raise InputError(
                    "The logarithm at character {place} has a base other than e, 2 or 10. "
                    "For base 3, write ln(x)/ln(3).",
                    place=place,
                )
            case "number", digits:
                tokens.append(Token("number", digits, place))
            case "name", name if name in SPELLINGS:
                tokens.append(Token("function", SPELLINGS[name], place))
            case "name", name:
                tokens.append(Token("name", name.replace("theta", "θ"), place, words.get(start, name)))
            case "sign", sign:
                tokens.append(Token("sign", "^" if sign == "**" else sign[0], place))
        start = found.end()
    return [*tokens, Token("end", "", len(text) + 1)]


def _plain_characters(text: str) -> Iterator[tuple[str, int]]:
    """Each character's plain lower-case form and its place: ｘ² becomes x^(2), and ½ becomes (1/2)."""
    for index, character in enumerate(text):
        if unicodedata.category(character) == "Cf":  # invisible marks that come along with pasted text
            continue
        normal = _PLAIN.get(character) or unicodedata.normalize("NFKC", character).lower()
        plain = "".join(_PLAIN.get(part, part) for part in normal)
        if character in _SUPERSCRIPTS:
            opens = index == 0 or text[index - 1] not in _SUPERSCRIPTS
            closes = index == len(text) - 1 or text[index + 1] not in _SUPERSCRIPTS
            plain = "^(" * opens + plain + ")" * closes
        elif "⁄" in normal:
            plain = f"({plain})"
        yield plain, index + 1
