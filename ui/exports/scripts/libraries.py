"""How each library holds the parameters and makes one update."""

import ast
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...engine import EPSILON, OPTIMIZERS, Message, Objective, Run, Runner
from ...tracing import Python, formulas, literal
from .problems import ProblemSource, array


@dataclass(frozen=True)
class UpdateSource:
    """Source for the start, for one update, and for reading the parameters as a NumPy array."""

    setup: str
    update: list[str]
    current: str
    # Functions that stand before the start.
    rule: str = ""


@dataclass(frozen=True)
class Library:
    name: Message
    imports: str
    # The namespace that formulas are written in.
    module: str
    steps: Callable[[Run, ProblemSource], UpdateSource]
    prediction: str = "X @ theta"
    parameters: str = "theta"
    # Source for a loss as a plain number.
    number: str = "{}"
    # The relative error with which it follows a runner's rule.
    rounding: Callable[[Runner], float] = lambda runner: EPSILON


def _numpy(run: Run, problem: ProblemSource) -> UpdateSource:
    rule, state, update = _own_rule(run, "np")
    update = [f"gradient = gradient_of(theta{problem.batch})", *update]
    return UpdateSource(f"theta = np.array({array(run.points[0])})\n{state}", update, "theta.copy()", rule)


def _torch(run: Run, problem: ProblemSource) -> UpdateSource:
    rule, state, update = _own_rule(run, "torch")
    setup = f"theta = torch.tensor({array(run.points[0])}, requires_grad=True)\n{state}"
    update = [
        f"loss(theta{problem.batch}).backward()",
        "with torch.no_grad():",
        *(f"    {line}" for line in ["gradient = theta.grad", *update]),
        "theta.grad = None",
    ]
    return UpdateSource(setup, update, "theta.detach().numpy().copy()", rule)


def _own_rule(run: Run, module: str) -> tuple[str, str, list[str]]:
    """The engine's rule, the source for what it remembers at first, and the lines that apply it."""
    optimizer = OPTIMIZERS[run.runner.optimizer]
    terms = formulas(optimizer, Python(module))
    used = {
        node.id for text in terms.values() for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)
    }
    arguments = [name for name in ("gradient", "theta", "rate", "t", "last") if name in used]
    call = f"{run.runner.optimizer}({', '.join(arguments)})"
    remembered = ", ".join(f'"{name}": {name}' for name in optimizer.state)
    body = [f'"""{optimizer.explanation}"""', *(f"{name} = {text}" for name, text in terms.items())]
    body.append(f"return step, {{{remembered}}}" if remembered else "return step")
    source = "".join(
        f"{name.upper()} = {literal(value)}\n" for name, value in vars(run.runner.settings).items()
    )
    source += f"\n\ndef {call}:\n" + "".join(f"    {line}\n" for line in body)
    full = "torch.full_like(theta, {})" if module == "torch" else "{}"
    first = ", ".join(f'"{name}": {full.format(value)}' for name, value in optimizer.state.items())
    lines = [f"step, last = {call}" if remembered else f"step = {call}"]
    if module != "tnp":
        # The step may be the remembered velocity itself, whose held part is never used.
        lines += [*(f"step[{index}] = 0  # This parameter is held." for index in _held(run)), "theta += step"]
    return source, f"last = {{{first}}}\n" * bool(first), lines


def _keras(run: Run, problem: ProblemSource) -> UpdateSource:
    runner, keras = run.runner, OPTIMIZERS[run.runner.optimizer].keras
    setup = f"theta = tf.Variable({array(run.points[0])}, dtype=tf.float64)\n"
    # TensorFlow gives a staircase no gradient at all, where its slope is 0.
    flat = ', unconnected_gradients="zero"' * ("tnp.floor" in problem.source)
    update = [
        "with tf.GradientTape() as tape:",
        f"    value = loss(theta{problem.batch})",
        f"gradient = tape.gradient(value, theta{flat})",
    ]
    held = [f"theta[{i}].assign({float(run.points[0, i])})  # This parameter is held." for i in _held(run)]
    if not keras:
        rule, state, lines = _own_rule(run, "tnp")
        return UpdateSource(
            setup + state, [*update, *lines, "theta.assign_add(step)", *held], "theta.numpy()", rule
        )
    options = [*(f"{key}=np.float64({value!r})" for key, value in vars(runner.settings).items()), *keras[1:]]
    arguments = "".join(f"    {option},\n" for option in ["learning_rate=rate", *options])
    arguments = f"\n{arguments}" if options else "learning_rate=rate"
    setup = (
        "# Keras rounds its numbers to float32 unless it is told otherwise.\n"
        'keras.config.set_floatx("float64")\n'
        f"{setup}optimizer = keras.optimizers.{keras[0]}({arguments})\n"
    )
    rate = ["optimizer.learning_rate = rate"] * (runner.schedule != "constant")
    return UpdateSource(
        setup, [*rate, *update, "optimizer.apply_gradients([(gradient, theta)])", *held], "theta.numpy()"
    )


def _keras_rounding(runner: Runner) -> float:
    """The script hands Keras its settings as float64, but a rule's own constants go through float32."""
    optimizer = OPTIMIZERS[runner.optimizer]
    nodes = ast.walk(ast.parse("\n".join(formulas(optimizer, Python()).values())))
    written = [
        node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, float)
    ]
    errors = (
        abs(float(np.float32(value)) / value - 1) for value in [*written, *optimizer.state.values()] if value
    )
    return max([EPSILON, *errors])


def _linear(run: Run, problem: ProblemSource) -> UpdateSource:
    assert isinstance(run.surface, Objective)
    start, runner = run.points[0], run.runner
    bias = run.surface.regression.intercept and len(start) > 1
    setup = "X = X[:, 1:]  # The layer's bias takes the place of the column of ones.\n" * bias
    setup += f"model = torch.nn.Linear({len(start) - bias}, 1, bias={bias})\n"
    setup += f"with torch.no_grad():\n    model.weight[0] = torch.tensor({start[bias:].tolist()})\n"
    setup += f"    model.bias[0] = {float(start[0])}\n" * bias
    options = f", momentum={runner.inertia}" + "".join(
        f", {option}" for option in OPTIMIZERS[runner.optimizer].keras[1:]
    )
    setup += f"optimizer = torch.optim.SGD(model.parameters(), lr=rate{options * bool(runner.inertia)})\n"
    held = ["bias.grad[0]" if i < bias else f"weight.grad[0, {i - bias}]" for i in _held(run)]
    update = [
        *['optimizer.param_groups[0]["lr"] = rate'] * (runner.schedule != "constant"),
        "optimizer.zero_grad()",
        f"loss(model{problem.batch}).backward()",
        *(f"model.{place} = 0  # This parameter is held." for place in held),
        "optimizer.step()",
    ]
    current = "model.bias.tolist() + " * bias + "model.weight[0].tolist()"
    return UpdateSource(setup, update, f"np.array({current})")


def _held(run: Run) -> list[int]:
    return [int(index) for index in np.flatnonzero(~run.surface.free)]


_TORCH = "import torch\n\ntorch.set_default_dtype(torch.float64)\n"
LIBRARIES = {
    "numpy": Library(Message("NumPy from scratch"), "", "np", _numpy),
    "keras": Library(
        Message("TensorFlow and Keras"),
        "import tensorflow as tf\nfrom tensorflow import keras\n",
        "tnp",
        _keras,
        prediction="tf.linalg.matvec(X, theta)",
        number="float({})",
        rounding=_keras_rounding,
    ),
    "torch": Library(Message("PyTorch from scratch"), _TORCH, "torch", _torch, number="{}.item()"),
    "torch_linear": Library(
        Message("PyTorch with nn.Linear"),
        _TORCH,
        "torch",
        _linear,
        prediction="model(X)[:, 0]",
        parameters="model",
        number="{}.item()",
    ),
}


def obstacle(library: str, run: Run) -> Message | None:
    """Why this library cannot take the same steps as the run, if it cannot."""
    runner, in_keras = run.runner, OPTIMIZERS[run.runner.optimizer].keras[:1]
    if library == "torch_linear" and in_keras != ("SGD",):
        return Message(
            "nn.Linear is left out: only the SGD family of torch.optim takes the same steps as ours."
        )
    if library == "torch_linear" and not isinstance(run.surface, Objective):
        return Message("nn.Linear is left out: it fits data, and this run has none.")
    if library == "torch_linear" and runner.inertia and runner.schedule != "constant":
        return Message(
            "nn.Linear is left out: when the rate changes, the momentum of torch.optim.SGD takes other steps."
        )
    if library == "keras" and in_keras == ("Lion",) and runner.settings.beta_1 == 0:
        return Message("Keras is left out: its Lion does not accept β₁ = 0.")
    return None
