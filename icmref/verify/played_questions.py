"""Which decisions of a history are to be judged, and at what table. Nothing is solved here."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction

from icmref.formats.flags import SpotFlags
from icmref.formats.histories.hand import Hand, Refusal
from icmref.formats.histories.openings import HERO
from icmref.formats.played import History
from icmref.formats.sheet import Sheet
from icmref.model.notes import WarningNote
from icmref.model.units import InUnit, in_unit
from icmref.support.errors import InputError
from icmref.support.wording import counted, printable, quote
from icmref.verify.case import Case
from icmref.verify.played_games import Moment, moments
from icmref.verify.played_values import PlayedQuestion
from icmref.verify.played_verdict import PassedOver, Reason

# In big blinds. Much deeper, a game of all-ins and folds says little about a real hand.
MAX_STACK = 20
# The flags of a spot that bear on a played hand. The history gives the rest.
_FLAGS = {"model", "depth", "every_hand", "other_stacks", "card_removal", "max_all_in", "odd_chip", "decision"}
# A message names this many tournaments.
_LISTED = 3


@dataclass
class _Tournament:
    """What a history shows of one tournament: the greatest total of chips at the table, and the most seats with it.

    No smaller total can be all the chips in play.
    """

    chips: Fraction
    seats: int
    chips_vary: bool = False

    def add(self, hand: Hand) -> None:
        chips = _chips(hand)
        self.chips_vary = self.chips_vary or chips != self.chips
        if (chips, len(hand.seats)) > (self.chips, self.seats):
            self.chips = chips
            self.seats = len(hand.seats)


@dataclass
class Survey:
    """A first look through the hands: how many there are, and of which tournaments. None stands for an unnamed one."""

    hands: int = 0
    tournaments: dict[str | None, _Tournament] = field(default_factory=dict)

    @classmethod
    def of(cls, history: History) -> "Survey":
        survey = cls()
        for sheet in history():
            survey.hands += 1
            if isinstance(sheet, Sheet) and sheet.hand and not sheet.hand.is_cash:
                hand = sheet.hand
                survey.tournaments.setdefault(hand.tournament, _Tournament(_chips(hand), len(hand.seats))).add(hand)
        return survey

    def once_seated(self, hand: Hand) -> int:
        """The most players who sat with this very total of chips. Those who are missing have gone out at this table."""
        known = self.tournaments.get(hand.tournament)
        if hand.tournament is None or known is None or known.chips != _chips(hand):
            return len(hand.seats)
        return known.seats

    def warnings(self, has_a_field: bool) -> Iterator[str]:
        """What casts doubt on one list of payouts, and one field, for all of these hands."""
        names = [name for name in self.tournaments if name is not None]
        if len(self.tournaments) > 1:
            listed = ", ".join(map(quote, names[:_LISTED])) + (", ..." if len(self.tournaments) > _LISTED else "")
            given = "payouts and field" if has_a_field else "payouts"
            yield WarningNote(
                f"these hands are from {counted(len(self.tournaments), 'tournament')} ({listed}), "
                f"and the same {given} are used for all"
            )
        if not has_a_field and any(each.chips_vary for each in self.tournaments.values()):
            yield WarningNote(
                "the chips at the table change from hand to hand, so there seem to be other tables; "
                "give --field and --average, or --other-stacks"
            )


def _chips(hand: Hand) -> Fraction:
    return sum((seat.chips for seat in hand.seats), Fraction(0))


def _refuse_idle_flags(case: Case, hands: int) -> None:
    if case.spot_flags.levels is not None and hands > 1:
        raise InputError("--levels gives the blinds after one hand, and this history has more; choose one with --pick")
    idle = [name for name in case.spot_flags.given() if name not in (*_FLAGS, "levels")]
    if idle:
        flag = idle[0].replace("_", "-")
        raise InputError(f"a played hand is judged with its own stakes and bets, so it takes no --{flag}")
    if case.exact:
        raise InputError("played hands are solved by the engine, so they take no --exact")


class Questions:
    """Turns each hand of a case into the questions that it raises."""

    def __init__(self, case: Case, survey: Survey) -> None:
        _refuse_idle_flags(case, survey.hands)
        self._case = case
        self._survey = survey
        self._flags: SpotFlags = replace(case.spot_flags, decision=None, other_stacks=None)
        # Read once, since they may come from a file.
        self._others = case.spot_flags.over_table(Sheet(()), case.decimal)
        self._allowed = float(case.margin(claims_are_percent=False) or 0)
        limit = case.number(case.max_stack, "--max-stack")
        self.max_stack = Fraction(MAX_STACK) if limit is None else limit

    def _seat(self, hand: Hand) -> int | None:
        """The seat of the hero, or of the player whom --decision names."""
        name = (self._case.spot_flags.decision or HERO).strip()
        if name.lower() == HERO:
            return hand.hero
        players = [seat.player.casefold() for seat in hand.seats]
        return players.index(name.casefold()) if players.count(name.casefold()) == 1 else None

    def _table(self, sheet: Sheet) -> InUnit:
        """The hand's spot before any action, in the unit that is asked for."""
        sheet = replace(sheet, hand=None, source=None)
        if self._others.other_stacks:
            sheet = replace(sheet, other_stacks=self._others.other_stacks, source_notes=self._others.source_notes)
        return in_unit(self._flags.over(sheet, self._case.decimal), self._case.spot_unit)

    def _of_moment(self, sheet: Sheet, hand: Hand, moment: Moment) -> PlayedQuestion | PassedOver:
        def passed_over(reason: Reason, detail: str = "") -> PassedOver:
            return PassedOver(hand.name, hand.source, reason, detail)

        cards = hand.seats[moment.action.seat].cards
        if moment.effective_stack(hand) > self.max_stack:
            return passed_over(Reason.TOO_DEEP)
        if not moment.is_all_in_or_fold:
            return passed_over(Reason.NOT_ALL_IN)
        if cards is None:
            return passed_over(Reason.NO_CARDS)
        try:
            table = self._table(sheet)
        except InputError as error:
            return passed_over(Reason.NO_SPOT, str(error))

        spot = table.spot
        paid = max((place for place, prize in enumerate(spot.payouts, 1) if prize), default=0)
        if hand.is_cash and paid:
            return passed_over(Reason.CASH_GAME)
        if not spot.other_stacks and paid > self._survey.once_seated(hand):
            return passed_over(Reason.NO_FIELD, f"{paid:,} places are paid and {len(hand.seats)} players are seated")
        return PlayedQuestion(hand, moment, table, cards, self._allowed, self._case.seed)

    def of(self, sheet: Sheet | Refusal) -> list[PlayedQuestion | PassedOver]:
        """An entry for each of the player's decisions in this hand, or one for the hand if it has none."""
        if isinstance(sheet, Refusal):
            return [PassedOver(sheet.name, sheet.source, Reason.BAD_HAND, sheet.reason)]
        hand = sheet.hand
        assert hand is not None
        if hand.not_a_spot:
            return [PassedOver(hand.name, hand.source, Reason.OTHER_GAME, hand.not_a_spot)]
        seat = self._seat(hand)
        if seat is None:
            return [PassedOver(hand.name, hand.source, Reason.NO_HERO)]
        found = [self._of_moment(sheet, hand, moment) for moment in moments(hand, seat)]
        return found or [PassedOver(hand.name, hand.source, Reason.NO_DECISION)]

    def first(self, history: History) -> PlayedQuestion | None:
        """The first question. If there is none, and the input is to blame, that is an error."""
        obstacles: dict[Reason, PassedOver] = {}
        for sheet in history():
            for entry in self.of(sheet):
                if isinstance(entry, PlayedQuestion):
                    return entry
                obstacles.setdefault(entry.reason, entry)
        if Reason.NO_SPOT in obstacles:
            raise InputError(obstacles[Reason.NO_SPOT].detail)
        if Reason.NO_FIELD in obstacles:
            raise InputError(
                f"{obstacles[Reason.NO_FIELD].detail}; give the field with --field and --average, or --other-stacks. "
                "If nobody else is left, give only the prizes that are still to win"
            )
        if obstacles.keys() == {Reason.BAD_HAND}:
            unread = obstacles[Reason.BAD_HAND]
            raise InputError(f"{printable(unread.source)}: {unread.detail}" if unread.source else unread.detail)
        return None
