"""What to tell people when a library fails, or leaves a GPU idle."""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache

from ...common.messages import Message

_LONGEST_CAUSE = 200


def cause_of(error: BaseException) -> str:
    """One line. TensorFlow buries the cause under a heading and a stack trace, whose lines are indented."""
    lines = [line.rstrip() for line in str(error).splitlines() if line.strip()]
    said = next((line for line in lines if not line[0].isspace() and not line.endswith(":")), "".join(lines))
    name = type(error).__name__
    text = f"{name}: {said.removeprefix(f'{name}:').strip()}" if said else name
    return text if len(text) <= _LONGEST_CAUSE else text[: _LONGEST_CAUSE - 1] + "…"


def idle_gpu() -> Message | None:
    """For when TensorFlow runs on the CPU: why it leaves the GPU idle, or None if no GPU is found."""
    if sys.platform == "darwin" and platform.machine() == "arm64":
        return Message("TensorFlow cannot use this Mac's GPU, which has no 64-bit numbers.")
    if not (card := _nvidia_card()):
        return None
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return Message("CUDA_VISIBLE_DEVICES hides this machine's {card} from TensorFlow.", card=card)
    if sys.platform == "win32":
        return Message("On Windows, TensorFlow can use this machine's {card} only inside WSL 2.", card=card)
    return Message(
        "TensorFlow cannot use this machine's {card}. Check that `tensorflow[and-cuda]` is installed, "
        "and that it supports the card and its driver.",
        card=card,
    )


@cache
def _nvidia_card() -> str:
    """The driver's own tool knows the card even where TensorFlow lacks the libraries to reach it."""
    if tool := shutil.which("nvidia-smi"):
        with suppress(OSError, subprocess.SubprocessError):
            names = subprocess.check_output([tool, "--query-gpu=name", "--format=csv,noheader"], timeout=5)
            return names.decode(errors="replace").partition("\n")[0].strip()
    return ""
