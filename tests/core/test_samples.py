import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core import InputError
from core.fitting import samples


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombe_sets_share_their_published_statistics(number):
    x, y = samples.anscombe(number)
    assert (x.mean(), x.var(ddof=1)) == (9, 11)
    assert_allclose(
        [y.mean(), *np.polyfit(x, y, 1), np.corrcoef(x, y)[0, 1]], [7.5, 0.5, 3, 0.816], rtol=1e-3
    )


def test_the_outlier_sample_has_exactly_one():
    x, y = samples.one_outlier()
    assert (np.abs(y - 0.5 * x - 3) > 3).sum() == 1


def test_the_mini_batch_sample_lies_on_its_line():
    assert_allclose(np.polyfit(*samples.mini_batch(6.7), 1), [2, 6.7], atol=2e-3)


def test_the_generator_follows_its_settings():
    x, y = samples.generate(50, [1, -2, 0.5], noise=0, outliers=3, x_range=(2, 9), seed=4)
    assert (x[0], x[-1]) == (2, 9)
    assert (~np.isclose(y, 1 - 2 * x + 0.5 * x**2)).sum() == 3
    assert_array_equal(samples.generate(9, [0], 1, seed=4), samples.generate(9, [0], 1, seed=4))
    with pytest.raises(InputError, match="outliers"):
        samples.generate(2, [0], 1, outliers=3)
