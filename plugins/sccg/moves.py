"""The moves as players type them, and what each field may name, with the reason if it may not."""

from collections.abc import Callable
from typing import Annotated

from referee import Between, Move, OneOf, Option, Seat, SomeOf, Table
from sccg import eligibility, refusals
from sccg.board import Board
from sccg.card_types import BASIC_ATTACK, Action
from sccg.eligibility import Eligible
from sccg.pool import Pool, pool_of
from sccg.state import Fighter, FighterId, Options, State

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
        aliases = board.pool.aliases
        return [
            Option(one.character, one.name, refusal(board, one), seat, aliases[one.name])
            for one in player.field
        ] + [Option(name, name, f"{name} is in reserve", seat) for name in player.reserves]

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
    # The side that the action is for comes first, so that its reasons are the ones given.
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


_NOT_YOURS = "{name} is not one of your characters"
_NOT_FIELDED = "{name} is not on the field"

_RECOVERABLE = (Option("hp", "hp", aliases=["health"]), Option("mp", "mp", aliases=["magic"]))

_Actor = Annotated[str, OneOf(actors, missing=_NOT_YOURS)]
_CardTarget = Annotated[FighterId | None, OneOf(card_targets, missing=_NOT_FIELDED)]


class Pick(Move):
    """Choose your characters: those for the field first, then the reserves."""

    syntax = "pick|picks {roster}"
    example = "pick Sonic, Tails, Amy, Shadow, Rouge"
    roster: Annotated[
        tuple[str, ...],
        SomeOf(
            characters,
            least=roster_size,
            most=roster_size,
            missing="{name} is not a character",
            saved_as="roster",
        ),
    ]


class PickRandom(Move):
    """Have your characters chosen at random."""

    syntax = "pick|picks [at] random|randomly"
    example = "pick random"


class Attack(Move):
    """Deal damage equal to AP. Each SP spent as a boost adds 1."""

    syntax = (
        "{who} attack|attacks|hit|hits {target} [boost|with-boost|+ {boost}] [sp]",
        "attack {target} with {who} [boost|+ {boost}]",
    )
    example = "Sonic attack Knuckles boost 5"
    who: Annotated[str, OneOf(attackers, missing=_NOT_YOURS)]
    target: Annotated[FighterId, OneOf(attack_targets, missing=_NOT_FIELDED)]
    boost: Annotated[int, Between(0, speed, why=why_speed)] = 0


class SpeedDefend(Move):
    """Spend SP: until your next turn only faster enemies reach, and each hit is that much less."""

    syntax = (
        "{who} speed-defend|speed-defends|speed-defense|speed-defence|defend|defends"
        " [for|with] {points} [sp]"
    )
    example = "Knuckles speed-defend 9"
    who: Annotated[str, OneOf(defenders, missing=_NOT_YOURS)]
    points: Annotated[int, Between(1, speed, why=why_speed)]


class Cast(Move):
    """Use one of a character's own powers, or a chaotic spell."""

    syntax = "{who} cast|casts|use|uses {card} [on|at {target}] [boost|+ {boost}]"
    example = "Shadow cast Lazor on Amy"
    who: _Actor
    card: Annotated[
        str, OneOf(powers_and_spells, missing="{name} is not a power, a spell or an item")
    ]
    target: _CardTarget = None
    boost: Annotated[int, Between(0, most_boost, why=why_boost)] = 0


class Use(Move):
    """Use a standard item. Each works once per player."""

    syntax = "{who} use|uses|cast|casts {card} [on|at {target}]"
    example = "Sonic use Rewind"
    who: _Actor
    card: Annotated[str, OneOf(items, missing="{name} is not an item")]
    target: _CardTarget = None


class Equip(Move):
    """Put on a piece of equipment. Each works once per player."""

    syntax = "{who} equip|equips {card}"
    example = "Sonic equip Power Gloves"
    who: _Actor
    card: Annotated[str, OneOf(equipment, missing="{name} is not equipment")]


class Unequip(Move):
    """Take off a piece of equipment, which is then gone."""

    syntax = "{who} unequip|unequips|de-equip|de-equips|remove|removes {card}"
    example = "Sonic unequip Power Gloves"
    who: Annotated[str, OneOf(wearers, missing=_NOT_YOURS)]
    card: Annotated[str, OneOf(worn, missing="That character is not wearing {name}")]


class GoSuper(Move):
    """Transform a character into its Super, with full stats. It takes two moves."""

    syntax = ("{who} [go|goes|turn|turns] super", "{who} transform|transforms")
    example = "Sonic super"
    who: Annotated[str, OneOf(transformers, missing=_NOT_YOURS)]


class Replace(Move):
    """Bring in a reserve for a dead character, who can then never be revived."""

    syntax = "replace {who} [with|by {reserve}]"
    example = "replace Knuckles with Rouge"
    who: Annotated[str, OneOf(replaceable, missing=_NOT_YOURS)]
    reserve: Annotated[str, OneOf(reserves, missing="{name} is not in your reserve")] = ""


class Recover(Move):
    """While no enemy is on the field, regain 5 HP or 5 MP."""

    syntax = "{who} recover|recovers {stat}"
    example = "Sonic recover hp"
    who: Annotated[str, OneOf(recoverers, missing=_NOT_YOURS)]
    stat: Annotated[str, OneOf(_RECOVERABLE)]


class Pass(Move):
    """Give up one move."""

    syntax = "pass [move]"
    example = "pass"


class End(Move):
    """Give up the rest of your turn."""

    syntax = ("end [my] [turn]", "pass [my] turn")
    example = "end"


PICKS = (PickRandom, Pick)
OPENINGS = (Equip, SpeedDefend, Cast)
PLAYS = (Attack, Cast, Use, SpeedDefend, Equip, Unequip, GoSuper, Replace, Recover, Pass, End)
