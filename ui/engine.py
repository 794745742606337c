"""`core.toolkit`, by the name that its package has: `core` in a clone, and `descent_lab.core` once installed.

In a clone `ui` and `core` have no package above them, so no relative import leads from one to the other.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from core.toolkit import *  # noqa: F403
else:
    sys.modules[__name__] = import_module(__name__.removesuffix("ui.engine") + "core.toolkit")
