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
from sccg.traits import Traits


def take_effect(
    board: Board, user: Fighter, action: Action, targets: Sequence[Fighter], boost: int, turn: Turn
) -> None:
    action, on_user = _by_chance(action, turn)
    if action.is_attack:
        # All the hits are worked out first, so that the order of the targets cannot matter.
        hits = [work_out_hit(board, user, action, boost, target) for target in targets]
        for target, hit in zip(targets, hits, strict=True):
            _strike(board, user, action, target, hit, turn)
    else:
        _support(board, user, action, targets, turn)
    if on_user and user.hp:
        _affect_user(board, user, action, on_user, turn)
    if action.by_hand:
        is_named = not action.effects and list(targets) != [user]
        whom = listing(board.target_title(user, target) for target in targets if is_named)
        turn.say(f"It is aimed at {whom}. {action.reminder()}" if whom else action.reminder())
    if action.recoil:
        left = health.wound(board, user, action.recoil)
        turn.say(f"{user.name} takes {action.recoil} recoil: {left}.")

    # Only a change to who lives, or to what they wear, can start or end a bonus.
    may_change_bonuses = any(
        isinstance(one, effects.Revive | effects.Unequip) for one in (*action.effects, *on_user)
    )
    for seat in sorted({one.seat for one in (user, *targets) if may_change_bonuses or not one.hp}):
        health.update_hp_bonuses(board, seat, turn)
        if not board.state.players[seat].is_in:
            turn.say(f"{board.table.names[seat]} is out.")


def _by_chance(action: Action, turn: Turn) -> tuple[Action, list[effects.Effect]]:
    """Return the action with the effects that come off on its targets, and those on its user.

    Each effect has one roll, for all the targets.
    """
    if all(effect.chance == 100 and effect.on == "target" for effect in action.effects):
        return action, []
    working: list[effects.Effect] = []
    for effect in action.effects:
        if effect.chance == 100 or turn.rng.randrange(100) < effect.chance:
            working.append(effect)
        else:
            turn.say(f"The {effect.chance}% chance to {type(effect).__name__.lower()} fails.")
    on_targets = tuple(effect for effect in working if effect.on == "target")
    on_user = [effect for effect in working if effect.on == "user"]
    return msgspec.structs.replace(action, effects=on_targets), on_user


def _affect_user(
    board: Board, user: Fighter, action: Action, own: Sequence[effects.Effect], turn: Turn
) -> None:
    for effect in own:
        if isinstance(effect, effects.HARMFUL):
            result = _harm(board, effect, user, board.traits(user))
        else:
            result = _help(board, action, effect, user)
        if result:
            turn.say(f"{user.name} {result}.")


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
            if result := _harm(board, effect, target, hit.traits):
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


def _harm(board: Board, effect: effects.Effect, target: Fighter, traits: Traits) -> str:
    """Apply a harmful effect other than damage; return text such as "is immune to paralysis"."""
    match effect:
        case effects.Paralyse():
            if "paralysis" in traits.immunities:
                return "is immune to paralysis"
            target.paralysis = max(target.paralysis, effect.turns)
            return f"is paralysed for {plural(target.paralysis, 'turn')}"
        case effects.Drain():
            mp, sp = min(effect.mp, target.mp), min(effect.sp, target.sp)
            ap = min(effect.ap, board.ap(target))
            target.mp -= mp
            target.sp -= sp
            target.change_ap(-ap, effect.turns)
            return f"loses {amounts(MP=mp, AP=ap, SP=sp) or 'nothing more'}"
        case effects.Poison():
            if "poison" in traits.immunities:
                return "is immune to poison"
            target.poison = effects.Poison(effect.amount, effect.turns)
            return f"is poisoned, for {effect.amount} HP each turn"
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
    if action.effects and not (alike or action.by_hand):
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
            target.change_ap(effect.ap, effect.turns)
            return f"gains {effect.ap} AP (AP {board.ap(target)})"
        case effects.Cure():
            return "is cured" if _cure(effect, target) else ""
        case effects.Unequip():
            return _strip(target)
    raise ValueError(f"{action.name} harms its own side")


def _cure(cure: effects.Cure, target: Fighter) -> bool:
    """End the ailments that a cure is for, and return whether the target had any of them."""
    before = target.paralysis, target.poison, target.ap_change
    if cure.ends("paralysis"):
        target.paralysis = 0
    if cure.ends("poison"):
        target.poison = None
    if cure.ends("lost-ap"):
        gains = [change for change in target.timed_changes if change.ap > 0]
        lasting = target.ap_change - sum(change.ap for change in target.timed_changes)
        target.ap_change = max(0, lasting) + sum(change.ap for change in gains)
        target.timed_changes = gains
    return before != (target.paralysis, target.poison, target.ap_change)


def _hp(board: Board, effect: effects.Heal | effects.Revive, target: Fighter) -> int:
    return effect.hp + divide(board.max_hp(target) * effect.hp_percent, 100, effect.round_up)


def _strip(target: Fighter) -> str:
    removed, target.equipment = target.equipment, []
    return f"loses {listing(removed)}" if removed else ""
