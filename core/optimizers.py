"""The update rules, as Keras 3 defines them. Each is written once, for NumPy and TensorFlow alike.

A rule gets the array library `xp`, the present moment, what it returned last time and its settings. It
returns its terms by name, among them the `step` to add to the parameters.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from .common.arrays import Namespace, Tensor
from .common.hyperparameters import Hyperparameter, Term
from .common.messages import Message

Terms: TypeAlias = dict[str, Tensor]
Settings: TypeAlias = Any  # an attribute for each hyperparameter


class Moment(NamedTuple):
    gradient: Tensor
    parameters: Tensor
    rate: Tensor
    t: Tensor  # 1 at the first step


Rule: TypeAlias = Callable[[Namespace, Moment, Terms, Settings], Terms]


@dataclass(frozen=True)
class Optimizer:
    rule: Rule
    name: str
    explanation: Message
    terms: Mapping[str, Term] = field(default_factory=dict)
    settings: Mapping[str, Hyperparameter] = field(default_factory=dict)
    adaptive: bool = True  # the size of its step ignores the scale of the gradient
    first_rate: float = 0.05  # if adaptive: a safe rate, as a share of the distance to go
    stability: Callable[[Settings], float] | None = None  # on a bowl, rate × curvature must be below this
    keras: tuple[str, ...] = ()  # the class in Keras that takes the same steps, then its options

    @property
    def state(self) -> dict[str, float]:
        """What the rule remembers before its first step."""
        return {name: term.first for name, term in self.terms.items() if term.first is not None}


OPTIMIZERS: dict[str, Optimizer] = {}


def optimizer(*declared: Any, **more: Any) -> Callable[[Rule], Rule]:
    """Enters a rule in OPTIMIZERS under its function's name. The arguments are those of Optimizer."""
    return lambda rule: OPTIMIZERS.setdefault(rule.__name__, Optimizer(rule, *declared, **more)).rule


VELOCITY = {"velocity": Term("u", Message("velocity"), first=0.0)}
MEAN = {"m": Term("m", Message("mean gradient"), first=0.0)}
MEAN_SQUARE = {"v": Term("v", Message("mean square"), first=0.0)}
CORRECTION = {"correction": Term("k", Message("bias correction"))}
MU = {"momentum": Hyperparameter("μ", 0.9, below=1)}
BETAS = {"beta_1": Hyperparameter("β₁", 0.9, below=1), "beta_2": Hyperparameter("β₂", 0.999, below=1)}
EPS = {"epsilon": Hyperparameter("ε", 1e-7, positive=True)}


@optimizer(
    "SGD",
    Message("SGD steps straight against the gradient, so it leaps on steep ground and creeps on flat."),
    adaptive=False,
    stability=lambda settings: 2,
    keras=("SGD",),
)
def sgd(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """θ ← θ − rate × gradient (Cauchy, 1847)."""
    return {"step": -now.rate * now.gradient}


@optimizer(
    "Momentum",
    Message("Momentum keeps most of its last step. Pushes that agree add up, and zigzags cancel."),
    VELOCITY,
    MU,
    adaptive=False,
    stability=lambda settings: 2 * (1 + settings.momentum),
    keras=("SGD",),
)
def momentum(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Keep most of the last step, like a heavy ball (Polyak, 1964)."""
    velocity = settings.momentum * last["velocity"] - now.rate * now.gradient
    return {"velocity": velocity, "step": velocity}


@optimizer(
    "Nesterov",
    Message("Nesterov is momentum that looks one step ahead, so it brakes sooner."),
    VELOCITY,
    MU,
    adaptive=False,
    stability=lambda settings: 2 * (1 + settings.momentum) / (1 + 2 * settings.momentum),
    keras=("SGD", "nesterov=True"),
)
def nesterov(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Momentum that looks one step ahead (Nesterov, 1983)."""
    push = now.rate * now.gradient
    velocity = settings.momentum * last["velocity"] - push
    return {"velocity": velocity, "step": settings.momentum * velocity - push}


@optimizer(
    "Adagrad",
    Message("Adagrad divides by all the gradients so far, so each parameter's steps keep shrinking."),
    {"accumulator": Term("s", Message("sum of squares"), first=0.1)},
    EPS,
    first_rate=0.3,
    keras=("Adagrad",),
)
def adagrad(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Divide by the square root of all the squared gradients so far (Duchi, Hazan and Singer, 2011)."""
    accumulator = last["accumulator"] + now.gradient**2
    step = -now.rate * now.gradient / xp.sqrt(accumulator + settings.epsilon)
    return {"accumulator": accumulator, "step": step}


@optimizer(
    "RMSprop",
    Message("RMSprop divides by the recent size of the gradient, so its steps stay near the rate."),
    MEAN_SQUARE,
    {"rho": Hyperparameter("ρ", 0.9, below=1)} | EPS,
    first_rate=0.01,
    keras=("RMSprop",),
)
def rmsprop(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Divide by the gradient's running root mean square (Tieleman and Hinton, 2012)."""
    v = blend(last["v"], now.gradient**2, settings.rho)
    return {"v": v, "step": -now.rate * now.gradient / xp.sqrt(v + settings.epsilon)}


@optimizer(
    "Adam",
    Message("Adam divides the mean gradient by its usual size, for each parameter separately."),
    MEAN | MEAN_SQUARE | CORRECTION,
    BETAS | EPS,
    keras=("Adam",),
)
def adam(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """The mean gradient over its root mean square (Kingma and Ba, 2015)."""
    m = blend(last["m"], now.gradient, settings.beta_1)
    v = blend(last["v"], now.gradient**2, settings.beta_2)
    # Both means start at 0, so the early ones are too small.
    correction = (1 - settings.beta_2**now.t) ** 0.5 / (1 - settings.beta_1**now.t)
    step = -now.rate * correction * m / (xp.sqrt(v) + settings.epsilon)
    return {"m": m, "v": v, "correction": correction, "step": step}


def blend(mean: Tensor, newest: Tensor, keep: Tensor) -> Tensor:
    """A running mean."""
    return keep * mean + (1 - keep) * newest
