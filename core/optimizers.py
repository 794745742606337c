"""Twelve update rules as Keras 3 defines them, each written once for NumPy and TensorFlow.

A rule is a pure function. It gets the array namespace `xp`, the present moment, what it returned last time
and its settings. It returns its named quantities, among them the `step` to add to the parameters.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from .common.arrays import Namespace, Tensor

Terms: TypeAlias = dict[str, Tensor]


class Moment(NamedTuple):
    gradient: Tensor
    parameters: Tensor
    rate: Tensor
    t: Tensor  # 1.0 at the first update


class Settings(NamedTuple):
    momentum: Tensor = 0.9
    beta_1: Tensor = 0.9
    beta_2: Tensor = 0.999
    rho: Tensor = 0.9
    epsilon: Tensor = 1e-7
    weight_decay: Tensor = 0.004


def sgd(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Step against the gradient (Cauchy, 1847)."""
    return {"step": -now.rate * now.gradient}


def momentum(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Keep most of the last step, like a heavy ball (Polyak, 1964)."""
    velocity = settings.momentum * last["velocity"] - now.rate * now.gradient
    return {"velocity": velocity, "step": velocity}


def nesterov(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Momentum that looks one step ahead (Nesterov, 1983)."""
    push = now.rate * now.gradient
    velocity = settings.momentum * last["velocity"] - push
    return {"velocity": velocity, "step": settings.momentum * velocity - push}


def adagrad(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Divide by the root of the sum of all squared gradients so far (Duchi, Hazan and Singer, 2011)."""
    accumulator = last["accumulator"] + now.gradient * now.gradient
    step = -now.rate * now.gradient / xp.sqrt(accumulator + settings.epsilon)
    return {"accumulator": accumulator, "step": step}


def rmsprop(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Divide by the root of a running mean of squared gradients (Tieleman and Hinton, 2012)."""
    v = blend(last["v"], now.gradient * now.gradient, settings.rho)
    return {"v": v, "step": -now.rate * now.gradient / xp.sqrt(v + settings.epsilon)}


def adadelta(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """RMSprop, scaled by the size of its own recent moves (Zeiler, 2012)."""
    v = blend(last["v"], now.gradient * now.gradient, settings.rho)
    delta = -xp.sqrt(last["u"] + settings.epsilon) * now.gradient / xp.sqrt(v + settings.epsilon)
    u = blend(last["u"], delta * delta, settings.rho)
    return {"v": v, "delta": delta, "u": u, "step": now.rate * delta}


def adam(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """The mean gradient over the root of its mean square (Kingma and Ba, 2015)."""
    m = blend(last["m"], now.gradient, settings.beta_1)
    v = blend(last["v"], now.gradient * now.gradient, settings.beta_2)
    # Both means start at 0, so the early ones are too small.
    correction = (1 - settings.beta_2**now.t) ** 0.5 / (1 - settings.beta_1**now.t)
    step = now.rate * -correction * m / (xp.sqrt(v) + settings.epsilon)
    return {"m": m, "v": v, "correction": correction, "step": step}


def amsgrad(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, dividing by the largest mean square so far (Reddi, Kale and Kumar, 2018)."""
    terms = adam(xp, now, last, settings)
    v_max = xp.maximum(last["v_max"], terms["v"])
    step = now.rate * -terms["correction"] * terms["m"] / (xp.sqrt(v_max) + settings.epsilon)
    return {**terms, "v_max": v_max, "step": step}


def adamw(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, with the parameters also pulled towards 0 (Loshchilov and Hutter, 2019)."""
    terms = adam(xp, now, last, settings)
    decay = now.rate * -settings.weight_decay * now.parameters
    return {**terms, "decay": decay, "step": decay + terms["step"]}


def adamax(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, dividing by a fading maximum of the gradient's size (Kingma and Ba, 2015)."""
    m = blend(last["m"], now.gradient, settings.beta_1)
    u = xp.maximum(settings.beta_2 * last["u"], xp.abs(now.gradient))
    correction = 1 / (1 - settings.beta_1**now.t)
    step = now.rate * -correction * m / (u + settings.epsilon)
    return {"m": m, "u": u, "correction": correction, "step": step}


def nadam(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam with Nesterov's look ahead, and a momentum that warms up (Dozat, 2016)."""
    mu = settings.beta_1 * (1 - 0.5 * 0.96**now.t)
    mu_next = settings.beta_1 * (1 - 0.5 * 0.96 ** (now.t + 1))
    mu_product = last["mu_product"] * mu
    m = blend(last["m"], now.gradient, settings.beta_1)
    v = blend(last["v"], now.gradient * now.gradient, settings.beta_2)
    m_hat = mu_next * m / (1 - mu_product * mu_next) + (1 - mu) * now.gradient / (1 - mu_product)
    v_hat = v / (1 - settings.beta_2**now.t)
    step = -now.rate * m_hat / (xp.sqrt(v_hat) + settings.epsilon)
    warm_up = {"mu": mu, "mu_next": mu_next, "mu_product": mu_product}
    return {**warm_up, "m": m, "v": v, "m_hat": m_hat, "v_hat": v_hat, "step": step}


def lion(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Use only the sign of a mean gradient, so that every step has the same size (Chen et al., 2023)."""
    direction = blend(last["m"], now.gradient, settings.beta_1)
    m = blend(last["m"], now.gradient, settings.beta_2)
    return {"direction": direction, "m": m, "step": -now.rate * xp.sign(direction)}


def blend(mean: Tensor, newest: Tensor, keep: Tensor) -> Tensor:
    """A running mean."""
    return keep * mean + (1 - keep) * newest


@dataclass(frozen=True)
class Optimizer:
    name: str  # a proper name, the same in every language
    rule: Callable[[Namespace, Moment, Terms, Settings], Terms]
    state: Mapping[str, float] = field(default_factory=dict)  # the terms it remembers, and their first values
    settings: Mapping[str, float] = field(default_factory=dict)  # the settings it reads, and their defaults
    adaptive: bool = True  # whether the size of its step ignores the scale of the gradient

    @property
    def source(self) -> str:
        """The code of the rule, then of the functions here that it calls."""
        rules = [self.rule]
        if "adam" in self.rule.__code__.co_names:
            rules.append(adam)
        text = "\n\n".join(inspect.getsource(rule) for rule in rules)
        return text + "\n\n" + inspect.getsource(blend) if "blend(" in text else text


_MEANS = {"m": 0.0, "v": 0.0}
_ADAM = {"beta_1": 0.9, "beta_2": 0.999, "epsilon": 1e-7}

OPTIMIZERS = {
    "sgd": Optimizer("SGD", sgd, adaptive=False),
    "momentum": Optimizer("Momentum", momentum, {"velocity": 0.0}, {"momentum": 0.9}, adaptive=False),
    "nesterov": Optimizer("Nesterov", nesterov, {"velocity": 0.0}, {"momentum": 0.9}, adaptive=False),
    "adagrad": Optimizer("Adagrad", adagrad, {"accumulator": 0.1}, {"epsilon": 1e-7}),
    "rmsprop": Optimizer("RMSprop", rmsprop, {"v": 0.0}, {"rho": 0.9, "epsilon": 1e-7}),
    "adadelta": Optimizer("Adadelta", adadelta, {"v": 0.0, "u": 0.0}, {"rho": 0.95, "epsilon": 1e-7}),
    "adam": Optimizer("Adam", adam, _MEANS, _ADAM),
    "amsgrad": Optimizer("AMSGrad", amsgrad, {**_MEANS, "v_max": 0.0}, _ADAM),
    "adamw": Optimizer("AdamW", adamw, _MEANS, {**_ADAM, "weight_decay": 0.004}),
    "adamax": Optimizer("Adamax", adamax, {"m": 0.0, "u": 0.0}, _ADAM),
    "nadam": Optimizer("Nadam", nadam, {**_MEANS, "mu_product": 1.0}, _ADAM),
    "lion": Optimizer("Lion", lion, {"m": 0.0}, {"beta_1": 0.9, "beta_2": 0.99}),
}
