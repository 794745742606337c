"""Times, rates and counts, rounded as far as a timing deserves."""

from ..engine import format_number


def rounded(value: float) -> str:
    return format_number(float(f"{value:.2g}"))


def duration(seconds: float) -> str:
    for length, unit in [(3600, "h"), (60, "min"), (1, "s")]:
        if seconds >= 0.995 * length * (2 if length > 1 else 1):
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(seconds * 1000)} ms"


def rough_count(points: float) -> str:
    return f"{float(f'{points:.2g}'):,.0f}"
