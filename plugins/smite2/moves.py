"""The moves, and what each of their fields may name."""

from collections.abc import Iterator
from typing import Annotated

from referee import DeckList, Move, OneOf, Option, Seat, SomeOf, Table, plural
from smite2.card_types import Item
from smite2.decks import list_faults, part_faults
from smite2.pool import Pool, pool_of
from smite2.state import Board, Options, Unit, other
from smite2.stats import costs, fitting, keywords_of
from smite2.view import View

_WHY_RESTING = {
    "new": "arrived this turn, so it cannot attack until your next",
    "attacked": "has already attacked this turn",
    "stunned": "is stunned for this turn",
}


def deck_faults(cards: tuple[str, ...], table: Table[Options]) -> Iterator[str]:
    return list_faults(pool_of(table.cards), cards, table.options.copies)


def faults_in_part(cards: tuple[str, ...], table: Table[Options]) -> Iterator[str]:
    return part_faults(pool_of(table.cards), cards, table.options.copies) if cards else iter(())


def cards_in_hand(view: View, seat: Seat, table: Table[Options]) -> Iterator[Option]:
    pool, player = pool_of(table.cards), view.board.players[seat]
    budget = player.budget
    for name, cost in costs(pool, view.board, seat, view.own.hand).items():
        card, refusal = pool.playable[name], ""
        if cost > budget:
            refusal = f"{name} costs {cost}, and you have {budget} to spend at level {player.level}"
        elif not isinstance(card, Item):
            if len(player.units) >= table.options.board:
                refusal = f"Your side is full: it holds {plural(table.options.board, 'unit')}"
        elif name in pool.choices and not _choosable(pool, view.board, seat, name):
            refusal = f"{name} needs {pool.choices[name].whom()}, and there is none"
        yield Option(name, name, refusal, aliases=card.aliases)


def card_targets(view: View, seat: Seat, table: Table[Options], card: str) -> list[Option]:
    pool = pool_of(table.cards)
    allowed = _choosable(pool, view.board, seat, card) if card in pool.choices else []
    if not allowed:
        return []
    refusal = f"{card} needs {pool.choices[card].whom()}"
    return [_option(pool, u, "" if u in allowed else refusal) for u in view.board.units()]


def _choosable(pool: Pool, board: Board, seat: Seat, card: str) -> list[Unit]:
    choice = pool.choices[card]
    friends = [] if choice.to == "chosen-enemy" else board.players[seat].units
    enemies = [] if choice.to == "chosen-friend" else board.players[other(seat)].units
    seen = [unit for unit in enemies if "stealth" not in unit.keywords]
    return fitting(pool, board, friends + seen, choice)


def own_units(view: View, seat: Seat, table: Table[Options]) -> list[Option]:
    pool = pool_of(table.cards)
    return [_option(pool, unit) for unit in view.board.players[seat].units]


def ready_units(view: View, seat: Seat, table: Table[Options]) -> list[Option]:
    pool = pool_of(table.cards)
    return [_option(pool, unit, _why_not_ready(unit)) for unit in view.board.players[seat].units]


def _why_not_ready(unit: Unit) -> str:
    if "cannot-attack" in unit.keywords:
        return f"{unit.card} cannot attack"
    return f"{unit.card} {_WHY_RESTING[unit.resting]}" if unit.resting else ""


def able_to_block(view: View, seat: Seat, table: Table[Options]) -> list[Option]:
    pool = pool_of(table.cards)
    return [
        _option(pool, unit, f"{unit.card} cannot block" if "cannot-block" in unit.keywords else "")
        for unit in view.board.players[seat].units
    ]


def enemy_units(view: View, seat: Seat, table: Table[Options]) -> Iterator[Option]:
    pool = pool_of(table.cards)
    taunters = _taunters(pool, view.board, other(seat))
    for unit in view.board.players[other(seat)].units:
        if "stealth" in unit.keywords:
            yield _option(pool, unit, f"{unit.card} has stealth until it attacks")
        else:
            yield _option(pool, unit, "" if unit in taunters else _why_taunted(taunters))


def _taunters(pool: Pool, board: Board, seat: Seat) -> list[Unit]:
    seen = (unit for unit in board.players[seat].units if "stealth" not in unit.keywords)
    return [unit for unit in seen if "taunt" in keywords_of(pool, board, unit)]


def _why_taunted(taunters: list[Unit]) -> str:
    return f"{taunters[0].card} has taunt, so it must be attacked first" if taunters else ""


def enemy_structures(view: View, seat: Seat, table: Table[Options]) -> Iterator[Option]:
    enemy = view.board.players[other(seat)]
    active = enemy.active_structure
    for structure in enemy.structures:
        name, aliases = structure.card, table.cards[structure.card].aliases
        if structure is active:
            aliases = ("tower", "structure", *aliases)
            why = _why_taunted(_taunters(pool_of(table.cards), view.board, active.owner))
            yield Option(name, name, why, active.owner, aliases, implied=True)
        else:
            why = f"is safe while {active.card} stands" if structure.hp else "has already fallen"
            yield Option(name, name, f"{name} {why}", active.owner, aliases)


def _option(pool: Pool, unit: Unit, refusal: str = "") -> Option:
    aliases = pool.units[unit.card].aliases
    return Option(unit.id, unit.card, refusal, unit.owner, aliases, unit.tag, unit.likeness())


_NO_UNITS = "You have no units in play"
_NOT_YOURS = "You have no {name} in play"
_NOT_THEIRS = "The enemy has no {name} in play"
_NOT_IN_PLAY = "{name} is not a unit in play"


class ChooseDeck(Move):
    """Choose a starter deck or a saved one, or list 40 cards in private."""

    syntax = "deck {cards}"
    example = "deck 20 Nu Wa, 20 The Minotaur"
    secret = True
    cards: Annotated[tuple[str, ...], DeckList(deck_faults)]


class RandomDeck(Move):
    """Take a starter deck at random, or have one dealt around some cards or the match's set."""

    syntax = "deck random [with|around {around}]"
    example = "deck random"
    secret = True
    around: Annotated[tuple[str, ...], DeckList(faults_in_part, partial=True)] = ()


class Keep(Move):
    """Keep your opening hand."""

    syntax = "keep [hand]"
    example = "keep"


class Mulligan(Move):
    """Shuffle your opening hand back and draw five new cards."""

    syntax = "mulligan"
    example = "mulligan"


class Play(Move):
    """Play a card from your hand. A turn's cards together cost at most your level."""

    syntax = "play|cast|summon {card} [on|at {target}]"
    example = "play Nu Wa"
    secret = True
    card: Annotated[str, OneOf(cards_in_hand, missing="{name} is not in your hand")]
    target: Annotated[int | None, OneOf(card_targets, missing=_NOT_IN_PLAY)] = None


class AttackUnit(Move):
    """Attack an enemy unit, which cannot be blocked. After any attack you play no more cards."""

    syntax = ("{attacker} attack|attacks|hit|hits {unit}", "attack {unit} with {attacker}")
    example = "Nu Wa attack The Minotaur"
    attacker: Annotated[int, OneOf(ready_units, missing=_NOT_YOURS)]
    unit: Annotated[int, OneOf(enemy_units, missing=_NOT_THEIRS)]


class AttackStructure(Move):
    """Attack the enemy's active structure with one unit, several or all. It may be blocked."""

    syntax = (
        "{attackers} attack|attacks|hit|hits {structure}",
        "attack {structure} with {attackers}",
    )
    example = "Nu Wa, Clay Soldier attack tower"
    attackers: Annotated[
        tuple[int, ...], SomeOf(ready_units, everything="all", empty=_NO_UNITS, missing=_NOT_YOURS)
    ]
    structure: Annotated[str, OneOf(enemy_structures, missing=_NOT_THEIRS)]


class Block(Move):
    """Shield your structure. Blockers lose HP in its place, in the order that you name them."""

    syntax = ("block [with] {blockers}", "{blockers} block|blocks")
    example = "block The Minotaur, Clay Soldier"
    blockers: Annotated[
        tuple[int, ...],
        SomeOf(able_to_block, everything="all", empty=_NO_UNITS, missing=_NOT_YOURS),
    ]


class NoBlock(Move):
    """Let the attack hit your structure."""

    syntax = ("no block|blocks", "block none")
    example = "no block"


class End(Move):
    """End your turn."""

    syntax = "end|pass [my] [turn]"
    example = "end"


MOVES = (
    ChooseDeck,
    RandomDeck,
    Keep,
    Mulligan,
    Play,
    AttackUnit,
    AttackStructure,
    Block,
    NoBlock,
    End,
)
