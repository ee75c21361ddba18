"""Which lines of a pasted text are its list of players, by their shapes and by the gaps between them."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from icmref.formats import chip_counts
from icmref.formats.numerals import Mark
from icmref.formats.tables import account, labels, shapes
from icmref.formats.tables.account import APART, WORDING
from icmref.formats.tables.lines import Line
from icmref.formats.tables.shapes import Shape
from icmref.support.errors import InputError


class Findings(NamedTuple):
    """By row: the signs that a line is no player, and what speaks against a line that is read as one even so."""

    signs: dict[int, list[str]]
    doubts: dict[int, str]


class _Core(NamedTuple):
    """The likely players of the block that is most like a list, and the shape that most of them have."""

    lines: list[Line]
    shape: Shape

    @property
    def is_double_spaced(self) -> bool:
        return self.lines[0].block != self.lines[-1].block


def stacks_of(lines: Sequence[Line], decimal: Mark | None) -> list[Fraction]:
    """Each line's number, as chips or big blinds."""
    cells = [line.value for line in lines]
    return chip_counts.read(cells, lambda index: f"row {lines[index].row}, chips", decimal, likely=None)


def signs_by_row(lines: Sequence[Line], decimal: Mark | None) -> Findings:
    """What is found of these lines, some of which end in numbers. A line without a sign is a player."""
    blocks = _blocks(lines)
    main = blocks[0] if len(blocks) == 1 else max(blocks, key=_merit)
    likely = _likely_players(main) or [line for line in lines if line.value]
    core = _Core(likely, shapes.usual_shape(likely))
    others = [block for block in blocks if block is not main]
    joined = {block[0].row for block in _that_go_on(others, core, decimal)}

    found = Findings({}, {})
    if core.is_double_spaced:
        # With a gap after every line, a title of the entries' shape would not show.
        found.doubts[likely[0].row] = "an empty line follows it, as one follows a title"
    for block in blocks:
        is_joined = block[0].row in joined
        is_apart = block is not main and not is_joined
        if is_apart:
            _check_no_rival(block, core)
        if is_joined and not core.shape.is_ranked:
            found.doubts[_of_shape(block, core.shape)[0].row] = "an empty line or a rule parts its list from another"
        for line in block:
            if signs := _signs(line, core, is_apart):
                found.signs[line.row] = signs
    return found


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    """The runs of lines that empty lines or rules part. Where no run has two numbers, they part nothing."""
    blocks = [list(block) for _, block in groupby(lines, lambda line: line.block)]
    if all(sum(bool(line.value) for line in block) <= 1 for block in blocks):
        return [list(lines)]
    return blocks


def _likely_players(block: Sequence[Line]) -> list[Line]:
    return [line for line in block if line.value and not labels.is_surely_a_summary(line.label)]


def _plain_players(block: Sequence[Line]) -> list[Line]:
    """The lines that look like players and nothing else."""
    return [line for line in _likely_players(block) if line.unit != "money" and not shapes.reads_as_no_entry(line)]


def _merit(block: Sequence[Line]) -> tuple[int, int]:
    """The order of preference among blocks that could be the list."""
    return len(_plain_players(block)), len(_likely_players(block))


def _of_shape(lines: Sequence[Line], shape: Shape) -> list[Line]:
    return [line for line in _likely_players(lines) if not shapes.differences(line, shape)]


def _signs(line: Line, core: _Core, is_apart: bool) -> list[str]:
    """The signs that a line is no player. `is_apart` says that its block is no part of the list."""
    signs = shapes.differences(line, core.shape)
    # A line of another shape is judged by its own gaps, even where they are too common to part blocks.
    has_a_gap = core.is_double_spaced or line.block != core.lines[0].block
    if is_apart or (signs and has_a_gap):
        signs.append(APART)
    if signs:
        return signs
    # A rank outweighs a word in a name.
    may_be_a_title = line is core.lines[0] and not line.is_ranked and labels.has_title_word(line.label)
    return [WORDING] if may_be_a_title or labels.is_surely_a_summary(line.label) else []


def _that_go_on(blocks: Sequence[list[Line]], core: _Core, decimal: Mark | None) -> list[list[Line]]:
    """The blocks that hold more players: ranked ones, or several with plain names and stacks of a like size.

    A block that repeats a name is about the same players, and so holds something other than their stacks.
    """
    names = {line.label for line in core.lines if line.label}
    fresh = [block for block in blocks if names.isdisjoint(line.label for line in block)]
    if core.shape.is_ranked:
        return [block for block in fresh if _of_shape(block, core.shape)]
    named = [block for block in fresh if core.shape.has_label and _has_only_plain_names(block, core.shape)]
    if not named:
        return []
    sizes = stacks_of(core.lines, decimal)
    least = min(sizes)
    most = max(sizes)
    return [
        block
        for block in named
        if not account.is_far_from(stacks_of(_of_shape(block, core.shape), decimal), least, most)
    ]


def _has_only_plain_names(block: Sequence[Line], shape: Shape) -> bool:
    """Whether the block has several lines of this shape, none with telling words, and no summary but a total."""
    entries = _of_shape(block, shape)
    others = [line.label for line in block if line.value and not labels.mentions_total(line.label)]
    has_a_summary = any(map(labels.is_summary, others))
    return len(entries) > 1 and not has_a_summary and not any(map(shapes.reads_as_no_entry, entries))


def _check_no_rival(block: Sequence[Line], core: _Core) -> None:
    """Refuse a block that is no part of the list although it looks like a list of stacks itself."""
    rivals = _plain_players(block)
    if len(rivals) > 1 and len(set(map(Shape.of, rivals))) == 1:
        raise InputError(
            f"row {rivals[0].row} starts a list apart from that at row {core.lines[0].row}, which could be more "
            'players or something else; write them as one list, head the prizes "Payouts", or remove it'
        )
