"""Relatives of RMSprop and Adam, for a second reading."""

from .common.arrays import Namespace
from .common.hyperparameters import Hyperparameter, Term
from .common.messages import Message
from .optimizers import (
    BETAS,
    CORRECTION,
    EPS,
    MEAN,
    MEAN_SQUARE,
    Moment,
    Settings,
    Terms,
    adam,
    blend,
    optimizer,
)


@optimizer(
    "Adadelta",
    Message("Adadelta sizes each step by its own recent moves, so it starts slowly and gathers pace."),
    MEAN_SQUARE | {"delta": Term("δ", Message("move")), "u": Term("u", Message("mean square move"), 0.0)},
    {"rho": Hyperparameter("ρ", 0.95, below=1)} | EPS,
    first_rate=10.0,
    keras=("Adadelta",),
)
def adadelta(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """RMSprop, scaled by the size of its own recent moves (Zeiler, 2012)."""
    v = blend(last["v"], now.gradient**2, settings.rho)
    delta = -xp.sqrt(last["u"] + settings.epsilon) * now.gradient / xp.sqrt(v + settings.epsilon)
    u = blend(last["u"], delta**2, settings.rho)
    return {"v": v, "delta": delta, "u": u, "step": now.rate * delta}


@optimizer(
    "AMSGrad",
    Message("AMSGrad is Adam that remembers the largest gradients, so its divisor never falls."),
    MEAN | MEAN_SQUARE | CORRECTION | {"v_max": Term("V", Message("largest so far"), first=0.0)},
    BETAS | EPS,
    keras=("Adam", "amsgrad=True"),
)
def amsgrad(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, dividing by the largest mean square so far (Reddi, Kale and Kumar, 2018)."""
    terms = adam(xp, now, last, settings)
    v_max = xp.maximum(last["v_max"], terms["v"])
    step = -now.rate * terms["correction"] * terms["m"] / (xp.sqrt(v_max) + settings.epsilon)
    return {**terms, "v_max": v_max, "step": step}


@optimizer(
    "AdamW",
    Message("AdamW is Adam with a pull towards 0, so it settles a little to one side of the minimum."),
    MEAN | MEAN_SQUARE | CORRECTION | {"decay": Term("d", Message("weight decay"))},
    BETAS | EPS | {"weight_decay": Hyperparameter("λ", 0.004)},
    keras=("AdamW",),
)
def adamw(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, with the parameters also shrinking towards 0 (Loshchilov and Hutter, 2019)."""
    terms = adam(xp, now, last, settings)
    decay = -now.rate * settings.weight_decay * now.parameters
    return {**terms, "decay": decay, "step": decay + terms["step"]}


@optimizer(
    "Adamax",
    Message("Adamax divides the mean gradient by a fading maximum of the gradient's size."),
    MEAN | {"u": Term("u", Message("fading maximum"), first=0.0)} | CORRECTION,
    BETAS | EPS,
    first_rate=0.1,
    keras=("Adamax",),
)
def adamax(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam, dividing by a fading maximum of the gradient's size (Kingma and Ba, 2015)."""
    m = blend(last["m"], now.gradient, settings.beta_1)
    u = xp.maximum(settings.beta_2 * last["u"], xp.abs(now.gradient))
    correction = 1 / (1 - settings.beta_1**now.t)
    step = -now.rate * correction * m / (u + settings.epsilon)
    return {"m": m, "u": u, "correction": correction, "step": step}


@optimizer(
    "Nadam",
    Message("Nadam is Adam with Nesterov's look ahead, and a momentum that warms up."),
    {**MEAN, **MEAN_SQUARE, "mu": Term("μ"), "mu_next": Term("μ′")}
    | {"mu_product": Term("P", Message("warm-up"), first=1.0)}
    | {"m_hat": Term("m̂", Message("m, one step ahead")), "v_hat": Term("v̂", Message("v, corrected"))},
    BETAS | EPS,
    keras=("Nadam",),
)
def nadam(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Adam with Nesterov's look ahead, and a momentum that warms up (Dozat, 2016)."""
    mu = settings.beta_1 * (1 - 0.5 * 0.96**now.t)
    mu_next = settings.beta_1 * (1 - 0.5 * 0.96 ** (now.t + 1))
    mu_product = last["mu_product"] * mu
    m = blend(last["m"], now.gradient, settings.beta_1)
    v = blend(last["v"], now.gradient**2, settings.beta_2)
    m_hat = mu_next * m / (1 - mu_product * mu_next) + (1 - mu) * now.gradient / (1 - mu_product)
    v_hat = v / (1 - settings.beta_2**now.t)
    step = -now.rate * m_hat / (xp.sqrt(v_hat) + settings.epsilon)
    warm_up = {"mu": mu, "mu_next": mu_next, "mu_product": mu_product}
    return {**warm_up, "m": m, "v": v, "m_hat": m_hat, "v_hat": v_hat, "step": step}


@optimizer(
    "Lion",
    Message("Lion uses only the sign of a mean gradient, so every parameter moves by exactly the rate."),
    {"direction": Term("d", Message("direction"))} | MEAN,
    BETAS | {"beta_2": Hyperparameter("β₂", 0.99, below=1)},
    first_rate=0.01,
    keras=("Lion",),
)
def lion(xp: Namespace, now: Moment, last: Terms, settings: Settings) -> Terms:
    """Use only the sign of a mean gradient, so that every step has the same size (Chen et al., 2023)."""
    direction = blend(last["m"], now.gradient, settings.beta_1)
    m = blend(last["m"], now.gradient, settings.beta_2)
    return {"direction": direction, "m": m, "step": -now.rate * xp.sign(direction)}
