"""Whose a command's name is, when a plugin and the referee both want it."""

from referee import Command, hookimpl
from referee.loading import plugins as loading
from referee.loading.checking import findings_in
from referee.loading.plugins import Plugins
from tests.harness.hall import Hall


def offering(usage, *aliases, answer="mine"):
    class Plugin:
        __name__ = answer

        @hookimpl
        def referee_commands(self):
            return [Command(usage, "Help.", lambda call: call.reply(answer), aliases)]

    return Plugin()


def test_a_name_that_is_taken_is_reported_and_its_aliases_still_work():
    plugin = offering("ping", "pong")
    assert findings_in([], Plugins(plugin)).faults == [
        "The plugin mine cannot have !ping, which is taken."
    ]
    hall = Hall(plugins=[plugin])
    assert [hall.say("alice", line) for line in ("!ping", "!pong")] == ["pong", "mine"]


def test_of_two_plugins_the_first_keeps_the_name():
    both = offering("roll", answer="first"), offering("dice", "roll", answer="second")
    assert findings_in([], Plugins(*both)).faults == [
        "The plugin second cannot have !roll, which is taken."
    ]
    assert Hall(plugins=both).say("alice", "!roll") == "first"


def test_a_built_in_that_came_later_gives_way(monkeypatch):
    monkeypatch.setattr(loading, "RESERVED", loading.RESERVED - {"ping", "top"})
    plugin = offering("ping", "top")
    assert findings_in([], Plugins(plugin)).faults == []
    hall = Hall(plugins=[plugin])
    assert [hall.say("alice", line) for line in ("!ping", "!top")] == ["mine", "mine"]
    assert hall.say("alice", "!help ping") == "!ping: Help."
    assert hall.say("alice", "!ratings sccg").startswith("SCCG: nobody has had rated matches")


def test_check_reports_a_command_that_could_never_be_typed():
    (fault,) = findings_in([], Plugins(offering("Roll"))).faults
    assert "one or two lower-case words" in fault
