"""Events as clients really send them, and as nobody should."""

import copy

import msgspec
import nio
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.loading.plugins import Plugins
from referee.testing import ChatTable
from referee.transports.matrix.reading import Said, read

OWN_ID = "@referee:hs.test"
PILL = '<a href="https://matrix.to/#/%40referee%3Ahs.test">Ref &amp; Co</a>'


def said(body, **content):
    content = {"msgtype": "m.text", "body": body} | content
    return read({"type": "m.room.message", "content": content}, OWN_ID, "The Umpire")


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
    ],
)
def test_a_name_at_the_start_addresses_the_referee(body):
    assert said(body) == Said("ping", addressed=True)


@pytest.mark.parametrize(
    "body", ["referee is slow", "ask the referee: ping", "@referee:other.test ping"]
)
def test_a_name_elsewhere_or_another_name_does_not(body):
    assert said(body) == Said(body)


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


texts = st.text(st.characters()) | st.sampled_from(
    ["m.text", "m.image", "m.replace", "org.matrix.custom.html", "referee: x", PILL, "> x\n\ny"]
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
