"""The many ways to type a formula, brought to one: ｘ² becomes x^(2), and ½ becomes \\frac{1}{2}."""

import re
import unicodedata
from collections.abc import Callable

from .elementary import SPELLINGS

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
}
_PLAIN = str.maketrans({look: plain for plain, looks in _LOOK_ALIKES.items() for look in looks})

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma "
_GREEK += "sigma tau upsilon phi chi psi omega"
_LETTERS = {name: chr(ord("α") + index) for index, name in enumerate(_GREEK.split())}
_SAME_COMMANDS = {
    " ": ", ; : ! quad qquad displaystyle textstyle left right big Big bigl bigr Bigl Bigr bigg Bigg",
    "*": "cdot times ast",
    "/": "div",
    "|": "vert mid",
    "{": "{",
    "}": "}",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "\\frac ": "frac dfrac tfrac cfrac",
    "ε": "varepsilon",
    "θ": "vartheta",
    "φ": "varphi",
}
_COMMANDS = (
    {name: f" {name} " for name in SPELLINGS if name != "sqrt"}
    | _LETTERS
    | {name.title(): letter.upper() for name, letter in _LETTERS.items()}
    | {name: plain for plain, names in _SAME_COMMANDS.items() for name in names.split()}
)


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)


def _fraction(found: re.Match[str]) -> str:
    return "\\frac{" + _normal(found[0]).replace("/", "}{") + "}"


_RULES: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    # Invisible marks come along with pasted text.
    (r"[^ -~]", lambda found: "" if unicodedata.category(found[0]) == "Cf" else found[0]),
    (r"[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+", _fraction),
    (r"[⁰¹²³⁴-⁹⁺⁻⁽⁾ˣʸᵗ]+", lambda found: f"^({_normal(found[0])})"),
    (r"[₀-₉ₑ]+", lambda found: f"_{{{_normal(found[0])}}}"),
    (r"[^ -~]", lambda found: _normal(found[0])),
    (r"^\s*(\$\$?|\\[(\[])|(\$\$?|\\[)\]])\s*$|\\\s", lambda found: " "),
    (r"\\(?:mathrm|mathit|mathcal|operatorname|text)\s*\{([A-Za-z ]*)\}", lambda found: f" {found[1]} "),
    (r"\\left\s*(\||\\l?vert(?![a-z]))", lambda found: "\\lvert "),
    (r"\\right\s*(\||\\r?vert(?![a-z]))", lambda found: "\\rvert "),
    (r"\\([A-Za-z]+|.)", lambda found: _COMMANDS.get(found[1], found[0])),
]


def plain_spelling(typed: str) -> tuple[str, list[int]]:
    """The plain text, and where each of its characters stood in the text as typed, counted from 1."""
    text, places = typed, list(range(1, len(typed) + 1))
    for pattern, rewrite in _RULES:
        for found in reversed(list(re.finditer(pattern, text))):
            (start, stop), plain = found.span(), rewrite(found)
            text = text[:start] + plain + text[stop:]
            places[start:stop] = [places[start]] * len(plain)
    return text, places
