"""The loop of gradient descent, written once for every rule, loss and backend."""

from ..common.arrays import Tensor
from ..fast.backends.interface import Backend, Slope, Tensors
from ..optimizers import OPTIMIZERS, Moment


def take_steps(
    backend: Backend,
    slope: Slope,
    optimizers: tuple[str, ...],
    data: Tensors,
    settings: Tensors,
    free: Tensor,
    carry: Tensors,
    inputs: Tensors,
    count: Tensor,
) -> Tensors:
    """Take `count` steps, and record the points, gradients and losses before each.

    Points have a row for each run, and each optimizer owns an equal share of the rows. All runs share one
    evaluation of the gradient, and so one pass over the data.
    """
    xp = backend.xp
    loss_and_gradient = backend.differentiate(slope, data)
    rules = [OPTIMIZERS[name] for name in optimizers]
    share = carry[0].shape[0] // len(rules)
    times, rates, rows = inputs
    batches = () if rows is None else slope.batches(xp, data, rows)

    def advance(carry: Tensors, t: Tensor, rate: Tensor, *batch: Tensor) -> Tensors:
        points, states = carry
        loss, gradient = loss_and_gradient(points, batch)
        steps, remembered = [], []
        for k, optimizer in enumerate(rules):
            own = slice(k * share, (k + 1) * share)
            now = (
                Moment(gradient[own], points[own], rate[own], t)
                if len(rules) > 1
                else Moment(gradient, points, rate, t)
            )
            terms = optimizer.rule(xp, now, states[k], settings[k])
            steps.append(terms["step"])
            remembered.append({name: terms[name] for name in optimizer.state})
        step = xp.concatenate(steps) if len(rules) > 1 else steps[0]
        return (points + (step if free is None else step * free), remembered), (points, gradient, loss)

    return backend.scan(advance, carry, (times, rates, *batches), count)


def differentiate_once(backend: Backend, slope: Slope, data: Tensors, points: Tensor) -> Tensors:
    return backend.differentiate(slope, data)(points, ())
