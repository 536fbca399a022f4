"""What a transaction has to say, collected into one message for each thread and person.

Lines are scarce, so this is also where they are saved. An answer that is already waiting is not
given twice, a message that has gone out of date is withdrawn, and in a full outbox whatever no
match needs is shed, together with the transaction that caused it.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial

import structlog

from referee.core.match.disclosure import may_treat_players_apart
from referee.core.match.record import Match
from referee.core.match.settings import Settings, over
from referee.core.storage.outbox import Outbox, new_id
from referee.core.storage.store import Store
from referee.core.values.documents import Block, Document, plain
from referee.core.values.editing import labelled, reworded
from referee.core.values.messages import Address, Incoming, Kind, Outgoing, Person, Subject
from referee.core.values.records import Seat

log = structlog.get_logger()

_COMMAND = re.compile(r"(?<![\w!])!(?=([a-z][a-z0-9-]*))")


_PERISHABLE = ("hand", "warning", "recap", "welcome", "picture")
_BACKLOG = 30
_LINE = 400
"""The characters that IRC takes in about one line."""
_TOO_SHORT_TO_SHARE = 20
"""The length up to which an answer is always repeated: scripts count on each `pong`."""


_Place = tuple[Address, str | None, bool]
"""Where a message goes: its address, its thread, and whether it was asked for there."""


class Shed(Exception):
    """The outbox has no room for what the transaction says."""


class Replies:
    def __init__(
        self, store: Store, outbox: Outbox, settings: Settings, command_words: Collection[str]
    ) -> None:
        self._store = store
        self._outbox = outbox
        self._settings = settings
        self._command_words = command_words
        self._posts: dict[_Place, Outgoing] = {}
        self._withdrawn: list[Outgoing] = []
        self._told_of_shedding: set[Address] = set()
        self.answering: Incoming | None = None
        """The message that is being dealt with."""

    def begin(self) -> None:
        self._posts, self._withdrawn = {}, []

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Return a context manager that discards the replies added in its block if that raises."""
        before = deepcopy(self._posts), list(self._withdrawn)
        try:
            yield
        except BaseException:
            self._posts, self._withdrawn = before
            raise

    def to_send(self) -> list[Outgoing]:
        """Return the messages to send; raise `Shed` if all are routine replies to full queues."""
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
            elif (count := self._outbox.count(network := message.to.network)) >= _BACKLOG:
                log.warning("replies are piling up", network=network, waiting=count, seldom=True)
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
        thread: str | None = None,
    ) -> Outgoing:
        """Add a document to this transaction's message for a place, and return that message.

        An answer goes to the thread that asked. In private it is kept apart from what was not asked
        for, which a shared screen must not show.
        """
        prefix, asker = self._settings.prefix_in(to), self.answering
        if prefix != "!":
            document = [self._with_prefix(block, prefix) for block in document]
        if asked and asker and asker.origin == to:
            thread = asker.thread
        fresh = Outgoing(new_id(), to, [], perishable=True, thread=thread)
        message = self._posts.setdefault((to, thread, to.private and asked), fresh)
        message.document += document
        message.urgent |= urgent
        message.asked |= asked
        message.about = message.about or about
        if subject and subject not in message.subjects:
            message.subjects.append(subject)
        message.perishable &= subject is not None and subject.kind in _PERISHABLE
        message.mentions += [person.id for person in mentions if person.network == to.network]
        return message

    def announce(
        self,
        match: Match,
        *document: Block,
        kind: Kind | None = None,
        mentions: Sequence[Person] = (),
        is_only_a_move: bool = False,
        asks: tuple[str, Sequence[Person]] | None = None,
    ) -> None:
        """Tell the match's room, those linked to it, and players who may be reading elsewhere.
        These hear of another's move from `private_news`, once they are asked. `asks` is
        the id of a question that it puts, and to whom."""
        if match.is_between_computers:
            return
        subject = Subject(match.id, kind) if kind else None
        humans = (match.players[seat] for seat in match.humans())
        quiet = [player.name for player in humans if player.person not in mentions]
        away = [p.person for p in match.players if p.in_private and not is_only_a_move]
        away = [person for person in away if kind != "warning" or person in mentions]
        post = partial(self.post, urgent=True, subject=subject, mentions=mentions)
        for to, thread, asked in self._places_to_tell(match, away):
            is_first = (to, thread, to.private and asked) not in self._posts
            said = self.saying_which(match, to, document) if is_first else document
            message = post(to, said, asked=asked, thread=thread)
            message.quiet = quiet if is_first else [n for n in message.quiet if n in quiet]
            if asks:
                message.ask(*asks)

    def _places_to_tell(self, match: Match, away: Iterable[Person]) -> list[_Place]:
        """Return (address, thread, is a reply) for a match's rooms, the requester and `away`."""
        rooms, asker = self._settings.linked(match.room), self.answering
        places = [(to, match.thread if to == match.room else None, to.private) for to in rooms]
        if match.room.private or self._settings.one_screen:
            return places
        if asker and (asker.room is None or asker.room in rooms):
            away = (person for person in away if person.key != asker.person.key)
            if (asker.origin, asker.thread, False) not in places:
                places.append((asker.origin, asker.thread, True))
        return places + [(person.address, None, False) for person in away]

    def has_several_matches(self, to: Address) -> bool:
        if to.private:
            return len(self._store.seatings(str(to))) > 1
        return sum(len(self._store.open_matches(room)) for room in self._settings.linked(to)) > 1

    def saying_which(self, match: Match, to: Address, document: Document) -> Document:
        name = f"match {match.id}"
        if not self.has_several_matches(to) or re.search(rf"{name}\b", " ".join(plain(document))):
            return document
        return [labelled(f"{name.capitalize()}: ", document[0]), *document[1:]]

    def tell(
        self,
        match: Match,
        seat: Seat,
        document: Document,
        kind: Kind = "secret",
        *,
        is_expected: bool = False,
    ) -> None:
        """Send a player a secret that they did not ask for. It never goes to the room instead.

        Where prompts are hidden, the room hears that it has failed only if it `is_expected`.
        """
        player = match.players[seat]
        if player.is_human and not player.left and player.person.reachable:
            to, subject = player.person.address, Subject(match.id, kind)
            may_tell_room = is_expected or may_treat_players_apart(match)
            about = (match.room, player.name) if may_tell_room else None
            self.withdraw([to], subject)
            self.post(to, document, urgent=True, about=about, subject=subject)

    def has_news_of(self, match: Match) -> bool:
        """Return whether any message in this transaction is tagged as being about this match."""
        subjects = (subject for message in self._posts.values() for subject in message.subjects)
        return any(subject.match == match.id for subject in subjects)

    def withdraw(self, addresses: Iterable[Address], subject: Subject) -> None:
        """Cancel unsent messages to these addresses about `subject`, if marked as perishable."""
        waiting = (message for to in addresses for message in self._outbox.untouched(to))
        self._withdrawn += [m for m in waiting if m.perishable and subject in m.subjects]

    def lines_of_answer(self) -> int:
        """Return how many lines, once wrapped, this transaction's direct replies take up."""
        answers = (m for m in self._posts.values() if m.asked and not m.subjects)
        lines = (line for m in answers if not self._is_repeat(m) for line in plain(m.document))
        return sum(1 + len(line) // _LINE for line in lines)

    def is_full(self, address: Address, *, of_urgent: bool = False) -> bool:
        count = sum(message.urgent or not of_urgent for message in self._outbox.waiting(address))
        return over(count + 1, self._settings.limits.outbox_per_room)

    def tell_of_shedding(self, to: Address) -> None:
        """Warn a chat that requests are being dropped, only once until its queue has emptied."""
        if to not in self._told_of_shedding:
            self._told_of_shedding.add(to)
            log.warning("an outbox is full, so requests are shed", network=to.network, seldom=True)
            notice = "I am behind with my replies, and answer only players until I catch up."
            self.post_unsaved(to, notice)

    def _is_repeat(self, message: Outgoing) -> bool:
        """Return whether a reply can be skipped, as the same text is queued for the same place.

        A private answer replaces its twin instead: asking again is what makes a transport try again
        to reach someone.
        """
        is_special = message.subjects or message.about or message.questions or message.attachment
        if not message.asked or is_special:
            return False
        waiting = (m for m in self._outbox.untouched(message.to) if m.thread == message.thread)
        peers = (m for m in waiting if m.urgent or not message.urgent)
        is_waiting = any(
            all(block in peer.document for block in message.document) for peer in peers
        )
        return is_waiting and sum(map(len, plain(message.document))) > _TOO_SHORT_TO_SHARE

    def post_unsaved(self, to: Address, text: str) -> None:
        """Say at once something that need not, or cannot, be stored."""
        thread = self.answering.thread if self.answering and self.answering.origin == to else None
        self._outbox.add([Outgoing(new_id(), to, [text], urgent=True, asked=True, thread=thread)])

    def _with_prefix(self, block: Block, prefix: str) -> Block:
        """Return a block in which each command has a room's prefix in place of `!`."""

        def changed(text: str) -> str:
            return _COMMAND.sub(lambda it: prefix if it[1] in self._command_words else "!", text)

        return reworded(block, changed)
