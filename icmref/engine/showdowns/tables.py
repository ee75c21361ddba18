"""The engine's exact tables: the deals × boards that end in each finishing order, between classes of hands."""

from icmref.engine.showdowns import build
from icmref.model.showdown import HEADS_UP_DIGEST
from icmref.support.cache import Stored

# The most hands that an exact table counts at once.
TABLE_HANDS = 3

_THREE_WAY_DIGEST = "e86f24711baca0c99468d8cca039aa3b574c0add2fbb874077c621278a9b7b6c"

HEADS_UP = Stored("heads-up", HEADS_UP_DIGEST, build.HEADS_UP_SHAPE, build.heads_up, seconds=4)
THREE_WAY = Stored("three-way", _THREE_WAY_DIGEST, build.THREE_WAY_SHAPE, build.three_way, seconds=15)
