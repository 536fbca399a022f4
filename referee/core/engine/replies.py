"""What a transaction has to say, collected into one message for each room and person.

Lines are scarce, so this is also where they are saved. An answer that is already waiting is not
given twice, a message that has gone out of date is withdrawn, and in a full outbox whatever no
match needs is shed, together with the transaction that caused it.
"""

import re
from collections.abc import Collection, Iterable, Sequence

from referee.core.match.record import Match
from referee.core.match.settings import Settings, over
from referee.core.storage.outbox import Outbox, new_id
from referee.core.values.documents import Block, Code, Document, Line, plain
from referee.core.values.messages import Address, Kind, Outgoing, Person, Subject
from referee.core.values.records import Seat

_COMMAND = re.compile(r"(?<![\w!])!(?=([a-z][a-z0-9-]*))")


_PERISHABLE = ("hand", "warning", "recap")
_LINE = 400
"""Characters: about what IRC takes at once."""
_TOO_SHORT_TO_SHARE = 20
"""Characters. Scripts count on a `pong` for every `!ping`."""


class Shed(Exception):
    """The outbox has no room for what the transaction says."""


class Replies:
    def __init__(self, outbox: Outbox, settings: Settings, command_words: Collection[str]) -> None:
        self._outbox = outbox
        self._settings = settings
        self._command_words = command_words
        self._posts: dict[tuple[Address, bool], Outgoing] = {}
        self._withdrawn: list[Outgoing] = []
        self._told_of_shedding: set[Address] = set()

    def begin(self) -> None:
        self._posts, self._withdrawn = {}, []

    def to_send(self) -> list[Outgoing]:
        """Raises `Shed`."""
        messages = [message for message in self._posts.values() if not self._is_repeat(message)]
        for message in messages:
            if message.asked and message.about:
                waiting = (m for m in self._outbox.untouched(message.to) if not m.subjects)
                self._withdrawn += [m for m in waiting if m.document == message.document]
        if messages and all(m.asked and not m.urgent and self.is_full(m.to) for m in messages):
            self.tell_of_shedding(messages[0].to)
            raise Shed
        return messages

    def committed(self, messages: Sequence[Outgoing]) -> None:
        for message in messages:
            if not self._outbox.waiting(message.to):
                self._told_of_shedding.discard(message.to)
        self._outbox.add(messages)
        for message in self._withdrawn:
            self._outbox.remove(message)

    def post(
        self,
        to: Address,
        document: Document,
        *,
        urgent: bool = False,
        asked: bool = False,
        about: tuple[Address, str] | None = None,
        subject: Subject | None = None,
        mentions: Iterable[Person] = (),
    ) -> None:
        """A person's answer is kept apart from what they did not ask for, which a shared screen
        must not show."""
        prefix = self._settings.prefix_in(to)
        if prefix != "!":
            document = [self._with_prefix(block, prefix) for block in document]
        fresh = Outgoing(new_id(), to, [], perishable=True)
        message = self._posts.setdefault((to, to.private and asked), fresh)
        message.document += document
        message.urgent |= urgent
        message.asked |= asked
        message.about = message.about or about
        message.subjects += [subject] if subject else []
        message.perishable &= subject is not None and subject.kind in _PERISHABLE
        message.mentions += [person.id for person in mentions if person.network == to.network]

    def announce(
        self,
        match: Match,
        *document: Block,
        kind: Kind | None = None,
        mentions: Sequence[Person] = (),
    ) -> None:
        """Tell the match's room, and those linked to it."""
        subject = Subject(match.id, kind) if kind else None
        for to in self._settings.linked(match.room):
            self.post(
                to, document, urgent=True, asked=to.private, subject=subject, mentions=mentions
            )

    def tell(self, match: Match, seat: Seat, document: Document, kind: Kind = "secret") -> None:
        """Send a player a secret that they did not ask for. It never goes to the room instead."""
        player = match.players[seat]
        if player.is_human and not player.left and player.person.reachable:
            to, subject = player.person.address, Subject(match.id, kind)
            self.withdraw([to], subject)
            self.post(to, document, urgent=True, about=(match.room, player.name), subject=subject)

    def withdraw(self, addresses: Iterable[Address], subject: Subject) -> None:
        """Take back what is only about this, unless a transport has started on it."""
        waiting = (message for to in addresses for message in self._outbox.untouched(to))
        self._withdrawn += [m for m in waiting if m.perishable and subject in m.subjects]

    def lines_of_answer(self) -> int:
        """How many lines this transaction has cost its speaker so far."""
        answers = (m for m in self._posts.values() if m.asked and not m.subjects)
        lines = (line for m in answers if not self._is_repeat(m) for line in plain(m.document))
        return sum(1 + len(line) // _LINE for line in lines)

    def is_full(self, address: Address, *, of_urgent: bool = False) -> bool:
        count = sum(message.urgent or not of_urgent for message in self._outbox.waiting(address))
        return over(count + 1, self._settings.limits.outbox_per_room)

    def tell_of_shedding(self, to: Address) -> None:
        """Once, until the outbox there has emptied."""
        if to not in self._told_of_shedding:
            self._told_of_shedding.add(to)
            notice = "I am behind with my replies, and answer only players until I catch up."
            self.post_unsaved(to, notice)

    def _is_repeat(self, message: Outgoing) -> bool:
        """A private answer replaces its twin instead: asking again is what makes a transport try
        again to reach someone."""
        if not message.asked or message.subjects or message.about:
            return False
        peers = (m for m in self._outbox.untouched(message.to) if m.urgent or not message.urgent)
        is_waiting = any(
            all(block in peer.document for block in message.document) for peer in peers
        )
        return is_waiting and sum(map(len, plain(message.document))) > _TOO_SHORT_TO_SHARE

    def post_unsaved(self, to: Address, text: str) -> None:
        """Say at once something that need not, or cannot, be stored."""
        self._outbox.add([Outgoing(new_id(), to, [text], urgent=True, asked=True)])

    def _with_prefix(self, block: Block, prefix: str) -> Block:
        """Commands are written with `!` everywhere, and here get the prefix of the room."""

        def changed(text: str) -> str:
            return _COMMAND.sub(lambda it: prefix if it[1] in self._command_words else "!", text)

        if isinstance(block, Line):
            spans = (Code(changed(s.text)) if isinstance(s, Code) else s for s in block.spans)
            return Line([changed(span) if isinstance(span, str) else span for span in spans])
        return changed(block) if isinstance(block, str) else block
