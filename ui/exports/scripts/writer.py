"""Puts a script together: what to expect, the problem, the rule, and the loop that all libraries share."""

import ast
import inspect
import textwrap
from typing import Any

from ...data.dataset import Dataset
from ...engine import OPTIMIZERS, SCHEDULES, Landscape, Objective, Run, loop
from ...tracing import Python, literal
from . import problems
from .expectations import Expectation, expectation
from .libraries import LIBRARIES, Library, UpdateSource
from .problems import ProblemSource, needs_data_file


def write_script(
    run: Run, library_id: str, dataset: Dataset | None = None, expected: Expectation | None = None
) -> str:
    """`dataset` labels the data of a regression. A landscape has none."""
    library = LIBRARIES[library_id]
    if isinstance(run.surface, Objective):
        dataset = dataset or Dataset(run.surface.regression.x, run.surface.regression.y)
        problem = problems.regression(
            run, run.surface, dataset, library.module, library.prediction, library.parameters
        )
    else:
        assert isinstance(run.surface, Landscape)
        problem = problems.landscape(run.surface, library.module)
    steps = library.steps(run, problem)
    parts = [problem.source, steps.rule, _batches() if run.batch_size else "", _schedule(run)]
    body = "\n\n\n".join(part.strip() for part in [*parts, _loop(run, library, problem, steps)] if part)
    imports = "from pathlib import Path\n\n" * (
        isinstance(run.surface, Objective) and needs_data_file(run.surface)
    )
    imports += "import numpy as np\n" + library.imports
    imports += "from tensorflow.experimental import numpy as tnp\n" * ("tnp." in problem.source + steps.rule)
    gap = "\n\n" if body.startswith("def") else "\n"
    introduction = _introduction(run, library, problem, expected or expectation(run, library_id))
    return f'"""{introduction}\n"""\n\n{imports}{gap}{body}\n'


def _introduction(run: Run, library: Library, problem: ProblemSource, expected: Expectation) -> str:
    name = OPTIMIZERS[run.runner.optimizer].name
    paragraphs = [f"{name} on {problem.title}: {library.name}.", expected.ending, *map(str, expected.caveats)]
    return "\n\n".join(textwrap.fill(text, 97, break_on_hyphens=False) for text in paragraphs)


def _batches() -> str:
    """The engine's own function, without the type of its result, which would need an import."""
    function: Any = ast.parse(inspect.getsource(loop.batches)).body[0]
    function.returns = None
    return ast.unparse(function)


def _schedule(run: Run) -> str:
    if run.runner.schedule == "constant":
        return ""
    writer = Python()
    share = SCHEDULES[run.runner.schedule].share(writer, writer.made("done"))
    return (
        f'def schedule(done):\n    """{SCHEDULES[run.runner.schedule].name}. `done` runs from 0 to 1."""\n'
        f"    return {run.learning_rate!r} * ({share.text})\n"
    )


def _loop(run: Run, library: Library, problem: ProblemSource, steps: UpdateSource) -> str:
    plan = run.plan
    loss = library.number.format(f"loss({library.parameters}{problem.everything})")
    count = run.updates if run.blew_up or run.cancelled else plan.steps
    before = f"steps = {count}\nrate = {run.learning_rate!r}\n{steps.setup}path = [{steps.current}]\n"
    inside = []
    if run.batch_size:
        before += f"dealer = batches(len(y), size={run.batch_size}, seed={plan.seed})\n"
        inside.append("rows = next(dealer)")
    if run.runner.schedule != "constant":
        inside.append(f"rate = schedule((t - 1) / {'steps' if count == plan.steps else plan.steps})")
    inside += [*steps.update, f"path.append({steps.current})"]
    inside += [f"if t % {max(1, count // 10)} == 0:", f'    print(f"step {{t}}: loss {{{loss}:.10g}}")']
    if plan.stop_change is not None:
        before += f"latest = {loss}\n"
        inside += _stop_rule(run, loss, plan.stop_change)
    body = "".join(f"    {line}\n" for line in inside)
    return (
        f"{before}\nfor t in range(1, steps + 1):\n{body}\n{problem.result}\n"
        f'print(f"After {{len(path) - 1}} steps the loss is {{{loss}:.10g}}, at", result.tolist())'
    )


def _stop_rule(run: Run, loss: str, change: float) -> list[str]:
    scale = run.surface.stop_scale()
    scaled = "" if scale == 1 else f" * {literal(round(scale, 6))}"
    lines = [
        f"previous, latest = latest, {loss}",
        f"if abs(latest - previous){scaled} <= {change!r}:"
        + "  # The change in the sum over all the points." * bool(scaled),
        "    break",
    ]
    if run.loss_interval == 1:
        return lines
    due = f"if t % {run.steps_per_epoch} % {run.loss_interval} == 0:  # Reading all the data is slow."
    return [due, *(f"    {line}" for line in lines)]
