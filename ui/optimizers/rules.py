"""How each update rule reads, line by line. These are words only: every number comes from the run."""

from dataclasses import dataclass

from core import Message


@dataclass(frozen=True)
class Line:
    # The name that core/optimizers.py gives this quantity.
    term: str
    meaning: Message
    # {g}, {rate}, {t}, {theta}, a setting, a term, or {last_…} for a term's value one step earlier.
    formula: str


@dataclass(frozen=True)
class Rule:
    idea: Message
    lines: tuple[Line, ...]


SYMBOLS = {
    "theta": "θ",
    "momentum": "μ",
    "beta_1": "β₁",
    "beta_2": "β₂",
    "rho": "ρ",
    "epsilon": "ε",
    "weight_decay": "λ",
    "velocity": "u",
    "accumulator": "s",
    "correction": "k",
    "delta": "δ",
    "v_max": "V",
    "decay": "d",
    "direction": "d",
    "mu": "μ",
    "mu_next": "μ′",
    "mu_product": "P",
    "m_hat": "m̂",
    "v_hat": "v̂",
    "step": "Δ",
}
# Terms that are the same for every parameter.
SHARED = {"correction", "mu_product"}


def _step(formula: str) -> Line:
    return Line("step", Message("this step"), formula)


def _mean(keep: str) -> Line:
    return Line("m", Message("mean gradient"), f"{{{keep}}}·{{last_m}} + (1 − {{{keep}}})·{{g}}")


def _mean_square(keep: str) -> Line:
    return Line("v", Message("mean square"), f"{{{keep}}}·{{last_v}} + (1 − {{{keep}}})·{{g}}²")


def _correction(formula: str) -> Line:
    return Line("correction", Message("bias correction"), formula)


_VELOCITY = Line("velocity", Message("velocity"), "{momentum}·{last_velocity} − {rate}·{g}")
_MEANS = (_mean("beta_1"), _mean_square("beta_2"))
_ADAM = (*_MEANS, _correction("√(1 − {beta_2}<sup>{t}</sup>) / (1 − {beta_1}<sup>{t}</sup>)"))
_ADAM_STEP = "{rate}·{correction}·{m} / (√{v} + {epsilon})"

RULES = {
    "sgd": Rule(
        Message("SGD steps straight against the gradient, so it leaps on steep ground and creeps on flat."),
        (_step("−{rate}·{g}"),),
    ),
    "momentum": Rule(
        Message("Momentum keeps most of its last step. Pushes that agree add up, and zigzags cancel."),
        (_VELOCITY, _step("{velocity}")),
    ),
    "nesterov": Rule(
        Message("Nesterov is momentum that looks one step ahead, so it brakes sooner."),
        (_VELOCITY, _step("{momentum}·{velocity} − {rate}·{g}")),
    ),
    "adagrad": Rule(
        Message("Adagrad divides by all the gradients so far, so each parameter's steps keep shrinking."),
        (
            Line("accumulator", Message("sum of squares"), "{last_accumulator} + {g}²"),
            _step("−{rate}·{g} / √({accumulator} + {epsilon})"),
        ),
    ),
    "rmsprop": Rule(
        Message("RMSprop divides by the recent size of the gradient, so its steps stay near the rate."),
        (_mean_square("rho"), _step("−{rate}·{g} / √({v} + {epsilon})")),
    ),
    "adadelta": Rule(
        Message("Adadelta sizes each step by its own recent moves, so it starts slowly and gathers pace."),
        (
            _mean_square("rho"),
            Line("delta", Message("move"), "−√({last_u} + {epsilon})·{g} / √({v} + {epsilon})"),
            Line("u", Message("mean square move"), "{rho}·{last_u} + (1 − {rho})·{delta}²"),
            _step("{rate}·{delta}"),
        ),
    ),
    "adam": Rule(
        Message("Adam divides the mean gradient by its usual size, for each parameter separately."),
        (*_ADAM, _step("−" + _ADAM_STEP)),
    ),
    "amsgrad": Rule(
        Message("AMSGrad is Adam that remembers the largest gradients, so its divisor never falls."),
        (
            *_ADAM,
            Line("v_max", Message("largest so far"), "max({last_v_max}, {v})"),
            _step("−{rate}·{correction}·{m} / (√{v_max} + {epsilon})"),
        ),
    ),
    "adamw": Rule(
        Message("AdamW is Adam with a pull towards 0, so it settles a little to one side of the minimum."),
        (
            *_ADAM,
            Line("decay", Message("weight decay"), "−{rate}·{weight_decay}·{theta}"),
            _step("{decay} − " + _ADAM_STEP),
        ),
    ),
    "adamax": Rule(
        Message("Adamax divides the mean gradient by a fading maximum of the gradient's size."),
        (
            _mean("beta_1"),
            Line("u", Message("fading maximum"), "max({beta_2}·{last_u}, |{g}|)"),
            _correction("1 / (1 − {beta_1}<sup>{t}</sup>)"),
            _step("−{rate}·{correction}·{m} / ({u} + {epsilon})"),
        ),
    ),
    "nadam": Rule(
        Message("Nadam is Adam with Nesterov's look ahead, and a momentum that warms up."),
        (
            *_MEANS,
            Line("mu_product", Message("warm-up"), "{last_mu_product}·{mu}"),
            Line(
                "m_hat",
                Message("m, one step ahead"),
                "{mu_next}·{m}/(1 − {mu_product}·{mu_next}) + (1 − {mu})·{g}/(1 − {mu_product})",
            ),
            Line("v_hat", Message("v, corrected"), "{v} / (1 − {beta_2}<sup>{t}</sup>)"),
            _step("−{rate}·{m_hat} / (√{v_hat} + {epsilon})"),
        ),
    ),
    "lion": Rule(
        Message("Lion uses only the sign of a mean gradient, so every parameter moves by exactly the rate."),
        (
            Line("direction", Message("direction"), "{beta_1}·{last_m} + (1 − {beta_1})·{g}"),
            _mean("beta_2"),
            _step("−{rate}·sign({direction})"),
        ),
    ),
}
