"""The room cannot tell one deal from another."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.testing import ChatTable
from tests.harness.toys import example

NAMES = ["alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi"]
ROLES = ["wolf", "wolf", "seer", "doctor", "villager", "villager", "villager"]
"""Of all but heidi, a villager, whom the wolves kill."""

IN_THE_ROOM = "!turn, !log, !log all, !moves, !choices, !sheet, !hand, !undo, !draw, !pause, "
IN_THE_ROOM += "!resume, !yes, !no, !kick bob, !cancel, !matches, !help kill, !kill zed, kill, "
IN_THE_ROOM += "!see zed, see, protct bob, !howl, vote zed, unvote, yes, whose turn is it?"
AT_NIGHT = ["see alice", "protect bob", "howl Who?", "kill zed", "kill heidi", "!turn", "!log"]
STEPS = st.lists(
    st.one_of(
        st.tuples(st.just("say"), st.sampled_from(NAMES), st.sampled_from(IN_THE_ROOM.split(", "))),
        st.tuples(st.just("whisper"), st.sampled_from(NAMES[:-1]), st.sampled_from(AT_NIGHT)),
        st.tuples(st.just("wait"), st.sampled_from([1, 20])),
        st.tuples(st.just("restart")),
    ),
    min_size=5,
    max_size=25,
)


def transcript(roles, night, day):
    """What the room and heidi hear in the first night and day. Only her role is revealed."""
    table = ChatTable(example("werewolf").Werewolf)
    table.start(*NAMES, options="night=600 day=600 clock=1h")
    with table.editing() as state:
        state.roles = [*roles, "villager"]
    killing = ("whisper", NAMES[roles.index("wolf")], "kill heidi")
    steps = [killing, *night, ("wait", 600), ("say", "alice", "vote bob"), *day]
    replies = [getattr(table, method)(*arguments) for method, *arguments in steps]
    table.close()
    return [(reply, reply.private.get("heidi")) for reply in replies if reply is not None]


@settings(max_examples=60)
@given(st.permutations(ROLES), STEPS, STEPS)
def test_the_transcript_is_the_same_for_any_deal(roles, night, day):
    assert transcript(roles, night, day) == transcript(ROLES, night, day)


def test_those_transcripts_reach_the_day():
    heard = " ".join(reply for reply, _ in transcript(ROLES, [], []))
    assert re.search("heidi, a villager, was killed.*alice votes for bob", heard)


def test_a_night_that_ends_with_the_clocks_makes_no_move_for_anyone():
    table = ChatTable(example("werewolf").Werewolf)
    table.start(*NAMES, options="night=60 clock=1m")
    reply = table.wait(60)
    assert "day 1" in str(reply) and "moved for you" not in reply.everything()
