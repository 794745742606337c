"""Puts a script together: what to expect, the problem, the rule, and the loop that all libraries share."""

import re
import textwrap

from core import OPTIMIZERS, SCHEDULES, Objective, Run
from ui.data import Dataset

from . import problems
from .engine_source import schedule_share
from .expectations import Expectation, expectation
from .expressions import literal
from .libraries import LIBRARIES, Library, Steps
from .problems import ProblemSource

_BATCHES = '''\
def batches(n, size, seed):
    """Shuffle the rows for each epoch and deal them out. An epoch's last batch may be short."""
    dealt = 0
    while True:
        epochs = np.tile(np.arange(n), (max(1, 4096 // n), 1))  # Short epochs are shuffled together.
        for order in np.random.default_rng([seed, dealt]).permuted(epochs, axis=1):
            for first in range(0, n, size):
                yield order[first : first + size]
                dealt += 1
'''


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
        problem = problems.landscape(run, library.module)
    steps = library.steps(run, problem)
    parts = [problem.source, steps.rule, _BATCHES if run.batch_size else "", _schedule(run)]
    body = "\n\n\n".join(part.strip() for part in [*parts, _loop(run, library, problem, steps)] if part)
    imports = "from pathlib import Path\n\n" * bool(re.search(r"^file = Path\(", body, re.MULTILINE))
    imports += "import numpy as np\n" + library.imports
    imports += "from tensorflow.experimental import numpy as tnp\n" * ("tnp." in problem.source)
    gap = "\n\n" if body.startswith("def") else "\n"
    introduction = _introduction(run, library, problem, expected or expectation(run, library_id))
    return f'"""{introduction}\n"""\n\n{imports}{gap}{body}\n'


def _introduction(run: Run, library: Library, problem: ProblemSource, expected: Expectation) -> str:
    name = OPTIMIZERS[run.runner.optimizer].name
    paragraphs = [
        f"{name} on {problem.title}: {library.name}.",
        expected.ending,
        *map(str, expected.caveats),
    ]
    return "\n\n".join(textwrap.fill(text, 97, break_on_hyphens=False) for text in paragraphs)


def _schedule(run: Run) -> str:
    if run.runner.schedule == "constant":
        return ""
    return (
        f'def schedule(done):\n    """{SCHEDULES[run.runner.schedule].name}. `done` runs from 0 to 1."""\n'
        f"    return {run.learning_rate!r} * ({schedule_share(run.runner)})\n"
    )


def _loop(run: Run, library: Library, problem: ProblemSource, steps: Steps) -> str:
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
