import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core import descend


@pytest.mark.parametrize("n", [20, 5003])
def test_each_epoch_deals_every_row_once_in_a_new_order(n):
    x, size = np.arange(n, dtype=float), n // 3
    run = descend(x, x, batch_size=size, steps=8, standardize=True)
    batches = [run.batch_rows(row) for row in range(8)]
    assert [len(batch) for batch in batches] == [size, size, size, n % 3] * 2
    first, second = np.concatenate(batches[:4]), np.concatenate(batches[4:])
    assert sorted(first) == sorted(second) == list(range(n))
    assert list(first) != list(second)


@pytest.mark.parametrize("loss", ["sse", "mse", "huber"])
def test_steps_follow_a_textbook_loop(data_a, loss, backend):
    x, y = data_a
    run = descend(x, y, loss=loss, learning_rate=1e-3, batch_size=6, steps=30, seed=5, backend=backend)
    b = a = 0.0
    for row in range(30):
        rows = run.batch_rows(row)
        r = a * x[rows] + b - y[rows]
        pull = {"sse": 2 * r, "mse": 2 * r / len(r), "huber": np.clip(r, -1, 1) / len(r)}[loss]
        b, a = b - 1e-3 * pull.sum(), a - 1e-3 * pull @ x[rows]
    assert_allclose(run.path[-1], [b, a], rtol=1e-12)
    assert_allclose(run.losses, run.surface.value(run.points))


def test_the_seed_alone_decides_the_batches(data_a):
    short, long, other = (
        descend(*data_a, batch_size=3, steps=s, seed=k) for s, k in ((50, 1), (5000, 1), (50, 2))
    )
    assert_array_equal(short.path, long.path[:51])
    assert not np.allclose(short.path, other.path)


def noisy_line(b):
    random = np.random.default_rng(0)
    x = random.normal(size=1000)
    return x, 2 * x + b + random.normal(0, 0.01, 1000)


def test_the_mini_batch_examples(backend):
    settings = {
        "learning_rate": 0.03,
        "batch_size": 10,
        "steps": 500,
        "start": (0, 0.007),
        "backend": backend,
    }
    run = descend(*noisy_line(6.7), loss="half_mse", **settings)
    assert np.all(run.epoch_losses > [0.04, 1e-4, 4e-5, 4e-5, 4e-5])
    assert np.all(run.epoch_losses < [0.10, 5e-4, 7e-5, 7e-5, 7e-5])
    assert_allclose(run.path[-1], [6.7, 2], atol=0.005)
    run = descend(*noisy_line(4.2), loss="mse", **settings)
    assert run.losses[-1] == pytest.approx(1e-4, rel=0.2)
    assert_allclose(run.path[-1], [4.2, 2], atol=0.005)


def test_a_robust_loss_on_large_data_is_measured_at_intervals():
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    run = descend(x, x + y, loss="huber", batch_size=32, steps=3200)
    measured = ~np.isnan(run.losses)
    assert run.loss_interval > 1
    assert measured[[0, run.loss_interval, -1]].all()
    assert np.isfinite(run.epoch_losses).sum() == 2
    assert_allclose(run.losses[measured][-5:], run.surface.value(run.points[measured][-5:]))
    assert run.status == "hovering"
