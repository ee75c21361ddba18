"""Which of an export's node files make up its tree. A folder that was exported into twice also holds another hand's."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from icmref.model.claim import Unjudged

_FOLD = "F"


def _actions(node: object) -> list[dict[str, object]]:
    """The node's actions. What is malformed is left for the reader of the strategy to name."""
    actions = node.get("actions") if isinstance(node, dict) else None
    return [action for action in actions if isinstance(action, dict)] if isinstance(actions, list) else []


def _values_in(node: object) -> int:
    """How many values the node claims. A fold's is zero by definition."""
    hands = node.get("hands") if isinstance(node, dict) else None
    if not isinstance(hands, dict):
        return 0
    valued_hands = sum(isinstance(entry, dict) and "evs" in entry for entry in hands.values())
    return valued_hands * sum(action.get("type") != _FOLD for action in _actions(node))


@dataclass(frozen=True)
class NodeFiles:
    """The paths of the node files, in the order of their numbers, and a function that gives the JSON at a path."""

    names: Sequence[str]
    document: Callable[[str], object]

    def of_the_tree(self) -> Iterator[tuple[str, object]]:
        """The nodes that the first one leads to, by name. If it names no other node, all are taken.

        They are read one at a time, since the first often shows that the rest of a large tree is of no use.
        """
        present = set(self.names)
        waiting = [self.names[0]]
        seen = set(waiting)
        for name in waiting:  # The list grows as the tree is walked.
            node = self.document(name)
            yield name, node
            following = [f"nodes/{action['node']}.json" for action in _actions(node) if "node" in action]
            if name == self.names[0] and not following:
                following = list(self.names)
            for other in following:
                if other in present and other not in seen:
                    seen.add(other)
                    waiting.append(other)

    def values(self) -> list[Unjudged]:
        """The values in the files that are no part of the tree, and those in the tree."""
        in_tree = {name: _values_in(node) for name, node in self.of_the_tree()}
        strays = [name for name in self.names if name not in in_tree]
        found = []
        if strays:
            share = "most" if 2 * len(strays) > len(self.names) else "some"
            why = f"{share} nodes ({len(strays):,} of {len(self.names):,}) are from another hand, and outside this tree"
            found.append(Unjudged(sum(_values_in(self.document(name)) for name in strays), f"because {why}"))
        if any(in_tree.values()):
            found.append(Unjudged(sum(in_tree.values()), "that are the EVs in its nodes"))
        return found
