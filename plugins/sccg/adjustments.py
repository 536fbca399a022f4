"""What players can change by hand, for a card that the rules do not automate."""

from collections.abc import Iterator
from typing import Annotated

from referee import AnyChange, Change, Move, OneOf, Option, Refusal, Turn
from sccg import health, turns
from sccg.board import Board
from sccg.effects import Poison
from sccg.health import Telling
from sccg.moves import SccgTable
from sccg.pool import pool_of
from sccg.state import Fighter, FighterId, State

_STATS = ("HP", "MP", "AP", "SP", "defence", "paralysis", "poison")


def fighters(view: State, table: SccgTable) -> Iterator[Option]:
    board = Board(view, table)
    for one in board.everyone():
        yield Option(one.id, one.name, "", one.seat, board.pool.aliases[one.name])


def stats() -> list[Option]:
    return [Option(stat, stat, aliases=("defense",) * (stat == "defence")) for stat in _STATS]


def players(view: State, table: SccgTable) -> Iterator[Option]:
    for seat, name in enumerate(table.names):
        yield Option(seat, name, "" if view.players[seat].is_in else f"{name} is out")


def equipment(table: SccgTable) -> list[Option]:
    cards = pool_of(table.cards).equipment.values()
    return [Option(card.name, card.name, aliases=card.aliases) for card in cards]


def worn(view: State, table: SccgTable, who: FighterId) -> list[Option]:
    return [Option(name, name) for name in Board(view, table).fighter(*who).equipment]


def reserves(view: State, who: FighterId) -> list[Option]:
    return [Option(name, name) for name in view.players[who[0]].reserves]


Who = Annotated[FighterId, OneOf(fighters, missing="{name} is not on the field")]


class SetStat(Move):
    """Change HP, MP, AP, SP, defence, paralysis or poison, by +N or -N, or to N. SP only goes
    down. 0 HP is death, and HP revives."""

    syntax = "{who} {stat} {change}"
    example = "Knuckles HP -4"
    who: Who
    stat: Annotated[str, OneOf(stats)]
    change: Annotated[Change, AnyChange()]


class SetItemPoints(Move):
    """Change a player's item points."""

    syntax = "{player} items {change}"
    example = "bob items +1"
    player: Annotated[int, OneOf(players)]
    change: Annotated[Change, AnyChange()]


class SetMoves(Move):
    """Change the moves that are left in this turn."""

    syntax = "moves {change}"
    example = "moves +1"
    change: Annotated[Change, AnyChange()]


class Cleanse(Move):
    """End a character's defence, paralysis, poison, shields, charges and changes to AP."""

    syntax = ("cleanse {who}", "{who} cleansed")
    example = "cleanse Amy"
    who: Who


class Wear(Move):
    """Put equipment on a character, whatever its slots."""

    syntax = "{who} wears|equip {card}"
    example = "Amy wears Power Gloves"
    who: Who
    card: Annotated[str, OneOf(equipment, missing="{name} is not equipment")]


class Lose(Move):
    """Take equipment off a character."""

    syntax = "{who} loses|unequip {card}"
    example = "Amy loses Power Gloves"
    who: Who
    card: Annotated[str, OneOf(worn, missing="{name} is not worn there")]


class Swap(Move):
    """Bring a reserve on in a character's place. One that lives goes to the reserve, healed."""

    syntax = "swap {who} for|with {reserve}"
    example = "swap Amy for Cream"
    who: Who
    reserve: Annotated[str, OneOf(reserves, missing="{name} is not in that reserve")]


ADJUSTMENTS = (SetStat, SetItemPoints, SetMoves, Cleanse, Wear, Lose, Swap)


def adjust(board: Board, adjustment: Move, turn: Turn) -> None:
    state = board.state
    match adjustment:
        case SetStat(who, "HP", change):
            fighter = board.fighter(*who)
            _set_hp(board, fighter, change.applied_to(fighter.hp, board.max_hp(fighter)), turn)
        case SetStat(who, stat, change):
            fighter = board.fighter(*who)
            turn.say(f"{board.title(fighter)}: {_set_stat(board, fighter, stat, change)}.")
        case SetItemPoints(seat, change):
            player = state.players[seat]
            player.item_points = change.applied_to(player.item_points)
            turn.say(f"{board.table.names[seat]}: items {player.item_points}.")
        case SetMoves(change):
            state.moves_left = change.applied_to(state.moves_left)
        case Cleanse(who):
            board.fighter(*who).clear_statuses()
        case Wear(who, card):
            if card in board.fighter(*who).equipment:
                raise Refusal(f"{board.fighter(*who).name} already wears {card}.")
            board.fighter(*who).equipment.append(card)
        case Lose(who, card):
            board.fighter(*who).equipment.remove(card)
        case Swap(who, reserve):
            _swap(board, board.fighter(*who), reserve)
    for seat in range(len(state.players)):
        health.update_hp_bonuses(Telling(board, turn), seat)
    turns.advance(board, turn)


def _set_stat(board: Board, fighter: Fighter, stat: str, change: Change) -> str:
    """Change a stat other than HP, and return how it now stands."""
    if not fighter.hp:
        raise Refusal(f"{fighter.name} is dead. To revive it, give it HP.")
    match stat:
        case "MP":
            fighter.mp = figure = change.applied_to(fighter.mp, board.card(fighter).mp)
        case "AP":
            figure = change.applied_to(board.ap(fighter))
            fighter.ap_change = figure - board.traits(fighter).ap
        case "SP":
            if change.applied_to(fighter.sp) > fighter.sp:
                raise Refusal("SP never comes back, except by going Super or by a revival.")
            fighter.sp = figure = change.applied_to(fighter.sp)
        case "defence":
            fighter.defence = figure = change.applied_to(fighter.defence)
        case "poison":
            figure = change.applied_to(fighter.poison.amount if fighter.poison else 0)
            fighter.poison = Poison(figure) if figure else None
        case _:
            fighter.paralysis = figure = change.applied_to(fighter.paralysis)
    return f"{stat} {figure}"


def _set_hp(board: Board, fighter: Fighter, hp: int, turn: Turn) -> None:
    if any(fighter.seat in group for group in board.state.fallen) and not fighter.hp:
        raise Refusal(f"{board.table.names[fighter.seat]} is out.")
    revived = "" if fighter.hp or not hp else ", revived"
    turn.say(f"{board.title(fighter)}: HP {hp}/{board.max_hp(fighter)}{revived}.")
    if fighter.hp:
        health.wound(Telling(board, turn), fighter, fighter.hp - hp, "")
    else:
        health.begin_life(board, fighter, hp)


def _swap(board: Board, leaving: Fighter, reserve: str) -> None:
    player = board.state.players[leaving.seat]
    player.reserves.remove(reserve)
    if leaving.hp:
        player.reserves.append(leaving.character)
    player.field[player.field.index(leaving)] = board.newcomer(leaving.seat, reserve)
