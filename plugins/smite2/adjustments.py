"""What players can change by hand, for a card that the rules do not automate.

Only a card's owner can name it in a hand or a deck, or show it.
"""

from collections.abc import Iterator
from typing import Annotated, get_args

from referee import AnyChange, Between, Change, Move, OneOf, Option, Refusal, Seat, Table
from smite2.action import Action, hp_left
from smite2.card_types import MAX_LEVEL
from smite2.moves import own_units
from smite2.naming import counted
from smite2.pool import pool_of
from smite2.selectors import Keyword, spelt
from smite2.state import SEATS, Building, Options, Unit, other
from smite2.triggers import resolve
from smite2.view import View

_STATS = ("HP", "ATK", Option("max", "max HP"))
_PILES = ("hand", "deck", "discard")


def units(view: View, table: Table[Options]) -> list[Option]:
    return [option for seat in SEATS for option in own_units(view, seat, table)]


def pieces(view: View, table: Table[Options]) -> Iterator[Option]:
    yield from units(view, table)
    for structure in (player.active_structure for player in view.board.players):
        aliases = ("tower", "structure", *table.cards[structure.card].aliases)
        yield Option(structure.id, structure.card, "", structure.owner, aliases)


def players(table: Table[Options]) -> list[Option]:
    return [Option(seat, name) for seat, name in enumerate(table.names)]


def keywords() -> list[Option]:
    return [Option(keyword, spelt(keyword)) for keyword in get_args(Keyword)]


def unit_cards(table: Table[Options]) -> list[Option]:
    cards = pool_of(table.cards).units.values()
    return [Option(card.name, card.name, aliases=card.aliases) for card in cards]


def in_pile(view: View, seat: Seat, pile: str) -> list[Option]:
    own = {"hand": view.own.hand, "deck": view.own.deck}
    cards = own.get(pile, view.board.players[seat].discards)
    return [Option(name, name) for name in dict.fromkeys(cards)]


def lasting_items(view: View) -> Iterator[Option]:
    for item in (item for player in view.board.players for item in player.items):
        yield Option(item.id, item.card, "", item.owner)


AnyUnit = Annotated[int, OneOf(units, missing="{name} is not a unit in play")]
AnyPlayer = Annotated[Seat, OneOf(players)]
Count = Annotated[int, Between(1, 20)]


class SetStat(Move):
    """Change a unit's HP, ATK or max HP, or an active structure's HP: by +N or -N, or to N. 0 HP
    is death."""

    syntax = "{piece} {stat} {change}"
    example = "Thor HP -2"
    piece: Annotated[int, OneOf(pieces, missing="{name} is not a unit or an active structure")]
    stat: Annotated[str, OneOf(_STATS)]
    change: Annotated[Change, AnyChange()]


class SetMeans(Move):
    """Change a player's level, or their budget, which is what they have left to spend."""

    syntax = "{player} {means} {change}"
    example = "bob level +1"
    player: AnyPlayer
    means: Annotated[str, OneOf(["level", "budget"])]
    change: Annotated[Change, AnyChange()]


class SetReadiness(Move):
    """Make a unit stunned, or ready to attack."""

    syntax = "{unit} is {readiness}"
    example = "Thor is stunned"
    unit: AnyUnit
    readiness: Annotated[str, OneOf(["stunned", "ready"])]


class Gain(Move):
    """Give a unit a keyword."""

    syntax = "{unit} gains {keyword}"
    example = "Thor gains taunt"
    unit: AnyUnit
    keyword: Annotated[Keyword, OneOf(keywords)]


class Lose(Move):
    """Take a keyword from a unit."""

    syntax = "{unit} loses {keyword}"
    example = "Thor loses shield"
    unit: AnyUnit
    keyword: Annotated[Keyword, OneOf(keywords)]


class MoveUnit(Move):
    """Send a unit to its owner's hand, deck or discard pile, or to the enemy. It does not die."""

    syntax = "{unit} to {place}"
    example = "Thor to hand"
    unit: AnyUnit
    place: Annotated[str, OneOf([*_PILES, "enemy"])]


class RemoveItem(Move):
    """Discard an item that has stayed in play."""

    syntax = "remove {item}"
    example = "remove War Flag"
    item: Annotated[int, OneOf(lasting_items, missing="{name} is not an item in play")]


class Summon(Move):
    """Put a token, or a copy of any unit, on a player's side."""

    syntax = "{player} summons|summon [{count}] {card}"
    example = "bob summons 2 Militia"
    player: AnyPlayer
    card: Annotated[str, OneOf(unit_cards, missing="{name} is not a unit")]
    count: Count = 1


class Draw(Move):
    """Have a player draw."""

    syntax = "{player} draws|draw [{count}]"
    example = "bob draws 2"
    player: AnyPlayer
    count: Count = 1


class DiscardAtRandom(Move):
    """Discard cards at random from your own hand."""

    syntax = "discard {count} [at] random"
    example = "discard 1 at random"
    count: Count


class MoveCard(Move):
    """Move a card of yours between your hand, the top of your deck, and your discard pile."""

    syntax = "{card} from {pile} to {place}"
    example = "Thor from hand to discard"
    secret = True
    pile: Annotated[str, OneOf(_PILES)]
    card: Annotated[str, OneOf(in_pile, missing="{name} is not there")]
    place: Annotated[str, OneOf(_PILES)]


class Peek(Move):
    """Look at the top of your own deck."""

    syntax = "peek [{count}]"
    example = "peek 2"
    count: Count = 1


class Shuffle(Move):
    """Shuffle your own deck."""

    syntax = example = "shuffle"


class ShowHand(Move):
    """Show your own hand to the room."""

    syntax = "show|reveal [my] hand"
    example = "show hand"


class NewLocation(Move):
    """Turn over your next location."""

    syntax = example = "new location"


ADJUSTMENTS = (
    *(SetStat, SetMeans, SetReadiness, Gain, Lose, MoveUnit, RemoveItem, Summon, Draw),
    *(DiscardAtRandom, MoveCard, Peek, Shuffle, ShowHand, NewLocation),
)


def adjust(action: Action, adjustment: Move) -> None:
    board = action.board
    in_play = {unit.id: unit for unit in board.units()}
    match adjustment:
        case SetStat(piece, stat, change) if piece in in_play:
            _set_stat(action, in_play[piece], stat, change)
        case SetStat(piece, stat, change):
            if stat != "HP":
                raise Refusal("A structure has only HP.")
            standing = (player.active_structure for player in board.players)
            _set_structure(action, next(each for each in standing if each.id == piece), change)
        case SetMeans(seat, means, change):
            _set_means(action, seat, means, change)
        case SetReadiness(unit, readiness):
            in_play[unit].resting = "stunned" if readiness == "stunned" else None
        case Gain(unit, keyword):
            in_play[unit].keywords = tuple(dict.fromkeys([*in_play[unit].keywords, keyword]))
        case Lose(unit, keyword):
            in_play[unit].use_up(keyword)
        case MoveUnit(unit, place):
            _move_unit(action, in_play[unit], place)
        case RemoveItem(number):
            [item] = (
                each for player in board.players for each in player.items if each.id == number
            )
            board.players[item.owner].items.remove(item)
            board.players[item.owner].discards.append(item.card)
        case Summon(seat, card, count):
            for _ in range(count):
                _check_room(action, seat)
                action.add_unit(seat, card)
        case Draw(seat, count):
            action.say(f"{action.names[seat]} {action.draw_extra(seat, count)}.")
        case NewLocation():
            action.turn_over_location(action.turn.seat)
        case _:
            _adjust_own_cards(action, action.turn.seat, adjustment)
    resolve(action)
    able = {unit.id for unit in board.attacker.ready_units()}
    board.attackers = [number for number in board.attackers if number in able]


def _adjust_own_cards(action: Action, seat: Seat, adjustment: Move) -> None:
    piles, turn = action.piles[seat], action.turn
    match adjustment:
        case DiscardAtRandom(count):
            action.say(f"{action.names[seat]} {action.discard(seat, count)}.")
        case MoveCard(pile, card, place):
            _move_card(action, seat, card, pile, place)
            shown = card if "discard" in (pile, place) else "a card"
            action.say(f"{action.names[seat]} moves {shown} from their {pile} to their {place}.")
        case Peek(count):
            top = ", ".join(piles.deck[::-1][:count])
            turn.tell(seat, f"From the top of your deck: {top or 'nothing'}.")
        case Shuffle():
            turn.rng.shuffle(piles.deck)
        case ShowHand():
            action.say(f"{action.names[seat]} holds {counted(piles.hand) or 'nothing'}.")


def _set_stat(action: Action, unit: Unit, stat: str, change: Change) -> None:
    before = action.stats([unit])[unit.id]
    if stat == "HP":
        unit.damage = before.max_hp - change.applied_to(before.hp, before.max_hp)
    elif stat == "ATK":
        unit.extra_atk += change.applied_to(before.atk) - before.atk
    else:
        unit.extra_hp += change.applied_to(before.max_hp) - before.max_hp
    after = action.stats([unit])[unit.id]
    action.say(f"{action.name(unit)}: ATK {after.atk} HP {after.hp}/{after.max_hp}.")


def _set_structure(action: Action, structure: Building, change: Change) -> None:
    action.damage_structure(
        structure, structure.hp - change.applied_to(structure.hp, structure.max_hp)
    )
    if structure.max_hp > 1:
        action.say(f"{action.structure_name(structure)}{hp_left(structure)}.")
    if not structure.hp:
        action.destroy_structure(structure)


def _set_means(action: Action, seat: Seat, means: str, change: Change) -> None:
    player = action.board.players[seat]
    if means == "level":
        player.level = change.applied_to(player.level, MAX_LEVEL)
        player.spent = min(player.spent, player.level)
    else:
        player.spent = player.level - change.applied_to(player.budget)
    action.say(f"{action.names[seat]}: level {player.level}, {player.budget} to spend.")


def _move_unit(action: Action, unit: Unit, place: str) -> None:
    if place == "enemy":
        _check_room(action, other(unit.owner))
        action.hand_over(unit)
        return
    action.board.players[unit.owner].units.remove(unit)
    if unit.card in action.pool.playable:  # A token just vanishes.
        _pile(action, unit.owner, place).append(unit.card)
        action.turn.show_hand(unit.owner)


def _move_card(action: Action, seat: Seat, card: str, pile: str, place: str) -> None:
    cards = _pile(action, seat, pile)
    del cards[max(at for at, each in enumerate(cards) if each == card)]  # The topmost copy.
    _pile(action, seat, place).append(card)
    action.turn.show_hand(seat)


def _pile(action: Action, seat: Seat, name: str) -> list[str]:
    piles, discards = action.piles[seat], action.board.players[seat].discards
    return {"hand": piles.hand, "deck": piles.deck, "discard": discards}[name]


def _check_room(action: Action, seat: Seat) -> None:
    if not action.room_for(seat):
        raise Refusal(f"{action.names[seat]}'s side holds at most {action.options.board} units.")
