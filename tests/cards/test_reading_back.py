"""Our own rules text for a card, read as English, gives the same card."""

import re
from random import Random

import msgspec
import pytest

from referee import Deck
from referee.core.card_text.pools import with_cards
from referee.testing import load_cards
from sccg import Sccg
from smite2 import Smite2
from tests.cards.written import only_card

NOT_IN_THE_TEXT = ("origin", "credit", "aliases", "default", "points")


def rules_of(data):
    if isinstance(data, dict):
        return {key: rules_of(value) for key, value in data.items() if key not in NOT_IN_THE_TEXT}
    return [rules_of(each) for each in data] if isinstance(data, list | tuple) else data


def assert_reads_back(game, card, cards):
    text = f"{card.name}\n{card.whole_text(cards)}"
    again, _ = only_card(game, text)
    assert rules_of(msgspec.to_builtins(again)) == rules_of(msgspec.to_builtins(card)), text


@pytest.mark.parametrize("game", [Sccg, Smite2])
def test_every_shipped_card(game):
    cards = load_cards(game)
    for card in cards:
        if not isinstance(card, Deck):
            assert_reads_back(game, card, cards)


def some(rng, **choices):
    """Return each key with one of its values, or about as often as not without it."""
    keys = [key for key in choices if rng.random() < 0.3]
    return {key.replace("_", "-"): rng.choice(choices[key]) for key in keys}


def smite2_effect(rng):
    amount, labels = rng.randint(1, 5), ["Mage", "Minion", "Beast"]
    count = [{"of": of} for of in ("other-friends", "enemies", "discards", "hand")]
    provided = [each | bound for each in count for bound in ({"at-least": 2}, {"at-most": 3})]
    to = ["self", "friends", "other-friends", "enemies", "all-units", "other-units"]
    if rng.random() < 0.25:
        players = {"amount": amount} | some(rng, only=labels, player=["own", "enemy", "both"])
        aura = {"do": "aura", "to": rng.choice(to), "atk": amount}
        aura |= some(rng, hp=[1], keywords=[["taunt"]], provided=provided, from_level=[9])
        empower = {"do": "empower", "amount": amount, "only": "Spell"}
        return rng.choice(
            [aura, {"do": "discount"} | players, {"do": "surcharge"} | players, empower]
        )
    to += ["chosen-enemy", "chosen-friend", "chosen-unit", "random-enemy", "random-friend"]
    aim = {"to": rng.choice([*to, "random-own", "strongest-enemy", "weakest-enemy"])}
    if aim["to"] != "self":
        aim |= some(
            rng, only=labels, where=[{"stat": "atk", "at-most": 2}, {"stat": "cost", "at-least": 5}]
        )
    scale, player = some(rng, for_each=count), some(rng, player=["enemy", "both"])
    buff = some(
        rng, hp=[-1, 2], keywords=[["shield"], ["haste"]], until=["end-of-turn", "next-turn"]
    )
    effect = rng.choice(
        [
            {"do": rng.choice(["damage", "heal"]), "amount": amount} | aim | scale,
            {"do": "damage", "amount": amount, "to": "enemy-structure"},
            {"do": "buff", "atk": amount} | aim | buff,
            {"do": rng.choice(["stun", "destroy", "return", "silence", "steal"])} | aim,
            {"do": rng.choice(["draw", "discard", "level-up"]), "amount": amount} | player | scale,
            {"do": "summon", "token": "Clay Soldier", "amount": amount} | player,
            {"do": "recover", "amount": amount} | some(rng, only=labels),
        ]
    )
    moments = ["attacks", "attacked", "blocks", "damaged", "damages", "kills", "dies", "turn-end"]
    moments += ["friend-dies", "enemy-dies", "friend-played", "item-played", "turn-start"]
    when = {"when": rng.choice(["played", rng.choice(moments)])}
    return effect | when | some(rng, from_level=[5], provided=provided, chance=[25, 50])


def smite2_card(rng):
    god = {"kind": "god", "class": "Mage", "atk": 2, "hp": 3} | some(rng, keywords=[["taunt"]])
    card = rng.choice([god, god, {"kind": "item"} | some(rng, stays=[2, "forever"])])
    return card | {"cost": 3, "effects": [smite2_effect(rng) for _ in range(rng.randint(1, 2))]}


def sccg_card(rng):
    amount, turns = rng.randint(1, 9), some(rng, turns=[1, 3])
    if rng.random() < 0.3:
        kinds = [{"do": do, "amount": amount} for do in ("armour", "thorns", "empower")]
        kinds += [{"do": do, "element": "fire", "percent": 50} for do in ("resist", "weakness")]
        kinds += [{"do": "bonus", "ap": amount}, {"do": "regenerate", "mp": amount}]
        kinds += [{"do": "steadfast"} | some(rng, against=["poison"])]
        reach = some(rng, to=["allies"], only=[{"class": "Metal"}], while_ally=["Tails"])
        return {"kind": "equipment", "passives": [each | reach for each in rng.sample(kinds, 2)]}
    cases = [{"amount": 20, "health": "below-half"}, {"amount": 20, "target": {"class": "Metal"}}]
    harms = [{"do": "damage", "amount": amount} | some(rng, leech_percent=[50], otherwise=cases)]
    harms += [{"do": "poison", "amount": amount} | turns, {"do": "drain", "ap": amount} | turns]
    harms += [{"do": "paralyse"} | turns]
    helps = [{"do": "heal", "hp": amount}, {"do": "strengthen", "ap": amount} | turns]
    helps += [{"do": "shield", "hits": 2} | rng.choice([{"amount": 3}, {"percent": 50}, {}])]
    helps += [{"do": "cure"} | some(rng, only=[["poison"]])]
    target = rng.choice(["enemy", "all-enemies", "self", "own", "ally", "all-allies"])
    effects = rng.sample(harms if "enem" in target else helps, 2)
    effects += [rng.choice(helps) | {"on": "user"}] if "enem" in target else []
    effects = [effect | some(rng, chance=[50]) for effect in effects]
    return {"kind": "spell", "mp": 3, "target": target, "effects": effects}


@pytest.mark.parametrize(("game", "generate"), [(Sccg, sccg_card), (Smite2, smite2_card)])
def test_generated_cards(game, generate):
    rng, known, tried = Random(0), load_cards(game), 0
    while tried < 150:
        cards, faults = with_cards([[generate(rng) | {"name": "Probe"}]], game.info.cards, known)
        # After one target, "other" may be other than that, so such a text is left to the players.
        if not faults and not re.search(
            "(chosen|random|strongest|weakest) .*other", cards["Probe"].describe(cards)
        ):
            assert_reads_back(game, cards["Probe"], cards)
            tried += 1
