"""The stored form of an experiment. docs/sharing.md describes it.

What was stored must open in every later release. To rename a setting or change what a value means, raise
VERSION and convert older documents in `from_json`.
"""

import base64
import re
import zlib
from contextlib import suppress

import orjson

from .engine import InputError
from .experiment import PAGES, Experiment
from .settings.kinds import is_integer

VERSION = 1
LONGEST_CODE = 16_000
MOST_UNPACKED_BYTES = 1_000_000
MOST_FILE_BYTES = 100_000_000
# Numbers of the visitor's own data. More than the first never fit in a link. The second always fit in a
# file, as no number or date takes 30 bytes.
MOST_NUMBERS_IN_LINK = 10_000
MOST_NUMBERS_IN_FILE = 3_000_000

_POINTS = re.compile(rb'"csv"\s*+:\s*+"(?:[^"\\]++|\\.)*+"')


def to_json(experiment: Experiment) -> bytes:
    return orjson.dumps(
        {"version": VERSION}
        | {name: getattr(experiment, name) for name in ("page", "settings", "frame", "data")}
    )


def from_json(text: bytes) -> Experiment:
    if len(text) > MOST_FILE_BYTES:
        raise InputError("It is larger than the limit of {limit} MB.", limit=MOST_FILE_BYTES // 10**6)
    match _parse(text):
        case {"version": int(version)} if version > VERSION:
            raise InputError("It was made by a newer Descent Lab than this one.")
        case {
            "version": 1,
            "page": str(page),
            "settings": dict(settings),
            "frame": frame,
            "data": dict() | None as data,
        } if page in PAGES and is_integer(frame, 0, 10**6):
            with suppress(orjson.JSONEncodeError):  # lists nested hundreds deep
                return Experiment(page, settings, frame, data)
    raise InputError("It is damaged, or is not a Descent Lab experiment.")


def _parse(text: bytes) -> object:
    """None unless it is JSON in which only the points are large. Lists take 35 times their size in memory."""
    points = _POINTS.search(text)
    if len(text) - (points.end() - points.start() if points else 0) > MOST_UNPACKED_BYTES:
        return None
    try:
        # An editor on Windows may have added a byte order mark.
        return orjson.loads(text.decode("utf-8-sig"))
    except ValueError:
        return None


def to_code(experiment: Experiment) -> str | None:
    """The experiment as it stands in an address, or None if it is too large for one."""
    text = to_json(experiment)
    if len(text) > MOST_UNPACKED_BYTES:
        return None
    code = base64.urlsafe_b64encode(zlib.compress(text, 9)).decode().rstrip("=")
    # Many proxies refuse an address of 8 kB.
    return code if len(code) <= 7500 else None


def from_code(code: str) -> Experiment:
    if len(code) > LONGEST_CODE:
        raise InputError("It is longer than the limit of {limit} characters.", limit=f"{LONGEST_CODE:,}")
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(base64.urlsafe_b64decode(code + "==="), MOST_UNPACKED_BYTES + 1)
    except (ValueError, zlib.error):
        text = b""
    if len(text) > MOST_UNPACKED_BYTES:
        raise InputError(
            "It unpacks to more than the limit of {limit} MB.", limit=MOST_UNPACKED_BYTES // 10**6
        )
    if not unpacker.eof:
        raise InputError("It is damaged or cut short. Ask for it again, and copy all of it.")
    return from_json(text)
