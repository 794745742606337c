"""A recursive-descent parser for formulas as they are written on a blackboard.

formula = [name ["(" names ")"] "="] sum
sum     = term {("+" | "-") term}
term    = signed {("*" | "/") signed | power}        2x is a product; 1/2x is (1/2)·x
signed  = {"+" | "-"} power                          -x^2 is -(x^2)
power   = atom ["^" signed]                          2^3^2 is 2^(3^2)
atom    = number | name | "(" sum ")" | "|" sum "|" | "√" signed | function ["^" signed] argument
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn

from ..messages import InputError
from .evaluation import constant_value
from .tokens import Token, tokenize
from .tree import (
    CONSTANTS,
    Call,
    Name,
    Negative,
    Node,
    Number,
    Power,
    Quotient,
    Sum,
    exact_value,
    is_constant,
    product,
)

MAX_NESTING = 20
MAX_EXPONENT = 1000
MAX_POWER_OF_TEN = 100

_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}


def parse(text: str, inputs: int | None) -> tuple[Node, tuple[str, ...], str]:
    """The formula's tree, the names of its variables, and its own name."""
    head, body = _split_head(tokenize(text))
    if body[0].kind == "end":
        raise InputError("Type a formula, such as x^2.")
    variables = _variables(head, body, inputs)
    name = head[0].text if head and head[0].text not in ("y", "z", *CONSTANTS, *variables) else "f"
    return _Parser(body).formula(), variables, name


def _split_head(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Part "f(x, y) =" or "y =" from the formula. "y = f(x) =" is read as its last head."""
    equals = [index for index, token in enumerate(tokens) if token.text == "="]
    head: list[Token] = []
    start = 0
    for index in equals:
        head, start = tokens[start:index], index + 1
        outline = "".join("n" if token.kind == "name" else token.text for token in head)
        if outline not in ("n", "n(n)", "n(n,n)"):
            raise InputError(
                "Before the “=” at character {place}, write only a name such as y or f(x).",
                place=tokens[index].place,
            )
    return head, tokens[start:]


def _variables(head: list[Token], body: list[Token], inputs: int | None) -> tuple[str, ...]:
    """The names in the head; failing that x (and y), or the formula's only letter, as in 5t²."""
    used = [token for token in body if token.kind == "name" and token.text not in CONSTANTS]
    letters = {token.text for token in used}
    declared = tuple(dict.fromkeys(token.text for token in head[2::2] if token.text not in CONSTANTS))
    if declared and inputs in (None, len(declared)):
        variables = declared
    elif inputs == 2 or (inputs is None and "y" in letters):
        variables = ("x", "y")
    else:
        variables = tuple(letters) if len(letters) == 1 else ("x",)
    for token in used:
        if head and token.text == head[0].text:
            raise InputError(
                "“{name}” at character {place} stands on both sides of the “=”.",
                name=token.text,
                place=token.place,
            )
        if token.text not in variables:
            raise InputError(
                "“{name}” at character {place} is not known. Use {variables}, numbers, π, e "
                "and functions such as sin, ln or sqrt.",
                name=token.word if len(token.word) > 2 else token.text,
                place=token.place,
                variables=", ".join(variables),
            )
    return variables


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
                bottom = self.signed()
                if is_constant(bottom) and constant_value(bottom) == 0:
                    raise InputError("The formula divides by zero at character {place}.", place=slash.place)
                factors = [Quotient(product(factors), bottom)]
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
            return [mark for mark in self.enclosures if mark][-1:] != ["|"]
        return self.next.kind in ("name", "function") or self.next.text in _CLOSING | _ROOTS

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
        return _raised(base, self.inside(self.signed), caret) if caret else base

    def atom(self) -> Node:
        token = self.next
        if token.kind == "end" or (token.kind == "sign" and token.text not in (*_CLOSING, *_ROOTS, "|")):
            self.refuse_next()
        self.pending.pop()
        if token.kind == "number":
            return _number(token)
        if token.kind == "name":
            return Name(token.text)
        if token.kind == "function":
            return self.call(token)
        if token.text in _ROOTS:
            return _checked(Call(_ROOTS[token.text], self.inside(self.signed)), token)
        inner = self.inside(self.sum, token.text)
        if self.next.kind == "end":
            raise InputError(
                "The “{sign}” at character {place} is never closed.", sign=token.text, place=token.place
            )
        if not self.take(_CLOSING.get(token.text, "|")):
            self.refuse_next()
        return Call("abs", inner) if token.text == "|" else inner

    def call(self, function: Token) -> Node:
        """sin(x), sin 2x, sin²x, and sin⁻¹x for arcsin."""
        caret = self.take("^")
        exponent = self.inside(self.signed) if caret else None
        argument = self.atom() if self.next.text in _CLOSING else self.inside(self.bare_argument)
        if exponent and exact_value(exponent) == -1:
            if function.text not in ("sin", "cos", "tan"):
                raise InputError(
                    "The power −1 at character {place} could mean the inverse or the reciprocal. "
                    "Write the one you mean in full.",
                    place=function.place,
                )
            return _checked(Call("arc" + function.text, argument), function)
        call = _checked(Call(function.text, argument), function)
        return _raised(call, exponent, caret) if exponent and caret else call

    def bare_argument(self) -> Node:
        """Without brackets an argument runs over numbers and letters: sin 2x cos x is sin(2x)·cos(x)."""
        factors = [self.signed()]
        while self.next.kind == "name":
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
