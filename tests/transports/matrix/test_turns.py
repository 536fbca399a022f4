"""The order in which destinations go once the homeserver has said to wait."""

import asyncio

from referee.core.values.messages import Address, Outgoing
from referee.transports.matrix.retrying import Throttled
from referee.transports.matrix.turns import Turns


async def test_play_and_answers_go_before_hands_and_those_before_listings():
    waiting = [
        Outgoing("listing", Address("m", "!help"), [], asked=True),
        Outgoing("hand", Address("m", "@alice", private=True), [], urgent=True),
        Outgoing("answer", Address("m", "@bob", private=True), [], urgent=True, asked=True),
        Outgoing("move", Address("m", "!table"), [], urgent=True),
    ]
    turns, gone = Turns(lambda to: [each for each in waiting if each.to == to]), []

    async def send(message):
        async with turns.take(message.to):
            gone.append(message.id)

    async with turns.take(waiting[0].to):
        raise Throttled(0.01)
    await asyncio.gather(*map(send, waiting))
    assert gone == ["answer", "move", "hand", "listing"]
