from tests.harness.hall import MATRIX, Hall


def answers(hall, name, text, **more):
    """The messages for the room, which are then delivered."""
    hall.hear(name, text, MATRIX, **more)
    messages = hall.waiting(MATRIX)
    hall.drain()
    return messages


def threads(*arguments, **more):
    return [message.thread for message in answers(*arguments, **more)]


def test_an_answer_or_a_refusal_goes_to_the_thread_that_asked():
    hall = Hall()
    for text in ("!help", "!start"):
        for thread in ("$a", None):
            assert threads(hall, "alice", text, thread=thread) == [thread]


def test_one_question_in_two_threads_is_answered_in_both():
    hall = Hall()
    hall.hear("alice", "!games", MATRIX, thread="$a")
    assert threads(hall, "bob", "!games", thread="$b") == ["$a", "$b"]


def test_a_match_lives_in_its_thread_and_is_the_one_that_is_meant_there(tmp_path):
    hall = Hall(tmp_path)
    hall.say("alice", "!new sccg", MATRIX, thread="$a")
    hall.say("carol", "!new sccg", MATRIX, thread="$b")
    assert "bob joins SCCG match 1" in hall.say("bob", "!join", MATRIX, thread="$a")
    assert threads(hall, "alice", "!start", thread="$a") == ["$a"]
    assert "match 2" in hall.say("erin", "!turn", MATRIX, thread="$b")
    assert threads(hall, "alice", "pick random") == ["$a", None]
    hall.restart()
    hall.referee.entered([MATRIX], recap=True)
    hall.lag(1)
    assert [message.thread for message in hall.waiting(MATRIX)] == ["$a"]
    hall.drain()
    hall.lag(450)
    assert [message.thread for message in hall.waiting(MATRIX)] == ["$a"]


def react(hall, name, word, message):
    return hall.say(name, word, MATRIX, reacts_to=tuple(message.questions))


def test_a_reaction_answers_the_vote_that_it_is_on_and_no_later_one():
    hall = Hall()
    hall.start(room=MATRIX)
    [draw] = answers(hall, "alice", "!draw")
    assert react(hall, "alice", "yes", draw) == react(hall, "carol", "yes", draw) == ""
    assert "no draw" in react(hall, "bob", "no", draw)
    [cancel] = answers(hall, "alice", "!cancel")
    assert react(hall, "bob", "yes", draw) == ""
    assert "is cancelled" in react(hall, "bob", "yes", cancel)


def test_a_reaction_takes_only_its_own_players_offer_while_that_is_open():
    hall = Hall()
    hall.start(room=MATRIX)
    [resign] = answers(hall, "alice", "I resign")
    [pick] = answers(hall, "alice", "pick randon")
    answers(hall, "bob", "I resign")
    assert react(hall, "alice", "yes", resign) == react(hall, "bob", "yes", pick) == ""
    assert "alice fields" in react(hall, "alice", "yes", pick)
    assert react(hall, "alice", "yes", pick) == ""
