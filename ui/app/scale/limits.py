"""How many points a race may have: the host's limit, and the memory that is really free."""

import os

from core.common.memory import available_memory
from core.common.messages import InputError
from core.contenders.trial import FEWEST_POINTS, MOST_EVER

LIMIT_VARIABLE = "DESCENT_LAB_MAX_POINTS"
USUAL_LIMIT = 10_000_000

DATA_BYTES = 16  # for each point: x and y
# For each point: the data, and the most that a contender without TensorFlow adds.
RACE_BYTES = DATA_BYTES + 32
# The rest is left for the other visitors.
_USABLE_SHARE = 0.8


def host_limit() -> int:
    text = os.environ.get(LIMIT_VARIABLE, "").strip() or str(USUAL_LIMIT)
    try:
        limit = float(text.replace(",", ""))
    except ValueError:
        limit = 0
    if not FEWEST_POINTS <= limit <= MOST_EVER:
        raise InputError(
            "The host has set {name} to {value}. It must be a number from {low} to {high}.",
            name=LIMIT_VARIABLE,
            value=text,
            low=FEWEST_POINTS,
            high=MOST_EVER,
        )
    return int(limit)


def usable_memory() -> int:
    return int(_USABLE_SHARE * available_memory())


def most_points() -> int:
    return min(host_limit(), usable_memory() // RACE_BYTES)


def check_memory(needed: int) -> None:
    if needed > (usable := usable_memory()):
        raise InputError(
            "This needs about {needed} MB of memory, and only {free} MB can be spared. Choose fewer points.",
            needed=-(-needed // 10**6),
            free=usable // 10**6,
        )


def check_size(n: int) -> None:
    if n > (limit := host_limit()):
        raise InputError("This server allows at most {limit} points.", limit=f"{limit:,}")
    check_memory(n * RACE_BYTES)
