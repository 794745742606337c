"""A recursive-descent parser for formulas as they are written on a blackboard.

formula = [name ["(" names ")"] "="] sum
sum     = term {("+" | "-") term}
term    = signed {("*" | "/") signed | power}        2x is a product; 1/2x is (1/2)·x
signed  = {"+" | "-"} power                          -x^2 is -(x^2)
power   = atom ["^" signed]                          2^3^2 is 2^(3^2)
atom    = number [fraction] | fraction | name | "(" sum ")" | "|" sum "|" | "√" signed
        | "\\sqrt" ["[" sum "]"] piece | function ["^" signed] argument
fraction = "\\frac" piece piece                       ½ arrives in this form too
"""

import math
import re
from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn

from ..common.messages import InputError
from .evaluation import constant_value, exact_value
from .names import read_names
from .nodes import CONSTANTS, Call, Name, Negative, Node, Number, Power, Quotient, Sum
from .tokens import Token, tokenize
from .tree import is_constant, number, product

MAX_NESTING = 20
MAX_EXPONENT = 1000
MAX_POWER_OF_TEN = 100

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# Pairs that also apply a function to what they hold.
_FENCES = {"|": ("|", "abs"), "\\lvert": ("\\rvert", "abs"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}
_OPENINGS = {*_BRACKETS, *_FENCES, *_ROOTS, "\\frac", "\\sqrt"}
_LOGARITHMS: dict[Node, str] = {Name("e"): "ln", number(2): "log2", number(10): "log10"}


def parse(text: str, inputs: int | None) -> tuple[Node, tuple[str, ...], str]:
    """The formula's tree, the names of its variables, and its own name."""
    body, variables, name = read_names(tokenize(text), inputs)
    return _Parser(body).formula(), variables, name


def parse_constant(text: str) -> Node:
    """The tree of a number such as 1/3 or π/2."""
    tokens = [token._replace(text=token.text.lower()) for token in tokenize(text)]
    if len(tokens) == 1 or any(token.kind == "name" and token.text not in CONSTANTS for token in tokens):
        raise InputError("Type a number, such as 0.5, 1/3 or π/2.")
    return _Parser(tokens).formula()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.pending = tokens[::-1]
        self.enclosures: list[str] = []

    @property
    def next(self) -> Token:
        return self.pending[-1]

    def take(self, *signs: str) -> Token | None:
        return self.pending.pop() if self.next.text in signs else None

    def formula(self) -> Node:
        tree = self.sum()
        if self.next.kind != "end":
            self.refuse_next()
        return tree

    def sum(self) -> Node:
        start, terms = self.next, [self.term()]
        while sign := self.take("+", "-"):
            terms.append(self.term() if sign.text == "+" else Negative(self.term()))
        return _checked(Sum(tuple(terms)), start) if len(terms) > 1 else terms[0]

    def term(self) -> Node:
        start, negative = self.next, self.minus_signs()
        factors = [self.power()]
        while True:
            if self.take("*"):
                factors.append(self.signed())
            elif slash := self.take("/"):
                factors = [_divided(product(factors), self.signed(), slash)]
            elif self.factor_follows():
                factors.append(self.power())
            else:
                term = _checked(product(factors), start)
                return Negative(term) if negative else term

    def factor_follows(self) -> bool:
        """Whether a product goes on without a sign. Between bars, the next bar closes them."""
        if self.next.kind == "number":
            # x2 may be x² that lost its superscript, or 2x; 1 000 may be a thousand.
            raise InputError(
                "A sign is missing before the number at character {place}. Write x^2 or x*2, for example.",
                place=self.next.place,
            )
        if self.next.text == "|":
            return [mark for mark in self.enclosures if mark not in ("", "^")][-1:] != ["|"]
        return self.next.kind in ("name", "function") or self.next.text in _OPENINGS

    def minus_signs(self) -> bool:
        negative = False
        while sign := self.take("+", "-"):
            negative ^= sign.text == "-"
        return negative

    def signed(self) -> Node:
        return Negative(self.power()) if self.minus_signs() else self.power()

    def power(self) -> Node:
        base = self.atom()
        caret = self.take("^")
        return _raised(base, self.exponent(), caret) if caret else base

    def exponent(self) -> Node:
        return self.inside(self.signed, "^")

    def atom(self) -> Node:
        token = self.next
        if token.kind == "end" or (token.kind == "sign" and token.text not in _OPENINGS):
            self.refuse_next()
        self.pending.pop()
        if token.kind == "number":
            return self.mixed_number(token)
        if token.kind == "name":
            return Name(token.text)
        if token.kind == "function":
            return self.call(token)
        if token.text in _ROOTS:
            return _checked(Call(_ROOTS[token.text], self.inside(self.signed)), token)
        if token.text == "\\frac":
            return _checked(_divided(self.piece(), self.piece(), token), token)
        if token.text == "\\sqrt":
            degree = self.atom() if self.next.text == "[" else number(2)
            if name := {number(2): "sqrt", number(3): "cbrt"}.get(degree):
                return _checked(Call(name, self.piece()), token)
            return _raised(self.piece(), _divided(number(1), degree, token), token)
        closing, name = _FENCES.get(token.text) or (_BRACKETS[token.text], "")
        inner = self.inside(self.sum, token.text)
        if self.next.kind == "end":
            raise InputError(
                "The “{sign}” at character {place} is never closed.", sign=token.text, place=token.place
            )
        if not self.take(closing):
            self.refuse_next()
        return Call(name, inner) if name else inner

    def piece(self) -> Node:
        """What a LaTeX command takes: a group, or one character, as in \\frac12."""
        if self.next.kind != "number":
            return self.atom() if self.next.text in _BRACKETS else self.inside(self.atom)
        token = self.pending.pop()
        if token.text.isdigit() and len(token.text) > 1:
            self.pending.append(Token("number", token.text[1:], token.place + 1))
            token = token._replace(text=token.text[0])
        return _number(token)

    def mixed_number(self, token: Token) -> Node:
        """2½ is two and a half. A fraction that holds anything but two whole numbers is a factor."""
        ahead = " ".join(each.text for each in self.pending[:-8:-1])
        spaced = re.match(r"\d+ / \d", ahead)
        if not spaced and not re.match(r"\\frac (\d\d|(\{ \d+ \}|\d) (\{ \d+ \}|\d))", ahead):
            return _number(token)
        if not spaced and token.text.isdigit() and self.enclosures[-1:] != ["^"]:
            match self.atom():
                case Quotient(Number(top), Number(bottom)) if top < bottom:
                    return _checked(Quotient(number(int(token.text) * bottom + top), number(bottom)), token)
        raise InputError(
            "The number at character {place} and the fraction after it could be a sum or a product. "
            "Write (2+1/2) or 2*1/2, for example.",
            place=token.place,
        )

    def call(self, function: Token) -> Node:
        """sin(x), sin 2x, sin²x, log_3(x), and sin⁻¹x for arcsin."""
        base = self.base(function) if function.text == "log_" else None
        caret = self.take("^")
        exponent = self.exponent() if caret else None
        argument = self.atom() if self.next.text in _BRACKETS else self.inside(self.bare_argument)
        if exponent and exact_value(exponent) == -1:
            if function.text not in ("sin", "cos", "tan"):
                raise InputError(
                    "The power −1 at character {place} could mean the inverse or the reciprocal. "
                    "Write the one you mean in full.",
                    place=function.place,
                )
            return _checked(Call("arc" + function.text, argument), function)
        call = _checked(_logarithm(base, argument) if base else Call(function.text, argument), function)
        return _raised(call, exponent, caret) if exponent and caret else call

    def base(self, logarithm: Token) -> Node:
        base = _number(self.pending.pop()) if self.next.kind == "number" else self.piece()
        if not is_constant(base) or constant_value(base) <= 0 or constant_value(base) == 1:
            raise InputError(
                "The base of the logarithm at character {place} must be a positive number other than 1.",
                place=logarithm.place,
            )
        return base

    def bare_argument(self) -> Node:
        """Without brackets an argument runs over numbers and letters: sin 2x cos x is sin(2x)·cos(x).

        Numbers alone are a coefficient, so they take in whatever they multiply: sin 2(x + 1), sin 2√x.
        """
        factors = [self.signed()]
        while self.next.kind == "name" or (
            self.next.kind == "sign" and is_constant(product(factors)) and self.factor_follows()
        ):
            factors.append(self.power())
        return product(factors)

    def inside(self, read: Callable[[], Node], mark: str = "") -> Node:
        if len(self.enclosures) == MAX_NESTING:
            raise InputError(
                "At character {place} the formula is nested more than {limit} levels deep.",
                place=self.next.place,
                limit=MAX_NESTING,
            )
        self.enclosures.append(mark)
        node = read()
        self.enclosures.pop()
        return node

    def refuse_next(self) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise InputError(
                "The formula stops too early: something is missing at character {place}.", place=token.place
            )
        if token.text == ",":
            raise InputError(
                "The comma at character {place} cannot be used. Write decimals with a point, as in 0.5, "
                "and give each function one argument.",
                place=token.place,
            )
        raise InputError(
            "“{sign}” was not expected at character {place}.", sign=token.text, place=token.place
        )


def _number(token: Token) -> Node:
    # Sized as a float first: as an exact fraction, 1e999999999 would take minutes to write out.
    if not token.text.partition("e")[0].strip("0."):
        return Number(Fraction(0))
    if not 10.0**-MAX_POWER_OF_TEN <= float(token.text) <= 10.0**MAX_POWER_OF_TEN:
        raise InputError(
            "The number at character {place} is outside the range from 1e-{limit} to 1e{limit}.",
            place=token.place,
            limit=MAX_POWER_OF_TEN,
        )
    return Number(Fraction(token.text))


def _divided(top: Node, bottom: Node, sign: Token) -> Node:
    if is_constant(bottom) and constant_value(bottom) == 0:
        raise InputError("The formula divides by zero at character {place}.", place=sign.place)
    return Quotient(top, bottom)


def _logarithm(base: Node, argument: Node) -> Node:
    if base in _LOGARITHMS:
        return Call(_LOGARITHMS[base], argument)
    return Quotient(Call("ln", argument), Call("ln", base))


def _raised(base: Node, exponent: Node, caret: Token) -> Node:
    if is_constant(exponent) and abs(constant_value(exponent)) > MAX_EXPONENT:
        raise InputError(
            "The power at character {place} is too large: the limit for an exponent is {limit}.",
            place=caret.place,
            limit=MAX_EXPONENT,
        )
    return _checked(Call("exp", exponent) if base == Name("e") else Power(base, exponent), caret)


def _checked(node: Node, token: Token) -> Node:
    """Refuse a part without variables that is no number, such as √−1 or e^1000."""
    if is_constant(node) and not math.isfinite(constant_value(node)):
        raise InputError(
            "The part at character {place} is too large or has no real value.", place=token.place
        )
    return node
