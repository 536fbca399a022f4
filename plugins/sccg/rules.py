"""What each move does. Whether it is legal has been settled by then, in `refusals`."""

from collections.abc import Sequence

from referee import Card, Move, Turn, listing
from sccg import actions, health, moves, refusals, turns
from sccg.board import Board
from sccg.card_types import BASIC_ATTACK, Action, Item, Spell
from sccg.health import Telling
from sccg.state import Charge, Fighter, FighterId

RECOVERY = 5
LOW_SPEED = 3
_SPENDING_MOVES = (moves.Attack, moves.Cast, moves.Use, moves.SpeedDefend)


def play(board: Board, move: Move, turn: Turn) -> None:
    state, seat = board.state, turn.seat
    state.moves_left -= _moves_taken(board, move)
    spender = board.fighter(seat, move.who) if isinstance(move, _SPENDING_MOVES) else None
    speed = spender.sp if spender else 0
    match move:
        case moves.Attack():
            _attack(board, board.fighter(seat, move.who), move.target, move.boost, turn)
        case moves.Cast():
            _use(board, board.fighter(seat, move.who), move.card, move.target, move.boost, turn)
        case moves.Use():
            _use(board, board.fighter(seat, move.who), move.card, move.target, 0, turn)
        case moves.SpeedDefend():
            _defend(board, board.fighter(seat, move.who), move.points, turn)
        case moves.Equip():
            _equip(board, board.fighter(seat, move.who), move.card, turn)
        case moves.Unequip():
            _unequip(board, board.fighter(seat, move.who), move.card, turn)
        case moves.GoSuper():
            _go_super(board, board.fighter(seat, move.who), turn)
        case moves.Replace():
            _replace(board, board.fighter(seat, move.who), move.reserve, turn)
        case moves.Recover():
            _recover(board, board.fighter(seat, move.who), move.stat, turn)
        case moves.Pass():
            turn.say(f"{board.table.names[seat]} passes.")
        case moves.End():
            turn.say(f"{board.table.names[seat]} ends the turn.")
        case moves.Pick():
            _pick(board, move.roster, turn)
        case moves.PickRandom():
            _pick(board, _random_roster(board, turn), turn)
    if spender and spender.hp and spender.sp < speed:
        _warn_of_speed(spender, turn)
    turns.advance(board, turn)


def _warn_of_speed(fighter: Fighter, turn: Turn) -> None:
    if fighter.sp == 0:
        turn.advise("no SP", f"With no SP, {fighter.name} cannot reach a speed defender.")
    elif fighter.sp <= LOW_SPEED:
        turn.advise("low SP", f"{fighter.name} is nearly out of SP.")


def resign(board: Board, turn: Turn) -> None:
    player = board.state.players[turn.seat]
    player.field, player.reserves, player.resigned = [], [], True
    health.update_hp_bonuses(Telling(board, turn), turn.seat)
    turns.advance(board, turn)


def _moves_taken(board: Board, move: Move) -> int:
    if isinstance(move, moves.End) or not board.state.round:
        return board.state.moves_left
    return refusals.SUPER_MOVES if isinstance(move, moves.GoSuper) else 1


def _random_roster(board: Board, turn: Turn) -> list[str]:
    """Return characters by chance, of those with nothing by hand if there are enough."""
    size, characters = moves.roster_size(board.table), board.pool.characters
    automatic = [name for name, card in characters.items() if not card.has_text_by_hand]
    return turn.rng.sample(automatic if len(automatic) >= size else list(characters), size)


def _say_with_bonuses(board: Board, turn: Turn, news: str) -> None:
    """Say a change to the mover's side, together with the bonuses that it starts or ends."""
    turn.say(f"{news}.")
    health.update_hp_bonuses(Telling(board, turn, news), turn.seat)


def _read_out(card: Card, turn: Turn) -> None:
    if card.by_hand:
        turn.say(f"{card.name}: {card.reminder()}")


def _pick(board: Board, roster: Sequence[str], turn: Turn) -> None:
    player, size = board.state.players[turn.seat], board.table.options.field
    player.field = [board.newcomer(turn.seat, name) for name in roster[:size]]
    player.reserves = list(roster[size:])
    reserves = f", with {listing(player.reserves)} in reserve" if player.reserves else ""
    news = f"{board.table.names[turn.seat]} fields {listing(roster[:size])}{reserves}"
    _say_with_bonuses(board, turn, news)
    for fighter in player.field:
        _read_out(board.card(fighter), turn)
    if not any(other.is_picking for other in board.state.players):
        turn.say("Spend SP with care: it does not come back.")
    for name in roster:
        turn.tally(turn.seat, "character", name)


def _attack(board: Board, attacker: Fighter, target: FighterId, boost: int, turn: Turn) -> None:
    attacker.sp -= boost
    actions.take_effect(
        Telling(board, turn), attacker, BASIC_ATTACK, [board.fighter(*target)], boost
    )


def _defend(board: Board, defender: Fighter, points: int, turn: Turn) -> None:
    defender.sp -= points
    defender.defence += points
    stats = f"defence {defender.defence}, SP {defender.sp}"
    turn.say(f"{board.title(defender)} speed-defends with {points}: {stats}.")
    state = board.state
    if state.round == 1 and not any(player.is_in for player in state.players[: turn.seat]):
        turn.advise("going first", "As you go first, it ends before anyone can attack.")


def _use(
    board: Board, user: Fighter, name: str, target: FighterId | None, boost: int, turn: Turn
) -> None:
    action, player = board.action(user, name), board.state.players[turn.seat]
    # Reach depends on the SP that the user has before paying.
    targets = [board.fighter(*target)] if target else refusals.area_targets(board, user, action)
    missed = [] if target else _out_of_reach(board, user, action)
    user.mp -= action.mp
    user.sp -= action.sp + boost
    player.item_points -= action.item_points
    if isinstance(action, Item):
        player.used.append(name)
        turn.tally(turn.seat, "item", name)
    elif isinstance(action, Spell):
        board.spent_spells(user).append(name)
        turn.tally(turn.seat, "spell", name)

    verb = "uses" if isinstance(action, Item) else "charges" if action.charging else "casts"
    news = f"{board.title(user)} {verb} {name}" + (
        f" for {price}" if (price := action.price()) else ""
    )
    turn.say(f"{news}.")
    if action.charging:
        user.charges.append(Charge(name, target, boost))
        aim = board.target_title(user, targets[0]) if target else "all enemies"
        turn.say(f"It fires at {aim} when {board.table.names[turn.seat]}'s next turn starts.")
        return
    tell = Telling(board, turn, news)
    for enemy in missed:
        tell(enemy, "is too fast to reach")
    actions.take_effect(tell, user, action, targets, boost)


def _out_of_reach(board: Board, user: Fighter, action: Action) -> list[Fighter]:
    enemies = board.enemies(user.seat) if action.is_attack else []
    return [one for one in enemies if not refusals.reaches(user, one)]


def _equip(board: Board, wearer: Fighter, name: str, turn: Turn) -> None:
    wearer.equipment.append(name)
    board.state.players[turn.seat].used.append(name)
    turn.tally(turn.seat, "equipment", name)
    card = board.pool.equipment[name]
    _say_with_bonuses(board, turn, f"{board.title(wearer)} equips {name} ({card.rules_text()})")
    _read_out(card, turn)


def _unequip(board: Board, wearer: Fighter, name: str, turn: Turn) -> None:
    wearer.equipment.remove(name)
    _say_with_bonuses(board, turn, f"{board.title(wearer)} discards {name}")


def _go_super(board: Board, fighter: Fighter, turn: Turn) -> None:
    form = board.super_of(fighter)
    assert form is not None
    fighter.name, fighter.mp, fighter.sp = form.name, form.mp, form.sp
    fighter.clear_statuses()
    fighter.bonus_hp = board.traits(fighter).bonus_hp
    health.begin_life(board, fighter, board.max_hp(fighter))
    turn.tally(turn.seat, "super", form.name)
    news = f"{fighter.character} becomes {form.name} ({_stats(board, fighter)})"
    _say_with_bonuses(board, turn, news)
    _read_out(form, turn)


def _replace(board: Board, dead: Fighter, reserve: str, turn: Turn) -> None:
    player, newcomer = board.state.players[turn.seat], board.newcomer(turn.seat, reserve)
    player.reserves.remove(reserve)
    player.field[player.field.index(dead)] = newcomer
    newcomer.bonus_hp = board.traits(newcomer).bonus_hp
    newcomer.hp += newcomer.bonus_hp
    news = f"{board.title(newcomer)} ({_stats(board, newcomer)}) replaces {dead.name}"
    _say_with_bonuses(board, turn, news)
    _read_out(board.card(newcomer), turn)


def _recover(board: Board, fighter: Fighter, stat: str, turn: Turn) -> None:
    hp, mp = (RECOVERY, 0) if stat == "hp" else (0, RECOVERY)
    before = fighter.hp, fighter.mp
    health.restore(Telling(board, turn), fighter, hp, mp)
    if before == (fighter.hp, fighter.mp):
        turn.say(f"{fighter.name} rests, but its {stat.upper()} was already full.")
        turn.advise("waste", "!undo asks for the move back.")


def _stats(board: Board, fighter: Fighter) -> str:
    return f"{board.health(fighter)}, MP {fighter.mp}, AP {board.ap(fighter)}, SP {fighter.sp}"
