"""What a visitor can choose on the practice page. The id and the answers are not settings."""

from ..engine import Message
from .kinds import Choice

CHALLENGE = "challenge"
NAMES = {
    "residuals": Message("Residuals"),
    "best_line": Message("Best line"),
    "secants": Message("Secants"),
    "partials": Message("Partial derivatives"),
    "steps": Message("Two steps"),
    "limit": Message("Stable rate"),
    CHALLENGE: Message("Challenge"),
}

TOPIC = Choice("practice.topic", "residuals", NAMES)
