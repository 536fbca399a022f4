"""Challenges, rematches and pairings that wait for someone, who may answer in a bare word."""

from collections.abc import Mapping
from dataclasses import replace

from referee.core.chat.call import ChatCall
from referee.core.chat.lines import CommandLine
from referee.core.contract.command import Command
from referee.core.engine.lobby import IDLE_LOBBY
from referee.core.grammar.sentences import short_lines

_JUST_ASKED = 120
"""Seconds for which a plain yes or no is taken to be for a challenge."""


def bare_answer(call: ChatCall, commands: Mapping[str, Command]) -> CommandLine | None:
    answer = None if call.prefixed else short_lines.answer_to_invitation(call.text)
    if answer is None or call.incoming.unplayable:
        return None
    for live in call.invitations(call.here):
        match = live.match
        if match.tournament and answer == "ready":
            return CommandLine(replace(call, text="", typed_name=answer), commands[answer], False)
        idle = call.engine.time.now(match.room) - ((match.expires or 0) - IDLE_LOBBY)
        if match.is_challenge and (answer in ("accept", "decline") or idle <= _JUST_ASKED):
            name = "decline" if answer in ("no", "decline") else "accept"
            call = replace(call, text="", typed_name=name, match_id=None)
            return CommandLine(call, commands[name], may_be_talk=False)
    return None
