"""The hands that values are asked for: classes such as `AKs`, and combos such as `AsKh`."""

from icmref.model import frames
from icmref.model.cards import CLASS_COMBOS, cards_text
from icmref.model.range_notation import parse_hand_or_range
from icmref.model.range_text import range_text
from icmref.model.ranges import Range
from icmref.support.errors import InputError
from icmref.support.wording import quote


def _combo_name(text: str, combo: Range) -> str:
    """The combo's usual name, or the caller's if that only has the two cards the other way round."""
    name = range_text(combo)
    swapped = name[2:] + name[:2]
    return text if text == swapped else name


def _hands_in(asked: Range) -> dict[str, Range]:
    """The whole classes in a range, and its other combos one by one."""
    hands = {}
    for name, combos in CLASS_COMBOS.items():
        held = [combo for combo in combos if combo in asked.weights]
        if held == combos:
            hands[name] = Range.of(held)
        else:
            hands |= {cards_text(combo): Range.of([combo]) for combo in held}
    return hands


def parse_hands(hands: object) -> dict[str, Range]:
    """Each hand by its name. A range stands for its hands, and None for all 169 classes."""
    if hands is None:
        return {name: Range.of(combos) for name, combos in CLASS_COMBOS.items()}
    texts = [hands] if isinstance(hands, str) else frames.as_list(hands, "the hands")
    if not isinstance(texts, list | tuple) or not texts:
        raise InputError('hands must be a list, such as ["AA", "AsKh"]')
    found = {}
    for text in texts:
        asked = parse_hand_or_range(text, "a hand")
        if set(asked.weights.values()) != {asked.scale}:
            raise InputError(f"{quote(text)} is not a hand or a plain range of hands")
        if len(asked.weights) == 1:
            found[_combo_name(text, asked)] = asked
        else:
            found |= _hands_in(asked)
    return found
