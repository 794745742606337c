"""Every page under seeded random and extreme settings, as any link might bring them."""

import json
import math
import os
import random
import re
from pathlib import Path

import pytest

from ui import settings
from ui.experiment import PAGES, page_defaults

# Set DESCENT_LAB_SEEDS to, say, 100:400 for a longer search.
SEEDS = range(*map(int, os.environ.get("DESCENT_LAB_SEEDS", "0:8").split(":")))
ROOT = Path(__file__).parents[2]
FOLDS = {
    f"fold-{name}"
    for path in [*ROOT.glob("ui/**/*.py"), *ROOT.glob("pages/*.py")]
    for name in re.findall(r'\.fold\(\s*tr\(.*?\),\s*"([\w-]+)"', path.read_text(encoding="utf-8"), re.DOTALL)
}
# TensorFlow, the lesson and huge tables have tests of their own, and would only make this one slow.
LEFT_ALONE = {"app.backend", "lesson.stop", "data.count"}
ANY = [
    *[None, True, False, 0, 1, 2, 3, 7, 15, 1000, 0.5, -1.0, 1e-3, 1e-12, 1e6, -1e6, 1e100, 1e300],
    *[[], [0, 1], [2, 0], [0.0, 1e9], [-1e150, 1e150], [1.0, -2.0, 3.0], [-1e9, 1e9, 0.0, 1e-3]],
    *[[["add", 1e9, -1e9]], [["remove", 0], ["move", 1, 0, 0]], [[0, 1], [1, 1], [2, 1]], [[5, 1], [5, 2]]],
    *["", "1/x", "ln(x) + y", "e^(x^4)", "0", "tan x", "sqrt(-1 - x^2)", "<b>", "x^x"],
    [{"optimizer": "lion"}, {"optimizer": "sgd", "learning_rate": 1e9}],
    [{"optimizer": "adadelta", "epsilon": 1e-300}, {"optimizer": "momentum", "momentum": 0.999999}],
]
# The only refusals that allowed settings may meet, and the settings that each one blames.
BLAMED = {
    r"Lower the degree|Use degree \d+ or less|parameters need at least": ["model.degree"],
    "in every row, so its slope could be anything": ["data.source", "edits.points"],
    "not a finite number at this start": ["descent.start", "optimizers.start"],
}


def random_settings(page, dice):
    chosen, share = {}, dice.choice([0.15, 0.3, 0.6])
    for id in sorted(page_defaults(page).keys() - LEFT_ALONE):
        setting = settings.REGISTRY[id]
        ends = [getattr(setting, end) for end in ("low", "high") if hasattr(setting, end)]
        allowed = [*getattr(setting, "options", ()), *ends, *filter(setting.accepts, ANY)]
        if allowed and (dice.random() < share or id in ("data.source", "derivative.view")):
            chosen[id] = dice.choice(allowed)
    return chosen


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("page", sorted(PAGES.keys() - {"start", "scale"}))
def test_a_page_gives_a_figure_or_blames_the_right_setting(open_page, scenes, page, seed):
    chosen = random_settings(page, random.Random(f"{page} {seed}"))
    print(chosen)
    state = dict.fromkeys([*FOLDS, "more", "runners", "share"], True)
    while not (shown := scenes(app := open_page(page, chosen, state=state))):
        refusal = " ".join(error.value for error in app.error)
        blamed = {id for words, ids in BLAMED.items() if re.search(words, refusal) for id in ids}
        assert blamed & chosen.keys(), refusal
        chosen = {id: value for id, value in chosen.items() if id not in blamed}
    words = [element.value for kind in ("markdown", "caption", "latex", "error") for element in app.get(kind)]
    for scene in shown:
        words += [scene["readouts"], scene["details"], scene["outcome"], str(scene["texts"])]
        for panel in scene["panels"]:
            layout = json.loads(panel["figure"])["layout"]
            for name in ("xaxis", "yaxis"):
                low, high = layout.get("scene", layout)[name]["range"]
                assert math.isfinite(high - low)
                assert low != high
    assert [text for text in words if re.search(r"\b(nan|inf|None)\b", text)] == []
