"""Problems on slopes: secants that close in on a tangent, and partial derivatives."""

from fractions import Fraction

from ..common.formatting import format_sum
from ..common.messages import Message
from .answers import factor, written
from .draws import Draws
from .problems import Blank, Exercise, Step
from .slips import MISSING_TWO, SIGN

SECANT_STEPS = (Fraction(1, 2), Fraction(1, 10))


def _polynomial(terms: dict[str, Fraction]) -> str:
    return format_sum(map(float, terms.values()), list(terms)).replace("·", "")


def secant_problem(draws: Draws) -> Exercise:
    p, q, c, x = draws.nonzero(3), draws.nonzero(5), draws.nonzero(5), draws.nonzero(3)
    formula, tangent = _polynomial({"x²": p, "x": q, "": c}), 2 * p * x + q

    def f(place: Fraction) -> Fraction:
        return p * place**2 + q * place + c

    questions, lines = [], []
    for h in SECANT_STEPS:
        rise = f(x + h) - f(x)
        slips = {
            SIGN: -rise / h,
            Message("That is the rise. Divide it by h."): rise,
            Message("That is the tangent's slope. A secant's is a little different."): tangent,
            Message("That secant runs to x − h. Use x + h."): (f(x) - f(x - h)) / h,
        }
        questions.append(Blank(f"h = {written(h)}", rise / h, slips))
        lines.append(
            f"(f({written(x + h)}) − f({written(x)}))/{written(h)} = "
            f"({written(f(x + h))} − {factor(f(x))})/{written(h)} = {written(rise / h)}"
        )
    last_secant = questions[-1].answer
    slips = {
        SIGN: -tangent,
        MISSING_TWO: p * x + q,
        Message("That is the curve's height, not its slope."): f(x),
        Message("That is still the last secant. Where do the slopes head as h shrinks?"): last_secant,
    }
    questions.append(Blank("h → 0", tangent, slips))
    general_rise, general_slope = _polynomial({"h": tangent, "h²": p}), _polynomial({"": tangent, "h": p})
    limit = f"({general_rise})/h = {general_slope} → {written(tangent)}"
    working = [
        Step(Message("Divide the rise by the run."), lines),
        Step(Message("With h left as a letter, the division can be done before h goes to 0."), [limit]),
    ]
    task = Message(
        "Take **f(x) = {formula}** at **x = {x}**. Find the secant's slope (f(x + h) − f(x))/h for each "
        "h, and the slope that it tends to as h shrinks.",
        formula=formula,
        x=written(x),
    )
    return Exercise(task, questions, working, given={"x": x, "p": p, "q": q, "c": c}, formula=formula)


def partials_problem(draws: Draws) -> Exercise:
    terms = {"x²": draws.between(1, 5), "y²": draws.between(1, 5)}
    terms |= {term: draws.nonzero(6) for term in ("xy", "x", "y")}
    at = {"x": draws.nonzero(3), "y": draws.nonzero(3)}
    pairs = [("x", "y"), ("y", "x")]
    # What the square, the product and the linear term each give to a partial derivative.
    parts = {
        moving: (2 * terms[moving + "²"] * at[moving], terms["xy"] * at[held], terms[moving])
        for moving, held in pairs
    }

    questions, working = [], []
    for moving, held in pairs:
        square, product, linear = parts[moving]
        slope = square + product + linear
        swapped = terms["xy"] * at[moving]
        slips = {
            MISSING_TWO: slope - square / 2,
            Message("The xy term is missing. It changes with both x and y."): slope - product,
            Message("In the xy term, it is the held variable that remains."): slope - product + swapped,
            Message("That is the other partial derivative."): sum(parts[held], Fraction(0)),
            SIGN: -slope,
        }
        label = f"∂f/∂{moving}"
        questions.append(Blank(label, slope, slips))
        general = _polynomial({moving: 2 * terms[moving + "²"], held: terms["xy"], "": linear})
        numbers = " + ".join(map(factor, parts[moving]))
        words = Message(
            "Treat {held} as a constant, and differentiate in {moving}.", held=held, moving=moving
        )
        working.append(Step(words, [f"{label} = {general} = {numbers} = {written(slope)}"]))
    formula = _polynomial(terms)
    task = Message(
        "Take **f(x, y) = {formula}**. Find both partial derivatives at **x = {x}, y = {y}**.",
        formula=formula,
        x=written(at["x"]),
        y=written(at["y"]),
    )
    given = terms | {"at x": at["x"], "at y": at["y"]}
    return Exercise(task, questions, working, given=given, formula=formula)
