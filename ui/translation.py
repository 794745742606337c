"""The one call behind all visible text.

`tr("Step {n}", n=3)` looks its English template up in the visitor's language and fills it in. The template
must be a string literal, so that it can be extracted. For text declared at import time, keep a
`core.Message` and pass that to `tr` when it is shown.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path

from .engine import Message, choose

CATALOGUES = Path(__file__).with_name("locales")


def _own_name(catalogue: Path) -> str:
    with catalogue.open(encoding="utf-8") as file:
        team = re.search(r"Language-Team: ([^<\\]+)", file.read(2000))
    return team[1].strip() if team else catalogue.stem


# A language is one .po file. Its code is the file's name, and its own name stands in the file's header.
LANGUAGES = {"en": "English"} | {
    path.stem.replace("_", "-"): _own_name(path) for path in sorted(CATALOGUES.glob("*.po"), reverse=True)
}
_speaking: ContextVar[str | None] = ContextVar("language", default=None)
# Asked outside `speaking`. The app puts its visitor's choice here, as callbacks run before any page does.
ask_language: Callable[[], str] = lambda: "en"  # noqa: E731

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
    return catalogue(language()).get(english) or english


def language() -> str:
    return _speaking.get() or ask_language()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    choose(LANGUAGES, code)
    token = _speaking.set(code)
    try:
        yield
    finally:
        _speaking.reset(token)


@lru_cache(maxsize=64)
def language_of(locale: str) -> str:
    """The app's language for a browser's locale, such as "zh-Hant-HK"."""
    parts = re.split("[-_]", locale)
    related = [code for code in LANGUAGES if code.partition("-")[0] == parts[0].lower()]
    if len(related) < 2:
        return related[0] if related else "en"
    from babel import Locale, UnknownLocaleError
    from babel.core import get_global

    def place(code: str) -> Locale:
        """With the script and the territory that go without saying."""
        found = Locale.parse(code, sep="-")
        likely = get_global("likely_subtags")
        return found if found.territory and found.script else Locale.parse(likely.get(str(found), found))

    try:
        wanted = place("-".join(parts[:3]))
    except (ValueError, UnknownLocaleError):
        wanted = place(parts[0])
    return max(
        related,
        key=lambda code: (place(code).script == wanted.script, place(code).territory == wanted.territory),
    )


@cache
def catalogue(code: str) -> dict[str, str]:
    """A gettext PO file, read as it is, so that a translator's edit needs no compiling."""
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    with (CATALOGUES / f"{code.replace('-', '_')}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and not entry.fuzzy}


def _fill(text: str | Message, values: dict[str, object], quote: Callable[[str], str]) -> str:
    def shown(value: object) -> object:
        if isinstance(value, Message):
            return _fill(value, {}, quote)
        return quote(value) if isinstance(value, str) else value

    message = text if isinstance(text, Message) else Message(text, **values)
    return template(message.template).format(**{name: shown(value) for name, value in message.values.items()})
