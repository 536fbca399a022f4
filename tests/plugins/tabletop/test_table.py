"""Three games with no code are played to their ends, and the table keeps every secret."""

from functools import cache
from random import Random

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from referee import Refusal, Turn
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.grammar.parser import scope_of
from referee.core.replay import replay
from referee.core.values.documents import plain
from referee.testing import ChatTable, check_game
from referee.testing.table import rulebook_of
from tabletop import Tabletop, moves, referee_game_in
from tests.harness.command import ROOT
from tests.harness.hall import Hall


@cache
def game(name):
    return referee_game_in(ROOT / "examples/no-code" / name)


def hold(table, seat, *names, zone="hand"):
    with table.editing() as state:
        state.zone(zone, seat).fill(names)


def names(table, zone, seat=None):
    return table.state.zone(zone, seat).names()


@pytest.fixture
def duel(chat_table):
    table = chat_table(game("duel"), "alice", "bob")
    hold(table, 0, "Marsh Rat", "Marsh Rat", "Old Heron", "Lantern Bolt", "Sinkhole")
    return table


def test_a_turn_starts_with_its_routine_and_a_card_is_paid_for(duel):
    assert "costs 4 mana, and you have 1" in duel.refuse("alice", "play Old Heron").private["alice"]
    assert "Those cost 2" in duel.refuse("alice", "play Marsh Rat, Lantern Bolt").private["alice"]
    duel.play("alice", "play Marsh Rat; tap Marsh Rat; end")
    assert len(names(duel, "hand", 1)) == 4 + 1
    duel.play("bob", "end")
    assert duel.state.counters[0]["mana"] == 2
    assert duel.state.zone("table", 0).cards[0].marks == {}
    assert "Deal 2 damage" in duel.play("alice", "play Lantern Bolt on bob")
    assert names(duel, "discard", 0) == ["Lantern Bolt"]
    assert "by hand: bob life -15. bob: !yes" in duel.say("alice", "!adjust bob life -15")
    assert "alice wins" in duel.say("bob", "yes")


def test_namesakes_in_two_zones_are_asked_about(duel):
    duel.play("alice", "play Marsh Rat")
    assert (
        "in hand or Marsh Rat in table"
        in duel.refuse("alice", "discard Marsh Rat").private["alice"]
    )
    duel.play("alice", "discard Marsh Rat from table")
    assert names(duel, "table", 0) == []
    duel.play("alice", "move Marsh Rat from discard to bottom of deck")
    assert names(duel, "deck", 0)[0] == "Marsh Rat"


def test_a_face_down_card_is_known_only_to_its_player(duel):
    heard = duel.whisper("alice", "play Sinkhole face down") + duel.say("bob", "!sheet")
    heard += duel.whisper("alice", "play Marsh Rat on face-down card; tap Sinkhole")
    heard += duel.whisper("alice", "!adjust Sinkhole counters +1")
    heard += duel.play("bob", "move face-down card to table").everything()
    heard += duel.refuse("bob", "turn face-down card face up").everything()
    heard += duel.play("bob", "reveal face-down card").everything()
    assert "face-down card has counters 1" in heard and "Sinkhole" not in heard


def test_a_token_leaves_no_card_behind(duel):
    duel.play("bob", "make 2 Frog tokens")
    duel.play("bob", "discard Frog")
    assert (names(duel, "table", 1), names(duel, "discard", 1)) == (["Frog"], [])


def test_a_move_can_be_undone_unless_its_player_learnt_something(duel):
    duel.play("alice", "play Marsh Rat")
    duel.say("alice", "!undo")
    duel.say("bob", "!yes")
    assert (names(duel, "table", 0), duel.state.counters[0]["mana"]) == ([], 1)
    duel.play("alice", "look at top 1")
    assert "cannot be undone" in duel.say("alice", "!undo")


def test_a_deck_is_brought_before_the_first_move(duel):
    assert "at most 4" in duel.whisper("bob", "deck 20 Flood").private["bob"]
    listed = "deck 4 Flood, 4 Old Heron, 4 Marsh Rat, 4 Sinkhole, 4 Bog Warden"
    assert "brings a deck of 20" in duel.whisper("bob", listed)
    assert sorted(names(duel, "deck", 1) + names(duel, "hand", 1)).count("Flood") == 4
    assert "brings" not in duel.whisper("bob", listed)


def test_free_wording_is_only_offered(duel):
    before = duel.state
    assert "Did you mean" in duel.whisper("alice", "can I play the Marsh Rat please?").everything()
    assert duel.state == before


@pytest.mark.parametrize("line", ["!bot", "!hint", "!handover bot", "!challenge bot duel"])
def test_no_computer_knows_the_rules(duel, line):
    assert "No computer knows the rules" in duel.say("alice", line)


def test_a_shedding_game_ends_with_an_empty_hand(chat_table):
    table = chat_table(game("shedding"), "alice", "bob", "carol")
    assert (len(names(table, "deck")), len(names(table, "discard"))) == (40 - 15 - 1, 1)
    for _ in range(4):
        for seat, name in enumerate(["alice", "bob", "carol"]):
            table.play(name, f"play {names(table, 'hand', seat)[0]}")
    hold(table, None, zone="deck")
    top = names(table, "discard")[-1]
    table.play("alice", "draw")
    assert names(table, "discard") == [top]
    assert "bob wins" in table.play("bob", "play hand")


def test_a_deck_builder_ends_when_its_stock_is_empty(chat_table):
    table, fame = (
        chat_table(game("market"), "alice", "bob"),
        {"Caravan": 1, "Ballad": 2, "Statue": 5},
    )
    prices, scores = {"Purse": 3, "Caravan": 4, "Ballad": 2, "Statue": 6}, [3, 3]
    while table.outcome is None:
        seat = table.state.on_turn
        name = ["alice", "bob"][seat]
        assert len(names(table, "hand", seat)) == 5
        table.play(name, "play all")
        coins = table.state.counters[seat]["coins"]
        for card in [card for card in names(table, "market") if prices[card] <= coins][:1]:
            table.play(name, f"buy {card}")
            scores[seat] += fame.get(card, 0)
        if table.outcome is None:
            table.play(name, "end")
    assert table.outcome.ranks[0] == [seat for seat in (0, 1) if scores[seat] == max(scores)]


def test_a_set_a_ban_a_series_and_a_replay():
    hall = Hall(games={"duel": rulebook_of(game("duel"))})
    hall.say("alice", "!set new Fen duel")
    assert "Creature, Cost 0, Attack 9" in hall.say(
        "alice", "!set add Pike / Creature / 0 Cost / Attack 9"
    )
    hall.start("duel set=Fen ban=Flood best-of=3")
    dealt = list(hall.referee.position(1).state.seen())
    assert (dealt.count("Pike"), dealt.count("Flood")) == (2, 0)
    for line in ("search deck for Pike", "play Pike", "discard random card", "!roll"):
        hall.say("alice", line)
    assert "game 2 of 3" in hall.say("bob", "!adjust bob life 0")
    assert "plays Pike" in " ".join(replay(hall.store, hall.games, hall.store.match(1)))


def test_a_tournament_is_played_at_the_table():
    hall = Hall()
    hall.say("alice", "!tournament new tabletop")
    assert "No computer" in hall.say("alice", "!tournament bot")
    for name in ("alice", "bob", "carol"):
        hall.say(name, "!tournament join")
    hall.say("alice", "!tournament start")
    for loser in ("carol", "alice"):
        hall.say("bob", "!ready")
        hall.say(loser, "!ready")
        said = hall.say(loser, "!adjust bob wins")
    assert "bob is the champion" in said


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shedding", "market", ""])
def test_it_keeps_the_contract(name):
    check_game(game(name) if name else Tabletop, matches=2, players=3)


def dealt_otherwise(play, rng):
    """Return the state with every card that the room cannot see changed at random."""
    other, pack = play.rulebook.copy(play.state), play.game.pack()
    for zone in other.zones:
        for card in (card for card in zone.cards if not zone.shows(card, None)):
            card.name = rng.choice(pack)
    return other


def heard(play, state, seat, move):
    """Return all that the room gets from a move, or `None` if it is refused."""
    turn = Turn(seat, lambda: Random(0))
    try:
        play.game.apply(state, move, turn)
    except Refusal:
        return None
    view = play.game.observe(state, None)
    return turn.said, plain(play.game.render(view)), play.game.status(state), turn.reversible


def twin_of(move, state, other):
    """Return the move with each card of a hand replaced by the one that lies in its place."""
    picks, taken = getattr(move, "cards", ()), []
    if isinstance(move, moves.BringDeck) or not picks:
        return move

    def twin(pick):
        if not pick.card.name:
            return pick
        held = state.zones[pick.card.zone].names()
        left = [n for n, name in enumerate(held) if name == pick.card.name and n not in taken]
        assume(left and pick.count == 1)
        at = left[-1]
        taken.append(at)
        chosen = replace(pick.card, name=other.zones[pick.card.zone].cards[at].name)
        return replace(pick, card=chosen)

    return replace(move, cards=tuple(map(twin, picks)))


def shows_a_card(move, before):
    """Return whether a move's words, by the manual, turn up a card that was hidden."""
    match move:
        case moves.Play() | moves.PlayAs():
            return True
        case moves.PlayUnpaid():
            return move.manner != "face down"
        case moves.Reveal():
            return move.player is None
        case moves.TurnOver():
            return move.face == "up"
        case moves.Carry():
            return before.zones[move.place.zone].seen_by == "everyone" and not move.face
        case moves.ShuffleIn():
            return before.zones[move.pile].seen_by == "everyone"
    return isinstance(move, moves.Discard | moves.Buy)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [*moves.AT_ANY_TIME, moves.End, moves.Buy, moves.BringDeck])
@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(seed=st.integers(0, 10**6), steps=st.integers(0, 25))
def test_the_room_hears_the_same_whatever_is_hidden(kind, seed, steps):
    rulebook, rng = rulebook_of(game("duel")), Random(seed)
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), seed)
    for _ in range(steps):
        prompt = rng.choice(play.game.status(play.state))
        after = rulebook.copy(play.state)
        if heard(play, after, prompt.seat, play.random_move(prompt)):
            play.state = after
    seat, other = play.state.on_turn, dealt_otherwise(play, rng)
    move = rulebook.grammar.draw([kind], scope_of(play.game, play.state, seat), rng)
    if kind is moves.BringDeck:
        move, twin = kind(("Flood",) * 20), kind(("Sinkhole",) * 20)
    elif move is None:
        return
    else:
        twin = twin_of(move, play.state, other)
    if kind is moves.Search and move.card:  # Whether a card is taken can be seen, but not which.
        pile = other.zone("deck", seat) if move.pile < 0 else other.zones[move.pile]
        real = play.state.zones[other.zones.index(pile)]
        if (move.card in pile.names()) != (move.card in real.names()):
            return
    if shows_a_card(move, play.state):  # Then only the cards that stay hidden may differ.
        other = with_the_same_shown(play, other, seat, move)
        twin = move
    assert heard(play, rulebook.copy(play.state), seat, move) == heard(play, other, seat, twin)


def with_the_same_shown(play, other, seat, move):
    """Return `other` with its names put back in the zones that a move takes cards from."""
    picks = [*getattr(move, "cards", ()), *filter(None, [getattr(move, "card", None)])]
    for at in {pick.card.zone for pick in picks}:
        other.zones[at] = play.rulebook.copy(play.state).zones[at]
    return other


def test_a_standard_deck_is_dealt_with_no_files():
    table = ChatTable(Tabletop)
    table.start("alice", "bob")
    assert len(set(table.state.seen())) == 52
    hold(table, 0, "AS", "AH", "7D")
    assert table.say("alice", "ah well, as you like").everything() == ""
    table.play("alice", "play ace of spades, 7 of diamonds")
    assert names(table, "table", 0) == ["AS", "7D"]


@pytest.mark.parametrize(
    ("typed", "count"), [("all Penny", 3), ("2 pennies", 2), ("3x Penny", 3), ("all Purse", 1)]
)
def test_an_amount_takes_only_that_card(chat_table, typed, count):
    table = chat_table(game("market"), "alice", "bob")
    hold(table, 0, "Penny", "Rumour", "Penny", "Purse", "Penny")
    table.play("alice", f"play {typed}")
    assert names(table, "table", 0) == ["Purse" if "Purse" in typed else "Penny"] * count


def test_a_target_is_never_played_and_another_players_card_is_never_assumed(duel):
    assert "not on the table" in duel.refuse("alice", "play Lantern Bolt on Sinkhole").everything()
    duel.play("alice", "play Marsh Rat")
    hold(duel, 1, "Marsh Rat", zone="table")
    assert "Which do you mean" in duel.refuse("alice", "move Marsh Rat to deck").everything()


def test_a_wild_card_names_a_colour(chat_table):
    table = chat_table(game("shedding"), "alice", "bob")
    hold(table, 0, "Wild", "Red 1")
    assert "play CARDS" in table.refuse("alice", "play Wild purple").everything()
    assert 'plays Wild as "purple"' in table.play("alice", "play Wild as purple")
