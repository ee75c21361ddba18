"""The engine's exact tables between classes of hands."""

from icmref.engine.showdowns import build
from icmref.engine.showdowns.build import CLASSES
from icmref.model.showdown import HEADS_UP_DIGEST
from icmref.support.cache import Stored

HEADS_UP = Stored("heads-up", HEADS_UP_DIGEST, (CLASSES, CLASSES, 3), build.heads_up, 4)
THREE_WAY = Stored(
    "three-way",
    "e86f24711baca0c99468d8cca039aa3b574c0add2fbb874077c621278a9b7b6c",
    (CLASSES * (CLASSES + 1) * (CLASSES + 2) // 6, 13),
    build.three_way,
    15,
)
