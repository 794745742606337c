"""The folds under the gradient descent page: the derivation, the result and the epochs."""

import numpy as np
import streamlit as st

from core import LOSSES, Objective, Run
from core.common.formatting import format_number
from core.fitting.equations import MOST_DIGITS, Notation
from ui.app import controls
from ui.data.dataset import Dataset
from ui.scenes.figures.equations import as_latex, factor_latex, parameter_names, term_names
from ui.translation import tr, tr_markdown

MOST_EPOCHS = 200


def show_working(objective: Objective, run: Run, dataset: Dataset) -> None:
    controls.folded(tr("Where the gradient comes from"), "derivation", _derivation, objective, dataset)
    controls.folded(
        tr("The result, the curvature and the largest stable rate"), "result", _result, objective, run
    )
    if run.batch_size:
        controls.folded(tr("The loss after each epoch"), "epochs", _epochs, run)


def _derivation(objective: Objective, dataset: Dataset) -> None:
    fit = objective.regression.fit
    names = [f"{{{name}}}".replace("′}", "}'") for name in parameter_names(fit, objective.standardize)]
    terms = term_names(dataset, fit, "z" if objective.standardize else "x")
    loss = objective.kind
    factor, (cost, derivative) = factor_latex(loss), map(as_latex, loss.point_formulas)
    model = "+".join(name + term for name, term in zip(names, terms, strict=True))
    st.latex(rf"\hat y={model}\qquad L={factor_latex(loss, halved=loss.squared)}\sum {cost}")
    st.markdown(tr_markdown(loss.explanation))
    st.markdown(
        tr(
            "By the chain rule, each point contributes the slope of its own loss times the term that the "
            "parameter multiplies. The factor in front of the sum is c."
        )
    )
    lines = [
        rf"\frac{{\partial L}}{{\partial {name}}}&={factor}\sum {derivative}\,{term}"
        for name, term in zip(names, terms, strict=True)
    ]
    st.latex(r"\begin{aligned}" + r"\\".join(lines) + r"\end{aligned}")
    st.markdown(
        tr("All the partial derivatives are worked out first, and then all the parameters move together.")
    )


def _result(objective: Objective, run: Run) -> None:
    data = objective.regression
    notation = Notation(data.fit, data.x, data.y, digits=6)
    digits = int(min(max(12, notation.needs), MOST_DIGITS))
    end_and_best = notation.without_leftovers(np.array([run.path[-1], objective.best]))
    rows = zip(parameter_names(data.fit), *end_and_best, strict=True)
    controls.table(
        ["", tr("after step {step}", step=run.updates), tr("at the minimum")],
        [[name, format_number(end, digits), format_number(best, digits)] for name, end, best in rows],
    )
    if notation.needs > MOST_DIGITS:
        st.caption(tr("These terms cancel too much to calculate with."))
    st.caption(tr_markdown("Computed on: {device}", device=run.device))
    if not objective.kind.squared:
        return
    st.markdown(
        tr(
            "The bowl's curvature runs from {flat} to {steep}, a condition number of {ratio}. The steepest "
            "direction limits the rate, and the flattest sets how long the run takes.",
            flat=format_number(objective.curvatures[0], 6),
            steep=format_number(objective.curvatures[-1], 6),
            ratio=format_number(objective.condition_number, 6),
        )
    )
    if run.stable_rate is not None:
        rates = (run.learning_rate, run.stable_rate)
        controls.table(
            [tr("Loss"), tr("the rate that takes these same steps"), tr("stable below")],
            [
                [loss.formula, *(format_number(objective.equivalent_rate(rate, id), 6) for rate in rates)]
                for id, loss in LOSSES.items()
                if loss.squared
            ],
        )


def _epochs(run: Run) -> None:
    losses = run.epoch_losses
    st.caption(tr("An epoch is {steps} steps. Each loss is over all the points.", steps=run.steps_per_epoch))
    controls.table(
        [tr("Epoch"), tr("Loss")],
        [[str(epoch), format_number(loss, 6)] for epoch, loss in enumerate(losses[:MOST_EPOCHS], start=1)],
    )
    if len(losses) > MOST_EPOCHS:
        st.caption(tr("The first {shown} of {count} epochs.", shown=MOST_EPOCHS, count=len(losses)))
