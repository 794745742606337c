"""Reading typed formulas: what is accepted, how it is understood, and what is refused."""

import ast
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import InputError, parse_function
from core.functions.parser import MAX_NESTING
from core.functions.tokens import MAX_LENGTH

X = 0.7


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        ("x^2;x**2;x²;X^2;ｘ＾２;x……2;xˆ2;𝑥²;xx;x^{2};y = x^2;f(x) = x^2;y=f(x)=x^2;ｆ（ｘ）＝ｘ²", X**2),
        ("t^2;s(t) = t²;θ²;theta^2;x\u200b^2;\u3000x ^ 2\n", X**2),
        ("2x;2 x;2×x;2·x;x*2;2(x);x÷0.5;x/.5;x/0。5;２ｘ;2【x】;--2x;2e0x", 2 * X),
        ("3sin(x);3 SIN X;3sinx;3*np.sin(x);sin(x)*3", 3 * math.sin(X)),
        ("(x+1)(x-1);(x+1)(x−1);[x+1][x–1];（ｘ＋１）（ｘ－１）", X**2 - 1),
        ("e^x;exp(x);E^X;eˣ;exp x", math.exp(X)),
        ("ln x;lnx;log(x);LN(x)", math.log(X)),
        ("lg x;log10(x);log_10 x;log₁₀x", math.log10(X)),
        ("log2(x);log_2(x);log₂ x", math.log2(X)),
        ("|x-1|;abs(x-1);｜x-1｜;||x|-1|;|-|1-x||;|(2|x|)/2-1|", 1 - X),
        ("πx;pi x;PI*x;xπ;pix", math.pi * X),
        ("√x;sqrt(x);x^0.5;x^(1/2);x^½;√(x)", math.sqrt(X)),
        ("∛-x;cbrt(-x);(-x)^(1/3);-∛x", -(X ** (1 / 3))),
        ("-x^2;−x²;0-x^2", -(X**2)),
        ("1/x;x^-1;x⁻¹;x^(-1)", 1 / X),
        ("1/2x;½x;0.5x;5e-1x", X / 2),
        ("2^3^x;2^(3^x)", 2**3**X),
        ("sin 2x cos x;sin(2x)cos(x)", math.sin(2 * X) * math.cos(X)),
        ("sin²x;sin^2(x);sin(x)^2;(sin x)²", math.sin(X) ** 2),
        ("sin x^2;sin(x²)", math.sin(X**2)),
        ("sin⁻¹x;asin(x);arcsin x", math.asin(X)),
        ("xe^-x;x exp(-x);x/e^x", X * math.exp(-X)),
        ("ln x/x", math.log(X) / X),
        ("|x||x-1|", X * (1 - X)),
    ],
)
def test_spellings(spellings, expected):
    for text in spellings.split(";"):
        assert parse_function(text)(X) == pytest.approx(expected, rel=1e-14), text


@pytest.mark.parametrize(
    ("text", "formula", "derivative"),
    [
        ("X**2", "x^{2}", "2 x"),
        ("1/2x", r"\frac{1}{2} x", r"\frac{1}{2}"),
        ("2*3x", r"2 \cdot 3 x", "6"),
        ("s = 4.9t²", "4.9 t^{2}", "9.8 t"),
        ("log x", r"\ln\left(x\right)", r"\frac{1}{x}"),
        ("ln|x|", r"\ln\left(\left|x\right|\right)", r"\frac{1}{x}"),
        ("x-(x-1)", r"x - \left(x - 1\right)", "0"),
        ("(-x)^3", r"\left(-x\right)^{3}", "-3 x^{2}"),
        ("1e-9x", r"1 \times 10^{-9} x", r"1 \times 10^{-9}"),
    ],
)
def test_the_formula_is_shown_as_understood(text, formula, derivative):
    f = parse_function(text)
    assert (f.latex, f.derivative().latex) == (formula, derivative)


def test_variables():
    assert parse_function("7").variables == ("x",)
    assert parse_function("xy").variables == parse_function("x", inputs=2).variables == ("x", "y")
    assert parse_function("L(w, b) = (2w + b)²")(1, 3) == 25
    assert parse_function("7", inputs=2)(np.zeros((3, 1)), np.zeros(4)).shape == (3, 4)
    with pytest.raises(InputError, match="“y” at character 3"):
        parse_function("x+y", inputs=1)
    with pytest.raises(InputError, match="one value for each of x, y"):
        parse_function("xy")(1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "Type a formula"),
        ("y =", "Type a formula"),
        ("x +", "missing at character 4"),
        ("2*(x+1", "“\\(” at character 3 is never closed"),
        ("x²+)", "“\\)” was not expected at character 4"),
        ("(x]", "“]” was not expected at character 3"),
        ("x + foo(x)", "“foo” at character 5"),
        ("ax^2", "“a” at character 1"),
        ("x2", "before the number at character 2"),
        ("0,5x", "comma at character 2"),
        ("x $ 2", "“\\$” at character 3"),
        ("x^2 = 4", "“=” at character 5"),
        ("y = y + 1", "both sides"),
        ("log3(x)", "base other than"),
        ("ln^-1 x", "inverse or the reciprocal"),
        ("x/0", "divides by zero at character 2"),
        ("1/(x-x)", "divides by zero everywhere"),
        ("x+√-1", "character 3 is too large or has no real value"),
        ("__import__('os')", "“_” at character 1"),
        ("x.real", "“.” at character 2"),
        ("9^9^9^9", "limit for an exponent"),
        ("(x+1)^99999", "limit for an exponent"),
        ("(999^999)x", "too large"),
        ("e^e^e^e^e", "limit for an exponent"),
        ("1e999999999999x", "outside the range"),
        ("1e-999999999999x", "outside the range"),
        ("x*1e99*1e99*1e99*1e99", "grow too large"),
        ("x+" * MAX_LENGTH, f"the limit is {MAX_LENGTH}"),
        ("(" * (MAX_NESTING + 1) + "x" + ")" * (MAX_NESTING + 1), "nested more than"),
        ("x^" * 100 + "x", "nested more than"),
        ("√" * 200 + "x", "nested more than"),
        ("".join(f"(x+{k})" for k in range(40)), "Try a simpler one"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_function(text)


@pytest.mark.parametrize(
    "text",
    [
        "(x-x+9)^(x-x+9)^(x-x+9)^(x-x+9)",
        "(((((2x)^999)^999)^999)^999)^999",
        "(((((1.0000000000000001^999)^999)^999)^999)^999)x",
        "x√" + "7" * 99,
        "sinh(tanh((x+1)^999))",
        "tanh(" * 12 + "x" + ")" * 12,
        "exp(999ln(2)*999x)",
        "sin(exp(exp(exp(exp(9+x)))))/x",
        "asin(exp(exp(exp(1/x))))^x",
        "0e999999999999+x",
    ],
)
def test_formulas_that_would_stall_sympy_are_answered(text):
    """Unsealed, these take from minutes to for ever; here finishing is the test."""
    assert len(parse_function(text).derivative().slopes([-1, 0, 1])) == 3


PIECES = [*"xy()|^*/+-.,=²√π½ e0129", "sin", "ln", "tan", "exp", "floor", "99", "1e9", "log", "_"]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.one_of(st.text(max_size=12), st.lists(st.sampled_from(PIECES), max_size=14).map("".join)))
def test_any_text_gives_a_function_or_a_message(text):
    try:
        f = parse_function(text)
    except InputError as error:
        message = str(error)
    else:
        message = f.derivative().latex
        assert not np.isinf(f.derivative()(*[[0, 1.5]] * len(f.variables))).any()
    assert message


def test_no_text_can_reach_an_evaluator():
    forbidden = {"eval", "exec", "sympify", "parse_expr", "lambdify", "S", "simplify"}
    for folder in ("functions", "calculus"):
        for path in (Path(core.__file__).parent / folder).glob("*.py"):
            nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
            used = {getattr(node, field, None) for node in nodes for field in ("id", "attr", "name")}
            assert not used & forbidden, path


def test_importing_core_does_not_import_sympy():
    check = "import sys, core; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=Path(core.__file__).parents[1]).returncode == 0
