"""Random hands played out by pokerkit, and written down as each site would. No line is from a real file."""

import json
import random
import warnings
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import pokerkit
from pokerkit import Automation

# Names that look like other things, or start with another's.
NAMES = ["Ada", "Ada B", "bo: folds", "李 (x)", "[c]y", "calls", "7", "Seat", "Di, 2"]
SMALL_BLIND, BIG_BLIND = 500, 1000
POSTS = ("ante", "small blind", "big blind")
_DEALING = (Automation.HOLE_DEALING, Automation.CARD_BURNING, Automation.BOARD_DEALING)
_AUTOMATIC = tuple(each for each in Automation if each not in _DEALING)
_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


class Move(NamedTuple):
    """`added` and `total` are chips on this street. `by` is the size of a raise."""

    street: int
    player: int
    verb: str
    added: int = 0
    total: int = 0
    by: int = 0
    is_all_in: bool = False


@dataclass
class Played:
    """Players are in pokerkit's order, from the button's left, and the first is the hero."""

    names: list
    stacks: list
    numbers: list
    ante: int
    bb_ante: int
    cards: list
    moves: list = field(default_factory=list)
    won: dict = field(default_factory=dict)

    @property
    def acting_order(self):
        return [1, 0] if len(self.names) == 2 else [*range(2, len(self.names)), 0, 1]

    @property
    def by_seat(self):
        return sorted(zip(self.numbers, self.names, self.stacks, strict=True))


def play(seed):
    rng = random.Random(seed)
    count = rng.randint(2, 9)
    ante, bb_ante = rng.choice([(0, 0), (100, 0), (0, 1000)])
    # pokerkit lowers the price of a call where the big blind is short, and no site does. So that seat can post.
    stacks = [rng.choice([rng.randint(700, 4000), rng.randint(4000, 2_000_000)]) for _ in range(count)]
    stacks[0 if count == 2 else 1] += 2000
    numbers = sorted(rng.sample(range(1, 11), count))
    turn = rng.randrange(count)
    deck = rng.sample(_CARDS, len(_CARDS))
    cards = [deck.pop() + deck.pop() for _ in range(count)]
    hand = Played(rng.sample(NAMES, count), stacks, numbers[turn:] + numbers[:turn], ante, bb_ante, cards)
    state = pokerkit.NoLimitTexasHoldem.create_state(
        _AUTOMATIC, not bb_ante, {1: bb_ante} if bb_ante else ante, (SMALL_BLIND, BIG_BLIND), BIG_BLIND, stacks, count
    )
    for post in state.operations:
        if isinstance(post, pokerkit.AntePosting):
            hand.moves.append(Move(0, post.player_index, "ante", post.amount))
    blinds = [post for post in state.operations if isinstance(post, pokerkit.BlindOrStraddlePosting)]
    for post, verb in zip(sorted(blinds, key=lambda post: post.amount), POSTS[1:], strict=True):
        hand.moves.append(Move(0, post.player_index, verb, post.amount))
    with warnings.catch_warnings(action="ignore"):
        for player, held in enumerate(cards):
            state.deal_hole(held, player)
        while state.status:
            if state.actor_index is not None:
                hand.moves.append(_move(state, rng))
            else:
                state.burn_card("??")
                state.deal_board("".join(deck.pop() for _ in range(state.board_dealing_count)))
    # What each takes from the middle, with any bet that nobody called.
    put_in = [sum(move.added for move in hand.moves if move.player == player) for player in range(count)]
    hand.won = {player: state.stacks[player] - stacks[player] + put_in[player] for player in range(count)}
    hand.won = {player: chips for player, chips in hand.won.items() if chips}
    return hand


def _move(state, rng):
    player, street = state.actor_index, state.street_index
    before, level, behind = state.bets[player], max(state.bets), state.stacks[player]
    draw = rng.random()
    if draw < 0.45 and level > before:
        state.fold()
        return Move(street, player, "fold")
    if draw > 0.75 and state.can_complete_bet_or_raise_to():
        least, most = state.min_completion_betting_or_raising_to_amount, before + behind
        total = rng.choice([least, min(most, 3 * least), most])
        state.complete_bet_or_raise_to(total)
        return Move(street, player, "raise" if level else "bet", total - before, total, total - level, total == most)
    added = state.check_or_call().amount
    return Move(street, player, "call" if added else "check", added, before + added, 0, added == behind)


def _lines(hand, phrases, number, new_street, dealt, all_in=""):
    """The posts and actions. `phrases` has each verb's line, and `number` writes an amount."""
    lines = []
    street = None
    for move in hand.moves:
        if move.verb not in POSTS and move.street != street:
            lines.append(dealt if street is None else new_street.format(("FLOP", "TURN", "RIVER")[move.street - 1]))
            street = move.street
        sums = {key: number(getattr(move, key)) for key in ("added", "total", "by")}
        lines.append(
            phrases[move.verb].format(name=hand.names[move.player], **sums) + (all_in if move.is_all_in else "")
        )
    return lines


def _phrases(name, amount, raises, ante="posts ante", blind="posts"):
    """Each verb's line, from how a site writes a name and an amount."""
    words = {"ante": ante, "small blind": f"{blind} small blind", "big blind": f"{blind} big blind"}
    words |= {"call": "calls", "bet": "bets"}
    phrases = {verb: f"{name} {word} {amount}" for verb, word in words.items()}
    return phrases | {"fold": f"{name} folds", "check": f"{name} checks", "raise": f"{name} raises {raises}"}


def _hero(hand, between=" "):
    return f"Dealt to {hand.names[0]} [{hand.cards[0][:2]}{between}{hand.cards[0][2:]}]"


def _stars_layout(hand, header, number):
    phrases = _phrases("{name}:", "{added}", "{by} to {total}", ante="posts the ante")
    return [
        header,
        f"Table '9 1' 10-max Seat #{hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ({number(chips)} in chips)" for seat, name, chips in hand.by_seat),
        *_lines(hand, phrases, number, "*** {} *** [2c]", f"*** HOLE CARDS ***\n{_hero(hand)}", " and is all-in"),
        f'{hand.names[1]} said, "{hand.names[0]}: calls 5"',
        *(f"{hand.names[player]} collected {number(chips)} from pot" for player, chips in hand.won.items()),
        "*** SUMMARY ***",
        f"Total pot {number(sum(hand.won.values()))} | Rake 0",
        f"Seat {hand.numbers[0]}: {hand.names[0]} collected (1)",
    ]


def pokerstars(hand):
    return _stars_layout(
        hand, "PokerStars Hand #5: Tournament #9, $1+$1 Hold'em No Limit - Level I (500/1000) - 2025", str
    )


def ggpoker(hand):
    header = "Poker Hand #5: Tournament #9, Omaha Fans' Cup Hold'em No Limit - Level9(600/1,200) - 2025/01/02"
    return _stars_layout(hand, header, "{:,}".format)


def winamax(hand):
    phrases = _phrases("{name}", "{added}", "{by} to {total}")
    return [
        'Winamax Poker - Tournament "Owl" buyIn: 1€ level: 2 - HandId: #5 - Holdem no limit (500/1000) - 2025/01/02',
        f"Table: 'Owl(9)#1' 10-max (real money) Seat #{hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ({chips})" for seat, name, chips in hand.by_seat),
        "*** ANTE/BLINDS ***",
        *_lines(hand, phrases, str, "*** {} *** [2c]", f"{_hero(hand)}\n*** PRE-FLOP ***", " and is all-in"),
        *(f"{hand.names[player]} collected {chips} from pot" for player, chips in hand.won.items()),
    ]


def poker888(hand):
    def number(chips):
        return f"{chips:,}\xa0$".replace(",", ".")

    dealt = f"** Dealing down cards **\n{_hero(hand, ', ')}"
    return [
        "#Game No : 5",
        "***** 888poker Hand History for Game 5 *****",
        "500 $/1.000 $ Blinds No Limit Holdem - *** 02 01 2025",
        "Tournament #9 1 $ - Table #1 (Real Money)",
        f"Seat {hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ( {number(chips)} )" for seat, name, chips in hand.by_seat),
        *_lines(hand, _phrases("{name}", "[{added}]", "[{added}]"), number, "** Dealing {} ** [ 2c ]", dealt),
        "** Summary **",
        *(f"{hand.names[player]} collected [ {number(chips)} ]" for player, chips in hand.won.items()),
    ]


def partypoker(hand):
    dealt = f"** Dealing down cards **\n{_hero(hand, ', ')}"
    return [
        "***** Hand History For Game 5 *****",
        "500/1000 Tourney Texas Holdem Game Table (NL) (MTT Tournament #9) (Buyin $1.0) - Thu Jan 02",
        f"Table (9) Table #1 (Real Money) -- Seat {hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ({chips})" for seat, name, chips in reversed(hand.by_seat)),
        *_lines(hand, _phrases("{name}", "({added})", "{added} to {total}"), str, "** Dealing {} ** : [ 2c ]", dealt),
    ]


def old_partypoker(hand):
    phrases = _phrases("{name}", "[{added}]", "[{added}]") | {"small blind": "", "big blind": ""}
    number = "{:,}".format
    return [
        "***** Hand History for Game 5 *****",
        "NL Texas Hold'em $1 USD Buy-in Trny:9 Level:1  Blinds(400/800) - Thursday, January 02",
        f"Seat {hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ( {chips:,} )" for seat, name, chips in hand.by_seat),
        "Blinds(500/1,000)",
        *_lines(hand, phrases, number, "** Dealing {} ** [ 2c ]", f"** Dealing down cards **\n{_hero(hand)}"),
        *(f"{hand.names[player]} wins {chips:,} chips" for player, chips in hand.won.items()),
    ]


def wpn(hand):
    phrases = _phrases("{name}", "{added}", "{added} to {total}", blind="posts the")
    return [
        "Game Hand #5 - Tournament #9 - Holdem(No Limit) - Level 2 (500.00/1000.00)- 2025/01/02",
        f"Table '1' 10-max Seat #{hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ({chips:.2f})" for seat, name, chips in hand.by_seat),
        *_lines(hand, phrases, "{:.2f}".format, "*** {} *** [2c]", _hero(hand), " and is all-in"),
        f"*** SUMMARY ***\nTotal pot {sum(hand.won.values()):.2f}",
    ]


def old_wpn(hand):
    phrases = _phrases("Player {name}", "({added})", "({added})", ante="ante", blind="has")
    held = (hand.cards[0][:2], hand.cards[0][2:])
    dealt = "\n".join(f"Player {hand.names[0]} received card: [{card.replace('T', '10')}]" for card in held)
    return [
        "Game ID: 5 500/1000 Owl, Table 1 (Hold'em)",
        f"Seat {hand.numbers[-1]} is the button",
        *(f"Seat {seat}: {name} ({chips})." for seat, name, chips in hand.by_seat),
        *_lines(hand, phrases, str, "*** {} ***: [2c]", dealt),
        f"------ Summary ------\nPot: {sum(hand.won.values())}",
    ]


def ipoker(hand):
    types = {"fold": 0, "small blind": 1, "big blind": 2, "call": 3, "check": 4, "bet": 5, "ante": 15, "raise": 23}
    names = [quoteattr(name) for name in hand.names]
    rounds = {}
    for order, move in enumerate(hand.moves):
        chips = move.total if move.verb == "raise" else move.added
        action = f'<action no="{order}" player={names[move.player]} type="{types[move.verb]}" sum="{chips:,}"/>'
        rounds.setdefault(0 if move.verb in POSTS else move.street + 1, []).insert(0, action)
    pocket = " ".join(hand.cards[0][at + 1].upper() + hand.cards[0][at].replace("T", "10") for at in (0, 2))
    rounds[0].append(f'<cards type="Pocket" player={names[0]}>{pocket}</cards>')
    return [
        '<?xml version="1.0" encoding="utf-8"?>\n<session sessioncode="9"><general><gametype>Holdem NL</gametype>',
        f"<nickname>{hand.names[0]}</nickname><tournamentname>Owl</tournamentname></general>",
        '<game gamecode="5"><general><players>',
        *(
            f'<player seat="{seat}" name={names[player]} chips="{hand.stacks[player]:,}" '
            f'dealer="{int(seat == hand.numbers[-1])}" win="{hand.won.get(player, 0)}"/>'
            for player, seat in enumerate(hand.numbers)
        ),
        "</players></general>",
        *(f'<round no="{number}">{"".join(actions)}</round>' for number, actions in rounds.items()),
        "</game></session>",
    ]


def ohh(hand):
    words = {"ante": "Post Ante", "small blind": "Post SB", "big blind": "Post BB"}
    rounds = {0: [{"player_id": 0, "action": "Dealt Cards", "cards": [hand.cards[0][:2], hand.cards[0][2:]]}]}
    for move in hand.moves:
        action = {"player_id": move.player, "action": words.get(move.verb, move.verb.title()), "amount": move.added}
        rounds.setdefault(move.street, []).append(action | {"is_allin": move.is_all_in})
    players = zip(hand.numbers, hand.names, hand.stacks, strict=True)
    document = {
        "game_number": "5",
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL"},
        "dealer_seat": hand.numbers[-1],
        "hero_player_id": 0,
        "players": [
            {"id": player, "seat": seat, "name": name, "starting_stack": chips}
            for player, (seat, name, chips) in enumerate(players)
        ],
        "rounds": [
            {"street": ("Preflop", "Flop", "Turn", "River")[at], "actions": each} for at, each in rounds.items()
        ],
        "pots": [{"amount": sum(hand.won.values())}],
    }
    return [json.dumps({"ohh": document}, indent=1)]


def phh(hand):
    rest = [0] * (len(hand.names) - 2)
    actions = [f"d dh p1 {hand.cards[0]}", "d dh p2 ????"]
    street = 0
    for move in hand.moves:
        if move.street != street:
            actions.append("d db 2c")
            street = move.street
        if move.verb not in POSTS:
            word = {"fold": "f", "call": "cc", "check": "cc"}.get(move.verb, f"cbr {move.total}")
            actions.append(f"p{move.player + 1} {word}  # a comment")
    keys = {
        "variant": "NT",
        "antes": [0, hand.bb_ante, *rest] if hand.bb_ante else [hand.ante] * len(hand.names),
        "blinds_or_straddles": [SMALL_BLIND, BIG_BLIND, *rest],
        "starting_stacks": hand.stacks,
        "players": hand.names,
        "actions": actions,
    }
    return ["[5]", *(f"{key} = {json.dumps(value)}" for key, value in keys.items())]


WRITERS = [pokerstars, ggpoker, winamax, poker888, partypoker, old_partypoker, wpn, old_wpn, ipoker, ohh, phh]


def written(writer, hand):
    return "\n".join(writer(hand)) + "\n"
