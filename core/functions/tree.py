"""Building, walking and measuring a formula's tree."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from .nodes import CONSTANTS, Call, Name, Negative, Node, Number, Power, Product, Quotient, Sum

SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def number(value: int | Fraction) -> Node:
    """A number as it is written, with any minus sign outside."""
    return Negative(Number(Fraction(-value))) if value < 0 else Number(Fraction(value))


def subscripted(name: str) -> str:
    """A variable's one spelling: x1 is x₁."""
    return name.translate(str.maketrans("0123456789", SUBSCRIPTS))


def product(factors: list[Node]) -> Node:
    return Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else number(1)


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case Sum(parts) | Product(parts):
            return parts
        case Quotient(first, second) | Power(first, second):
            return first, second
        case Negative(inner) | Call(_, inner):
            return (inner,)
    return ()


def walk(node: Node) -> Iterator[Node]:
    """The node and everything under it."""
    pending = [node]
    while pending:
        yield (current := pending.pop())
        pending += children(current)


def rebuilt(node: Node, parts: Sequence[Node]) -> Node:
    """The same kind of node, with these children."""
    match node:
        case Name() | Number():
            return node
        case Sum() | Product():
            return type(node)(tuple(parts))
        case Call():
            return Call(node.name, *parts)
    return type(node)(*parts)


def substitute(node: Node, name: str, value: Node) -> Node:
    """The tree with `value` in the place of one variable."""
    if node == Name(name):
        return value
    return rebuilt(node, [substitute(child, name, value) for child in children(node)])


def size(node: Node) -> int:
    return sum(1 for _ in walk(node))


def is_constant(node: Node) -> bool:
    return not any(isinstance(part, Name) and part.name not in CONSTANTS for part in walk(node))
