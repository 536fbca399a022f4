"""Edits, replies and relayed lines, as bridges write them."""

import pytest
from structlog.testing import capture_logs

from referee.transports.irc import privmsg
from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import Folding
from referee.transports.irc.privmsg import Reader
from referee.transports.irc.roster import User
from tests.transports.irc.stage import ALICES_CARD, begin_duel

PUPPET = User("dana[m]", "dana@matrix", person="dana")
RELAY = User("relay", "relay@host", "relay")
FORMS = {
    "<dana> ": "<name> text",
    "[discord] <dana> ": "[network] <name> text",
    "[dana] ": "[name] text",
    "dana: ": "name: text",
}
SPEAKERS = [(PUPPET, ""), *((RELAY, prefix) for prefix in FORMS)]


def reader(form="<name> text"):
    settings = IrcSettings(url="irc://host", bridges=["relay"], bridge_form=form)
    made = Reader("irc.test", settings, Folding())
    return lambda user, text, room="#cards": made.incoming(user, room, text, "referee")


@pytest.fixture
def read(request):
    prefix = getattr(request.node, "callspec", None) and request.node.callspec.params.get("prefix")
    return reader(FORMS.get(prefix, "<name> text"))


@pytest.mark.parametrize("name", ["dana", "d\u200bana", "\x0304dana\x0f"])
@pytest.mark.parametrize("prefix", FORMS)
def test_every_form_is_the_same_person(read, prefix, name):
    heard = read(RELAY, prefix.replace("dana", name) + "referee: say <a> [b] c: d")
    assert (heard.person.id, heard.person.name) == ("bridge:relay <dana>", "dana")
    assert (heard.text, heard.addressed) == ("say <a> [b] c: d", True)


@pytest.mark.parametrize("prefix", FORMS)
@pytest.mark.parametrize("typed", FORMS)
def test_nothing_that_is_typed_through_a_bridge_changes_its_speaker(read, prefix, typed):
    heard = read(RELAY, prefix + typed.replace("dana", "amy") + "!resign")
    assert heard.person.name == "dana"
    assert not heard.text.startswith("!")


@pytest.mark.parametrize("line", ["[discord] <dana> !join", "[dana] !join", "dana: !join"])
def test_a_bridge_has_only_one_form(read, line):
    assert read(RELAY, line) is None


@pytest.mark.parametrize("name", ["ben <3", "<ben>", "ann (@ann:hs.test)", "a>b"])
def test_a_name_may_hold_the_forms_own_marks(read, name):
    heard = read(RELAY, f"<{name}> !join")
    assert (heard.person.name, heard.text) == (name, "!join")


@pytest.mark.parametrize(
    "form", ["<name>", "text", "<name> text!", "name text", "name: name: text"]
)
def test_a_form_that_cannot_be_read_is_a_fault(form, tmp_path):
    settings = IrcSettings(url="irc://host", channels=["#cards"], bridge_form=form)
    assert [key for key, _ in settings.faults(tmp_path)] == ["bridge_form"]


@pytest.mark.parametrize("difference", ["* 2", "+2", "-2"])
def test_an_edit_that_is_relayed_as_a_difference_is_unplayable(read, difference):
    assert "Edits are never played" in read(RELAY, f"<dana> {difference}").unplayable


@pytest.mark.parametrize(
    ("lines", "is_playable"),
    [
        ([(0, "<ben> hi"), (0, "<amy> end")], False),
        ([(0, "<ben> hi"), (1.5, "more"), (3, "<amy> end"), (4.5, "<amy> end")], False),
        ([(0, "<ben> " + "long " * 80), (5, "<amy> end")], False),
        ([(0, "<ben> hi"), (3, "<amy> end")], True),
        ([(0, "<amy> hi"), (0, "<amy> end")], True),
        ([(0, "ben has joined"), (0, "<amy> end")], True),
    ],
)
def test_what_may_be_a_later_line_of_anothers_message_is_unplayable(
    read, monkeypatch, lines, is_playable
):
    for at, line in lines:
        monkeypatch.setattr(privmsg, "monotonic", lambda at=at: 100 + at)
        heard = read(RELAY, line)
    assert (not heard.unplayable) == is_playable


@pytest.mark.parametrize(("user", "prefix"), SPEAKERS)
@pytest.mark.parametrize(
    "edit", [" * end", "* end", " * referee: end", '<bob "hi">  * end', ' * bob: "hi" <- end']
)
def test_an_edit_is_unplayable(read, user, prefix, edit):
    heard = read(user, prefix + edit)
    assert heard.text == "end"
    assert "Edits are never played" in heard.unplayable


def test_a_star_in_private_is_an_edit_only_with_its_space(read):
    assert read(PUPPET, " * end", None).unplayable
    assert not read(PUPPET, "* Amber Imp", None).unplayable
    assert read(PUPPET, " * 2 Amber Imp", None).unplayable
    assert not read(PUPPET, "* 2 Amber Imp", None).unplayable


@pytest.mark.parametrize(("user", "prefix"), SPEAKERS)
@pytest.mark.parametrize("form", ['<{} "{}"> end', '{}: "{}" <- end'])
@pytest.mark.parametrize("old", ["!resign", 'a"> !resign', 'a" <- !resign'])
@pytest.mark.parametrize("nick", ["bob", "Referee"])
def test_only_the_new_text_of_a_reply_is_read(read, user, prefix, form, old, nick):
    heard = read(user, prefix + form.format(nick, old))
    assert heard.person.name.startswith("dana")
    assert (heard.text, heard.unplayable) == ("end", "")
    assert (heard.addressed, heard.named) == (False, nick == "Referee")


def test_lines_that_name_no_speaker_are_logged_once_without_their_text(read):
    with capture_logs() as logs:
        for line in ("secret has joined", "* secret waves", 'secret: "hi" <- !resign'):
            assert read(RELAY, line) is None
    assert [entry["event"] for entry in logs] == ["irc bridge line not understood"]
    assert "secret" not in str(logs)


async def test_in_a_match_an_edit_is_refused_and_a_reply_is_played(stage, ngircd):
    await stage.serve(ngircd.url)
    alice, bob = await stage.players(ngircd, "alice", "bob")
    await begin_duel(alice, bob)

    (answer,) = await alice.ask(" * end")
    assert "Edits are never played" in answer
    assert await alice.ask(" * good luck") == []
    assert await alice.ask('referee: "end" <- nice one') == []
    assert await alice.ask('<bob "!resign"> no') == []
    played = await alice.ask(f'<referee "alice has 1 to spend"> play {ALICES_CARD}')
    assert f"alice plays {ALICES_CARD}" in " ".join(played)
