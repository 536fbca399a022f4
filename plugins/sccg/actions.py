"""What happens when an attack, a power, an item or a spell takes effect."""

from collections.abc import Sequence

import msgspec

from referee import listing, plural
from sccg import effects, health
from sccg.board import Board
from sccg.card_types import BASIC_ATTACK, Action
from sccg.categories import amounts
from sccg.damage import Hit, covers, divide, work_out_hit
from sccg.health import Telling
from sccg.state import Fighter
from sccg.traits import Traits


def take_effect(
    tell: Telling, user: Fighter, action: Action, targets: Sequence[Fighter], boost: int
) -> None:
    board, turn, reports = tell.board, tell.turn, len(tell.turn.reports)
    action, on_user = _by_chance(tell, action)
    if action.is_attack:
        # All the hits are worked out first, so that the order of the targets cannot matter.
        hits = [work_out_hit(board, user, action, boost, target) for target in targets]
        for target, hit in zip(targets, hits, strict=True):
            _strike(tell, user, action, target, hit)
    else:
        for effect in action.effects:
            for ally in targets:
                _help(tell, action, effect, ally)
    if user.hp:
        for effect in on_user:
            if isinstance(effect, effects.HARMFUL):
                _harm(tell, effect, user, board.traits(user))
            else:
                _help(tell, action, effect, user)
    if action.recoil:
        health.wound(tell, user, action.recoil, f"takes {action.recoil} recoil")

    # Only a change to who lives, or to what they wear, can start or end a bonus.
    may_change_bonuses = any(
        isinstance(one, effects.Revive | effects.Unequip) for one in (*action.effects, *on_user)
    )
    for seat in sorted({one.seat for one in (user, *targets) if may_change_bonuses or not one.hp}):
        dead = [one for one in (user, *targets) if one.seat == seat and not one.hp]
        if dead and not may_change_bonuses:
            health.end_bonuses_of(board, turn, dead)
        else:
            health.update_hp_bonuses(tell, seat)
        if not board.state.players[seat].is_in:
            turn.say(f"{board.table.names[seat]} is out!")
    if action.by_hand:
        is_named = not action.effects and list(targets) != [user]
        whom = listing(board.title(target) for target in targets if is_named)
        turn.say(f"It is aimed at {whom}. {action.reminder()}" if whom else action.reminder())
    elif len(turn.reports) == reports:
        turn.say("It changes nothing.")
        turn.advise("waste", "!undo asks for the move back.")


def _by_chance(tell: Telling, action: Action) -> tuple[Action, list[effects.Effect]]:
    """Return the action with the effects that come off on its targets, and those on its user.

    Each effect has one roll, for all the targets.
    """
    if all(effect.chance == 100 and effect.on == "target" for effect in action.effects):
        return action, []
    working: list[effects.Effect] = []
    for effect in action.effects:
        if effect.chance == 100 or tell.turn.rng.randrange(100) < effect.chance:
            working.append(effect)
        else:
            chance = f"the {effect.chance}% chance to {type(effect).__name__.lower()}"
            tell.turn.report(tell.cause, chance, "fails")
    on_targets = tuple(effect for effect in working if effect.on == "target")
    on_user = [effect for effect in working if effect.on == "user"]
    return msgspec.structs.replace(action, effects=on_targets), on_user


def _strike(tell: Telling, attacker: Fighter, action: Action, target: Fighter, hit: Hit) -> None:
    worn_out = _count_hit(target, action)
    if action is BASIC_ATTACK:
        board, left = tell.board, max(0, target.hp - hit.damage)
        blow = f"{board.title(attacker)} hits {board.title(target)} for {hit.working}"
        tell.turn.say(f"{blow}: HP {left}/{board.max_hp(target)}.")
        health.wound(tell, target, hit.damage, "")
    elif action.damage:
        taken = min(hit.damage, target.hp)
        health.wound(tell, target, hit.damage, "" if hit.is_blocked else f"takes {hit.working}")
        leeched = divide(taken * action.damage.leech_percent, 100, action.damage.round_up)
        health.restore(tell, attacker, leeched)
    if hit.is_blocked and action is not BASIC_ATTACK:
        tell(target, "blocks it")
    if target.hp and worn_out:
        tell(target, f"loses {listing(worn_out)}")
    if target.hp and not hit.is_blocked:
        for effect in action.effects:
            _harm(tell, effect, target, hit.traits)
    if action is BASIC_ATTACK and (thorns := hit.traits.thorns):
        health.wound(tell, attacker, thorns, f"takes {thorns} from thorns")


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


def _harm(tell: Telling, effect: effects.Effect, target: Fighter, traits: Traits) -> None:
    """Apply a harmful effect other than damage."""
    match effect:
        case effects.Paralyse() if "paralysis" in traits.immunities:
            tell(target, "is immune to paralysis")
        case effects.Paralyse():
            target.paralysis = max(target.paralysis, effect.turns)
            tell(target, f"is paralysed for {plural(target.paralysis, 'turn')}")
        case effects.Drain():
            mp, sp = min(effect.mp, target.mp), min(effect.sp, target.sp)
            ap = min(effect.ap, tell.board.ap(target))
            target.mp -= mp
            target.sp -= sp
            target.change_ap(-ap, effect.turns)
            if lost := amounts(MP=mp, AP=ap, SP=sp):
                tell(target, f"loses {lost}")
        case effects.Poison() if "poison" in traits.immunities:
            tell(target, "is immune to poison")
        case effects.Poison():
            target.poison = effects.Poison(effect.amount, effect.turns)
            tell(target, f"is poisoned, for {effect.amount} HP each turn")
        case effects.Unequip():
            _strip(tell, target)


def _help(tell: Telling, action: Action, effect: effects.Effect, target: Fighter) -> None:
    board = tell.board
    match effect:
        case effects.Heal():
            health.restore(tell, target, _hp(board, effect, target), effect.mp)
        case effects.Revive():
            health.begin_life(board, target, max(1, _hp(board, effect, target)))
            if effect.full_sp:
                target.sp = board.card(target).sp
            tell(target, "is revived", f"{board.health(target)}, MP {target.mp}, SP {target.sp}")
        case effects.Shield():
            target.shields[action.name] = msgspec.structs.replace(effect)
            tell(target, effect.describe())
        case effects.Strengthen():
            target.change_ap(effect.ap, effect.turns)
            tell(target, f"gains {effect.ap} AP", f"AP {board.ap(target)}")
        case effects.Cure():
            if _cure(effect, target):
                tell(target, "is cured")
        case effects.Unequip():
            _strip(tell, target)
        case _:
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


def _strip(tell: Telling, target: Fighter) -> None:
    if target.equipment:
        tell(target, f"loses {listing(target.equipment)}")
    target.equipment = []
