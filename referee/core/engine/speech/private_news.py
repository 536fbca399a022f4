"""What a player is told in private, so that they never need to look at the room."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from referee.core.engine.speech.announcements import Story
from referee.core.engine.speech.replies import Replies
from referee.core.match import prompts
from referee.core.match.disclosure import announced, is_announced
from referee.core.match.live import LiveMatch
from referee.core.match.settings import Settings
from referee.core.match.wording import (
    hand_of,
    hidden_prompt,
    own_suggestion,
    sheet_of,
    situation,
    with_hint,
)
from referee.core.storage.store import Store
from referee.core.values.documents import Block, Bullets, Code, Document, Line, Strong
from referee.core.values.messages import Kind
from referee.core.values.records import Seat
from referee.core.values.reports import stressed
from referee.core.values.text import sentence

_MOST_RECALLED = 20
_MOST_IN_BRIEF = 10


@dataclass
class PrivateNews:
    store: Store
    settings: Settings
    replies: Replies

    def welcome(self, live: LiveMatch, seat: Seat) -> None:
        """Greet a player privately to open a chat before the deal, if game and network need it."""
        if live.rulebook.has_secrets and self._is_roomy(live, seat):
            text = f"You have a seat in {live.title}. Your "
            text += "cards arrive here." if live.rulebook.info.cards else "secrets arrive here."
            self.replies.tell(live.match, seat, [text], "welcome", is_expected=True)

    def send(self, live: LiveMatch, asked: Sequence[Seat], *, afresh: bool) -> None:
        """Send secrets, hands and secret prompts, plus public news to those who play in private.

        Such a player gets it only when they are newly `asked`, or out.
        """
        match = live.match
        told = [each for turn in live.turns for each in turn.told]
        shown = [seat for turn in live.turns for seat in turn.hands]
        reached = {*shown, *(seat for seat, _ in told)}
        is_for_all = bool(reached) and reached.issuperset(match.humans())

        def tell(seat: Seat, document: Document, kind: Kind = "secret") -> None:
            is_expected = is_for_all or is_announced(live, seat)
            self.replies.tell(match, seat, document, kind, is_expected=is_expected)

        for seat, text in [*_acknowledgements(live, reached), *told]:
            tell(seat, [text])
        in_private = [seat for seat, player in enumerate(match.players) if player.in_private]
        out = set(in_private).difference(live.contenders()) if in_private else set()
        away = [seat for seat in in_private if seat in asked or seat in out]
        for seat in out:  # This is the last that they need to hear.
            match.players[seat].in_private = False
        to_ask = [] if match.paused else _newly_asked(live, afresh)
        for seat in dict.fromkeys([*shown, *away, *to_ask]):
            hand = hand_of(live, seat) if seat in shown and match.players[seat].is_human else []
            if hand or seat in away:
                document = self.with_context(live, seat, hand, is_away=seat in away)
                tell(seat, document, "hand" if hand else "secret")
            elif seat in to_ask:
                self.ask_in_secret(live, seat)
        self._give_words(live, reached)

    def _give_words(self, live: LiveMatch, reached: Collection[Seat]) -> None:
        """In a game with secrets, give each guest a word by which to prove who they are.

        It comes with their first secret, or else as play begins.
        """
        if not live.rulebook.has_secrets:
            return
        is_preparing = any(prompt.preparing for prompt in live.prompts)
        for seat in reached if is_preparing else live.match.humans():
            player = live.match.players[seat]
            if player.person.is_guest and not player.word:
                player.word = _new_word()
                line = Line(["If you leave and return, tell me: ", Code(f"!back {player.word}")])
                self.replies.tell(live.match, seat, [line], "word", is_expected=True)

    def send_hand(self, live: LiveMatch, seat: Seat) -> None:
        if hand := hand_of(live, seat):
            self.replies.tell(live.match, seat, self.with_context(live, seat, hand), "hand")

    def ask_in_secret(self, live: LiveMatch, seat: Seat) -> None:
        """Send a seat the hidden prompt that it must answer, if it has one."""
        if prompt := hidden_prompt(live, seat):
            match, address = live.match, live.match.players[seat].person.address
            self.replies.tell(match, seat, self.replies.saying_which(match, address, [prompt]))

    def with_context(
        self, live: LiveMatch, seat: Seat, hand: Document, *, is_away: bool = False
    ) -> Document:
        """Return a hand with the board and prompt or, where messages are kept short, a hint."""
        if self._is_roomy(live, seat):
            return self._in_full(live, seat, hand)
        news = [self._in_brief(live, seat, has_hint=not hand)] if is_away else []
        address = live.match.players[seat].person.address
        return self.replies.saying_which(live.match, address, [*news, *with_hint(live, seat, hand)])

    def _is_roomy(self, live: LiveMatch, seat: Seat) -> bool:
        """Return whether the player's network suits long messages and the match is not private."""
        network = live.match.players[seat].person.network
        return network in self.settings.roomy_networks and not live.match.room.private

    def _in_full(self, live: LiveMatch, seat: Seat, hand: Document) -> list[Block]:
        """Return what the player can do, which a notification shows, and then news and board."""
        title, *board = sheet_of(live, with_situation=False)
        since = [Line(stressed(text)) for text in self._since_own_move(live, seat)]
        hint = own_suggestion(live, seat, private=True, if_needed=True)
        prompt = Line([Strong(sentence(situation(live, seat))), *hint])
        return [prompt, *hand, title, *([Bullets([*since])] if since else []), *board]

    def _in_brief(self, live: LiveMatch, seat: Seat, *, has_hint: bool) -> Block:
        hint = own_suggestion(live, seat, private=True, if_needed=True) if has_hint else []
        since = self._since_own_move(live, seat)
        said = ["(!log has more.)", *since[-_MOST_IN_BRIEF:]] if since[_MOST_IN_BRIEF:] else since
        return Story(said, is_a_turn=True).ending_in(
            [Strong(sentence(situation(live, seat))), *hint]
        )

    def _since_own_move(self, live: LiveMatch, seat: Seat) -> list[str]:
        start = max(0, live.match.play.entries - _MOST_RECALLED)
        said: list[str] = []
        for entry in [*self.store.log(live.match.id, start), *live.new_entries]:
            is_own = entry.kind == "move" and entry.seat == seat
            said = [] if is_own else [*said, entry.said]
        return list(filter(None, said))


def _new_word() -> str:
    """Return one of 24 million words that are easy to type."""
    return "".join(secrets.choice(letters) for letters in ("bdfghjklmnprtz", "aeiou") * 4)


def _newly_asked(live: LiveMatch, afresh: bool) -> list[Seat]:
    """Return the seats of humans newly asked for a secret move; with `afresh`, all so asked."""
    hidden = {prompt.seat for prompt in live.prompts if prompt.hidden}
    answered = {entry.seat for entry in live.new_entries if entry.is_move and not entry.optional}
    return [
        seat
        for seat in live.match.humans()
        if seat in hidden
        if afresh
        or seat in answered
        or not prompts.is_same(live.required_of(seat), prompts.required(live.prompts_before, seat))
    ]


def _acknowledgements(live: LiveMatch, reached: Collection[Seat]) -> Iterator[tuple[Seat, str]]:
    """Yield a seat and a private confirmation for each new move that would get no other reply."""
    for entry in live.new_entries:
        move = f": {entry.written}" if entry.written else ""
        if entry.hidden and entry.kind == "timeout":
            yield entry.seat, sentence(f"You ran out of time, so I moved for you{move}")
        elif entry.kind == "move" and entry.seat not in reached:
            is_followed = not entry.optional and announced(live.prompts)
            form = live.grammar.forms[type(live.rulebook.decode_move(entry.move))]
            if entry.hidden or not (entry.said or is_followed or form.is_bare_text):
                yield entry.seat, sentence(f"Noted{move}")
