"""Bold, colour and highlights, as the bytes that reach a client."""

import re

from hypothesis import given
from hypothesis import strategies as st

from referee import Code, Coloured, Line, Strong
from referee.core.values.documents import plain
from referee.core.values.messages import Address, Outgoing
from referee.transports.irc.styling import Style, count_pieces, cut, styled_lines, without_codes
from tests.harness.irc import InspIrcd


async def fight(stage, server, **keys):
    """Play until Knuckles is on 10 of 40 HP, and return alice, who has seen it all."""
    await stage.serve(server.url, **keys)
    alice, bob = await stage.players(server, "alice", "bob")
    await alice.ask("!new sccg field=1 reserves=0")
    await bob.ask("!join")
    await alice.ask("!start")
    await alice.ask("pick Sonic")
    await bob.ask("pick Knuckles")
    await alice.ask("Sonic speed-defend 1")
    await bob.ask("Knuckles equip Power Gloves")
    await alice.ask("Sonic attack Knuckles boost 17; end")
    await alice.ask("!sheet")
    return alice


def raw(client, text):
    return next(m.raw.decode() for m in reversed(client.messages) if text in m.text)


async def test_only_who_must_act_is_bold_and_highlighted_and_only_low_health_coloured(
    stage, ngircd
):
    alice = await fight(stage, ngircd)
    turn = raw(alice, "alice ends the turn")
    assert "\x02bob has 3 moves left.\x02 Try: \x02Knuckles attack Sonic\x02" in turn
    assert "alice" not in without_codes(turn)
    assert ":bob (items 10): Knuckles HP \x030410/40\x0f MP" in raw(alice, "bob (items")
    assert "\x03" not in raw(alice, "alice (items")
    await alice.ask("!resign")
    assert "bob wins" in raw(alice, "is over")


async def test_each_can_be_turned_off(stage, ngircd):
    alice = await fight(stage, ngircd, colour=False, bold=False, quiet_nicks=False)
    said = b"".join(message.raw for message in alice.messages if message.nick == "referee")
    assert b"Knuckles HP 10/40" in said and not re.search(rb"[^ -~\r\n]", said)


async def test_a_channel_that_forbids_colour_gets_every_line_plain(stage):
    server = await stage.start(InspIrcd(more='<module name="blockcolor">'))
    owner = await stage.player(server, "olga")
    await owner.do("MODE #cards +c")
    referee = await stage.serve(server.url)
    owner.say("!new sccg")
    await owner.hear("olga opens SCCG match 1. Others can !join")
    assert "irc channel gets plain text" in referee.log
    assert len(await owner.ask("!bot")) == 1
    assert "refused" not in referee.log


text = st.text("ab ,1\x02\x03\r\né", max_size=30)
span = (
    text
    | st.builds(Strong, text)
    | st.builds(Code, text)
    | st.builds(Coloured, text, st.just("red"))
)


@given(st.lists(span, max_size=6), st.integers(20, 60))
def test_styling_changes_no_word_and_costs_no_line(spans, most):
    message = Outgoing("id", Address("irc.test", "#cards"), [Line(spans)])
    lines = styled_lines(message, Style(True, True, True), most)
    for styled in lines:
        bare = without_codes(styled)
        assert bare.isprintable() and count_pieces(styled, most) <= count_pieces(bare, most)
    assert [without_codes(line) for line in lines] == list(filter(str.strip, plain([Line(spans)])))


def test_bold_that_is_cut_goes_on_in_the_next_line():
    assert cut("one \x02two three\x02 four", 10) == ("one \x02two", "\x02three\x02 four")


def test_a_death_stands_out_and_highlights_nobody():
    message = Outgoing("1", Address("irc.test", "#cards"), [Line([Strong("bob's Amy dies!")])])
    message.quiet = ["bob"]
    assert styled_lines(message, Style(True, True, True), 400) == ["\x02b\u200bob's Amy dies!\x02"]
