"""One runner's update rule with its numbers, for whichever frame is on screen."""

from collections.abc import Sequence
from string import Formatter

import numpy as np

from core import OPTIMIZERS, Run
from core.common.arrays import Array
from core.common.formatting import format_number
from ui.figures.runs import Steps
from ui.player import Html, Varying, html, join, numbers
from ui.translation import tr

from .rules import RULES, SHARED, SYMBOLS, Line

DIGITS = 4


def rule_in_numbers(run: Run, rows: Steps, axes: Sequence[int], names: Sequence[str]) -> Html:
    columns = [_Column(run, rows, index) for index in axes]

    def row(meaning: str, formula: Html, cells: Sequence[Html], width: int = 1) -> Html:
        filled = join(html('<td colspan="{width}">{cell}</td>', width=width, cell=cell) for cell in cells)
        markup = "<tr><td>{meaning}</td><td>{formula}</td>{cells}</tr>"
        return html(markup, meaning=meaning, formula=formula, cells=filled)

    gradients = [
        html("∂L/∂{name} = <b>{g}</b>", name=names[column.index], g=column.texts("g")) for column in columns
    ]
    lines = [row(tr("batch's gradient") if run.batch_size else tr("gradient"), html("g"), gradients)]
    for line in RULES[run.runner.optimizer].lines:
        shown = columns[:1] if line.term in SHARED else columns
        cells = [column.worked(line) for column in shown]
        lines.append(row(tr(line.meaning), _in_symbols(line), cells, len(columns) // len(shown)))
    updates = [column.update(names[column.index]) for column in columns]
    lines.append(row(tr("parameter"), html("θ ← θ + Δ"), updates))
    return html(
        '<table class="dl-rule" data-rows="{rows}" style="--columns:{columns}">{lines}</table>',
        columns=len(axes),
        rows=len(lines),
        lines=join(lines),
    )


def _slots(formula: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(formula) if name]


def _in_symbols(line: Line) -> Html:
    def symbol(slot: str) -> str:
        name = slot.removeprefix("last_")
        return tr("rate") if name == "rate" else SYMBOLS.get(name, name)

    formula = html(line.formula, **{slot: symbol(slot) for slot in _slots(line.formula)})
    return html("{term} ← {formula}", term=symbol(line.term), formula=formula)


class _Column:
    """One parameter's numbers. Each is formatted once, however many lines use it."""

    def __init__(self, run: Run, rows: Steps, index: int) -> None:
        self.run, self.rows, self.index = run, rows, index
        self._texts: dict[str, Varying] = {}

    def values(self, slot: str) -> Array:
        run, name = self.run, slot.removeprefix("last_")
        if name != slot:
            first = OPTIMIZERS[run.runner.optimizer].state[name]
            return np.append(first, run.terms[name][:, self.index])[self.rows]
        if slot == "rate":
            return run.rates[self.rows]
        recorded: dict[str, Array] = {"g": run.gradients, "theta": run.points, **run.terms}
        return np.asarray(recorded[slot][self.rows, self.index])

    def texts(self, slot: str) -> Varying:
        if slot not in self._texts:
            self._texts[slot] = numbers(self.values(slot), DIGITS)
        return self._texts[slot]

    def operand(self, slot: str) -> Varying | str:
        runner = self.run.runner
        if slot == "t":
            return Varying((self.rows + 1).astype(str))
        if slot in OPTIMIZERS[runner.optimizer].settings:
            return format_number(getattr(runner.settings, slot), 8)
        if slot == "rate" and runner.schedule == "constant":
            return _bracketed(format_number(self.run.learning_rate, 8))
        return Varying([_bracketed(text) for text in np.asarray(self.texts(slot).values)])

    def worked(self, line: Line) -> Html:
        slots, result = _slots(line.formula), html("<b>{value}</b>", value=self.texts(line.term))
        if len(slots) < 2:
            return result
        formula = html(line.formula.replace("·", " × "), **{slot: self.operand(slot) for slot in slots})
        return html("{formula} = {result}", formula=formula, result=result)

    def update(self, name: str) -> Html:
        now = self.values("theta")
        return html(
            "{name} ← {now} + {step} = <b>{next}</b>",
            name=name,
            now=numbers(now, 6),
            step=self.operand("step"),
            next=numbers(now + self.values("step"), 6),
        )


def _bracketed(number: str) -> str:
    return f"({number})" if number[0] == "−" or "×" in number else number
