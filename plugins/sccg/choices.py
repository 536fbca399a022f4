"""What each part of a move can name just now, with the reason against those that are not legal."""

from collections.abc import Callable

from referee import Option, Seat, Table
from sccg import eligibility, refusals
from sccg.board import Board
from sccg.card_types import BASIC_ATTACK, Action
from sccg.eligibility import Eligible
from sccg.pool import Pool, pool_of
from sccg.state import Fighter, Options, State

SccgTable = Table[Options]


def roster_size(table: SccgTable) -> int:
    return table.options.field + table.options.reserves


def characters(table: SccgTable) -> list[Option]:
    pool = pool_of(table.cards)
    options = [Option(name, name, aliases=card.aliases) for name, card in pool.characters.items()]
    for name in pool.supers:
        options.append(Option(name, name, f"{name} is a Super, which cannot be picked"))
    return options


def _my_fighters(
    refusal: Callable[[Board, Fighter], str],
) -> Callable[[State, Seat, SccgTable], list[Option]]:
    def options(view: State, seat: Seat, table: SccgTable) -> list[Option]:
        board, player = Board(view, table), view.players[seat]
        aliases, found = board.pool.aliases, []
        for f in player.field:
            found.append(Option(f.character, f.name, refusal(board, f), seat, aliases[f.name]))
        for name in player.reserves:
            found.append(Option(name, name, f"{name} is in reserve", seat))
        return found

    return options


actors = _my_fighters(refusals.of_acting)
attackers = _my_fighters(refusals.of_attacking)
defenders = _my_fighters(refusals.of_defending)
wearers = _my_fighters(refusals.of_unequipping)
transformers = _my_fighters(refusals.of_going_super)
replaceable = _my_fighters(refusals.of_replacing)
recoverers = _my_fighters(refusals.of_recovering)


def reserves(view: State, seat: Seat, table: SccgTable) -> list[Option]:
    cards = table.cards
    return [Option(name, name, aliases=cards[name].aliases) for name in view.players[seat].reserves]


def powers_and_spells(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    return _actions(Board(view, table), seat, who, eligibility.powers_and_spells)


def items(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    return _actions(Board(view, table), seat, who, eligibility.items)


def _actions(
    board: Board, seat: Seat, who: str, eligible: Callable[[Pool, str, str, int], Eligible[Action]]
) -> list[Option]:
    user = board.fighter(seat, who)
    cards, refused = eligible(board.pool, user.name, who, board.state.players[seat].item_points)
    return [
        Option(card.name, card.name, refusals.of_action(board, user, card), None, card.aliases)
        for card in cards
    ] + refused


def attack_targets(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    board = Board(view, table)
    return _targets(board, board.fighter(seat, who), BASIC_ATTACK)


def card_targets(view: State, seat: Seat, table: SccgTable, who: str, card: str) -> list[Option]:
    board = Board(view, table)
    user = board.fighter(seat, who)
    action = board.action(user, card)
    return [] if action.is_area else _targets(board, user, action)


def _targets(board: Board, user: Fighter, action: Action) -> list[Option]:
    """The side that the action is for comes first, so that its reasons are the ones given."""
    allies, enemies = board.allies(user.seat), board.enemies(user.seat)
    return [
        Option(
            target.id,
            target.name,
            refusals.of_target(board, user, action, target),
            target.seat,
            board.pool.aliases[target.name],
            implied=target is user,
        )
        for target in (enemies + allies if action.is_attack else allies + enemies)
    ]


def equipment(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    board = Board(view, table)
    wearer = board.fighter(seat, who)
    cards, refused = eligibility.equipment(board.pool, wearer.name, who)
    free = board.card(wearer).eq - board.slots_used(wearer)
    return [
        Option(it.name, it.name, refusals.of_equipping(board, wearer, it, free), None, it.aliases)
        for it in cards
    ] + refused


def worn(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    names = Board(view, table).fighter(seat, who).equipment
    return [Option(name, name, aliases=table.cards[name].aliases) for name in names]


def speed(view: State, seat: Seat, table: SccgTable, who: str) -> int:
    return Board(view, table).fighter(seat, who).sp


def why_speed(view: State, seat: Seat, table: SccgTable, who: str) -> str:
    fighter = Board(view, table).fighter(seat, who)
    return f"{fighter.name} has {fighter.sp} SP"


def most_boost(view: State, seat: Seat, table: SccgTable, who: str, card: str) -> int:
    board = Board(view, table)
    user = board.fighter(seat, who)
    action = board.action(user, card)
    return user.sp - action.sp if action.boostable else 0


def why_boost(view: State, seat: Seat, table: SccgTable, who: str, card: str) -> str:
    board = Board(view, table)
    action = board.action(board.fighter(seat, who), card)
    if not action.boostable:
        return f"{card} is not boostable"
    price = f" and {card} costs {action.sp}" if action.sp else ""
    return why_speed(view, seat, table, who) + price
