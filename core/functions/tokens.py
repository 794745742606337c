"""Typed text, cut into numbers, names and signs that each remember where they stood."""

import re
from typing import Literal, NamedTuple

from ..common.messages import InputError
from .elementary import SPELLINGS
from .nodes import CONSTANTS
from .spelling import plain_spelling
from .tree import subscripted

MAX_LENGTH = 250

_FUNCTIONS = "|".join(sorted(SPELLINGS.keys() - {"log2", "log10"}, key=len, reverse=True))
_LETTER = "theta|[a-zα-ω]"
# Before "=", a word is one name: cost(w) is not cos t(w), and σ(z) is not yet the sigmoid.
# xy = 1 and cos(x) = x are equations, but the activation functions are often defined anew.
_IN_EQUATIONS = "|".join(SPELLINGS.keys() - {"sigmoid", "relu", "softplus", "tanh"})
_TITLE = re.compile(
    rf"(?!(?:pi|theta[0-9]*|{_IN_EQUATIONS})\b|..\s*=)"
    r"(?P<title>[a-zα-ω]{2}[a-zα-ω0-9]*|σ)(?=\s*(?:\([^()=]*\)\s*)?=)"
)
_TOKEN = re.compile(
    r"(?P<skip>\s+|(?:np|numpy|math|tf)\.(?=[a-z]))"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)"
    r"|(?P<power>\*\*|\^+)"
    r"|(?P<sign>[-+*/()\[\]{}|,=√∛⌊⌋⌈⌉]|\\(?:frac|sqrt|[lr]vert)(?![a-z]))"
    r"|(?P<based>log\s*_)"
    r"|(?P<unclear>log(?!(?:2|10)(?![0-9.]))\s*[0-9.]+(?=\s*\())"
    rf"|(?P<function>log(?:2|10)(?![0-9.])|{_FUNCTIONS})"
    r"|(?P<pi>pi|π)"
    rf"|(?P<name>(?P<letter>{_LETTER})(?:\s*_\s*(?P<index>[0-9]+|\{{\s*[0-9]+\s*\}}))?)"
    r"|(?P<command>\\[a-z]+)"
)


class Token(NamedTuple):
    kind: Literal["number", "function", "name", "sign", "end"]
    text: str
    place: int  # counted in the text as typed, from 1
    word: str = ""  # the run of letters that a name was cut from


def tokenize(typed: str) -> list[Token]:
    """Names keep their capitals; in all else, case does not count."""
    if len(typed) > MAX_LENGTH:
        raise InputError(
            "The formula has {length} characters; the limit is {limit}.", length=len(typed), limit=MAX_LENGTH
        )
    text, places = plain_spelling(typed)
    lower = "".join(character.lower()[0] for character in text)
    words = {i: word[0] for word in re.finditer("[a-z]+", lower) for i in range(*word.span())}
    indexed = _indexed_letters(lower)
    # σ(x) is the sigmoid, but in σ(1 − σ) the letter is a variable.
    sigma_is_function = not re.search(r"σ(?!\s*(\^\s*[({]?[0-9]+[)}]?\s*)?\()", lower)
    tokens: list[Token] = []
    start = 0
    while start < len(lower):
        place = places[start]
        found = _TITLE.match(lower, start) or _TOKEN.match(lower, start)
        if found is None:
            sign = typed[place - 1]
            raise InputError(
                "“{sign}” at character {place} cannot be used in a formula.",
                sign=sign if sign.isprintable() else ascii(sign)[1:-1],
                place=place,
            )
        end = found.end()
        match found.lastgroup:
            case "command":
                raise InputError(
                    "The LaTeX command “{name}” at character {place} cannot be used. Fractions, roots, "
                    "powers, brackets and functions such as sin or ln can.",
                    name=text[start:end],
                    place=place,
                )
            case "unclear":
                raise InputError(
                    "The number after “log” at character {place} could be a base or a factor. "
                    "Write log_3(x) or log(3x), for example.",
                    place=place,
                )
            case "title":
                tokens.append(Token("name", text[start:end], place))
            case "number" | "sign" as kind:
                tokens.append(Token(kind, found[0], place))
            case "power":
                tokens.append(Token("sign", "^", place))
            case "based":
                tokens.append(Token("function", "log_", place))
            case "function":
                tokens.append(Token("function", SPELLINGS[found[0]], place))
            case "pi":
                tokens.append(Token("name", "pi", place))
            case "name" if found[0] == "σ" and sigma_is_function:
                tokens.append(Token("function", "sigmoid", place))
            case "name":
                index = (found["index"] or "").strip("{ }")
                if not index and found["letter"] in indexed and re.match(r"[0-9](?![0-9.])", lower[end:]):
                    index, end = lower[end], end + 1
                letter = "θ" if found["letter"] == "theta" else text[start]
                tokens.append(Token("name", subscripted(letter + index), place, words.get(start, "")))
        start = end
    return [*tokens, Token("end", "", len(typed) + 1)]


def _indexed_letters(text: str) -> set[str]:
    """The letters after which a digit is an index. Alone, x2 may be x² that lost its superscript.

    Nobody writes the powers 0 and 1, or a power before the "=", so those settle it.
    """
    head = text.rpartition("=")[0]
    letters = re.findall(rf"({_LETTER})(?:[01](?![0-9.])|\s*_)", text)
    return {*letters, *re.findall(rf"({_LETTER})[0-9]", head)} - CONSTANTS.keys()
