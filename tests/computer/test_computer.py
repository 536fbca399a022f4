import pickle
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from referee import Game
from referee.computer import search, thinker
from referee.computer.selfplay import SelfPlay, table_for
from referee.core.match.errands import question_in
from referee.core.match.rulebook import Rulebook
from referee.testing import ChatTable
from sccg import Sccg
from smite2 import Smite2
from tests.harness.games import Count, Race, hand_to_computer
from tests.harness.hall import IRC, Hall


@pytest.mark.parametrize("level", ["easy", "normal", pytest.param("hard", marks=pytest.mark.slow)])
def test_a_computers_turn_is_told_in_one_line(scene, level):
    table = scene().table
    hand_to_computer(table, level)
    table.restart()
    own, computers = table.play("alice", "end").splitlines()
    assert "Robo has" in own
    assert "alice has" in computers


def test_a_computer_resumes_in_mid_turn_after_a_crash_with_nothing_untold(tmp_path):
    hall = Hall(tmp_path, seed=1)
    for line in ("!new sccg", "!bot", "!start", "pick Sonic, Tails, Amy, Shadow, Rouge"):
        hall.say("alice", line)
    hall.say("alice", "Sonic speed-defend 1")
    hall.hear("alice", "end")
    question = next(hall.referee.questions())
    hall.referee.answer(question, partial(search.choose, question))
    (first,) = hall.store.log(1, question.entries)
    hall.crash()
    hall.open()
    told = hall.drain()[IRC].splitlines()[-1]
    assert told.startswith(first.said)
    assert "alice has 3 moves left" in told


def test_an_answer_to_an_old_question_is_dropped():
    hall = Hall()
    for line in ("!new sccg", "!bot"):
        hall.say("alice", line)
    hall.hear("alice", "!start")
    question = next(hall.referee.questions())
    for _ in range(2):
        hall.referee.answer(question, partial(search.choose, question))
    assert hall.store.match(1).play.entries == 2


def test_computers_play_in_teams():
    table = ChatTable(Sccg)
    table.say("alice", "!new sccg field=1 reserves=0")
    for line in ("!join team a", "!bot team a", "!bot easy team b", "!bot team b", "!start"):
        table.say("alice", line)
    table.play("alice", "pick Sonic")
    table.play("alice", "Sonic speed-defend 1")
    for _ in range(100):
        if table.outcome is None:
            table.play("alice", "end")
    assert sorted(table.outcome.ranks[0]) in ([0, 2], [1, 3])


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_computers_choice_does_not_depend_on_what_it_cannot_see(level):
    def choice(alices_deck):
        table = ChatTable(Smite2)
        table.start("alice", "bob", options="first=creator location=Mid Lane")
        table.whisper("alice", f"deck 40 {alices_deck}")
        table.whisper("bob", "deck 20 Nu Wa, 20 The Minotaur")
        for player in ("alice", "bob") * 6:
            table.play(player, "end")
        hand_to_computer(table, level)
        return str(table.play("alice", "end"))

    assert choice("Nu Wa") == choice("The Minotaur")


def chosen(game, state, level):
    rulebook = Rulebook(game)
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0)
    play.state, amounts = state, set()
    for seed in range(20):
        play.choices = Random(seed)
        amounts.add(play.computer_move(play.game.status(state)[0], level).amount)
    return amounts


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_without_an_evaluation_playouts_find_the_win(level):
    assert chosen(Race, Count(total=7), level) == {3}


def test_normal_takes_the_best_evaluation_and_hard_sees_past_it():
    class Greedy(Race):
        def evaluate(self, view, seat):
            return view.total

    # From 5, only 6 leaves the opponent unable to reach 10.
    assert chosen(Greedy, Count(total=5), "normal") == {3}
    assert chosen(Greedy, Count(total=5), "hard") == {1}


def test_a_live_search_stops_when_its_time_is_up(monkeypatch):
    judged = []

    class Slow(Race):
        def evaluate(self, view, seat):
            judged.append(view)
            return 0

    monkeypatch.setattr(search, "THINKING_TIME", 1.5)
    monkeypatch.setattr(thinker, "time", SimpleNamespace(monotonic=lambda: len(judged)))
    rulebook = Rulebook(Slow)
    play = SelfPlay(rulebook, table_for(rulebook, 2, 0, ""), 0)
    search.choose(play.question(next(play.prompts()), "normal"))
    assert len(judged) == 2  # Of three moves, at a second each.


def test_without_imagine_every_level_plays_at_random():
    class Blind(Race):
        imagine = Game.imagine

    assert chosen(Blind, Count(total=7), "hard") == {1, 2, 3}


def test_a_question_can_be_pickled_and_gets_the_same_answer(scene):
    live = scene().table._live()
    live.match.players[0].level = "normal"
    question = question_in(live)
    copy = pickle.loads(pickle.dumps(question))
    assert search.choose(copy) == search.choose(question)
