"""How well a seat stands, for computer players. One point is about one ATK on the board.

Every position is judged at one horizon: as it would stand at the opponent's next Play Phase if
nobody did anything more, plus what ready units could still do on the way. So `end` gains nothing
that waiting would not, and forfeits the attacks that are left.
"""

from functools import lru_cache

import msgspec

from referee import Seat, Table, Turn
from smite2 import effects
from smite2.action import Action
from smite2.card_types import Item
from smite2.combat import answer_attack
from smite2.pool import Pool, pool_of
from smite2.selectors import GROUPS, Keyword
from smite2.state import Board, Options, Piles, Player, State, other
from smite2.stats import Stats, costs, stats_of
from smite2.turns import end_turn
from smite2.view import View

WIN = 10_000.0
BODY = 0.3
HP = 1.35
ATK_TIMES_HP = 0.11
"""The worth of a unit's ATK times its HP, since one that lasts longer attacks more often."""
EFFECTS = 1.25
CARD = 2.3
LEVEL = 1.1
USEFUL_LEVELS = 14
STRUCTURE_HP = (0.2, 0.22, 0.3, 3.0)
STANDING = 11.0
"""The worth of a structure beyond its HP. It outweighs the card and tokens that its fall gives."""
EXPOSED = 10.0
ITEM_KEPT = 0.17
"""The worth of an item in hand for each point of its cost, so that it waits for a good use."""

_FIRINGS: dict[effects.Trigger, float] = {
    "played": 0.0,
    "dies": 0.4,
    "expires": 1.0,
    "attacks": 1.2,
    "attacked": 0.8,
    "blocks": 0.5,
    "damaged": 0.8,
    "damages": 1.0,
    "kills": 0.6,
    "friend-dies": 1.5,
    "enemy-dies": 1.2,
    "friend-played": 1.5,
    "location-changes": 0.2,
    "item-played": 1.0,
    "turn-start": 1.5,
    "turn-end": 1.5,
}
_KEYWORDS: dict[Keyword, tuple[float, float]] = {
    "taunt": (0.0, 0.2),
    "haste": (0.0, 0.0),
    "lifesteal": (0.2, 0.0),
    "deathtouch": (0.3, 0.8),
    "windfury": (0.7, 0.0),
    "stealth": (0.3, 0.0),
    "shield": (0.5, 0.4),
    "cannot-attack": (-1.0, 0.0),
    "cannot-block": (0.0, -0.2),
}
"""The worth of a keyword for each point of its unit's ATK, and of its HP."""
_REPEATS = 3
"""The number of times that an effect may fire in a turn, if it waits for an item or a death."""
_BOARDS = msgspec.msgpack.Decoder(Board)


def evaluate(table: Table[Options], view: View, seat: Seat) -> float:
    board = view.board
    if board.phase in ("decks", "mulligan"):
        return 0.0
    if board.on_turn != seat and board.phase != "combat":
        return _standing(_silent_action(table, view, board), view, seat)
    action = _silent_action(table, view, _BOARDS.decode(msgspec.msgpack.encode(board)))
    threats = _finish_turn(action) if board.on_turn != seat else 0.0
    prospects = _finish_turn(action)
    return _standing(action, view, seat) + prospects - threats


def _finish_turn(action: Action) -> float:
    """Resolve any pending attack and end the turn; return a score for the attacks left unmade."""
    if action.board.attackers:
        answer_attack(action, _likely_blockers(action))
    if action.is_over:
        return 0.0
    attacks_left = _attacks_left(action)
    end_turn(action)
    return attacks_left


def _silent_action(table: Table[Options], view: View, board: Board) -> Action:
    """Return an `Action` for simulating play: its output is unused and hidden cards are blanks."""
    location = [board.location.card] if board.location else []
    piles = [Piles([""] * n.hand, [""] * n.deck, location * n.locations) for n in view.sizes]
    return Action(table, State(board, piles), Turn(board.on_turn))


def _likely_blockers(action: Action) -> list[int]:
    """Return every defender if the Titan is attacked, or none: other blocks change little."""
    defender = action.board.defender
    if defender.active_structure is not defender.titan:
        return []
    able = (unit for unit in defender.units if "cannot-block" not in unit.keywords)
    return [unit.id for unit in sorted(able, key=lambda unit: unit.damage)]


def _attacks_left(action: Action) -> float:
    board = action.board
    ready = board.attacker.ready_units()
    if not ready:
        return 0.0
    stats = action.stats(board.units())
    strengths = [stats[unit.id].atk for unit in ready]
    rate = 0.9 * min(HP, *STRUCTURE_HP)
    worth = rate * sum(strengths)
    if board.phase == "play":
        # The first attack closes the Play Phase, so its gain must not outbid playing a card.
        worths, strongest = _card_worths(action.pool), max(strengths)
        kills = [
            _body(stats[unit.id].atk, stats[unit.id].hp)
            + worths[unit.card]
            - rate * stats[unit.id].hp
            for unit in board.defender.units
            if stats[unit.id].hp <= strongest
        ]
        siege = (_structure_rate(board.defender) - rate) * sum(strengths)
        if sum(strengths) >= board.defender.active_structure.hp:
            siege += STANDING
        wound = (HP - rate) * strongest if board.defender.units else 0.0
        worth += max([*kills, siege, wound])
    return worth


def _body(atk: float, hp: int) -> float:
    return BODY + atk + HP * hp + ATK_TIMES_HP * atk * hp


def _structure_rate(player: Player) -> float:
    return STRUCTURE_HP[min(player.structures.index(player.active_structure), 2)]


def _standing(action: Action, view: View, seat: Seat) -> float:
    board = action.board
    if board.winner is not None:
        return WIN if board.winner == seat else -WIN
    if action.is_over:
        return 0.0
    stats = action.stats(board.units())
    cards = action.pool.playable
    kept = sum(cards[name].cost for name in view.own.hand if isinstance(cards[name], Item))
    return _side(action, seat, stats) - _side(action, other(seat), stats) + ITEM_KEPT * kept


def _side(action: Action, seat: Seat, stats: dict[int, Stats]) -> float:
    board, worths = action.board, _card_worths(action.pool)
    player = board.players[seat]
    worth = CARD * len(action.piles[seat].hand) + LEVEL * min(player.level, USEFUL_LEVELS)
    for structure, rate in zip(player.structures, STRUCTURE_HP, strict=True):
        if structure.hp:
            worth += rate * structure.hp + STANDING
    for item in player.items:
        worth += worths[item.card]
    for unit in player.units:
        own = stats[unit.id]
        atk = own.atk / 2 if unit.resting == "stunned" else own.atk
        worth += _body(atk, own.hp) + (0 if unit.is_silenced else worths[unit.card])
        for keyword in unit.keywords:
            by_atk, by_hp = _KEYWORDS[keyword]
            worth += by_atk * atk + by_hp * own.hp
    if player.active_structure is player.titan:
        shield = player.titan.hp + sum(stats[unit.id].hp for unit in player.units)
        threat = sum(stats[unit.id].atk for unit in board.players[other(seat)].ready_units())
        worth -= EXPOSED if threat >= shield else EXPOSED / 4
    return worth


@lru_cache(maxsize=32)
def _card_worths(pool: Pool) -> dict[str, float]:
    """Return the worth of each card's effects while it is in play. Auras show in the stats."""
    return {
        name: EFFECTS * sum(_effect_worth(pool, effect) for effect in card.effects)
        for name, card in pool.cards.items()
    }


def _effect_worth(pool: Pool, effect: effects.Effect) -> float:
    if isinstance(effect, effects.Triggered):
        likelihood = effect.chance / 100 * (0.5 if effect.provided else 1)
        return likelihood * _FIRINGS[effect.when] * _one_firing(pool, effect)
    return 2.0 * effect.amount if isinstance(effect, effects.Price) else 1.0


def _one_firing(pool: Pool, effect: effects.Triggered) -> float:
    is_on_many = isinstance(effect, effects.Aimed) and effect.to.endswith(("friends", "enemies"))
    reach = 2 if is_on_many else 1
    match effect:
        case effects.Damage(to="own-structure"):
            return -0.8 * effect.amount
        case effects.Damage():
            return 0.8 * effect.amount * reach
        case effects.Heal():
            return HP * (3 if effect.amount == effects.FULLY else effect.amount) * reach
        case effects.Buff():
            worth = abs(effect.atk) + HP * abs(effect.hp) + len(effect.keywords)
            return worth * reach * (0.4 if effect.until else 1)
        case effects.ForPlayer():
            sign = {"own": 1, "enemy": -1, "both": 0}[effect.player]
            return sign * effect.amount * _for_a_player(pool, effect)
        case effects.Recover():
            return CARD * effect.amount
        case effects.NewLocation():
            return 0.0
        case _:
            return 2.0 * reach


def _for_a_player(pool: Pool, effect: effects.ForPlayer) -> float:
    match effect:
        case effects.Summon():
            return _body(pool.units[effect.token].atk, pool.units[effect.token].hp)
        case effects.LevelUp():
            return 1.2 * LEVEL
        case _:
            return 1.5 * CARD if isinstance(effect, effects.Draw) else -1.5 * CARD


def distance_to_win(table: Table[Options], view: View, seat: Seat) -> float | None:
    """Return a hopeful estimate of how far off a win this turn is, or `None` if out of reach."""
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

    in_play = (e for source in board.effect_sources(seat) for e in pool.cards[source.card].effects)
    burn = sum(_burn(e) for e in in_play if isinstance(e, effects.Damage) and e.when != "played")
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
    """Return the damage that the effect could do to a structure, where it cannot be blocked."""
    if not (isinstance(effect, effects.Damage) and effect.to == "enemy-structure"):
        return 0
    return effect.amount * (_REPEATS if effect.when in ("item-played", "friend-dies") else 1)


def _gain(effect: effects.Effect, board: Board, blockers: list[int]) -> int:
    """Return the most that the effect could take from the blockers, or add to the attack."""
    is_on_many = isinstance(effect, effects.Aimed | effects.Aura) and effect.to in GROUPS
    attackers = len(board.attacker.ready_units())
    match effect:
        case effects.Damage() if not effect.to.endswith("structure"):
            hits = [min(effect.amount, hp) for hp in blockers]
            return sum(hits) if is_on_many else max(hits, default=0)
        case effects.Destroy() | effects.Return() | effects.Steal():
            return sum(blockers) if is_on_many else max(blockers, default=0)
        case effects.Buff() | effects.Aura():
            return max(effect.atk, 0) * (attackers if is_on_many else min(attackers, 1))
        case effects.NewLocation():
            return attackers
    return 0
