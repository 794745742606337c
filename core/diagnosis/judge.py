"""The one judge of runs. A run has converged to the minimum exactly when `steps_to` gives a step."""

import numpy as np

from ..descent.landscape import Landscape
from ..descent.objective import Objective
from ..descent.record import Record
from .landscape import judge_landscape
from .regression import judge_regression
from .verdict import Verdict


def judge(run: Record) -> Verdict:
    with np.errstate(all="ignore"):
        if isinstance(run.surface, Objective):
            return judge_regression(run.surface, run)
        assert isinstance(run.surface, Landscape)
        return judge_landscape(run.surface, run)
