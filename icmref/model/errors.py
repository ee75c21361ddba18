"""The one error that bad input raises."""

QUOTE_LENGTH = 40


class InputError(ValueError):
    """The input is invalid, ambiguous or past a stated limit. The message names the place and the cause."""


class UnsupportedError(InputError):
    """The question may be valid, but is past what the chosen method takes on."""


def printable(text: str) -> str:
    """The text with control characters escaped, so that it cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c in "\xa0\u202f\u3000" else ascii(c)[1:-1] for c in text)


def quote(text: str) -> str:
    """A user's text as it appears in a message: short, on one line and in quotes."""
    return '"' + printable(text[:QUOTE_LENGTH]) + ('..."' if len(text) > QUOTE_LENGTH else '"')
