"""Read-outs: our own HTML with slots whose text changes with the frame."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from string import Formatter
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import translation
from ..engine import Message, format_numbers
from .marks import Varying


@dataclass(frozen=True)
class Html:
    parts: tuple[str | Varying, ...] = ()


Slot = Html | Varying | str | int


def html(markup: str | Message, /, **slots: Slot) -> Html:
    """Fill the slots of trusted markup. Slots are only ever text, so users' text belongs in them.

    Markup that holds words is given as a Message, and is translated.
    """
    if isinstance(markup, Message):
        markup = translation.template(markup.template)
    parts: list[str | Varying] = []
    for literal, name, _, _ in Formatter().parse(markup):
        parts.append(literal)
        if name:
            parts.extend(_parts(slots[name]))
    return Html(tuple(parts))


def join(pieces: Iterable[Slot], tag: str = "") -> Html:
    """Pieces one after another, each inside the tag if one is given."""
    before, after = (f"<{tag}>", f"</{tag}>") if tag else ("", "")
    return Html(tuple(part for piece in pieces for part in (before, *_parts(piece), after)))


def notice(
    tone: Literal["good", "mixed", "bad"], text: str, buttons: Mapping[str, str] | None = None
) -> Html:
    """A sentence, with buttons given as {name: label}. Pressing one sends a "button" event."""
    presses = join(
        html('<button type="button" data-event="{name}">{label}</button>', name=name, label=label)
        for name, label in (buttons or {}).items()
    )
    markup = '<div class="dl-notice dl-{tone}" role="status"><span>{text}</span>{presses}</div>'
    return html(markup, tone=tone, text=text, presses=presses)


def numbers(values: ArrayLike, digits: int = 4, by: tuple[str, ...] = ("frame",)) -> Varying:
    """A slot that shows the current one of these numbers."""
    array = np.asarray(values, dtype=float)
    texts = format_numbers(array.ravel().tolist(), digits)
    return Varying(np.array(texts, dtype=object).reshape(array.shape), by)


def _parts(slot: Slot) -> tuple[str | Varying, ...]:
    if isinstance(slot, Html):
        return slot.parts
    return (slot,) if isinstance(slot, Varying) else (escape(str(slot)),)
