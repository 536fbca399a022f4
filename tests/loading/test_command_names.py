"""Whose a command's name is, when a plugin and the referee both want it."""

import pytest

from referee import Command, hookimpl
from referee.loading.checking import findings_in, notes_on
from referee.loading.plugins import Plugins
from tests.harness.games import ROSTER
from tests.harness.hall import Hall


def offering(usage, *aliases, answer="mine"):
    class Plugin:
        __name__ = answer

        @hookimpl
        def referee_commands(self):
            return [Command(usage, "Help.", lambda call: call.reply(answer), aliases)]

    return Plugin()


def test_of_two_plugins_the_first_keeps_the_name():
    both = offering("spin", answer="first"), offering("dice", "spin", answer="second")
    assert findings_in([], Plugins(*both)).faults == [
        "The plugin second cannot have !spin, which is taken."
    ]
    hall = Hall(plugins=both)
    assert [hall.say("alice", line) for line in ("!spin", "!dice")] == ["first", "second"]


def test_a_built_in_gives_way_and_keeps_its_other_names():
    plugin = offering("ping", "top")
    assert findings_in([], Plugins(plugin)).faults == []
    hall = Hall(plugins=[plugin])
    assert [hall.say("alice", line) for line in ("!ping", "!top")] == ["mine", "mine"]
    assert hall.say("alice", "!help ping") == "!ping: Help."
    assert hall.say("alice", "!ratings sccg").startswith("SCCG: nobody has had a rated match")


def test_check_tells_an_author_of_each_name_that_a_built_in_loses():
    assert notes_on(Plugins(offering("spin"))) == []
    (note,) = notes_on(Plugins(offering("spin", "ping")))
    assert note.startswith("The plugin mine takes !ping from a built-in command")


def test_of_two_plugins_the_first_has_a_built_ins_name():
    both = offering("ping", answer="first"), offering("ping", answer="second")
    assert findings_in([], Plugins(*both)).faults == [
        "The plugin second cannot have !ping, which is taken."
    ]
    assert Hall(plugins=both).say("alice", "!ping") == "first"


def hall_with_every_name_taken(*spared):
    names = {name for command in Plugins().commands() for name in command.names}
    return Hall(plugins=[offering("spin", *sorted(names.difference(spared)))])


@pytest.mark.parametrize(
    "line",
    [
        "!smite2",
        "yes",
        "no",
        "I accept",
        "I decline",
        "whose turn is it?",
        "what can I do?",
        "what does Sonic do?",
        "how does speed work?",
    ],
)
def test_plain_words_reach_a_built_in_that_has_lost_every_name(line):
    def reply(hall):
        hall.say("alice", "!sccg")
        hall.say("bob", "!join")
        hall.say("alice", "!start")
        hall.say("alice", ROSTER)
        return hall.say("bob", line, addressed=True)

    usual = reply(Hall())
    assert usual and reply(hall_with_every_name_taken("join", "start")) == usual


def test_a_bare_ready_starts_a_pairing_though_a_plugin_has_the_name():
    hall = hall_with_every_name_taken("tournament")
    hall.say("alice", "!tournament new sccg round-robin")
    for name in ("alice", "bob", "carol", "dave"):
        hall.say(name, "!tournament join")
    hall.say("alice", "!tournament start")
    for name in ("alice", "bob", "carol", "dave"):
        hall.say(name, "chatter")
        assert hall.say(name, "ready") not in ("", "mine")
    assert hall.store.match(1).stage == "playing"


def test_check_reports_a_command_that_could_never_be_typed():
    (fault,) = findings_in([], Plugins(offering("Roll"))).faults
    assert "one or two lower-case words" in fault
