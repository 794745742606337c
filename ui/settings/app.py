"""The settings that hold on every page. Those of the "view" group are the visitor's, not the experiment's."""

from ..engine import BACKENDS
from ..lessons.stops import STOPS
from ..translation import LANGUAGES
from .kinds import Choice, Flag, Setting

BACKEND = Choice("app.backend", "numpy", BACKENDS)
STOP = Choice("lesson.stop", "", ["", *STOPS])
ANSWERED = Flag("lesson.answered", False)
# None follows the browser.
LANGUAGE: Setting[str | None] = Setting("view.language", None, lambda code: code in (None, *LANGUAGES))
PRESENTING = Flag("view.presenting", False)
CONTROLS = Flag("view.controls", True)
