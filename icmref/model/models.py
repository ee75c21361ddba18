"""The registry of models of what stacks are worth. docs/models.md defines each one.

A model is its own file and one entry of MODELS. Every command reads its name, its title and its functions from here.
"""

from dataclasses import dataclass

from icmref.support.errors import InputError
from icmref.support.wording import quote


@dataclass(frozen=True)
class Model:
    """One model. Its functions are named as "module:function", so that each is imported only when it is used."""

    # As in `--model` and the key `model`.
    name: str
    # What a report calls it.
    title: str
    # From positive stacks as [row][player] and one prize for each place, to an Answer with equities as [row][player].
    engine: str
    # Its exact twin, if it has one: from a Table to a list of Fractions.
    reference: str | None = None
    # If a calculator's "ICM" may really be this model, the words in which `verify` says so.
    mistaken_for_icm: str | None = None
    # Whether it plays further hands. Its engine function then takes a spot and the positions after a hand.
    plays_hands: bool = False
    needs_payouts: bool = True
    # Whether it takes long over a hand's endings, and has an error that may matter.
    slow: bool = False
    # Whether it stops after `depth` further hands.
    has_depth: bool = False


CHIPS = Model("chips", "chip EV", "icmref.engine.valuation.chips:equities", needs_payouts=False)
ICM = Model("icm", "ICM", "icmref.engine.valuation.icm:equities", "icmref.budgeted.tables:icm_of")
RUIN = Model("ruin", "gambler's ruin", "icmref.ruin.valuation:equities", slow=True)
FGS = Model(
    "fgs",
    "FGS",
    "icmref.engine.future.simulation:values",
    plays_hands=True,
    needs_payouts=False,
    slow=True,
    has_depth=True,
)
TOURNAMENT = Model(
    "tournament",
    "the solved tournament",
    "icmref.engine.tournament.valuation:values",
    plays_hands=True,
    needs_payouts=False,
    slow=True,
)

_ALL = (
    CHIPS,
    ICM,
    Model(
        "weitzman",
        "Malmuth-Weitzman",
        "icmref.engine.valuation.weitzman:equities",
        "icmref.budgeted.tables:weitzman_of",
        mistaken_for_icm="the model is Malmuth-Weitzman: the next bust is drawn inversely to the stacks",
    ),
    Model(
        "weitzman-shared",
        "shared Malmuth-Weitzman",
        "icmref.engine.valuation.weitzman:shared_equities",
        "icmref.budgeted.tables:shared_weitzman_of",
        mistaken_for_icm="the model is Malmuth-Weitzman, with a busted player's chips split equally",
    ),
    RUIN,
    FGS,
    TOURNAMENT,
)
MODELS = {model.name: model for model in _ALL}


def model_named(name: object) -> Model:
    """The model with this name."""
    if not isinstance(name, str) or name not in MODELS:
        raise InputError(f"unknown model {quote(str(name))}; the models are {', '.join(MODELS)}")
    return MODELS[name]
