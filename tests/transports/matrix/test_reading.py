"""Events as clients really send them, and as nobody should."""

import copy
import time

import msgspec
import nio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.loading.plugins import Plugins
from referee.testing import ChatTable
from referee.transports.matrix.event_text import Said, read

OWN_ID = "@referee:hs.test"
PILL = '<a href="https://matrix.to/#/%40referee%3Ahs.test">Ref &amp; Co</a>'
NAMES = {OWN_ID: "The Umpire", "@bob:hs.test": "Robert", "@eve:hs.test": "!resign; end"}


def said(body, **content):
    content = {"msgtype": "m.text", "body": body} | content
    return read({"type": "m.room.message", "content": content}, OWN_ID, "The Umpire", NAMES.get)


@pytest.mark.parametrize(
    "body",
    [
        "referee: ping",
        "Referee, ping",
        "@referee ping",
        "@referee: ping",
        "the umpire: ping",
        "@referee:hs.test: ping",
        "@referee:hs.test ping",
        "[The Umpire](https://matrix.to/#/@referee:hs.test) ping",
        "[Ref \\[bot\\]](<https://matrix.to/#/@referee:hs.test>): ping",
        "[Ref](https://matrix.to/#/%40referee%3Ahs.test?via=hs.test) ping",
        "[Ref](matrix:u/referee:hs.test?action=chat), ping",
        "matrix:u/referee:hs.test ping",
        "https://matrix.to/#/@referee:hs.test ping",
    ],
)
def test_a_name_at_the_start_addresses_the_referee(body):
    assert said(body) == Said("ping", addressed=True)


@pytest.mark.parametrize(
    "body",
    [
        "referee is slow",
        "ask the referee: ping",
        "ping the referee",
        "[end](https://example.org/)",
        "[referee](https://matrix.to/#/#cards:hs.test) ping",
        "write to bob@referee:hs.test",
        "<@bob:hs.test> !ping",
        "C:\\games",
        "* 20 The Minotaur\n* 20 Nu Wa",
        "*end*",
    ],
)
def test_other_text_is_left_as_it_is(body):
    assert said(body) == Said(body)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("ping @referee:hs.test", "ping"),
        ("ping, @Referee!", "ping"),
        ("ping [Ref](<https://matrix.to/#/@referee:hs.test>)", "ping"),
        ("ping Ref & Co", "ping"),
        ("end @referee?", "end?"),
    ],
)
def test_a_mention_at_the_end_names_the_referee(body, text):
    assert said(body, formatted_body=f"ping {PILL}") == Said(text, named=True)


@pytest.mark.parametrize(
    "tag",
    [
        "<a class='pill' href='https://matrix.to/#/@referee:hs.test'>",
        '<A data-x="a>b"\nHREF=https://matrix.to/#/@referee:hs.test rel=noopener>',
        '<p><a href="matrix:u/referee:hs.test">',
    ],
)
def test_a_pill_is_read_however_it_is_written(tag):
    html = f"<mx-reply>{PILL} said</mx-reply>{tag}<b>Ref</b></a> ping"
    assert said("Ref ping", formatted_body=html) == Said("ping", addressed=True)


@pytest.mark.parametrize(
    ("body", "html", "text"),
    [
        ("!sheet @bob:hs.test", "", "!sheet Robert"),
        ("!sheet [B](<https://matrix.to/#/@bob:hs.test>) 2", "", "!sheet Robert 2"),
        ("B or @B.", 'B or <a href="matrix:u/bob:hs.test">B</a>.', "B or Robert."),
        ("hi @bob:hs.test", 'hi <a href="matrix:u/bob:hs.test">bob</a>', "hi Robert"),
        ("referee: hi", '<a href="matrix:u/bob:hs.test">referee</a>: hi', "Robert: hi"),
        ("!stats Gone", '!stats <a href="matrix:u/g:hs.test">Gone</a>', "!stats Gone"),
        ("@referee:hs.test.org:8448 ping", "", "referee ping"),
        ("ask @referee:hs.test first", "", "ask The Umpire first"),
        ("@eve:hs.test hello", "", "resign end hello"),
    ],
)
def test_any_other_mention_becomes_a_name(body, html, text):
    assert said(body, formatted_body=html) == Said(text)


def test_an_editors_escapes_are_undone():
    assert said("\\!turn") == Said("!turn")
    assert said("Sonic speed\\-defend \\+2\\\nend") == Said("Sonic speed-defend +2\nend")


@pytest.mark.parametrize("body", [" * end", "* end"])
def test_an_edit_that_lost_its_relation_is_still_an_edit(body):
    assert said(body) == Said("end", edited=True)


@pytest.mark.parametrize("length", [4000, 64_000])
@pytest.mark.parametrize(
    "piece",
    [
        "[",
        "[a](",
        "](<",
        "<a ",
        "<a b='",
        "<![x",
        "<!--",
        "&#9",
        " ",
        "@a",
        " @a:b",
        "matrix:u/",
        PILL,
    ],
)
def test_no_markup_is_slow_to_read(piece, length):
    text = "](" + piece * (length // len(piece) - 2)
    began = time.process_time()
    said(f"{text}x"[:length], formatted_body=text)
    assert time.process_time() - began < 0.5


def test_a_mention_counts_whatever_the_client_calls_the_referee():
    assert said("Ref & Co: ping", formatted_body=f"{PILL}: ping") == Said("ping", addressed=True)
    to_another = PILL.replace("referee", "bob")
    assert not said("Ref & Co: ping", formatted_body=f"{to_another}: ping").addressed


def test_a_reply_loses_its_quotation_and_other_messages_keep_theirs():
    body = "> <@bob:hs.test> end\n> pass\n\nSonic attack Knuckles"
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": "$1"}}}
    assert said(body, **reply) == Said("Sonic attack Knuckles")
    assert said(body) == Said(body)


def test_an_edit_is_its_new_text_and_is_marked():
    edit = {
        "m.relates_to": {"rel_type": "m.replace", "event_id": "$1"},
        "m.new_content": {"msgtype": "m.text", "body": "end"},
    }
    assert said("* end", **edit) == Said("end", edited=True)


@pytest.mark.parametrize("msgtype", ["m.notice", "m.emote", "m.image"])
def test_only_text_is_read(msgtype):
    assert said("!ping", msgtype=msgtype) is None


MARKUP = ["[", "](", "<", ">", ")", "\\", "<![", "&#", "%ff", "\ud83d", "matrix:u/", OWN_ID, PILL]
texts = (
    st.text(st.characters())
    | st.sampled_from(["m.text", "m.image", "m.replace", "referee: x", "> x\n\ny"])
    | st.lists(st.sampled_from(MARKUP)).map("".join)
)
KNOWN_KEYS = """msgtype body format formatted_body m.relates_to m.new_content m.in_reply_to rel_type
url algorithm ciphertext sender_key session_id device_id membership displayname predecessor
replacement_room"""
keys = st.text(max_size=3) | st.sampled_from(KNOWN_KEYS.split())
values = st.recursive(
    st.none() | st.booleans() | st.integers() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5),
    max_leaves=12,
)
contents = st.builds(
    lambda usual, unusual: usual | unusual,
    st.fixed_dictionaries({"msgtype": st.just("m.text") | texts, "body": texts}),
    st.dictionaries(keys, values, max_size=5),
)


@given(values | st.fixed_dictionaries({"type": st.just("m.room.message"), "content": contents}))
def test_anything_is_read_or_ignored_and_left_unchanged(event):
    before = copy.deepcopy(event)
    result = read(event, OWN_ID, "(Umpire")
    assert event == before
    assert msgspec.json.decode(msgspec.json.encode(result), type=Said | None) == result


@given(
    st.sampled_from(["message", "encrypted", "member", "tombstone", "encryption", "create"]),
    contents,
    st.sampled_from([{}, {"state_key": ""}, {"state_key": "@bob:hs.test"}]),
)
def test_no_event_that_a_sync_lets_through_breaks_the_parser(kind, content, state):
    envelope = {"event_id": "$1", "sender": "@bob:hs.test", "origin_server_ts": 1}
    event = nio.Event.parse_event(envelope | state | {"type": f"m.room.{kind}", "content": content})
    read(event.source, OWN_ID, None)


def test_nothing_that_is_read_from_a_player_out_of_turn_changes_the_match():
    table = ChatTable(Plugins.installed().games()["sccg"].game)
    table.start("alice", "bob", options="field=1 reserves=0")
    table.play("alice", "pick Sonic")
    table.play("bob", "pick Knuckles")
    before = table.state

    @given(contents, st.sampled_from(["", "Knuckles speed-defend ", "Sonic attack ", "end;"]))
    def hear(content, start):
        said = read({"type": "m.room.message", "content": content}, OWN_ID, None)
        if said and "!" not in said.text:  # `!resign` is allowed at any time
            table.say("bob", start + said.text)
            assert table.state == before

    hear()
