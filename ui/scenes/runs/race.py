"""The runs that an experiment describes, on either page."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ...engine import OPTIMIZERS, Landscape, Message, Plan, Runner, Tuning, cost, lazy, race
from ...player import Dial, Panel, Scene, Varying, html, slow_start
from ...settings.training import Training
from ..figures.landscape_map import LandscapeMap
from ..figures.loss_map import LossMap
from ..figures.surface_map import SurfaceMap
from ..setup import Setup
from .frames import Dealt, Steps, dealt_at
from .rates import Previews, preview_rates, rate_dial, rates_around
from .terrain import Terrain, coordinate_names

T = TypeVar("T")


class Race:
    """`fairness` gives the runners the "same" rate, each its "best", or leaves each its "own"."""

    def __init__(
        self,
        setup: Setup,
        training: Training,
        surface: Terrain,
        entered: Sequence[Runner],
        fairness: str = "own",
        shared_rate: float | None = None,
        **more: Any,
    ) -> None:
        self.setup, self.training, self.surface, self.fairness = setup, training, surface, fairness
        start = setup[training.start]
        start = start if start and len(start) == surface.size else None
        batch, seed = setup[training.batch] or None, setup[training.seed]
        self.plan = plan = Plan(setup[training.steps], start, batch, seed, backend=setup.backend, **more)
        cost.check_affordable(surface, plan, len(entered))
        rules = [replace(runner, learning_rate=None) for runner in entered]
        self.tuning = self.remember("tuning", rules, lambda: Tuning(surface, rules, plan))
        runners = list(entered) if fairness == "own" else self.tuning.entered(fairness, shared_rate)
        self.runs = self.remember("runs", runners, lambda: race(surface, runners, plan))
        self.names = runner_names([runner.optimizer for runner in entered])

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        """For as long as the surface and the plan stand too."""
        return self.setup.remember(
            f"{self.training.page} {slot}", (self.surface, vars(self.plan), key), compute
        )

    @property
    def tolerance(self) -> float:
        return self.runs[0].tolerance

    @property
    def untuned(self) -> Message | None:
        """Why the best rates were asked for and not found."""
        return self.tuning.obstacle if self.fairness == "best" else None

    @property
    def is_solo(self) -> bool:
        """The descent page follows its one run wherever it goes, and gives nothing away ahead of time."""
        return self.training.page == "descent"

    @lazy
    def map(self) -> SurfaceMap:
        surface, start, in_3d = self.surface, self.runs[0].points[0], self.setup[self.training.in_3d]
        if isinstance(surface, Landscape):
            title = surface.signature if surface.height.private else f"f = {surface.formula}"
            return LandscapeMap(surface, title, start, in_3d)
        pair = self.setup[self.training.pair]
        return LossMap(surface, coordinate_names(surface), start, pair, in_3d, close=not self.is_solo)

    def rate_slider(self, previewed: bool) -> tuple[Dial, list[Previews | None]]:
        """One rate for all the runners, and each one's run at every stop."""
        safe, first = self.tuning.safe, self.runs[0]
        limit = first.stable_rate if len(self.runs) == 1 else None
        rates = np.union1d(rates_around(min(safe), limit), rates_around(max(safe), limit))
        if len(self.runs) > 1:
            rates = rates[(rates >= min(safe) / 10) & (rates <= max(safe) * 30)]
        rates, rules = np.union1d(rates, [first.learning_rate]), self.tuning.runners

        def preview() -> list[Previews | None]:
            return [
                preview_rates(self.surface, rule, rates, self.plan) if previewed else None for rule in rules
            ]

        return rate_dial(rates, first.learning_rate, limit), self.remember(
            "previews", (rules, rates.tolist(), previewed), preview
        )

    def batches(self, steps: Steps) -> Dealt:
        """Finding a batch may shuffle all the data, so it is done once for all the runners and rates."""
        return self.remember("batches", steps.tolist(), lambda: dealt_at(self.runs[0], steps))

    def scene(self, panels: Sequence[Panel], steps: Steps, **more: Any) -> Scene:
        counter = html(Message("step {step} of {last}"), step=Varying(steps.astype(str)), last=int(steps[-1]))
        return Scene(panels, len(steps), slow_start(len(steps)), counter=counter, **more)


def runner_names(optimizers: Sequence[str]) -> list[str]:
    """An optimizer that runs more than once is numbered."""
    names, seen = [], Counter[str]()
    for id in optimizers:
        seen[id] += 1
        names.append(OPTIMIZERS[id].name + (f" {seen[id]}" if optimizers.count(id) > 1 else ""))
    return names
