"""The built-in cards: what they cover, what is known of the originals, and each one at work."""

import re
from typing import get_args

import pytest

from referee.testing import load_cards
from sccg import Sccg, effects, passives
from sccg.card_types import Action, Character, Equipment, Form, Item, Spell, Super
from sccg.categories import Element
from tests.plugins.sccg.tables import FIXTURES, fighter, player, rig, round_two

CARDS = load_cards(Sccg)
WITH_FIXTURES = load_cards(Sccg, FIXTURES)
CHARACTERS = CARDS.of(Character)
FORMS = CARDS.of(Form).values()
ACTIONS = [*CARDS.of(Action).values(), *(power for form in FORMS for power in form.powers)]
EFFECTS = [effect for action in ACTIONS for effect in action.effects]
PASSIVES = [
    (card, one) for card in (*FORMS, *CARDS.of(Equipment).values()) for one in card.passives
]
BASES = {card.super: name for name, card in CHARACTERS.items() if card.super}
PLAIN = "Wall"


def test_the_size_of_the_pool():
    least = {Character: 24, Super: 6, Item: 14, Spell: 12, Equipment: 12}
    assert all(len(CARDS.of(kind)) >= count for kind, count in least.items())
    assert len({(card.alliance, card.class_) for card in CHARACTERS.values()}) == 3 * 7
    assert set(BASES) == set(CARDS.of(Super))


def test_the_pool_uses_every_mechanic():
    shields = [effect for effect in EFFECTS if isinstance(effect, effects.Shield)]
    damages = [effect for effect in EFFECTS if isinstance(effect, effects.Damage)]
    limits = [one for card in ACTIONS for one in (card.user_must_be, card.target_must_be) if one]
    assert {action.element for action in ACTIONS} >= {*get_args(Element), "defensive"}
    assert {type(effect) for effect in EFFECTS} == set(get_args(effects.Effect)) - {effects.Poison}
    assert {type(passive) for _, passive in PASSIVES} == set(get_args(passives.Passive)) - {
        passives.Empower
    }
    assert any(shield.element for shield in shields)
    assert any(shield.hits for shield in shields)
    assert any(damage.ap_percent % 100 for damage in damages)
    assert any(action.target == "all-enemies" for action in ACTIONS)
    assert all(
        any(getattr(one, key) for one in limits) for key in ("alliance", "class_", "element")
    )
    for key in ("charging", "boostable", "sp"):
        assert any(getattr(spell, key) for spell in CARDS.of(Spell).values())
    assert any(item.item_points > 1 for item in CARDS.of(Item).values())
    assert any(piece.slots > 1 for piece in CARDS.of(Equipment).values())
    assert any(form.requires.describe() for form in CARDS.of(Super).values())


def test_what_is_known_of_the_published_cards_holds():
    assert (CARDS["Sonic"].sp, CARDS["Sonic"].ap, CARDS["Sonic"].super) == (22, 13, "Super Sonic")
    assert CARDS["Knuckles"].sp >= 9
    assert CARDS["Lazor"].charging
    assert all(CARDS[name].credit for name in ("Sonic", "Knuckles", "Tails", "Rewind", "Lazor"))
    assert all(card.origin == "house-made" for card in CARDS)


def test_the_characters_of_the_manual():
    for name in ("Sonic", "Knuckles", "Amy", "Shadow", "Rouge"):
        assert not CARDS[name].passives
        assert CARDS[name].hp >= 25
        assert CARDS[name].sp >= 5
    assert [passive.describe() for passive in CARDS["Tails"].passives] == [
        "+5 HP given to allied Sonic"
    ]


def test_rules_text_is_made_from_the_data():
    reply = round_two().say("alice", "!card Runner")
    assert "HP 30 MP 10 AP 10 SP 20 EQ 2" in reply
    assert "Gust (wind, 2 MP and 1 SP) on one enemy: 7 damage, boostable" in reply
    assert "Super: Super Runner" in reply


def someone(restriction, action=None):
    """A character with no passives who fits the restriction, and can pay for the action."""
    return next(
        name
        for name, card in WITH_FIXTURES.of(Character).items()
        if card.fits(restriction, name)
        and not card.passives
        and (action is None or (card.mp >= action.mp and card.sp >= action.sp))
    )


def facing(mine, friend, enemy):
    return round_two(f"{mine}, {friend}", f"{enemy}, Spare", options="field=2 reserves=0")


def become(table, form):
    """Puts alice's character in this form, if it is a Super."""
    if form.name in BASES:
        rig(table, "alice", BASES[form.name], name=form.name, hp=form.hp, mp=form.mp, sp=form.sp)


def shows(effect, before, after):
    match effect:
        case effects.Damage():
            return after.hp <= before.hp - max(1, effect.amount)
        case effects.Heal():
            gains = after.hp > before.hp, after.mp > before.mp
            return gains == (bool(effect.hp or effect.hp_percent), bool(effect.mp))
        case effects.Revive():
            return before.hp == 0 < after.hp
        case effects.Shield():
            return list(after.shields.values()) == [effect]
        case effects.Paralyse():
            return after.paralysis == effect.turns
        case effects.Drain():
            return (after.mp, after.ap_change, after.sp) == (
                max(0, before.mp - effect.mp),
                before.ap_change - effect.ap,
                max(0, before.sp - effect.sp),
            )
        case effects.Strengthen():
            return after.ap_change == before.ap_change + effect.ap
        case effects.Cure():
            return after.ap_change == 0 > before.ap_change
        case effects.Unequip():
            return before.equipment and not after.equipment


@pytest.mark.parametrize("action", ACTIONS, ids=lambda action: action.name)
def test_every_power_item_and_spell_does_what_it_says(action):
    form = next((form for form in FORMS if action in form.powers), None)
    user = BASES.get(form.name, form.name) if form else someone(action.user_must_be, action)
    table = facing(user, PLAIN, PLAIN)
    if form:
        become(table, form)
    owner = "bob" if action.is_attack else "alice"
    target = user if action.target == "self" else PLAIN
    rig(table, owner, target, equipment=["Charm"], ap_change=-1)
    if not action.is_attack:
        rig(table, owner, target, hp=0 if action.target == "dead-ally" else 1)
        if target != user:
            rig(table, owner, target, mp=0)
    before = fighter(table, owner, target)
    table.play("alice", f"{user} use {action.name}" + ("" if action.is_area else f" on {target}"))
    assert player(table, "alice").item_points == 10 - action.item_points
    if action.charging:
        table.play("alice", "end")
        table.play("bob", "end")
    after = fighter(table, owner, target)
    assert all(shows(effect, before, after) for effect in action.effects)


@pytest.mark.parametrize("form", CARDS.of(Super).values(), ids=lambda form: form.name)
def test_every_super_can_be_reached(form):
    base, needs = BASES[form.name], form.requires
    table = facing(base, needs.ally or PLAIN, PLAIN)
    if needs.equipment:
        table.play("alice", f"{base} equip {needs.equipment}")
    rig(table, "alice", base, hp=needs.hp_at_most or 1)
    with table.editing() as state:
        state.round = needs.from_round or 2
    assert f"becomes {form.name} (HP {form.hp}/{form.hp}" in table.play("alice", f"{base} super")


@pytest.mark.parametrize(
    ("card", "passive"), PASSIVES, ids=lambda part: getattr(part, "name", type(part).__name__)
)
def test_every_passive_and_piece_of_equipment_does_what_it_says(card, passive):
    holder = BASES.get(card.name, card.name)
    if isinstance(card, Equipment):
        holder = someone(card.user_must_be) if card.user_must_be else PLAIN
    friend = passive.while_ally or (someone(passive.only) if passive.only else "Medic")
    table = facing(holder, friend, "Runner")
    become(table, card)
    if isinstance(card, Equipment):
        table.play("alice", f"{holder} equip {card.name}")
    who = friend if passive.to == "allies" else holder
    table.play("alice", "end")

    match passive:
        case passives.Bonus():
            base = WITH_FIXTURES[who]
            row = rf"{who} HP {base.hp + passive.hp}/\S+ MP \S+ AP {base.ap + passive.ap} "
            assert re.search(row, table.say("alice", "!sheet alice"))
        case passives.Armour():
            assert f"- {passive.amount} armour" in table.play("bob", f"Runner attack {who}")
        case passives.Thorns():
            assert f"{passive.amount} from thorns" in table.play("bob", f"Runner attack {who}")
        case passives.Steadfast():
            assert "immune" in table.play("bob", f"Runner use Dart on {who}")
        case passives.Regenerate():
            rig(table, "alice", who, hp=1, mp=0)
            table.play("bob", "end")
            after = fighter(table, "alice", who)
            assert (after.hp, after.mp) == (1 + passive.hp, passive.mp)
        case passives.Resist() | passives.Weakness():
            reply = table.play("bob", f"Runner use {passive.element} orb on {who}")
            change = passive.percent if isinstance(passive, passives.Weakness) else -passive.percent
            assert ("blocks it" if change == -100 else f"{change:+}% ") in reply
        case _:
            pytest.fail(f"Nothing here checks {passive}")
