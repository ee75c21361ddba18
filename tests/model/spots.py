"""Spots for the tests of the rules."""

from icmref.model.spot_keys import parse_spot


def spot_of(stacks, **keys):
    """The spot with these stacks and keys. The blinds are 100 and 200 unless the keys give others."""
    return parse_spot({"stacks": stacks, "blinds": [100, 200]} | keys)
