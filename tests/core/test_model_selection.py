import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose, assert_array_equal

from core import InputError
from core.fitting import samples
from core.fitting.model_selection import hold_out, try_degrees


@given(st.integers(3, 500), st.floats(0.05, 0.9), st.integers(0, 2**32 - 1))
def test_a_split_is_repeatable_and_leaves_points_on_both_sides(n, share, seed):
    is_test = hold_out(n, share, seed)
    assert_array_equal(is_test, hold_out(n, share, seed))
    assert 1 <= is_test.sum() <= n - 2
    assert abs(is_test.sum() - share * n) <= 2


def test_losses_agree_with_numpy_and_show_overfitting():
    x, y = samples.wave()
    is_test = hold_out(len(y), 0.3)
    trials = try_degrees(x, y, is_test)
    for degree, trial in enumerate(trials[:10], start=1):
        squares = (y - Polynomial.fit(x[~is_test], y[~is_test], degree)(x)) ** 2
        expected = [squares[~is_test].mean(), squares[is_test].mean()]
        assert_allclose([trial.training_loss, trial.test_loss], expected, rtol=1e-8)
    training, test = np.transpose([(trial.training_loss, trial.test_loss) for trial in trials])
    assert (np.diff(training) <= 0).all()
    assert test[0] > 2 * test.min() < test[-1]


def test_degrees_stop_where_the_training_points_run_out():
    x = np.arange(6.0)
    assert len(try_degrees(x, x**2, x > 3)) == 3
    with pytest.raises(InputError, match=r"held out.*no unique fit"):
        try_degrees(x // 4, x, x > 3)
