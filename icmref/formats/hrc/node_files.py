"""Which of an export's node files make up its tree. A folder that was exported into twice also holds another hand's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from icmref.support.errors import InputError

# The types of action.
FOLDS, CHECKS, CALLS, RAISES = "F", "X", "C", "R"

Record = Mapping[str, Any]


@contextmanager
def in_file(name: str) -> Iterator[None]:
    """Put the file's name before any error."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def number_of(name: str) -> int:
    """The number in a node's path."""
    return int(name.removeprefix("nodes/").removesuffix(".json"))


def records(node: object, key: str) -> list[Record]:
    """The node's list of objects under this key."""
    if not isinstance(node, dict):
        raise InputError("it is not an object")
    found = node.get(key, [])
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise InputError(f'"{key}" is not a list of objects')
    return found


def claims_in(node: object) -> int:
    """How many values the node claims, however malformed it is. A fold's is zero by definition."""
    if (
        not isinstance(node, dict)
        or not isinstance(node.get("hands"), dict)
        or not isinstance(node.get("actions"), list)
    ):
        return 0
    valued_hands = sum(isinstance(entry, dict) and "evs" in entry for entry in node["hands"].values())
    return valued_hands * sum(not isinstance(action, dict) or action.get("type") != FOLDS for action in node["actions"])


def _follows(node: object, sequence: Sequence[Record], player: object, action: Record) -> bool:
    """Whether the node's sequence goes on from this one with the player's action."""

    def plain(step: Record) -> tuple[object, ...]:
        return step.get("player"), step.get("type"), step.get("amount") if step.get("type") == RAISES else None

    expected = [*map(plain, sequence), plain({**action, "player": player})]
    return list(map(plain, records(node, "sequence")))[: len(expected)] == expected


@dataclass(frozen=True)
class NodeFiles:
    """The paths of the node files, in the order of their numbers, and a function that gives the JSON at a path."""

    names: Sequence[str]
    document: Callable[[str], object]

    def claims(self) -> int:
        """How many values the files claim."""
        return sum(claims_in(self.document(name)) for name in self.names)

    def _children(self, name: str, node: Any) -> Iterator[tuple[str, object]]:
        with in_file(name):
            actions = records(node, "actions")
            sequence = records(node, "sequence")
        for action in actions:
            other = f"nodes/{action.get('node')}.json"
            if other in self.names:
                child = self.document(other)
                with in_file(other):
                    if not _follows(child, sequence, node.get("player"), action):
                        raise InputError(f"it does not belong to the tree: its sequence is not what {name} leads to")
                yield other, child

    def of_the_tree(self) -> dict[str, object]:
        """The nodes that the first one leads to, each after its parent. If it names no other, all are taken."""
        first = self.names[0]
        found = [(first, self.document(first))]
        for name, node in found:  # The list grows as the tree is walked. Each sequence is longer, so the walk ends.
            found += self._children(name, node)
            if len(found) > len(self.names):
                raise InputError(f"{name}: two of its actions lead to one node")
        if len(found) == 1 and not any("node" in action for action in records(found[0][1], "actions")):
            return {name: self.document(name) for name in self.names}
        return dict(found)
