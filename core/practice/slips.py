"""The advice for slips that turn up in more than one problem."""

from ..common.messages import Message

SIGN = Message("The size is right, but the sign is not.")
MISSING_TWO = Message("A factor 2 is missing: the derivative of a square brings one.")
MISSING_MEAN = Message("The 1/n is missing: this is a mean, so divide by the number of points.")
