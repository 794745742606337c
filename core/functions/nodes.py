"""A formula as a tree. Everything after the parser works on these nodes, never on the typed text."""

import math
from dataclasses import dataclass
from fractions import Fraction

CONSTANTS = {"pi": math.pi, "e": math.e}


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Name:
    """A variable, or one of the CONSTANTS."""

    name: str


@dataclass(frozen=True)
class Negative:
    operand: "Node"


@dataclass(frozen=True)
class Sum:
    terms: tuple["Node", ...]


@dataclass(frozen=True)
class Product:
    factors: tuple["Node", ...]


@dataclass(frozen=True)
class Quotient:
    top: "Node"
    bottom: "Node"


@dataclass(frozen=True)
class Power:
    base: "Node"
    exponent: "Node"


@dataclass(frozen=True)
class Call:
    name: str
    argument: "Node"


Node = Number | Name | Negative | Sum | Product | Quotient | Power | Call
