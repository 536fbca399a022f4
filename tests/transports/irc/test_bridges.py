"""Edits, replies and relayed lines, as bridges write them."""

import pytest
from structlog.testing import capture_logs

from referee.transports.irc.irc_settings import IrcSettings
from referee.transports.irc.nicks_and_masks import Folding
from referee.transports.irc.privmsg import Reader
from referee.transports.irc.roster import User
from tests.transports.irc.stage import ALICES_CARD, begin_duel

PUPPET = User("dana[m]", "dana@matrix", person="dana")
RELAY = User("relay", "relay@host", "relay")
PREFIXES = ["<dana> ", "[discord] <dana> ", "[dana] ", "dana: "]
SPEAKERS = [(PUPPET, ""), *((RELAY, prefix) for prefix in PREFIXES)]


@pytest.fixture
def read():
    reader = Reader("irc.test", IrcSettings(url="irc://host", bridges=["relay"]), Folding())
    return lambda user, text, room="#cards": reader.incoming(user, room, text, "referee")


@pytest.mark.parametrize("name", ["dana", "d\u200bana", "\x0304dana\x0f"])
@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_form_is_the_same_person(read, prefix, name):
    heard = read(RELAY, prefix.replace("dana", name) + "referee: say <a> [b] c: d")
    assert (heard.person.id, heard.person.name) == ("bridge:relay <dana>", "dana")
    assert (heard.text, heard.addressed) == ("say <a> [b] c: d", True)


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
