"""An exact name means its owner, a present nick works, and a near name harms nobody."""

from typing import Annotated

import pytest

from referee import GameInfo, Move, OneOf, OpenGame, Option, Prompt, Record, SomeOf, Text
from referee.core.match.rulebook import Rulebook
from referee.core.match.settings import Limits
from tests.harness.hall import Hall, installed_games
from tests.harness.nights import race_hall, refusal, win


def others(seat, table):
    return [Option(other, name) for other, name in enumerate(table.names) if other != seat]


class Vote(Move):
    syntax, example = "vote [for] {player}", "vote bob"
    player: Annotated[int, OneOf(others)]


class Send(Move):
    syntax, example = "send {players}", "send bob, carol"
    players: Annotated[tuple[int, ...], SomeOf(others)]


class Warn(Move):
    syntax, example = "warn {player} that {words}", "warn bob that I know"
    player: Annotated[int, OneOf(others)]
    words: Annotated[str, Text()]


class Named(Record):
    seats: list[int] = []


class Council(OpenGame[Named]):
    info = GameInfo("council", "Council", Named, [Vote, Send, Warn], seats=(2, 8))

    def setup(self, turn):
        return Named()

    def status(self, state):
        return [Prompt(seat, self.info.moves) for seat in range(len(self.table.names))]

    def apply(self, state, move, turn):
        state.seats = list(move.players) if isinstance(move, Send) else [move.player]
        turn.say("Noted.")

    def render(self, view):
        return []


def council(*names):
    hall = Hall(games={"council": Rulebook(Council)}, limits=Limits(commands_per_minute=0))
    hall.start("council", names)
    return hall


def named(hall):
    live = hall.referee.engine.matches.read(1)
    return [live.match.players[seat].person.id for seat in live.state.seats]


TWINS = [("sam", "sam_"), ("zoe", "zoë"), ("[x]", "x|"), ("Mary Jane", "mary-jane"), ("al", "al`")]


@pytest.mark.parametrize("twins", TWINS)
@pytest.mark.parametrize("line", ["vote {}", "I vote for {}, thanks", "warn {} that I know"])
def test_an_exact_name_in_a_move_means_its_owner(twins, line):
    hall = council("ann", *twins)
    assert [player.name for player in hall.store.match(1).players] == ["ann", *twins]
    for name in twins:
        hall.say("ann", line.format(name))
        assert named(hall) == [name]


@pytest.mark.parametrize("twins", TWINS)
@pytest.mark.parametrize("line", ["send {}, {}", "I will send {} and {}"])
def test_both_can_be_named_in_one_move(twins, line):
    hall = council("ann", *twins)
    for order in (twins, twins[::-1]):
        if "Say yes" in hall.say("ann", line.format(*order)):
            hall.say("ann", "yes")
        assert named(hall) == list(order)


def test_either_can_be_the_answer_to_a_question():
    hall = council("ann", "sam", "sam_")
    for name in ("sam", "sam_"):
        assert "sam or sam_?" in hall.say("ann", "vote")
        hall.say("ann", name)
        assert named(hall) == [name]


@pytest.mark.parametrize(("voter", "other"), [("sam", "sam_"), ("sam_", "sam"), ("dan", "daniel")])
def test_a_name_that_is_no_choice_never_stands_for_one_that_is(voter, other):
    hall = council(voter, other, "ann")
    assert f"{voter} is not a choice" in hall.say(voter, f"vote {voter}")
    hall.say(voter, "yes")
    assert named(hall) == []


@pytest.mark.parametrize("line", ["vote sam", "vote sam-", "send ann, sam"])
@pytest.mark.parametrize("player", ["sam_", "samantha", "Sam Gamgee"])
def test_a_near_name_in_a_move_is_only_offered(line, player):
    hall = council("bob", "ann", player)
    assert "Did you mean" in hall.say("bob", line)
    assert named(hall) == []
    hall.say("bob", "yes")
    assert named(hall)[-1] == player


@pytest.mark.parametrize("player", ["sam_", "samantha", "Sam Gamgee"])
def test_a_near_name_in_a_sentence_gets_a_question(player):
    hall = council("bob", "ann", player)
    assert f"{player}?" in hall.say("bob", "I vote for sam")
    assert named(hall) == []


@pytest.mark.parametrize("line", ["vote robert", "I vote for Robert", "send robert", "vote dan"])
def test_a_present_nick_works_in_a_move(line):
    hall = council("ann", "dan", "roberta")
    hall.say("robert", "new nick, who dis", id="dan")
    hall.say("ann", line)
    assert named(hall) == ["dan"]


def test_a_nick_takes_nothing_from_a_player_or_a_card():
    hall = Hall(games=installed_games())
    hall.start("sccg field=1 reserves=0")
    hall.say("alice", "pick Sonic")
    hall.say("bob", "pick Amy")
    hall.say("Sonic", "hello", id="bob")
    assert "Sonic speed-defends" in hall.say("alice", "Sonic speed-defend 1")
    hall.say("alice", "hello", id="bob")
    assert "Amy" not in hall.say("carol", "!sheet alice")


def test_owners_are_told_apart():
    hall = Hall()
    hall.start("sccg field=1 reserves=0", ["ann", "sam", "sam_"])
    for line in ("pick Amy", "Amy speed-defend 1"):
        for name in ("ann", "sam", "sam_"):
            hall.say(name, line)
    assert "hits sam_'s Amy" in hall.say("ann", "Amy attack sam_'s Amy")
    assert "hits sam's Amy" in hall.say("ann", "I attack sam's Amy with my Amy")


def test_a_present_nick_works_in_a_command():
    hall = Hall()
    hall.start("sccg field=1 reserves=0", ["ann", "dan"])
    hall.say("ann", "pick Sonic")
    hall.say("dan", "pick Amy")
    hall.say("robert", "hello", id="dan")
    sheet = hall.say("ann", "!sheet robert")
    assert "Amy" in sheet and "Sonic" not in sheet


def lobby(*names):
    hall = race_hall()
    hall.say("ann", "!new knockabout")
    for name in names:
        hall.say(name, "!join")
    return hall


@pytest.mark.parametrize("twins", TWINS)
@pytest.mark.parametrize("form", ["{}", "@{}", "{}:", "{}."])
@pytest.mark.parametrize("command", ["!kick", "!free"])
def test_an_exact_name_in_a_command_means_its_owner(twins, form, command):
    for gone, left in (twins, twins[::-1]):
        hall = lobby(*twins)
        hall.say("ann", f"{command} {form.format(gone.upper())}", operator=True)
        assert [player.name for player in hall.store.match(1).players] == ["ann", left]


@pytest.mark.parametrize("command", ["!kick", "!free", "!claim"])
@pytest.mark.parametrize("player", ["sam_", "samantha"])
def test_a_near_name_takes_no_seat(command, player):
    answer = refusal(lobby(player), "ann", f"{command} sam", operator=True)
    assert f"Did you mean {player}?" in answer


def test_a_near_name_drops_nobody_from_a_tournament():
    hall = race_hall()
    hall.say("ann", "!tournament new race")
    hall.say("sam_", "!tournament join")
    assert "Did you mean sam_?" in refusal(hall, "ann", "!tournament drop sam")


@pytest.mark.parametrize("has_left", [False, True])
def test_a_near_name_bans_and_unrates_nobody(has_left):
    hall = race_hall()
    win(hall, "sam_", "ann")
    hall.absent = {"sam_"} if has_left else set()
    refusal(hall, "ann", "!unrate sam", operator=True)
    hall.say("ann", "!ban sam", operator=True)
    assert hall.say("sam_", "!ping") == "pong"
    hall.say("ann", "!ban sam_", operator=True)
    assert hall.say("sam_", "!ping") == ""


def test_a_near_name_challenges_nobody():
    assert "Did you mean sam?" in refusal(lobby("sam"), "ann", "!challenge sam_ race")


def test_a_record_is_found_by_a_present_nick():
    hall = race_hall()
    win(hall, "ann", "bob")
    hall.say("robert", "hello", id="bob")
    assert "1 lost" in hall.say("ann", "!record robert")


def test_a_record_is_of_the_exact_name_if_there_is_one():
    hall = race_hall()
    win(hall, "sam_", "sam")
    assert hall.say("ann", "!record sam").startswith("sam: Race 0 won")
    assert hall.say("ann", "!record sam_").startswith("sam_: Race 1 won")
    assert "sam_" not in hall.say("ann", "!record sam")
