"""Whole matches of seeded random play, with the pool's cards and with made-up ones."""

from collections import Counter
from random import Random
from typing import get_args

import pytest

from referee.testing import check_game, load_cards
from smite2 import Smite2
from smite2.card_types import Location, Playable, Token
from smite2.effects import Target, Trigger
from smite2.moves import Play
from smite2.pool import pool_of
from smite2.selectors import CHOSEN
from smite2.stats import stats_of
from tests.plugins.smite2.tables import card_file

pytestmark = pytest.mark.slow


def owned(state, seat, tokens):
    """Every card that a seat brought, wherever it is now."""
    piles, player, location = state.piles[seat], state.board.players[seat], state.board.location
    names = piles.hand + piles.deck + piles.locations + player.discards
    names += [card.card for card in player.units + player.items if card.card not in tokens]
    if location and location.owner == seat:
        names.append(location.card)
    return sorted(names)


class Auditor:
    def __init__(self):
        self.seen = Counter()

    def __call__(self, game, before, move, after):
        if before.board.phase == "decks":
            return
        tokens = game.table.cards.of(Token)
        for seat, player in enumerate(after.board.players):
            cards = owned(after, seat, tokens)
            assert len(cards) == 45
            assert cards == owned(before, seat, tokens)
            assert 0 <= player.spent <= player.level <= 20
            assert len(player.units) <= game.table.options.board
        assert all(
            unit.hp
            for unit in stats_of(
                pool_of(game.table.cards), after.board, after.board.units()
            ).values()
        )
        if isinstance(move, Play):
            self.seen[move.card] += 1
        if after.board.location:
            self.seen[after.board.location.card] += 1


def test_five_hundred_matches_end_with_every_card_accounted_for_and_played():
    auditor = Auditor()
    check_game(Smite2, matches=500, watch=auditor)
    pool = {card.name for card in load_cards(Smite2) if isinstance(card, Playable | Location)}
    assert set(auditor.seen) == pool


@pytest.mark.parametrize(
    "options",
    [
        "mulligan=on strike-back=on titan=15",
        "copies=1 board=1 stalemate=1",
        'copies=3 first=creator location="Volcano"',
    ],
)
def test_matches_end_under_other_options(options):
    check_game(Smite2, matches=6, options=options, watch=Auditor())


def made_up_effect(rng, triggers, is_unit):
    when = rng.choice(triggers)
    barred = {"enemy-structure", "own-structure"}
    barred |= {"chosen-friend", "chosen-unit"} if when == "played" else set(CHOSEN)
    barred |= (
        set() if when in ("friend-played", "attacks", "damages") and is_unit else {"that-unit"}
    )
    barred |= set() if when == "attacked" else {"attackers"}
    barred |= set() if is_unit and when != "dies" else {"self"}
    to = rng.choice([target for target in get_args(Target) if target not in barred])
    aimed = [
        '"damage", amount = 2',
        '"heal", amount = 2',
        '"buff", atk = -1',
        '"stun"',
        '"destroy"',
    ]
    what = rng.choice(
        [
            *(f'{verb}, to = "{to}"' for verb in aimed),
            '"damage", amount = 1, to = "enemy-structure"',
            '"heal", amount = 3, to = "own-structure"',
            '"summon", token = "Echo", amount = 2',
            '"draw"',
            '"level-up"',
            '"new-location"',
        ]
    )
    return f'{{ when = "{when}", do = {what} }}'


@pytest.mark.parametrize("seed", range(6))
def test_no_mix_of_legal_effects_crashes_or_hangs_a_match(tmp_path, seed):
    rng = Random(seed)
    every = set(get_args(Trigger))
    of_units = {"attacks", "attacked", "dies", "blocks", "damaged", "damages", "kills"}
    in_play = every - of_units - {"played", "expires"}
    kinds = [
        ("minion", "Chaos", "cost = 1\natk = 2\nhp = 2", every - {"expires"}),
        ("token", "Echo", "atk = 0\nhp = 1", every - {"expires", "played"}),
        ("item", "Gizmo", "cost = 0\nstays = 1", in_play | {"played", "expires"}),
        ("location", "Limbo", "", in_play),
        ("structure", "Tier 1", "place = 1\nhp = 1", in_play | {"attacked", "dies"}),
    ]
    text = ""
    for kind, name, keys, triggers in kinds:
        is_unit = kind in ("minion", "token")
        effects = ", ".join(made_up_effect(rng, sorted(triggers), is_unit) for _ in range(4))
        text += f'[[{kind}]]\nname = "{name}"\n{keys}\n'
        text += f'effects = [{effects}, {{ do = "aura", hp = 1 }}]\n'
    for deck in ("Swarm", "Sorcery", "Ambush", "Bulwark"):
        text += f'[[deck]]\nname = "{deck}"\ncards = {{ Chaos = 25, Gizmo = 15 }}\n'
    cards = [card_file(tmp_path, text)]
    check_game(Smite2, matches=2, cards=cards, options="location=Limbo board=6", watch=Auditor())
