"""The lesson, as data. Each stop is a page and the settings that differ from that page's defaults."""

from dataclasses import dataclass

from ..engine import Message
from .descents import DESCENTS
from .races import RACES


@dataclass(frozen=True)
class Stop:
    title: Message
    page: str
    settings: dict[str, object]
    question: Message
    answer: Message


STOPS = {
    "squares": Stop(
        Message("The best line"),
        "residuals",
        {},
        Message("Drag the orange rings to make the squares small. Can any line get rid of them all?"),
        Message(
            "No line passes through every point. The best line is the one whose squares add up to the least, "
            "which is why the method is called least squares."
        ),
    ),
    "means": Stop(
        Message("Is b the mean of y?"),
        "residuals",
        {"data.source": "a_shifted", "residuals.means": True, "residuals.shape": "segments"},
        Message("The best line is y = ax + b. Will b, its height at x = 0, equal the mean of y?"),
        Message(
            "The best line passes through the means, but b is its height at x = 0. "
            "So b = mean(y) − a·mean(x), which is mean(y) only when x has mean 0 or the line is flat."
        ),
    ),
    "secant": Stop(
        Message("From secant to tangent"),
        "derivative",
        {},
        Message("The secant joins two points on x². What does its slope do as the gap h shrinks?"),
        Message(
            "The secant's slope is 2x + h, so it settles on 2x as h shrinks. That limit is the derivative: "
            "the slope of the tangent."
        ),
    ),
    "stepping": Stop(
        Message("Stepping along the tangent"),
        "derivative",
        {"derivative.view": "steps"},
        Message(
            "We predict a fall by following the tangent for a time Δt, again and again. "
            "Do we stay on the curve?"
        ),
        Message(
            "The curve bends away from each tangent, so we drift. A smaller Δt drifts less but takes more "
            "steps; this step size will become the learning rate."
        ),
    ),
    "partials": Stop(
        Message("Two variables"),
        "derivative",
        {"derivative.view": "partial"},
        Message(
            "A surface has one slope along x and another along y. Drag the point: where does the arrow aim?"
        ),
        Message(
            "Each partial derivative is the slope of one slice. "
            "Together they make the gradient, which points straight uphill, square across the contours."
        ),
    ),
    "saddle": Stop(
        Message("The saddle"),
        "optimizers",
        RACES["no_minimum"].values
        | {"optimizers.runners": [{"optimizer": "sgd", "learning_rate": 0.05}], "optimizers.steps": 150},
        Message("On that same surface, both slopes are 0 at (11/3, −20/3). Will walking downhill end there?"),
        Message(
            "That point is a saddle: lowest in one direction and highest in another, so the walk runs away. "
            "A line's squared loss is a bowl, with no saddle, which is why fitting a line is safe."
        ),
    ),
    "slope_of_loss": Stop(
        Message("The loss has a slope too"),
        "derivative",
        {"derivative.view": "loss"},
        Message("This curve is the loss for each a. Drag the point: what will the slope be at the best a?"),
        Message(
            "At the best a the slope is 0, and solving for that gives the closed form. "
            "Anywhere else, a small step against the slope lowers the loss."
        ),
    ),
    "descent": Stop(
        Message("Gradient descent"),
        "descent",
        DESCENTS["by_hand"].values,
        Message(
            "Now a and b both step against their partial derivatives. "
            "Will the path head straight for the minimum?"
        ),
        Message(
            "It zigzags across the steep direction and creeps along the gentle one. Each step follows the "
            "slope where it stands, and that seldom points at the minimum."
        ),
    ),
    "missing_two": Stop(
        Message("The missing 2"),
        "descent",
        DESCENTS["missing_two"].values,
        Message(
            "The same rate, but the loss loses its ½, so every step is twice as long. "
            "Do we arrive twice as soon?"
        ),
        Message(
            "Each step now overshoots by more than the last, and the run diverges. A rate means nothing "
            "until you know which loss it belongs to."
        ),
    ),
    "valley": Stop(
        Message("The narrow valley"),
        "descent",
        DESCENTS["valley"].values,
        Message("The same points, moved 10 to the right, and a safe rate. Are 300 steps enough?"),
        Message(
            "The line soon looks nearly right, yet b is still far from its best value. The steep walls limit "
            "the rate, so the walk along the valley floor is very slow."
        ),
    ),
    "standardizing": Stop(
        Message("Standardising"),
        "descent",
        DESCENTS["valley"].values | {"descent.standardize": True, "descent.steps": 100},
        Message("Now x is shifted and scaled to mean 0 and spread 1. What path will descent take?"),
        Message(
            "The valley has become a round bowl, where the gradient points straight away from the minimum. "
            "Descent finds the same best line in far fewer steps."
        ),
    ),
    "batches": Stop(
        Message("Mini-batches"),
        "descent",
        DESCENTS["batches"].values,
        Message("Each step now looks at only 10 of the 1000 points. Can it still find the line?"),
        Message(
            "Each batch points roughly downhill, so the path wobbles but gets there. "
            "A step costs a hundredth of the work, which is what makes huge data practical."
        ),
    ),
    "adam_loses": Stop(
        Message("Does Adam always win?"),
        "optimizers",
        RACES["adam_loses"].values,
        Message(
            "SGD, Momentum and Adam race down a round bowl, each at its own best rate. Which arrives first?"
        ),
        Message(
            "Plain descent wins, because on a round bowl the gradient already shows the way and memory only "
            "overshoots. Momentum and Adam earn their keep in narrow valleys."
        ),
    ),
}
