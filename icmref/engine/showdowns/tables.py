"""The engine's exact tables between classes of hands."""

from icmref.engine.showdowns import build
from icmref.engine.showdowns.deck import CLASS_COUNT
from icmref.model.showdown import HEADS_UP_DIGEST
from icmref.support.cache import Stored

# The most hands that an exact table counts at once.
TABLE_HANDS = 3

HEADS_UP = Stored("heads-up", HEADS_UP_DIGEST, (CLASS_COUNT, CLASS_COUNT, 3), build.heads_up, 4)
THREE_WAY = Stored(
    "three-way",
    "e86f24711baca0c99468d8cca039aa3b574c0add2fbb874077c621278a9b7b6c",
    (CLASS_COUNT * (CLASS_COUNT + 1) * (CLASS_COUNT + 2) // 6, 13),
    build.three_way,
    15,
)
