"""What each part of a move can name just now, with the reason against those that are not legal."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from referee import Option, Seat, Table
from sccg import refusals
from sccg.board import Board, Pool, pool_of
from sccg.kinds import BASIC_ATTACK, Action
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


def _names(board: Board, fighter: Fighter) -> Sequence[str]:
    """A Super still answers to the name of its character."""
    aliases = board.pool.forms[fighter.name].aliases
    return aliases if fighter.name == fighter.character else (fighter.character, *aliases)


def _my_fighters(
    refusal: Callable[[Board, Fighter], str],
) -> Callable[[State, Seat, SccgTable], list[Option]]:
    def options(view: State, seat: Seat, table: SccgTable) -> list[Option]:
        board, player = Board(view, table), view.players[seat]
        fielded = [
            Option(one.character, one.name, refusal(board, one), seat, _names(board, one))
            for one in player.field
        ]
        return fielded + [
            Option(name, name, f"{name} is in reserve", seat) for name in player.reserves
        ]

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
    board = Board(view, table)
    user = board.fighter(seat, who)
    usable = _actions(board, user, [*board.card(user).powers, *board.pool.spells.values()])
    return usable + _powers_of_others(board.pool, user.name)


def items(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    board = Board(view, table)
    return _actions(board, board.fighter(seat, who), board.pool.items.values())


def _actions(board: Board, user: Fighter, actions: Iterable[Action]) -> list[Option]:
    return [
        Option(
            action.name, action.name, refusals.of_action(board, user, action), None, action.aliases
        )
        for action in actions
    ]


@lru_cache(maxsize=1024)
def _powers_of_others(pool: Pool, form: str) -> list[Option]:
    """Powers are not cards, so the referee would take someone else's for conversation."""
    return [
        Option(name, name, f"{name} is a power of {owner}, not of {form}")
        for owner, powers in pool.powers.items()
        for name in powers
        if name not in pool.powers[form]
    ]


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
            _names(board, target),
            implied=target is user,
        )
        for target in (enemies + allies if action.is_attack else allies + enemies)
    ]


def equipment(view: State, seat: Seat, table: SccgTable, who: str) -> list[Option]:
    board = Board(view, table)
    wearer = board.fighter(seat, who)
    free_slots = board.card(wearer).eq - board.slots_used(wearer)
    return [
        Option(
            name, name, refusals.of_equipping(board, wearer, card, free_slots), None, card.aliases
        )
        for name, card in board.pool.equipment.items()
    ]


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
