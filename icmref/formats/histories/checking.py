"""The one way from a site's transcript to a Hand: its chips must add up, or it is refused."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from icmref.formats.histories import posting
from icmref.formats.histories.hand import Hand, Seat, Stakes
from icmref.formats.histories.replay import Replay
from icmref.formats.histories.transcript import MOST_SEATS, POSTS, Transcript, Verb
from icmref.model.notes import WarningNote
from icmref.model.seats import MAX_SEATS
from icmref.support.errors import InputError, UnsupportedError
from icmref.support.wording import quote

_NO_STAKES = Stakes(Fraction(0), Fraction(0))


def checked(transcript: Transcript, name: str, site: str) -> Hand:
    """The hand that a transcript tells of. A hand of another game keeps its seats, and its betting is not checked."""
    seats = _dealt_in(transcript)
    posts = posting.posts_in(transcript)
    seats = posting.in_acting_order(seats, transcript, posts)
    numbers = [seat.number for seat in seats]
    table = Hand(
        name=name,
        site=site,
        seats=tuple(seats),
        stakes=_NO_STAKES,
        hero=numbers.index(transcript.hero) if transcript.hero in numbers else None,
        progressive=transcript.progressive or Fraction(0),
        tournament=transcript.tournament,
        is_cash=transcript.is_cash,
        notes=(*_on_the_absent(transcript, seats), *_on_the_money(transcript, seats)),
    )
    if transcript.other_game:
        return replace(table, not_a_spot=f"hand {name} is {transcript.other_game}, not no-limit hold'em")
    try:
        return _with_betting(table, transcript, posts)
    except UnsupportedError as obstacle:
        return replace(table, not_a_spot=f"hand {name} is no push/fold spot: {obstacle}")


def _dealt_in(transcript: Transcript) -> list[Seat]:
    """The seats that take part in the hand."""
    if len(transcript.seats) > MOST_SEATS:
        raise InputError(f"it has more than {MOST_SEATS} seats")
    numbers = Counter(seat.number for seat in transcript.seats)
    for number, times in numbers.items():
        if times > 1:
            raise InputError(f"seat {number} is listed {times} times")
    heard = {entry.seat for entry in transcript.entries}
    if not heard <= numbers.keys():
        raise InputError("a player who has no seat posts or acts")

    seats = [seat for seat in transcript.seats if seat.chips or seat.number in heard]
    if transcript.pots and not transcript.other_game:
        seats = [seat for seat in seats if seat.number in heard or _may_be_silent(seat, transcript)]
    if len(seats) < 2:
        raise InputError("it lacks its seats")
    return seats


def _may_be_silent(seat: Seat, transcript: Transcript) -> bool:
    """Whether a seat could be dealt in to a finished hand, and have no line in it.

    That takes blinds that are not listed, and then a walk or a blind that is all in.
    """
    verbs = {entry.verb for entry in transcript.entries}
    if Verb.BIG_BLIND in verbs:
        return False
    level = transcript.level
    return level is None or verbs <= {Verb.FOLD, *POSTS} or seat.chips <= level.big_blind + level.ante


def _with_betting(table: Hand, transcript: Transcript, posts: posting.Posts) -> Hand:
    if len(table.seats) > MAX_SEATS:
        raise UnsupportedError(f"it has more than {MAX_SEATS} seats")
    notes = list(table.notes)
    stakes = posting.stakes_of(table.seats, transcript, posts, notes)
    try:
        paid = posting.payments(table.seats, stakes, posts, notes)
        replay = Replay(table.seats, paid, stakes.big_blind, dead=paid[-1].ante if stakes.bb_ante else Fraction(0))
        for entry in transcript.entries:
            if entry.verb not in POSTS:
                replay.take(entry)
        # What is won at a cash table is net of a rake, which not every site prints.
        replay.check_pots({} if transcript.is_cash else transcript.pots)
    except InputError as error:
        raise InputError(f"its chips do not add up: {error}") from None
    return replace(table, stakes=stakes, actions=tuple(replay.actions), notes=tuple(notes))


def _on_the_absent(transcript: Transcript, dealt_in: Sequence[Seat]) -> Iterator[str]:
    if transcript.absent:
        yield f"not dealt in, and left out: {', '.join(map(quote, transcript.absent))}"
    silent = [quote(seat.player) for seat in transcript.seats if seat not in dealt_in]
    if silent:
        yield WarningNote(f"taken as not dealt in, having neither posted nor acted, and left out: {', '.join(silent)}")


def _on_the_money(transcript: Transcript, seats: Sequence[Seat]) -> Iterator[str]:
    if transcript.is_cash:
        yield WarningNote("the hand is from a cash game, in which stacks are money; its rake is left out")
    if not any(seat.bounty for seat in seats):
        if transcript.is_knockout:
            yield WarningNote("this knockout prints no bounties, so they are left out unless --bounties gives them")
    elif transcript.progressive is None:
        yield "no award shows if the bounties are progressive, so they are paid in full unless --progressive is given"
    elif transcript.progressive:
        yield f"an award in this tournament shows that {transcript.progressive} of a bounty is progressive"
