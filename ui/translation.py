"""The one call behind all visible text.

`tr("Step {n}", n=3)` looks its English template up in the visitor's language and fills it in. The template
must be a string literal, so that it can be extracted. For text declared at import time, keep a
`core.Message` and pass that to `tr` when it is shown.
"""

import re
from collections.abc import Callable

from core import Message

_INERT_IN_MARKDOWN = re.compile(r"(?!.*(?:www\.|--))[^\\`*_\[\]<>$~:@&#|\n\r]*", re.IGNORECASE)


def tr(text: str | Message, /, **values: object) -> str:
    """Translated text, with the values exactly as given."""
    return _fill(text, values, str)


def tr_markdown(text: str | Message, /, **values: object) -> str:
    """Translated text for anything Streamlit reads as Markdown. The values cannot become markup."""
    return _fill(text, values, as_markdown)


def as_markdown(text: str) -> str:
    """Markdown that shows this text as typed."""
    if _INERT_IN_MARKDOWN.fullmatch(text):
        return text
    # Backslashes do not stop Streamlit's links, emoji and arrows; a code span does.
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.splitlines())} {fence}"


def template(english: str) -> str:
    """The visitor's version of an English template, not yet filled in."""
    return english


def _fill(text: str | Message, values: dict[str, object], quote: Callable[[str], str]) -> str:
    def shown(value: object) -> object:
        if isinstance(value, Message):
            return _fill(value, {}, quote)
        return quote(value) if isinstance(value, str) else value

    message = text if isinstance(text, Message) else Message(text, **values)
    return template(message.template).format(**{name: shown(value) for name, value in message.values.items()})
