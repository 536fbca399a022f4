"""What comes of a whole list: it is played, or found fit to save, or refused in private."""

from collections.abc import Sequence
from dataclasses import replace

from referee.core.chat import deck_drafts, saved_decks
from referee.core.chat.call import ChatCall
from referee.core.chat.lines import Heard, ListLine, MoveLine
from referee.core.chat.list_kinds import ListKind, kinds_of
from referee.core.chat.moves import play_chain
from referee.core.chat.saved_decks import Latest
from referee.core.grammar.lists.card_list import CardList
from referee.core.grammar.parser import Reading
from referee.core.match.live import LiveMatch
from referee.core.values.records import Seat
from referee.core.values.text import key

_KEEP_IT = "Keep it: !deck save NAME"


def checked(
    call: ChatCall, kind: ListKind, lines: Sequence[str], moves: Sequence[str] = ()
) -> ListLine:
    """The list as the match that is waiting for one would take it. `moves` are to follow it."""
    own = asking(call, kind)
    return judged(call, kind, kind.read(lines, own[0].cards if own else None), own, moves)


def judged(
    call: ChatCall,
    kind: ListKind,
    listed: CardList,
    own: tuple[LiveMatch, Seat] | None,
    moves: Sequence[str] = (),
) -> ListLine:
    if own is None:
        return ListLine(call, kind, listed, [*listed.faults, *kind.faults(listed.cards)])
    live, seat = own
    faults = [*listed.faults, *kind.faults(listed.cards, live.scope(seat))]
    reading = Reading(kind.form, kind.form.build({kind.form.fields[0].name: listed.cards}))
    move = MoveLine(call, live, seat, [f"{kind.verb} {kind.spell(listed.cards)}", *moves], reading)
    return ListLine(call, kind, listed, faults, live.match.id, None if faults else move)


def asking(call: ChatCall, kind: ListKind) -> tuple[LiveMatch, Seat] | None:
    """The caller's seat that is asked for this kind of list."""
    ids = []
    for seating in call.seatings():
        if seating.game == kind.game and call.match_id in (None, seating.match):
            live = call.engine.matches.read(seating.match)
            seat = live.match.seat_of(call.person)
            prompt = None if seat is None else live.prompt_for(seat)
            ids += [seating.match] if prompt and kind.form.move in prompt.moves else []
    return replace(call, match_id=ids[0] if len(ids) == 1 else None).own() if ids else None


def give(line: ListLine) -> Heard:
    call, kind, listed = line.call, line.kind, line.listed
    if line.faults:
        _keep_unfinished(line)
        call.whisper(" ".join([*listed.notes, *line.faults, _how_to_mend(line)]))
        return Heard.REFUSED
    if line.move:
        if listed.notes:
            call.whisper(" ".join(listed.notes))
        return play_chain(line.move)
    saved_decks.note_latest(call, kind, Latest(list(listed.cards)))
    if kind.is_deck:
        deck_drafts.drop(call)
    call.whisper(" ".join([*listed.notes, _fit_to_save(call, kind)]))
    return Heard.ANSWERED


def _keep_unfinished(line: ListLine) -> None:
    call, kind, cards = line.call, line.kind, line.listed.cards
    if cards or line.wanted_by:
        saved_decks.note_latest(call, kind, Latest(list(cards), True, line.wanted_by))
    if kind.is_deck:
        deck_drafts.rewrite(call, kind.verb, cards, is_begun=line.is_begun)


def give_away_from_match(call: ChatCall) -> Heard:
    """`deck NAME` or `pick ...`, from someone who is in no match that could take it."""
    verb, _, rest = call.text.partition(" ")
    for kind in kinds_of(call.games.here()):
        if kind.needs_a_match or key(verb) != key(kind.verb):
            continue
        if roster := saved_decks.roster_in(call, kind.rulebook, call.text):
            return give(judged(call, kind, CardList(tuple(roster)), None))
        if not kind.is_deck and (listed := kind.read([rest])).cards:
            return give(judged(call, kind, listed, None))
        grammar, decks = kind.rulebook.grammar, saved_decks.saved(call, kind.rulebook)
        scan = grammar.scan(call.text) if kind.is_deck else None
        scope = {**kind.scope(), "saved_decks": decks}
        reading = grammar.read(scan, scope, [kind.form.move]) if scan else None
        if reading and reading.move:
            saved_decks.note_played(call, kind.rulebook, reading)
        if reading and reading.offer:
            call.whisper(f"Did you mean: {reading.offer}")
            return Heard.ANSWERED
        if reading and (reading.move or reading.refusal):
            call.whisper(reading.refusal or _fit_to_save(call, kind))
            return Heard.ANSWERED
    call.whisper("That is neither a deck's name nor a list. !decks says how they go.")
    return Heard.ANSWERED


def _fit_to_save(call: ChatCall, kind: ListKind) -> str:
    is_seated = any(seating.game == kind.game for seating in call.seatings())
    unasked = ", though not chosen for your match" if is_seated else ""
    if kind.is_deck and not kind.needs_a_match:
        return f"That is a legal {kind.title}{unasked}. {_KEEP_IT}"
    return f"I have your {kind.title}{unasked}. {_KEEP_IT}"


def _how_to_mend(line: ListLine) -> str:
    form = "COUNT NAME" if line.kind.is_deck else "NAME"
    kept = "I have kept the rest. " if line.listed.faults and line.listed.cards else ""
    if not line.listed.faults:
        return f"Mend it: !deck add {form}, or !deck remove {form}"
    if line.is_begun:
        return f"{kept}Send what is missing as {form}, then: {line.kind.verb} done"
    return f"{kept}Send what is missing: !deck add {form}"
