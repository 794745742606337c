"""A tree, typeset. The LaTeX is built from the tree alone, so typed text cannot put commands into it."""

import unicodedata
from decimal import Context, Decimal
from fractions import Fraction

from .elementary import ELEMENTARY
from .nodes import Call, Name, Negative, Node, Number, Power, Product, Quotient, Sum
from .tokens import MAX_LENGTH


def latex(node: Node) -> str:
    match node:
        case Number(value):
            return _decimal(value)
        case Name(name):
            return name_latex(name)
        case Negative(operand):
            return "-" + _operand(operand)
        case Sum((first, *rest)):
            return latex(first) + "".join(
                f" - {_operand(term.operand)}" if isinstance(term, Negative) else f" + {_operand(term)}"
                for term in rest
            )
        case Product(factors):
            return _product(factors)
        case Quotient(top, bottom):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Power(Call(name, argument), Number(power)) if _takes_brackets(name) and power.denominator == 1:
            return f"{ELEMENTARY[name].latex}^{{{power}}}{_bracketed(argument)}"
        case Power(base, exponent):
            simple = isinstance(base, Name | Number) or (isinstance(base, Call) and base.name == "abs")
            text = latex(base) if simple else ""
            return f"{text if simple and 'times' not in text else _bracketed(base)}^{{{latex(exponent)}}}"
    assert isinstance(node, Call)
    notation = ELEMENTARY[node.name].latex
    if _takes_brackets(node.name):
        return notation + _bracketed(node.argument)
    return notation.replace("@", latex(node.argument))


def name_latex(name: str) -> str:
    if name == "pi":
        return r"\pi "
    letter, index = name[0], unicodedata.normalize("NFKC", name[1:])
    if index.isdigit():
        return f"{letter}_{{{index}}}"
    return rf"\mathrm{{{name}}}" if index else name


def _takes_brackets(name: str) -> bool:
    return "@" not in ELEMENTARY[name].latex


def _bracketed(node: Node) -> str:
    return rf"\left({latex(node)}\right)"


def _operand(node: Node) -> str:
    return _bracketed(node) if isinstance(node, Sum | Negative) else latex(node)


def _product(factors: tuple[Node, ...]) -> str:
    text = _operand(factors[0])
    for factor in factors[1:]:
        written = _operand(factor)
        # Without a dot, 2·3 would read as 23 and 2·½ as two and a half.
        text += (r" \cdot " if written[0].isdigit() or written.startswith(r"\frac") else " ") + written
    return text


def _decimal(value: Fraction) -> str:
    context = Context(prec=2 * MAX_LENGTH)
    digits = context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)
    if -7 < digits.adjusted() < 12:
        return f"{digits:f}"
    mantissa, _, exponent = f"{digits:e}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}"
