"""Sentences that the engine hands to people, kept translatable."""


class Message:
    """An English template and its values, kept apart so that a page can translate the template.

    The template must be a string literal at the call, or the catalogue will not find it. A value may be
    another Message; any other text, such as a column's name, is shown exactly as given.
    """

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class InputError(ValueError):
    """Input that cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return str(self.message)
