"""How near a player is to winning this turn. It errs towards hope, as a search settles it."""

from referee import Seat, Table
from smite2 import effects
from smite2.options import Options
from smite2.pool import pool_of
from smite2.state import Board
from smite2.stats import costs, stats_of
from smite2.view import View

_REPEATS = 3
"""How often an effect may fire that waits for an item or a death."""


def distance_to_win(table: Table[Options], view: View, seat: Seat) -> float | None:
    board, pool = view.board, pool_of(table.cards)
    if board.on_turn != seat or board.phase not in ("play", "combat"):
        return None
    stats = stats_of(pool, board, board.units())
    walls = sum(structure.hp for structure in board.defender.structures)
    blockers = [stats[unit.id].hp for unit in board.defender.units]
    ready = sum(stats[unit.id].atk for unit in board.attacker.ready_units())
    budget = board.attacker.budget if board.phase == "play" else -1
    prices = costs(pool, board, seat, view.own.hand)
    hand = [name for name in view.own.hand if prices[name] <= budget]

    in_play = (
        effect for card in board.effect_sources(seat) for effect in pool.cards[card.card].effects
    )
    burn = sum(_burn(effect) for effect in in_play if getattr(effect, "when", "") != "played")
    help_from_hand = []
    for name in hand:
        burn += sum(map(_burn, pool.cards[name].effects))
        gain = sum(_gain(effect, board, blockers) for effect in pool.cards[name].effects)
        help_from_hand.append((gain, max(prices[name], 1)))
    best_rate = max((gain / price for gain, price in help_from_hand), default=0)
    reach = min(sum(gain for gain, _ in help_from_hand), best_rate * (budget + 1))
    if walls > burn and walls + sum(blockers) > ready + burn + reach:
        return None
    # Of attacks that wait for a block, the largest leaves the defender the fewest answers.
    tie_break = len(board.attackers) / 100
    return 2 * walls + sum(blockers) - ready - (burn + reach) / 2 - tie_break


def _burn(effect: effects.Effect) -> int:
    """Damage that cannot be blocked."""
    if not (isinstance(effect, effects.Damage) and effect.to == "enemy-structure"):
        return 0
    return effect.amount * (_REPEATS if effect.when in ("item-played", "friend-dies") else 1)


def _gain(effect: effects.Effect, board: Board, blockers: list[int]) -> int:
    """The most that it could take from the blockers, or add to the attack."""
    is_on_many = getattr(effect, "to", "").endswith(("friends", "enemies", "units"))
    attackers = len(board.attacker.ready_units())
    match effect:
        case effects.Damage() if not effect.to.endswith("structure"):
            hits = [min(effect.amount, hp) for hp in blockers]
            return sum(hits) if is_on_many else max(hits, default=0)
        case effects.Destroy():
            return sum(blockers) if is_on_many else max(blockers, default=0)
        case effects.Buff() | effects.Aura():
            return max(effect.atk, 0) * (attackers if is_on_many else min(attackers, 1))
        case effects.NewLocation():
            return attackers
    return 0
