"""What a transaction has to say, collected into one message for each room and person."""

import re
from collections.abc import Collection, Iterable

from referee.core.match.record import Match
from referee.core.match.settings import Settings, over
from referee.core.storage.outbox import Outbox, new_id
from referee.core.values.documents import Block, Code, Document, Line
from referee.core.values.messages import Address, Outgoing
from referee.core.values.records import Seat

_COMMAND = re.compile(r"(?<![\w!])!(?=([a-z][a-z0-9-]*))")


class Replies:
    def __init__(self, outbox: Outbox, settings: Settings, command_words: Collection[str]) -> None:
        self._outbox = outbox
        self._settings = settings
        self._command_words = command_words
        self._posts: dict[tuple[Address, bool], Outgoing] = {}

    def begin(self) -> None:
        self._posts = {}

    def posted(self) -> Iterable[Outgoing]:
        return self._posts.values()

    def committed(self) -> None:
        self._outbox.add(self.posted())

    def post(
        self,
        to: Address,
        document: Document,
        *,
        urgent: bool = False,
        asked: bool = False,
        about: tuple[Address, str] | None = None,
    ) -> None:
        """A person's answer is kept apart from what they did not ask for, which a shared screen
        must not show."""
        prefix = self._settings.prefix_in(to)
        if prefix != "!":
            document = [self._with_prefix(block, prefix) for block in document]
        message = self._posts.setdefault((to, to.private and asked), Outgoing(new_id(), to, []))
        message.document += document
        message.urgent |= urgent
        message.asked |= asked
        message.about = message.about or about

    def announce(self, match: Match, *document: Block) -> None:
        """Tell the match's room, and those linked to it."""
        for room in self._settings.linked(match.room):
            self.post(room, document, urgent=True, asked=room.private)

    def tell(self, match: Match, seat: Seat, document: Document) -> None:
        """Send a player a secret that they did not ask for. It never goes to the room instead."""
        player = match.players[seat]
        if player.is_human and not player.left and player.person.reachable:
            self.post(player.person.address, document, urgent=True, about=(match.room, player.name))

    def post_unsaved(self, to: Address, text: str) -> None:
        """Say at once something that need not, or cannot, be stored."""
        self._outbox.add([Outgoing(new_id(), to, [text], urgent=True, asked=True)])

    def is_empty(self, address: Address) -> bool:
        return not self._outbox.waiting(address)

    def is_full(self, address: Address) -> bool:
        return over(self._outbox.waiting(address) + 1, self._settings.limits.outbox_per_room)

    def _with_prefix(self, block: Block, prefix: str) -> Block:
        """Commands are written with `!` everywhere, and here get the prefix of the room."""

        def changed(text: str) -> str:
            return _COMMAND.sub(lambda it: prefix if it[1] in self._command_words else "!", text)

        if isinstance(block, Line):
            spans = (Code(changed(s.text)) if isinstance(s, Code) else s for s in block.spans)
            return Line([changed(span) if isinstance(span, str) else span for span in spans])
        return changed(block) if isinstance(block, str) else block
