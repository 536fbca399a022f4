"""Every word of the card vocabulary, and the order and bound of chains."""

import pytest

from tests.plugins.smite2.tables import BOB, FIXTURES, card_file, next_round, scene, side, units


@pytest.fixture
def trial(tmp_path):
    """A scene with one more card, Probe: a 1/4 minion for 0, unless it is told otherwise."""

    def set_scene(*effects, kind="minion", keys="cost = 0\natk = 1\nhp = 4", more="", **settings):
        name = "" if "name =" in keys else 'name = "Probe"'
        listed = ", ".join(f"{{ {effect} }}" for effect in effects)
        text = f"[[{kind}]]\n{name}\n{keys}\neffects = [{listed}]\n{more}"
        settings.setdefault("hand", ["Probe"])
        return scene(cards=[card_file(tmp_path, text)], **settings)

    return set_scene


@pytest.mark.parametrize(
    ("aim", "hit"),
    [
        ('to = "self"', "Probe takes 1 (HP 3/4)"),
        ('to = "friends"', "Colossus and Probe take 1 (HP 11/12, 3/4)"),
        ('to = "other-friends"', "Colossus takes 1 (HP 11/12)"),
        ('to = "chosen-friend"', "Colossus takes 1 (HP 11/12)"),
        ('to = "enemies"', "Squire, Knight and Apprentice take 1 (HP 2/3, 4/5, 1/2)"),
        ('to = "strongest-enemy"', "Knight takes 1 (HP 4/5)"),
        ('to = "weakest-enemy"', "Apprentice takes 1 (HP 1/2)"),
        ('to = "enemies", only = "mage"', "Apprentice takes 1 (HP 1/2)"),
        ('to = "chosen-enemy", only = "God"', "Apprentice takes 1 (HP 1/2)"),
        ('to = "weakest-enemy", only = "Minion"', "Squire takes 1 (HP 2/3)"),
        ('to = "all-units", only = "God"', "Apprentice takes 1 (HP 1/2)"),
        ('to = "enemy-structure"', "bob's Tier 1 takes 1 (HP 9/10)"),
    ],
)
def test_targets(trial, aim, hit):
    table = trial(
        f'do = "damage", amount = 1, {aim}',
        alice=["Colossus"],
        bob=["Squire", "Knight", "Apprentice"],
    )
    assert f"for 0: {hit}." in table.play("alice", "play Probe")


@pytest.mark.parametrize("target", ["strongest-enemy", "weakest-enemy"])
def test_a_tie_goes_to_the_oldest(trial, target):
    table = trial(f'do = "damage", amount = 1, to = "{target}"', bob=["Knight", "Knight"])
    assert "Knight#1 takes 1 (HP 4/5)" in table.play("alice", "play Probe")


def test_a_unit_with_nothing_to_choose_is_still_played(trial):
    table = trial('do = "destroy", to = "chosen-enemy"')
    table.play("alice", "play Probe")
    assert units(table, "alice") == ["Probe ATK 1 HP 4/4 new"]


def test_healing_stops_at_full_hp(trial):
    table = trial(
        'do = "heal", amount = 3, to = "friends"',
        alice=["Knight"],
        hand=["Quake", "Quake", "Probe", "Probe"],
    )
    assert "Knight heals (HP 4/5)" in table.play("alice", "play Quake; play Quake; play Probe")
    assert "Knight heals (HP 5/5)" in table.play("alice", "play Probe")


def test_a_buff_lasts_and_atk_stays_at_zero_or_more(trial):
    table = trial(
        'do = "buff", atk = 2, hp = 1, to = "self"',
        'do = "buff", atk = -3, to = "enemies"',
        bob=["Knight", "Squire"],
    )
    table.play("alice", "play Probe")
    next_round(table)
    assert units(table, "alice") == ["Probe ATK 3 HP 5/5"]
    assert units(table, "bob") == ["Knight ATK 1 HP 5/5", "Squire ATK 0 HP 3/3"]


def test_a_stunned_unit_blocks_but_misses_one_turns_attack(trial):
    table = trial('do = "stun", to = "chosen-enemy"', alice=["Grunt"], bob=["Knight"])
    table.play("alice", "play Probe on Knight; Grunt attack tower")
    table.play("bob", "block Knight")
    table.play("alice", "end")
    assert "Knight is stunned" in table.refuse("bob", "Knight attack Grunt")
    table.play("bob", "end")
    table.play("alice", "end")
    table.play("bob", "Knight attack Grunt")


def test_destroy_ignores_hp(trial):
    table = trial('do = "destroy", to = "chosen-enemy"', bob=["Colossus", "Grunt"])
    assert "Colossus is destroyed by Probe!" in table.play("alice", "play Probe on Colossus")
    assert units(table, "bob") == ["Grunt ATK 1 HP 1/1"]


def test_tokens_are_made_while_there_is_room_and_are_not_discarded(trial):
    table = trial(
        'do = "summon", token = "Imp", amount = 3', hand=["Probe", "Quake"], options="board=3"
    )
    reply = table.play("alice", "play Probe")
    assert "alice gets Imp (1/1) x2 and has no room for Imp." in reply
    assert "Imp x2 die" in table.play("alice", "play Quake")
    assert table.state.board.attacker.discards == ["Quake"]


def test_drawn_cards_are_named_only_in_private(trial):
    reply = trial('do = "draw", amount = 2').play("alice", "play Probe")
    assert "alice draws 2." in reply
    assert "Grunt" not in reply
    assert reply.private == {"alice": "You draw Grunt x2."}


@pytest.mark.parametrize(("level", "after"), [(5, 5), (6, 8)])
def test_from_level(trial, level, after):
    table = trial('do = "level-up", amount = 2, from-level = 6', level=level)
    table.play("alice", "play Probe")
    assert f"level {after}," in side(table, "alice")


def test_an_aura_holds_only_while_its_card_is_in_play(trial):
    table = trial(
        'do = "aura", to = "other-friends", atk = 1, hp = 4, only = "Goblin"',
        alice=["Grunt", "Knight"],
        bob=["Grunt"],
        hand=["Probe", "Quake", "Quake"],
    )
    table.play("alice", "play Probe")
    assert units(table, "alice")[:2] == ["Grunt ATK 2 HP 5/5", "Knight ATK 4 HP 5/5"]
    assert units(table, "bob") == ["Grunt ATK 1 HP 1/1"]
    assert "Probe and Grunt die!" in table.play("alice", "play Quake; play Quake")


def test_a_discount_is_for_its_owner_and_a_surcharge_for_the_enemy(trial):
    table = trial(
        'do = "discount", amount = 2, only = "Minion"',
        'do = "surcharge", amount = 1',
        hand=["Probe", "Knight", "Lesson"],
    )
    reply = table.play("alice", "play Probe; play Knight; play Lesson; end")
    assert "Knight (4/5) for 3 (5 - 2)" in reply
    assert "Lesson for 1:" in reply
    assert "Grunt costs 2" in table.refuse("bob", "play Grunt").private["bob"]


@pytest.mark.parametrize("target", ["Colossus", "tower"])
def test_an_attack_trigger_follows_the_blow(trial, target):
    table = trial(
        'when = "attacks", do = "buff", atk = 2, to = "self"', alice=["Probe"], bob=["Colossus"]
    )
    reply = table.play("alice", f"Probe attack {target}") + table.say("bob", "no block")
    assert "for 1: HP" in reply
    assert units(table, "alice") == ["Probe ATK 3 HP 4/4 attacked"]


def test_an_attacker_that_did_not_strike_triggers_nothing(trial):
    table = trial('when = "attacks", do = "draw"', alice=["Colossus", "Probe"])
    assert "alice draws" not in table.play("alice", "all attack tower")


def test_an_attacked_unit_answers_even_as_it_dies(trial):
    table = trial(
        'when = "attacked", do = "damage", amount = 2, to = "attackers"',
        alice=["Knight", "Squire"],
        bob=["Probe"],
    )
    reply = table.play("alice", "Knight attack Probe")
    assert "Probe dies! Probe: Knight takes 2 (HP 3/5)." in reply


def test_a_token_made_on_the_enemys_turn_can_attack_on_its_owners(trial):
    table = trial('when = "dies", do = "summon", token = "Imp"', alice=["Knight"], bob=["Probe"])
    assert "bob gets Imp (1/1)" in table.play("alice", "Knight attack Probe; end")
    table.play("bob", "Imp attack Knight")


def test_friend_dies_hears_each_friend_and_no_enemy(trial):
    table = trial(
        'when = "friend-dies", do = "level-up"',
        alice=["Probe", "Grunt", "Grunt"],
        bob=["Grunt"],
        hand=["Quake"],
    )
    table.play("alice", "play Quake")
    assert "level 12" in side(table, "alice")


def test_item_played_hears_later_items_of_its_owner(trial):
    table = trial(
        'when = "item-played", do = "damage", amount = 1, to = "enemy-structure"',
        kind="item",
        keys='cost = 0\nstays = "forever"',
        hand=["Probe", "Grunt", "Lesson"],
    )
    table.play("alice", "play Probe; play Grunt")
    assert table.state.board.players[BOB].structures[0].hp == 10
    assert "level 13. Probe: bob's Tier 1 takes 1" in table.play("alice", "play Lesson; end")
    with table.editing() as state:
        state.piles[BOB].hand = ["Lesson"]
    assert "Probe" not in table.play("bob", "play Lesson")


def test_a_location_works_for_each_player(trial):
    table = trial(
        'do = "aura", atk = 1',
        'when = "turn-end", do = "damage", amount = 2, to = "enemy-structure"',
        kind="location",
        keys="",
        location="Probe",
        hand=[],
        alice=["Grunt"],
        bob=["Grunt"],
    )
    next_round(table)
    for player in ("alice", "bob"):
        assert "Tier 1 HP 8/10" in side(table, player)
        assert units(table, player) == ["Grunt ATK 2 HP 1/1"]


def test_deaths_queue_oldest_first_behind_what_is_already_waiting(trial):
    more = """
    [[minion]]
    name = "Martyr"
    cost = 1
    atk = 1
    hp = 1
    effects = [{ when = "dies", do = "summon", token = "Imp" }]
    [[minion]]
    name = "Mourner"
    cost = 1
    atk = 1
    hp = 9
    effects = [{ when = "friend-dies", do = "draw" }]
    """
    table = trial(
        'do = "damage", amount = 1, to = "all-units"',
        'do = "level-up"',
        more=more,
        alice=["Mourner", "Martyr"],
        bob=["Martyr"],
    )
    assert (
        "alice's Martyr and bob's Martyr die! Probe: alice reaches level 11. "
        "Martyr: alice gets Imp (1/1). Mourner: alice draws 1. Martyr: bob gets Imp (1/1)."
    ) in table.play("alice", "play Probe")


def test_a_card_that_an_earlier_chain_removed_takes_no_turn_effect(trial):
    table = trial(
        'when = "turn-start", do = "destroy", to = "other-friends"', alice=["Probe", "Nu Wa"]
    )
    assert "Clay Soldier" not in next_round(table)


def test_an_endless_chain_stops_after_a_hundred_effects(trial):
    table = trial(
        'when = "dies", do = "summon", token = "Probe"',
        'when = "dies", do = "damage", amount = 1, to = "friends"',
        kind="token",
        keys="atk = 1\nhp = 1",
        hand=[],
        alice=["Knight"],
        bob=["Probe"],
    )
    reply = table.play("alice", "Knight attack Probe")
    assert reply.count("gets") == 50
    assert "The chain stops after 100 effects." in reply
    table.play("alice", "end")


def test_a_win_stops_the_chain(trial):
    table = trial('do = "damage", amount = 1, to = "enemy-structure"', 'do = "draw"', fallen=3)
    reply = table.play("alice", "play Probe")
    assert "alice wins" in reply
    assert "draws" not in reply


def test_only_the_active_structure_works(tmp_path):
    thorny = """{ name = "Tier 2", place = 2, hp = 14, effects = [
        { when = "attacked", do = "damage", amount = 2, to = "attackers" },
        { when = "turn-start", do = "draw" },
    ] }"""
    path = tmp_path / "fixtures.toml"
    path.write_text(FIXTURES.read_text().replace('{ name = "Tier 2", place = 2, hp = 14 }', thorny))
    table = scene(alice=["Colossus", "Knight"], fixtures=path)
    assert "Tier 2" not in next_round(table)
    assert "Tier 2 deals" not in table.play("alice", "Colossus attack tower")
    assert "Tier 2: Knight takes 2 (HP 3/5)" in table.play("alice", "Knight attack tower")
    assert "Tier 2: bob draws 1." in table.play("alice", "end")
