"""Takes a list, whole or in parts. It is played, or found fit to save, or refused in private."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.core.chat.acting.meanings import Heard, Meaning
from referee.core.chat.acting.moving import Play
from referee.core.chat.call import ChatCall, Seated
from referee.core.decks.drafts import Step
from referee.core.decks.kinds import Given, ListKind
from referee.core.decks.layouts.card_list import CardList


@dataclass
class Give(Meaning):
    call: ChatCall
    given: Given
    then: Sequence[str] = ()
    """The moves that are to follow it."""
    is_begun: bool = False
    """Whether the list came between `deck begin` and `deck done`."""

    def act(self) -> Heard:
        call, given, notes = self.call, self.given, self.given.listed.notes
        if play := self._play():
            if notes:
                call.whisper(" ".join(notes))
            return play.act()
        if given.faults:
            call.shelf.keep_unfinished(given)
            call.shelf.redraft(given, is_begun=self.is_begun)
            call.whisper(" ".join([*notes, *given.faults, self._how_to_mend()]))
            return Heard.REFUSED
        call.shelf.keep_whole(given)
        call.whisper(" ".join([*notes, self._how_to_save()]))
        return Heard.ANSWERED

    def _play(self) -> Play | None:
        given = self.given
        if given.faults or given.asker is None:
            return None
        return Play(self.call, *given.asker, [given.kind.verb, *self.then], given.reading())

    def _how_to_save(self) -> str:
        kind = self.given.kind
        is_seated = any(seating.game == kind.game for seating in self.call.seatings())
        unasked = ", though not chosen for your match" if is_seated else ""
        opening = "That is a legal" if kind.is_deck and not kind.needs_a_match else "I have your"
        return f"{opening} {kind.title}{unasked}. Keep it: !deck save NAME"

    def _how_to_mend(self) -> str:
        kind, listed = self.given.kind, self.given.listed
        form = "COUNT NAME" if kind.is_deck else "NAME"
        if not listed.faults:
            return f"Mend it: !deck add {form}, or !deck remove {form}"
        kept = "I have kept the rest. " if listed.cards else ""
        if self.is_begun:
            return f"{kept}Send what is missing as {form}, then: {kind.verb} done"
        return f"{kept}Send what is missing: !deck add {form}"


@dataclass
class TakeStep(Meaning):
    """A part of a list that is typed over several messages. `kinds` are those that it may be."""

    call: ChatCall
    step: Step
    kinds: Sequence[ListKind]
    is_free: bool = False

    def act(self) -> Heard:
        call, whole = self.call, self.call.shelf.drafts.take(self.step)
        if not isinstance(whole, str):
            return Give(call, judged(call, self.kinds, whole.lines), is_begun=whole.is_begun).act()
        if whole:
            call.whisper(whole)
        return Heard.ANSWERED


def judged(call: ChatCall, kinds: Sequence[ListKind], lines: Sequence[str]) -> Given:
    """Parse and validate a deck or roster, given as cards or by name, and return the result.

    Where games share a verb, the cards say which is meant.
    """
    each = []
    for kind in kinds:
        asker = asker_of(call, kind)
        named = kind.named(lines[0], call.shelf.saved(kind)) if len(lines) == 1 else ()
        cards = asker[0].cards if asker else None
        each.append(kind.judge(CardList(tuple(named)) if named else kind.read(lines, cards), asker))
    return max(each, key=lambda given: len(given.listed.cards))


def asker_of(call: ChatCall, kind: ListKind) -> Seated | None:
    """Return the caller's seat prompted for such a card list, or `None`; refuse if several are."""
    if all(seating.game != kind.game for seating in call.seatings()):
        return None
    prompts = ((each, each.live.prompt_for(each.seat)) for each in call.seats())
    asking = [each for each, prompt in prompts if prompt and kind.form.move in prompt.moves]
    if len(asking) > 1:
        raise call.which(asking)
    return asking[0] if asking else None
