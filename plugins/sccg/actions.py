"""What happens when an attack, a power, an item or a spell takes effect."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec

from referee import Turn, listing, plural
from sccg import effects, health
from sccg.board import Board
from sccg.card_types import BASIC_ATTACK, Action
from sccg.categories import amounts
from sccg.damage import Hit, covers, divide, work_out_hit
from sccg.state import Fighter


def take_effect(
    board: Board, user: Fighter, action: Action, targets: Sequence[Fighter], boost: int, turn: Turn
) -> None:
    if action.is_attack:
        # All the hits are worked out first, so that the order of the targets cannot matter.
        hits = [work_out_hit(board, user, action, boost, target) for target in targets]
        for target, hit in zip(targets, hits, strict=True):
            _strike(board, user, action, target, hit, turn)
    else:
        _support(board, user, action, targets, turn)
    if action.recoil:
        left = health.wound(board, user, action.recoil)
        turn.say(f"{user.name} takes {action.recoil} recoil: {left}.")

    # Only a change to who lives, or to what they wear, can start or end a bonus.
    may_change_bonuses = any(
        isinstance(one, effects.Revive | effects.Unequip) for one in action.effects
    )
    for seat in sorted({one.seat for one in (user, *targets) if may_change_bonuses or not one.hp}):
        health.update_hp_bonuses(board, seat, turn)
        if not board.state.players[seat].is_in:
            turn.say(f"{board.table.names[seat]} is out.")


def _strike(
    board: Board, attacker: Fighter, action: Action, target: Fighter, hit: Hit, turn: Turn
) -> None:
    title = board.target_title(attacker, target)
    worn_out = _count_hit(target, action)
    if damage := action.damage:
        taken = min(hit.damage, target.hp)
        left = health.wound(board, target, hit.damage)
        subject = attacker.name if action is BASIC_ATTACK else "It"
        turn.say(f"{subject} hits {title} for {hit.working}: {left}.")
        if leeched := divide(taken * damage.leech_percent, 100, damage.round_up):
            turn.say(f"{attacker.name} gains {health.restore(board, attacker, leeched)}.")
    elif hit.is_blocked:
        turn.say(f"{title} blocks it.")
    if target.hp and worn_out:
        turn.say(f"That ends {listing(worn_out)}.")
    if target.hp and not hit.is_blocked:
        for effect in action.effects:
            if result := _harm(board, effect, target, hit):
                turn.say(f"{title} {result}.")
    if action is BASIC_ATTACK and (thorns := hit.traits.thorns):
        left = health.wound(board, attacker, thorns)
        turn.say(f"{attacker.name} takes {thorns} from thorns: {left}.")


def _count_hit(target: Fighter, action: Action) -> list[str]:
    """Count one hit on each shield that covers the attack. Return the names of those used up."""
    worn_out = []
    for source, shield in list(target.shields.items()):
        if shield.hits and covers(shield, action):
            shield.hits -= 1
            if not shield.hits:
                del target.shields[source]
                worn_out.append(source)
    return worn_out


def _harm(board: Board, effect: effects.Effect, target: Fighter, hit: Hit) -> str:
    """Apply a paralyse, drain or unequip effect; return text such as "is immune to paralysis"."""
    match effect:
        case effects.Paralyse():
            if hit.traits.is_steadfast:
                return "is immune to paralysis"
            target.paralysis = max(target.paralysis, effect.turns)
            return f"is paralysed for {plural(target.paralysis, 'turn')}"
        case effects.Drain():
            mp, sp = min(effect.mp, target.mp), min(effect.sp, target.sp)
            ap = min(effect.ap, board.ap(target))
            target.mp -= mp
            target.sp -= sp
            target.ap_change -= ap
            return f"loses {amounts(MP=mp, AP=ap, SP=sp) or 'nothing more'}"
        case effects.Unequip():
            return _strip(target)
    return ""


def _support(
    board: Board, user: Fighter, action: Action, allies: Sequence[Fighter], turn: Turn
) -> None:
    """Apply the action's effects to the allies, and announce each distinct result once."""
    alike: dict[str, list[str]] = defaultdict(list)
    for effect in action.effects:
        for ally in allies:
            if result := _help(board, action, effect, ally):
                alike[result].append(board.target_title(user, ally))
    if not alike:
        turn.say("It changes nothing.")
    for result, titles in alike.items():
        turn.say(f"{'Each of ' if len(titles) > 1 else ''}{listing(titles)} {result}.")


def _help(board: Board, action: Action, effect: effects.Effect, target: Fighter) -> str:
    """Apply an effect to an ally; return text such as "is cured", or "" if there is no news."""
    match effect:
        case effects.Heal():
            hp = _hp(board, effect, target)
            return f"recovers {health.restore(board, target, hp, effect.mp)}"
        case effects.Revive():
            health.begin_life(board, target, max(1, _hp(board, effect, target)))
            if effect.full_sp:
                target.sp = board.card(target).sp
            return f"is revived: {board.health(target)}, MP {target.mp}, SP {target.sp}"
        case effects.Shield():
            target.shields[action.name] = msgspec.structs.replace(effect)
            return f"now {effect.describe()}"
        case effects.Strengthen():
            target.ap_change += effect.ap
            return f"gains {effect.ap} AP (AP {board.ap(target)})"
        case effects.Cure():
            was_ailing = target.paralysis or target.ap_change < 0
            target.paralysis, target.ap_change = 0, max(0, target.ap_change)
            return "is cured" if was_ailing else ""
        case effects.Unequip():
            return _strip(target)
    raise ValueError(f"{action.name} harms its own side")


def _hp(board: Board, effect: effects.Heal | effects.Revive, target: Fighter) -> int:
    return effect.hp + divide(board.max_hp(target) * effect.hp_percent, 100, effect.round_up)


def _strip(target: Fighter) -> str:
    removed, target.equipment = target.equipment, []
    return f"loses {listing(removed)}" if removed else ""
