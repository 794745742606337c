import numpy as np
import pytest

from core import Objective, Regression
from core.descent import contours
from core.fitting import samples

CHARGES = {
    "mse": np.square,
    "absolute": np.abs,
    "huber": lambda r: np.where(np.abs(r) <= 1, r * r / 2, np.abs(r) - 0.5),
}


@pytest.mark.parametrize(("loss", "tolerance"), [("mse", 1e-6), ("absolute", 0.03), ("huber", 0.03)])
@pytest.mark.parametrize("shift", [0, 2000])
def test_the_loss_is_level_along_each_curve(loss, tolerance, shift):
    x, y = samples.data_a()
    objective, levels = Objective(Regression(x + shift, y), loss), np.array([0.5, 3.0, 20.0])
    a, b = np.moveaxis(contours.level_curves(objective, [1, 0], levels), -1, 0)
    losses = CHARGES[loss](a[..., None] * (x + shift) + b[..., None] - y).mean(axis=-1)
    assert (losses - objective.minimum_loss) / levels[:, None] == pytest.approx(1, abs=tolerance)


def test_a_large_table_is_drawn_from_a_sample_that_is_close():
    objective = Objective(Regression(*samples.generate(20_000, [3, 0.5], noise=1)), "huber")
    points = objective.minimum + np.array([[2, 0], [0, 0.5], [-3, 1]])
    assert contours.is_sampled(objective)
    assert contours.heights(objective, points) == pytest.approx(objective.excess(points), rel=0.1)
