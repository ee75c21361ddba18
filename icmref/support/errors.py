"""The errors that bad input raises."""


class InputError(ValueError):
    """The input is invalid, ambiguous or past a stated limit. The message names the place and the cause."""


class UnsupportedError(InputError):
    """The question may be valid, but is past what the chosen method takes on."""
