"""The part of a script that says what is minimised: a regression's loss, or a landscape."""

import textwrap
from dataclasses import dataclass
from typing import Any

from ...data.dataset import Dataset
from ...engine import Array, Landscape, Loss, Objective, Run
from ...tracing import ATOM, Code, Python, literal
from ..sheets import DATA_FILE

MOST_NUMBERS_IN_SCRIPT = 120

_SUMS = {"np": "np.{}", "tnp": "tf.reduce_{}", "torch": "torch.{}"}
_SOFTPLUS = {
    "np": "np.logaddexp(0, {})",
    "tnp": "tf.math.softplus({})",
    # PyTorch's own threshold, 20, would cost seven digits.
    "torch": "torch.nn.functional.softplus({}, threshold=40)",
}


class _Typed(Python):
    """With the few calls that only a typed function makes."""

    def zeros_like(self, value: Code) -> int:
        return 0

    def cbrt(self, value: Code) -> Any:
        """PyTorch has no cube root."""
        return self.sign(value) * self.abs(value) ** (self.code(1) / 3)

    def softplus(self, value: Code | float) -> Code:
        """ln(1 + eᵘ) in each library's own words, which do not overflow."""
        return self.made(_SOFTPLUS[self.module].format(self.code(value).text))

    def where(self, defined: Code, slope: Any, otherwise: Any) -> Any:
        """The engine blanks a slope where f has no value. A run ends before it would use one."""
        return slope


@dataclass(frozen=True)
class ProblemSource:
    title: str
    # Defines loss(), and for NumPy gradient_of().
    source: str
    # What follows the parameters in a call of either: for all the data, and for one update.
    everything: str = ""
    batch: str = ""
    # Turns the end of `path` into `result`, in the user's units.
    result: str = "result = path[-1]"


def landscape(surface: Landscape, module: str) -> ProblemSource:
    height, writer = surface.height.form, _Typed(module)
    point = (writer, writer.made("x"), writer.made("y"), *surface.height.numbers)
    value = height.evaluate(*point)
    # Even a constant must depend on the parameters, or there is nothing to differentiate.
    formula = value.text if isinstance(value, Code) else f"{literal(value)} + 0 * x"
    source = f"def loss(theta):\n    x, y = theta[0], theta[1]\n{_statement('return ', formula)}\n"
    if module == "np":
        by_x, by_y = (writer.code(slope).text for slope in height.gradient(*point))
        source += (
            f"\n\ndef gradient_of(theta):\n    x, y = theta\n{_statement('by_x = ', by_x)}\n"
            f"{_statement('by_y = ', by_y)}\n    return np.array([by_x, by_y])\n"
        )
    return ProblemSource("a function f(x, y)", source)


def regression(
    run: Run, objective: Objective, dataset: Dataset, module: str, prediction: str, parameters: str
) -> ProblemSource:
    """`prediction` is the source for ŷ, from X and the variable called `parameters`."""
    source = f"{_data(objective, dataset)}\n{_design(objective)}"
    if module == "torch":
        source += "X, y = torch.tensor(X), torch.tensor(y)\n"
    # The loss's name keeps its settings from an optimizer's of the same name.
    constants = {name: f"{objective.loss}_{name}".upper() for name in objective.settings}
    source += "".join(f"{constants[name]} = {literal(at)}\n" for name, at in objective.settings.items())
    loss, gradient = _loss_and_gradient(objective.kind, module, constants)
    head = f"({parameters}, X, y):\n    y_hat = {prediction}\n"
    source += f"\n\n{_wrapped(str(objective.kind.explanation), '# ')}\ndef loss{head}{loss}\n"
    if module == "np":
        source += f"\n\ndef gradient_of{head}{gradient}\n"
    batch = ", X[rows], y[rows]" if run.batch_size else ", X, y"
    return ProblemSource(
        f"the loss {objective.kind.formula}", source, ", X, y", batch, _in_user_units(objective)
    )


def _loss_and_gradient(loss: Loss, module: str, constants: dict[str, str]) -> tuple[str, str]:
    writer = Python(module)
    y, y_hat = writer.made("y"), writer.made("y_hat")
    settings = {name: Code(writer, constant, is_array=False) for name, constant in constants.items()}
    gradient = f"X.T @ {loss.derivative(writer, y, y_hat, **settings).within(ATOM)}"
    gradient = _times(loss.weight) + gradient + " / len(y)" * (not loss.summed)
    size, lines = abs(y_hat - y).text, ""
    if loss.value(writer, y, y_hat, **settings).text.count(size) > 1:
        writer.names[size], lines = "size", f"    size = {size}\n"
    # A student would not write 2 × ½r².
    costs = (y_hat - y) ** 2 if loss.squared else loss.value(writer, y, y_hat, **settings)
    total = _SUMS[module].format("sum" if loss.summed else "mean") + "(costs)"
    total = _times(loss.weight / 2 if loss.squared else loss.weight) + total
    return f"{lines}{_statement('costs = ', costs.text)}\n    return {total}", _statement("return ", gradient)


def _times(factor: float) -> str:
    return "" if factor == 1 else f"{literal(factor)} * "


def needs_data_file(objective: Objective) -> bool:
    return objective.regression.columns.size + objective.n > MOST_NUMBERS_IN_SCRIPT


def array(values: Array) -> str:
    """A list of floats, wrapped if it is long."""
    if values.ndim == 2:
        return "[\n" + "".join(f"    {row},\n" for row in values.tolist()) + "]"
    text = str((values + 0.0).tolist())
    return text if len(text) < 70 else f"[\n{_wrapped(text[1:-1], 4 * ' ')},\n]"


def _data(objective: Objective, dataset: Dataset) -> str:
    x, y = objective.regression.x, objective.regression.y
    times = [*map(dataset.x_times.get, range(len(dataset.x_names))), dataset.y_time]
    # repr() writes a line break as \n, so no name can leave its comment.
    *x_names, y_name = (
        repr(str(time.describe(name)) if time else name)
        for name, time in zip([*dataset.x_names, dataset.y_name], times, strict=True)
    )
    comment = f"# The data: x is {', '.join(x_names)} and y is {y_name}.\n"
    if (x_names, y_name) == (["'x'"], "'y'"):
        comment = "# The data.\n"
    if dataset.credit:
        comment += _wrapped(str(dataset.credit), "# ") + "\n"
    if dataset.edited:
        comment += "# The data was edited by hand.\n"
    if not needs_data_file(objective):
        return f"{comment}x = np.array({array(x)})\ny = np.array({array(y)})\n"
    return (
        f'{comment}file = Path(__file__).with_name("{DATA_FILE}")\n'
        'table = np.loadtxt(file, delimiter=",", skiprows=1, encoding="utf-8-sig")\n'
        f"x, y = table[:, {'0' if x.ndim == 1 else ':-1'}], table[:, -1]\n"
    )


def _design(objective: Objective) -> str:
    model, source, z = objective.regression, "", "x"
    axis = "" if model.x.ndim == 1 else "axis=0"
    if _is_standardized(objective):
        z = "z"
        if _is_centred(objective):
            source = f"# Standardise x.\ncentre, scale = x.mean({axis}), x.std({axis})\n"
            source += "z = (x - centre) / scale\n\n"
        else:
            reason = "move a held parameter" if model.intercept else "add an intercept"
            source = f"# Scale x. Centring it too would {reason}.\nscale = np.sqrt((x**2).mean({axis}))\n"
            source += "z = x / scale\n\n"
    source += "# X has a column for each parameter, so that the predictions are X @ theta.\n"
    if model.degree > 1:
        powers = f"np.arange({int(not model.intercept)}, {model.degree + 1})"
        return f"{source}powers = {powers}\nX = np.column_stack([{z}**power for power in powers])\n"
    columns = ["np.ones(len(y))"] * model.intercept + [z] * model.degree
    return f"{source}X = np.column_stack([{', '.join(columns)}])\n"


def _in_user_units(objective: Objective) -> str:
    if not _is_standardized(objective):
        return "result = path[-1]"
    model, centred = objective.regression, _is_centred(objective)
    if model.degree > 1 and centred:
        source = "in_x = np.polynomial.Polynomial([-centre / scale, 1 / scale])\n"
        source += "result = np.polynomial.Polynomial(end)(in_x).coef\n"
        source += "result = np.pad(result, (0, len(end) - len(result)))  # NumPy drops zeros at the end."
    elif model.degree > 1:
        source = "result = end / scale**powers"
    elif centred:
        source = "slopes = end[1:] / scale\nresult = np.append(end[0] - np.sum(slopes * centre), slopes)"
    else:
        source = "result = end / " + ("np.append(1, scale)" if model.intercept else "scale")
    return f"# Back from z to the units of x.\nend = path[-1]\n{source}"


def _is_standardized(objective: Objective) -> bool:
    return objective.standardize and objective.regression.degree > 0


def _is_centred(objective: Objective) -> bool:
    # A centre of 0 may also be the mean itself.
    return bool(objective.centre.any()) or (objective.regression.intercept and not objective.held)


def _statement(start: str, expression: str) -> str:
    if len(start + expression) <= 96:
        return f"    {start}{expression}"
    return f"    {start}(\n{_wrapped(expression, 8 * ' ')}\n    )"


def _wrapped(text: str, margin: str) -> str:
    lines = textwrap.wrap(text, 100 - len(margin), break_long_words=False, break_on_hyphens=False)
    return textwrap.indent("\n".join(lines), margin)
