"""The start page."""

from core import Message
from ui import shell

shell.enter(Message("How does a line learn?"))
