"""Which letters are a formula's variables, and what the formula itself is called."""

from ..common.messages import InputError
from .elementary import SPELLINGS
from .nodes import CONSTANTS
from .tokens import Token
from .tree import SUBSCRIPTS


def read_names(tokens: list[Token], inputs: int | None) -> tuple[list[Token], tuple[str, ...], str]:
    """The tokens after any "f(x, y) =", the variables, and the formula's own name."""
    head, body = _split_head(tokens)
    if body[0].kind == "end":
        raise InputError("Type a formula, such as x^2.")
    declared = tuple(dict.fromkeys(token.text for token in head[2::2] if token.text not in CONSTANTS))
    if inputs not in (None, len(declared)):
        declared = ()
    body = [_as_declared(token, declared) for token in body]
    used = [token for token in body if token.kind == "name" and token.text not in CONSTANTS]
    variables = declared or _implied(used, inputs)
    name = head[0].text if head else "f"
    for token in used:
        if head and token.text == name:
            raise InputError(
                "“{name}” at character {place} stands on both sides of the “=”.",
                name=token.text,
                place=token.place,
            )
        if token.text not in variables:
            raise InputError(
                "“{name}” at character {place} is not known. Use {variables}, numbers, π, e "
                "and functions such as sin, ln or sqrt.",
                name=token.word if _is_word(token) else token.text,
                place=token.place,
                variables=", ".join(variables),
            )
    taken = name in ("y", "Y", "z", "Z", *CONSTANTS, *variables) or name.lower() in SPELLINGS
    return body, variables, "f" if taken else name


def _is_word(token: Token) -> bool:
    return len(token.word) > 2 and token.word != "theta"


def _split_head(tokens: list[Token]) -> tuple[list[Token], list[Token]]:
    """Part "f(x, y) =" or "y =" from the formula. "y = f(x) =" is read as its last head."""
    texts = [token.text for token in tokens]
    if "=" in texts and (texts[0], texts[-2]) == ("{", "}"):  # as Wikipedia's formulas are copied
        tokens = [*tokens[1:-2], tokens[-1]]
    equals = [index for index, token in enumerate(tokens) if token.text == "="]
    head: list[Token] = []
    start = 0
    for index in equals:
        head, start = tokens[start:index], index + 1
        outline = "".join("n" if token.kind == "name" else token.text for token in head)
        if outline not in ("n", "n(n)", "n(n,n)"):
            raise InputError(
                "Before the “=” at character {place}, write only a name such as y or f(x).",
                place=tokens[index].place,
            )
    return head, tokens[start:]


def _as_declared(token: Token, declared: tuple[str, ...]) -> Token:
    """A letter takes the case that it has in the head. Any other is a small letter, so X^2 is x²."""
    if token.kind != "name" or token.text in (*declared, *CONSTANTS):
        return token
    small = token.text.lower()
    return token._replace(text=next((name for name in declared if name.lower() == small), small))


def _implied(used: list[Token], inputs: int | None) -> tuple[str, ...]:
    """x (and y), or the formula's own letters, as in 5t², x₁x₂ and w² + b²."""
    letters = list(dict.fromkeys(token.text for token in used))
    indexed = sorted(name for name in letters if name[-1] in SUBSCRIPTS)
    if len(indexed) > 1 and inputs != 1:
        return tuple(indexed[:2])
    # Beside x or y a letter is a coefficient, as in ax², and a longer word is a misspelling.
    if inputs == len(letters) == 2 and all(t.text[0] not in "xy" and not _is_word(t) for t in used):
        return tuple(letters)
    if indexed and inputs == 2:
        # Parameters are counted from θ₀, and other letters from x₁.
        (name,) = indexed
        pair = [name[0] + index for index in ("₀₁" if name[0] == "θ" else "₁₂")]
        return tuple(sorted([name, next(other for other in pair if other != name)]))
    if inputs == 2 or (inputs is None and "y" in letters):
        return "x", "y"
    return tuple(indexed[:1] or (letters if len(letters) == 1 else "x"))
