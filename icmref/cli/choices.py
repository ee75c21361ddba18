"""A flag's type that click does not have."""

from typing import Any

import click

from icmref.model.plays import is_action


class ChoiceOrTotal(click.Choice[str]):
    """One of the choices, or a total to raise to."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return value if is_action(value) else super().convert(value, param, ctx)
