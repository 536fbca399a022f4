"""The table at a keyboard, for one person against the computer or for several taking turns."""

import asyncio
import getpass
from contextlib import suppress
from pathlib import Path
from typing import get_args

import msgspec
from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console

from referee.app import local
from referee.app.service import Service
from referee.app.terminal import pipe, screen
from referee.app.terminal.prompt import History, Suggestions, one_key
from referee.core.contract.game import Prompt
from referee.core.match.disclosure import announced, may_treat_players_apart
from referee.core.match.live import LiveMatch
from referee.core.match.record import Level
from referee.core.match.rulebook import Rulebook
from referee.core.match.wording import sheet_of, situation
from referee.core.values.documents import Block, Code, Document, Line, Strong
from referee.core.values.messages import Incoming, Outgoing
from referee.core.values.records import Seat
from referee.core.values.text import key, safe_name, split

_HOW_TO = "Tab completes, !help explains, and Ctrl-D stops: the match will be here when you return."
_HOW_TO_SHARE = "To speak as someone else, begin with their name, as in  bob: !join"


def run(service: Service, data: Path, *, welcome: bool) -> None:
    with suppress(EOFError, KeyboardInterrupt):
        asyncio.run(Keyboard(service, data).run(welcome))


class Keyboard:
    """A line is said by whoever the match is waiting for, unless it begins with another name."""

    def __init__(self, service: Service, data: Path) -> None:
        self._referee = service.referee
        self._service = service
        self._history = History(data / "history", self._is_secret)
        self._console = Console(highlight=False)
        self._speaker = _login_name()
        self._held: dict[str, list[Block]] = {}
        self._sheet_shown: object = None
        self._asked_for_hand = False

    async def run(self, welcome: bool) -> None:
        if welcome:
            await self._offer_a_match()
        else:
            self._show([_HOW_TO, _HOW_TO_SHARE])
        session = PromptSession[str](
            lambda: f"{self._speaker}> ",
            history=self._history,
            completer=Suggestions(self._referee, self._seated),
            complete_while_typing=False,
            reserve_space_for_menu=4,
        )
        jobs = (*self._service.jobs(), self._watch(session))
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            with patch_stdout(raw=True):
                while (line := (await session.prompt_async()).strip()) not in ("quit", "exit"):
                    self._hear(self._incoming(line))
        finally:
            for task in tasks:
                task.cancel()

    async def _offer_a_match(self) -> None:
        games = [game for game in self._referee.games.values() if not game.info.manual][:9]
        unfinished = self._live()
        keys = {str(number): game for number, game in enumerate(games, 1)}
        menu: list[Block] = [Line([Strong("Referee."), " Press a key to play the computer:"])]
        menu += [Line([Code(f"  {n}"), f"  {game.summary()}"]) for n, game in keys.items()]
        if unfinished:
            resume = f"  Resume {unfinished.title}: {situation(unfinished)}. A new match ends it."
            menu.append(Line([Code("  r"), resume]))
        self._show(menu)
        choices = [*(["r"] if unfinished else []), *keys]
        choice = await one_key(choices, enter=next(iter(choices), ""))
        lines = await self._lines_to_begin(keys[choice]) if choice in keys else []
        self._show([_HOW_TO])
        if lines:
            for line in [*(["!leave"] if unfinished else []), *lines[:-1]]:
                self._referee.hear(local.said(self._speaker, line))
            list(local.replies(self._referee))  # The lobby's small talk.
            self._hear(local.said(self._speaker, lines[-1]))
        elif unfinished:
            self._hear(local.said(self._speaker, "!turn"))

    async def _lines_to_begin(self, game: Rulebook) -> list[str]:
        ways = {"t": "Tutorial: a guided first match"} if game.info.tutorial else {}
        ways |= {level[0]: f"{level.capitalize()} computer" for level in get_args(Level)}
        menu = (Line([Code(f"  {key}"), f"  {way}"]) for key, way in ways.items())
        self._show([Line([Strong(f"{game.info.title}.")]), *menu])
        choice = await one_key(list(ways))  # Not Enter, which many press after the game's key.
        if choice == "t":
            return [f"!tutorial {game.info.name}"]
        level = next(level for level in get_args(Level) if level[0] == choice)
        computers = max(game.info.seats[0], min(2, game.info.seats[1])) - 1
        return [f"!new {game.info.name}", *[f"!bot {level}"] * computers, "!start"]

    def _incoming(self, line: str) -> Incoming:
        incoming = pipe.read_line(line)
        if incoming is None or " " in incoming.person.name or incoming.person.id == "referee":
            incoming = local.said(self._speaker, line)
        room = None if self._referee.is_typing_a_list(incoming.person) else incoming.room
        # Nobody chats here, so nothing goes unanswered.
        return msgspec.structs.replace(incoming, addressed=True, room=room)

    def _hear(self, incoming: Incoming) -> None:
        self._speaker = incoming.person.name
        self._asked_for_hand = key(incoming.text) == "hand"
        self._referee.hear(incoming)
        self._catch_up()
        self._service.notify()

    async def _watch(self, session: PromptSession[str]) -> None:
        """Show what clocks and computer players do while the prompt waits."""
        while True:
            self._catch_up()
            session.app.invalidate()
            await self._service.changed()

    def _catch_up(self) -> None:
        notices = [self._deliver(message) for message in local.replies(self._referee)]
        for notice in dict.fromkeys(filter(None, notices)):
            self._show([Line([notice, Code("!hand")])])
        live = self._live()
        if live is None or live.match.stage != "playing":
            return
        match = live.match
        people = [prompt for prompt in announced(live.prompts) if prompt.seat in match.humans()]
        waiting = (match.vote and match.vote.waiting) or [prompt.seat for prompt in people]
        if waiting and match.seat_of(local.person(self._speaker)) not in waiting:
            self._speaker = match.players[waiting[0]].person.name
        if people and not people[0].preparing:
            self._show_sheet_once_a_turn(live, people[0])

    def _show_sheet_once_a_turn(self, live: LiveMatch, prompt: Prompt) -> None:
        turn = live.match.play.entries if prompt.turn is None else prompt.turn
        moment = (live.match.id, prompt.seat, turn)
        if moment != self._sheet_shown:
            self._sheet_shown = moment
            self._show(["", *sheet_of(live), ""])

    def _deliver(self, message: Outgoing) -> str:
        """Show a message or, if it is a secret and others are at the keyboard, hold it for its
        owner.

        Return the notice that tells them how to see it, or nothing if it was shown.
        """
        owner = message.to.target
        live = (
            self._referee.match_of(local.person(owner), local.ROOM) if message.to.private else None
        )
        if live is None or len(live.match.humans()) < 2:
            self._show(message.document)
        elif message.asked:
            unseen = self._held.pop(owner, []) if self._asked_for_hand else []
            self._show([*(b for b in unseen if b not in message.document), *message.document])
        elif not may_treat_players_apart(live.match):
            self._held.setdefault(owner, []).extend(message.document)
            return "Each in turn, while the others look away: type your name, a colon and "
        else:
            self._held[owner] = message.document
            return (
                f"{message.about[1] if message.about else owner}: when the others look away, type "
            )
        return ""

    def _show(self, document: Document) -> None:
        for part in screen.render(document):
            self._console.print(part)

    def _live(self) -> LiveMatch | None:
        return self._referee.match_of(local.person(self._speaker), local.ROOM)

    def _seated(self) -> tuple[LiveMatch, Seat] | None:
        live = self._live()
        seat = live.match.seat_of(local.person(self._speaker)) if live else None
        return None if live is None or seat is None else (live, seat)

    def _is_secret(self, line: str) -> bool:
        incoming = self._incoming(line)
        games = self._referee.games.values()
        return incoming.room is None or any(
            game.is_deck_move(split(incoming.text)) for game in games
        )


def _login_name() -> str:
    with suppress(OSError, KeyError):
        return safe_name(getpass.getuser()).replace(" ", "-") or "player"
    return "player"
