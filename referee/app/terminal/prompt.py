"""The line that is being typed: its completion and its history."""

from collections.abc import Callable, Iterator
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document as Typed
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from referee.core.grammar.completion import completions
from referee.core.match.live import LiveMatch
from referee.core.referee import Referee
from referee.core.values.records import Seat
from referee.core.values.text import listing


class Suggestions(Completer):
    """Tab completion. `seated` gives the typist's open match and their seat, if they have one."""

    def __init__(
        self, referee: Referee, seated: Callable[[], tuple[LiveMatch, Seat] | None]
    ) -> None:
        self._commands = referee.commands
        self._games = referee.games
        self._prefix = referee.settings.prefix
        self._seated = seated

    def get_completions(
        self, document: Typed, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text, seated = document.text_before_cursor, self._seated()
        if seated is None or text.startswith(self._prefix):
            found = self._command_words(text)
        else:
            found = _moves(*seated, text)
        return (Completion(word, -replaced) for word, replaced in dict.fromkeys(found))

    def _command_words(self, text: str) -> Iterator[tuple[str, int]]:
        command, space, rest = text.removeprefix(self._prefix).partition(" ")
        names = [f"{self._prefix}{each.name}" for each in self._commands]
        if space:
            cards = [card.name for game in self._games.values() for card in game.cards]
            names, text = cards if command == "card" else list(self._games), rest
        return ((name, len(text)) for name in names if name.lower().startswith(text.lower()))


def _moves(live: LiveMatch, seat: Seat, text: str) -> Iterator[tuple[str, int]]:
    prompt = live.prompt_for(seat)
    for kind in prompt.moves if prompt else ():
        form = live.grammar.forms[kind]
        yield from completions(form, live.scope(seat), text.rpartition(";")[2])


class History(FileHistory):
    """The up arrow is shared, so it never brings back a deck or a private line."""

    def __init__(self, file: Path, is_secret: Callable[[str], bool]) -> None:
        super().__init__(file)
        self._is_secret = is_secret

    def append_string(self, string: str) -> None:
        if not self._is_secret(string):
            super().append_string(string)


async def one_key(choices: list[str], *, enter: str = "") -> str:
    """Wait for a key in `choices` and return it, or "" if there are none. Enter gives `enter`."""
    bindings = KeyBindings()

    @bindings.add("<any>")
    @bindings.add("enter")
    def press(event: KeyPressEvent) -> None:
        choice = enter if event.data in "\r\n" else event.data.lower()
        if choice in choices:
            event.app.exit(result=choice)

    if not choices:
        return ""
    request = f"Press {listing(choices, 'or')}{f' (Enter for {enter})' * bool(enter)}: "
    session = PromptSession[str](request, erase_when_done=True)
    return await session.prompt_async(key_bindings=bindings)
