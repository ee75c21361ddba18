"""Who is in which position, and what the blinds and antes were, from what a hand really posted.

A header cannot be trusted with these. GGPoker's can show the next level, and no header shows a dead small blind.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from icmref.formats.histories.hand import Seat, Stakes
from icmref.formats.histories.transcript import POSTS, PREFLOP, Level, Transcript, Verb
from icmref.model.notes import WarningNote
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import amount_text, quote

_NOTHING = Fraction(0)
# The ratio of the blinds where a hand announces no level.
_USUAL_LEVEL = Level(Fraction(1), Fraction(2))


class Posts(NamedTuple):
    """What each seat posted of each kind, by the seat's number."""

    antes: Mapping[int, Fraction]
    small_blinds: Mapping[int, Fraction]
    big_blinds: Mapping[int, Fraction]

    def of(self, seat: Seat) -> Fraction:
        """All that this seat posted."""
        return sum((kind.get(seat.number, _NOTHING) for kind in self), _NOTHING)


class Paid(NamedTuple):
    """What one seat puts in before the cards are dealt."""

    ante: Fraction
    blind: Fraction


def posts_in(transcript: Transcript) -> Posts:
    """The antes and blinds that the hand lists."""
    posted: dict[Verb, dict[int, Fraction]] = {verb: {} for verb in POSTS}
    for entry in transcript.entries:
        if entry.verb in POSTS:
            by_seat = posted[entry.verb]
            by_seat[entry.seat] = by_seat.get(entry.seat, _NOTHING) + (entry.amount or _NOTHING)
    return Posts(posted[Verb.ANTE], posted[Verb.SMALL_BLIND], posted[Verb.BIG_BLIND])


# The positions.


def in_acting_order(seats: Sequence[Seat], transcript: Transcript, posts: Posts) -> list[Seat]:
    """The seats from the first to act round to the big blind."""
    clockwise = _from_the_button(seats, transcript.button or 0)
    first_to_act = _big_blind_index(clockwise, transcript, posts) + 1
    return clockwise[first_to_act:] + clockwise[:first_to_act]


def _from_the_button(seats: Sequence[Seat], button: int) -> list[Seat]:
    """The seats clockwise from the button's left. The button's own seat may be empty."""
    return sorted(seats, key=lambda seat: (seat.number <= button, seat.number))


def _big_blind_index(clockwise: Sequence[Seat], transcript: Transcript, posts: Posts) -> int:
    numbers = [seat.number for seat in clockwise]
    if posts.big_blinds:
        return numbers.index(next(iter(posts.big_blinds)))
    if posts.small_blinds:
        return (numbers.index(next(iter(posts.small_blinds))) + 1) % len(numbers)
    if transcript.button is None and not transcript.other_game:
        raise InputError("it lacks its blinds and its button")
    if len(numbers) == 2:
        return 0  # Heads-up, the button is the small blind.
    # Where no blinds are listed, a dead small blind shows only in that the action starts one seat early.
    first_to_act = next((entry.seat for entry in transcript.entries if entry.verb not in POSTS), None)
    return 0 if first_to_act == numbers[1] else 1


def _is_small_blind_dead(seats: Sequence[Seat], transcript: Transcript, posts: Posts) -> bool:
    """Whether no seat owes a small blind. One whose ante took all its chips owes it, and cannot pay."""
    if posts.small_blinds:
        return False
    follows_the_button = _from_the_button(seats, transcript.button or 0)[0] == seats[-1]
    if not posts.big_blinds:
        return follows_the_button and len(seats) > 2
    owes_it = len(seats) == 2 or not follows_the_button
    return not (owes_it and posts.of(seats[-2]) == seats[-2].chips)


# The amounts.


def _full_blind(posted: Mapping[int, Fraction], seat: Seat, posts: Posts) -> Fraction | None:
    """The blind that this seat posted, unless it took the seat's last chip and so may be short."""
    return posted.get(seat.number) if posts.of(seat) < seat.chips else None


def _limp(seats: Sequence[Seat], transcript: Transcript, posts: Posts) -> Fraction | None:
    """The big blind as the first player into the pot shows it, by calling from outside the blinds with chips left."""
    for entry in transcript.entries:
        if entry.verb in POSTS or entry.verb is Verb.FOLD:
            continue
        caller = next((seat for seat in seats[:-2] if seat.number == entry.seat), None)
        if caller is None or entry.verb is not Verb.CALL or entry.street != PREFLOP or entry.amount is None:
            return None
        return entry.amount if posts.of(caller) + entry.amount < caller.chips else None
    return None


def _blinds(seats: Sequence[Seat], transcript: Transcript, posts: Posts, notes: list[str]) -> Level:
    """The two blinds. One that was posted short, or is not listed, follows from the header or from the other."""
    level = transcript.level
    small = _full_blind(posts.small_blinds, seats[-2], posts)
    big = _full_blind(posts.big_blinds, seats[-1], posts)
    if level and small in (None, level.small_blind) and big in (None, level.big_blind):
        return level

    ratio = level if level and level.small_blind and level.big_blind else _USUAL_LEVEL
    big = big or _limp(seats, transcript, posts)
    if big is None:
        if small is None:
            raise InputError("it lacks its blinds")
        big = max([small * ratio.big_blind / ratio.small_blind, *posts.big_blinds.values()])
        notes.append(WarningNote(f"nobody posted a whole big blind, so it is taken as {amount_text(big)}"))
    if small is None:
        small = max([big * ratio.small_blind / ratio.big_blind, *posts.small_blinds.values()])
    if level:
        announced = f"{amount_text(level.small_blind)}/{amount_text(level.big_blind)}"
        notes.append(f"the header has blinds of {announced}, and those that were posted are used")
    return Level(small, big)


def _with_antes(stakes: Stakes, seats: Sequence[Seat], transcript: Transcript, posts: Posts) -> Stakes:
    announced = transcript.level.ante if transcript.level else _NOTHING
    if not any(posts):
        return stakes._replace(ante=announced)
    if not posts.antes:
        return stakes

    big_blind = seats[-1]
    if list(posts.antes) == [big_blind.number]:
        paid = posts.antes[big_blind.number]
        if posts.of(big_blind) < big_blind.chips:
            return stakes._replace(bb_ante=paid)
        is_blind_short = posts.big_blinds.get(big_blind.number, _NOTHING) < stakes.big_blind
        if is_blind_short and paid < big_blind.chips:
            return stakes._replace(bb_ante=paid, is_ante_first=paid > 0)
        return stakes._replace(bb_ante=max(paid, announced), is_ante_first=is_blind_short and paid > 0)

    paying = [seat for seat in seats if seat.number in posts.antes]
    full = {posts.antes[seat.number] for seat in paying if posts.antes[seat.number] < seat.chips}
    if len(full) > 1:
        raise UnsupportedError("its antes are neither equal nor the big blind's alone")
    return stakes._replace(ante=max(full or [announced, *posts.antes.values()]))


def stakes_of(seats: Sequence[Seat], transcript: Transcript, posts: Posts, notes: list[str]) -> Stakes:
    """The stakes of seats in acting order. Any choice that is made is added to `notes`.

    It raises UnsupportedError for posts that may be right, and that no spot can hold.
    """
    if any(entry.verb is Verb.OTHER_POST for entry in transcript.entries) or len(posts.big_blinds) > 1:
        raise UnsupportedError("it has a straddle or an extra blind")
    if list(posts.small_blinds) not in ([], [seats[-2].number]):
        raise UnsupportedError("its small blind is not the seat before the big blind")

    level = _blinds(seats, transcript, posts, notes)
    if not level.big_blind or level.small_blind > level.big_blind:
        raise UnsupportedError("it has no small and big blind")
    stakes = Stakes(level.small_blind, level.big_blind)
    if _is_small_blind_dead(seats, transcript, posts):
        stakes = stakes._replace(small_blind=_NOTHING, is_small_blind_dead=len(seats) > 2)
        notes.append("nobody posted a small blind, so it is 0")
    return _with_antes(stakes, seats, transcript, posts)


def _due(seat: Seat, blind: Fraction, stakes: Stakes, is_big_blind: bool) -> Paid:
    """What the stakes take from a seat that owes this blind."""
    if is_big_blind and stakes.bb_ante and not stakes.is_ante_first:
        blind = min(blind, seat.chips)
        return Paid(min(stakes.bb_ante, seat.chips - blind), blind)
    ante = min(stakes.ante + (stakes.bb_ante if is_big_blind else _NOTHING), seat.chips)
    return Paid(ante, min(blind, seat.chips - ante))


def payments(seats: Sequence[Seat], stakes: Stakes, posts: Posts, notes: list[str]) -> list[Paid]:
    """What each seat puts in under these stakes, which must be what the hand lists wherever it lists anything."""
    blinds = [_NOTHING] * (len(seats) - 2) + [stakes.small_blind, stakes.big_blind]
    listed_blinds = {**posts.small_blinds, **posts.big_blinds}
    paid = []
    unlisted = []
    for seat, blind in zip(seats, blinds, strict=True):
        due = _due(seat, blind, stakes, is_big_blind=seat is seats[-1])
        for noun, listed, owed in (("an ante", posts.antes, due.ante), ("a blind", listed_blinds, due.blind)):
            if listed.get(seat.number, owed) != owed:
                posted = f"{noun} of {amount_text(listed[seat.number])} from {amount_text(seat.chips)} chips"
                raise InputError(f"{quote(seat.player)} posts {posted}, where {amount_text(owed)} is due")
            if owed and listed and seat.number not in listed:
                unlisted.append(f"{noun} from {quote(seat.player)}")
        paid.append(due)
    if unlisted:
        notes.append(WarningNote(f"the hand does not list {' or '.join(unlisted)}, and each is taken as posted"))
    return paid
