"""What the IRC tests have in common: a served referee, players, and a match with secrets in it."""

import asyncio
import json
import re
from contextlib import AsyncExitStack
from pathlib import Path

from tests.harness.irc import Client, irc_config, start_again
from tests.harness.processes import ServedReferee, hurried

ALICES_CARD, BOBS_CARD = "Amber Imp", "Basalt Ogre"


class Stage(AsyncExitStack):
    """The servers, referees and players of one test, which all end with it."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.cards = Path(__file__).with_name("cards.toml")
        self.plugins = []
        self.referees = []

    async def start(self, thing):
        if isinstance(thing, ServedReferee):
            self.referees.append(thing)
        return await self.enter_async_context(thing)

    async def launch(self, url, env=None, **keys):
        """Start a referee with these `[irc.test]` keys."""
        config = (
            f'data = "data"\ncards = [{json.dumps(str(self.cards))}]\n'
            f"plugins = {json.dumps(list(map(str, self.plugins)))}\n"
            f"{irc_config(url, **keys)}[limits]\ncommands_per_minute = 0\n"
        )
        return await self.start(ServedReferee(self.folder, config, env))

    async def serve(self, url, env=None, **keys):
        """Start a referee, and wait until it is in its channels."""
        referee = await self.launch(url, env, **keys)
        await referee.logged("irc joined", count=len(keys.get("channels", ["#cards"])))
        return referee

    def hurried(self, module, constant, seconds):
        return hurried(self.folder, f"referee.transports.irc.{module}", constant, seconds)

    async def player(self, server, nick, **options):
        client = await self.start(Client(server.port, nick, **options))
        await client.join()
        return client

    async def players(self, server, *nicks):
        return await asyncio.gather(*(self.player(server, nick) for nick in nicks))


async def restart(referee):
    await referee.kill()
    await start_again(referee)


async def begin_duel(alice, bob):
    """Play Smite 2 up to alice's first turn, with each player holding cards of one name only."""
    await alice.ask('!new smite2 first=creator location="Mid Lane"')
    await bob.ask("!join")
    await alice.ask("!start")
    await alice.ask(f"deck 40 {ALICES_CARD}", to="referee")
    await bob.ask(f"deck 40 {BOBS_CARD}", to="referee")
    await alice.hear("has 1 to spend", where=alice.room)
    await alice.ask("")


async def holds(client, card):
    """Return whether the referee takes this client for the player who holds that card."""
    return any(card in line for line in await client.ask("!hand", to=client.referee))


def saw(client, card):
    return any(card in line for line in client.heard())


def word_of(client):
    """The word that a guest was last given."""
    return re.findall(r"!back ([a-z]{8})\b", " ".join(client.heard()))[-1]


async def give_word(client, given_to):
    return await client.ask(f"!back {word_of(given_to)}", to=client.referee)
