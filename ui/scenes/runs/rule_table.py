"""One runner's update rule with its numbers, for whichever frame is on screen."""

from collections.abc import Sequence
from string import Formatter

import numpy as np

from ... import tracing
from ...engine import OPTIMIZERS, Array, Message, Moment, Run, Term, format_number
from ...player import Html, Varying, html, join, numbers
from ...translation import tr
from .frames import Steps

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
    optimizer = OPTIMIZERS[run.runner.optimizer]
    terms = {**optimizer.terms, "step": Term("Δ", Message("this step"))}
    symbols = {"theta": "θ", "rate": tr("rate")} | {
        name: each.symbol for name, each in optimizer.settings.items()
    }
    symbols |= {name: term.symbol for name, term in terms.items()}
    # From one gradient for each parameter, a term that is the same for all comes out as a single number.
    example = run.runner.rule()(Moment(np.ones(2), np.ones(2), 1.0, 1.0), optimizer.state)
    for name, formula in tracing.formulas(optimizer, tracing.Markup()).items():
        if meaning := terms[name].meaning:
            shown = columns if np.ndim(example[name]) else columns[:1]
            slots = {slot: symbols.get(slot.removeprefix("last_"), slot) for slot in _slots(formula)}
            in_symbols = html("{term} ← {formula}", term=symbols[name], formula=html(formula, **slots))
            cells = [column.worked(name, formula) for column in shown]
            lines.append(row(tr(meaning), in_symbols, cells, len(columns) // len(shown)))
    updates = [column.update(names[column.index]) for column in columns]
    lines.append(row(tr("parameter"), html("θ ← θ + Δ"), updates))
    markup = '<table class="dl-rule" data-rows="{rows}" style="--columns:{columns}">{lines}</table>'
    return html(markup, columns=len(axes), rows=len(lines), lines=join(lines))


def _slots(formula: str) -> list[str]:
    return [name for _, name, _, _ in Formatter().parse(formula) if name]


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

    def worked(self, term: str, formula: str) -> Html:
        slots, result = _slots(formula), html("<b>{value}</b>", value=self.texts(term))
        if len(slots) < 2:
            return result
        filled = html(formula.replace("·", " × "), **{slot: self.operand(slot) for slot in slots})
        return html("{formula} = {result}", formula=filled, result=result)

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
