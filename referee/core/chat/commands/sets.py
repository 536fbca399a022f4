"""Commands by which players write their own cards, keep them in sets, and try them out."""

import re
from collections.abc import Iterator

from referee.core.card_text.reading import Batch
from referee.core.chat.call import ChatCall
from referee.core.chat.commands.card_listings import card_text
from referee.core.chat.commands.registry import Commands, reply_at_length
from referee.core.decks import card_sets
from referee.core.decks.drafts import Step
from referee.core.match.errands import Playtest
from referee.core.match.rulebook import Rulebook
from referee.core.storage.sets import CardSet
from referee.core.values.documents import Block, Bullets, Code, Line, Span, Strong
from referee.core.values.errors import Refusal
from referee.core.values.text import key, listing, plural, quoted, safe_name

commands = Commands()

_LATEST = "latest set"
_VERB = "!set"
_SET_NAME = re.compile(r"[^\W_][\w' -]{0,29}")
_MOST_PLAYTESTS = 3


@commands.add("set new NAME GAME", "set create")
def new(call: ChatCall) -> None:
    """Starts a set of your own cards, which anyone can then play with."""
    name, rulebook = _name_and_game(call)
    if not _SET_NAME.fullmatch(name):
        raise Refusal("A set's name is up to 30 letters, digits, spaces and hyphens.")
    made = call.engine.matches.sets.create(name, rulebook, call.person)
    call.notes.put(_LATEST, made.name)
    news: list[Span] = [f"{made.name} is your new {rulebook.info.title} set. Paste cards between "]
    news += [Code("!set begin"), " and ", Code("!set done"), ", or add one: "]
    call.reply(Line([*news, Code(f"!set add {_example_for(rulebook)}")]))


def _name_and_game(call: ChatCall) -> tuple[str, Rulebook]:
    words = call.text.split()
    for cut in range(1, len(words)):
        rulebook, rest = call.games._replace(text=" ".join(words[cut:])).named_first()
        if rulebook and not rest:
            return " ".join(words[:cut]).strip("\"'"), rulebook
    rulebook, rest = call.games.named_first()  # It may be typed the other way round.
    if rulebook and rest:
        return rest.strip("\"'"), rulebook
    games = [g.info.name for g in call.games.here() if g.info.cards and g.info.cards.english]
    raise Refusal(f"Give it a name and a game ({listing(games, 'or')}): !set new NAME GAME")


def _example_for(rulebook: Rulebook) -> str:
    english = card_sets.form_of(rulebook).english
    return english.example if english else ""


def _latest(call: ChatCall) -> CardSet:
    name = call.notes.get(_LATEST, str)
    if found := name and call.engine.matches.sets.find(name):
        return found
    raise Refusal("Name a set first: !set new NAME GAME starts one, and !set show NAME finds one.")


def _changeable(call: ChatCall, found: CardSet) -> CardSet:
    if found.owner.key != call.person.key and not call.incoming.operator:
        owner = safe_name(found.owner.name)
        raise Refusal(f"Only {owner} can change {found.name}. !set show NAME goes back to yours.")
    return found


def _game_of(call: ChatCall, found: CardSet) -> Rulebook:
    if found.game not in call.engine.games:
        raise Refusal(f"The set {found.name} is for {found.game}, which is no longer installed.")
    return call.engine.games[found.game]


def _lines_after_name(call: ChatCall) -> list[str]:
    """Return the message's lines, with its blank ones and its tabs, after the command's name."""
    name = r"\s+".join(map(re.escape, call.typed_name.split()))
    return re.split(rf"(?i){name}[.,:!]*", call.incoming.text, maxsplit=1)[-1].strip().splitlines()


@commands.add("set add TEXT")
def add(call: ChatCall) -> None:
    """Adds cards, written in English, to the set that you last named. A card of the same name is
    replaced. On one line, put / between a card's name, kind, figures and text."""
    own, text = _changeable(call, _latest(call)), "\n".join(_lines_after_name(call))
    if not key(text):
        raise Refusal(f"Give the card too, such as: !set add {_example_for(_game_of(call, own))}")
    _add(call, own, text)


def _add(call: ChatCall, own: CardSet, text: str) -> None:
    rulebook = _game_of(call, own)
    changed, batch = card_sets.with_text(own, rulebook, text)
    call.engine.matches.sets.save(changed)
    added = [batch.card_of(card) for card in batch.read if not card.faults]
    counts = {
        "added": len(added),
        "with text to apply by hand": sum(bool(card.texts_by_hand()) for card in added),
        "refused": len(batch.read) - len(added),
    }
    tally = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    play = Code(f"!new {own.game} set={own.name}")
    news = f"{own.name} has {plural(len(changed.cards), 'card')}: {tally}. "
    how: list[Span] = (
        ["To play: ", play] if added else ["Write one as: ", Code(_example_for(rulebook))]
    )
    reply_at_length(call, [Line([news, *how]), *_understood(batch, rulebook)])


def _understood(batch: Batch, rulebook: Rulebook) -> Iterator[Block]:
    """Yield what became of each card, the refused ones first."""
    for read in sorted(batch.read, key=lambda each: not each.faults):
        if read.faults:
            where = f" (line {read.line})" if batch.read[1:] else ""
            yield f"{quoted(read.name)}{where} is refused. {' '.join(read.faults)}"
            continue
        line = card_text(card := batch.card_of(read), batch.cards)
        if read.doubt:
            line.spans.append(f" (It is all by hand, because: {read.doubt})")
        if key(card.name) in rulebook.cards.keys:
            line.spans.append(f" (It takes the place of the usual {card.name}.)")
        yield line


@commands.add("set begin")
def begin(call: ChatCall) -> None:
    """Takes all that you say here as cards for your set, until !set done."""
    begun, lines = call.card_drafts.current(), _lines_after_name(call)
    if begun and begun.lines:
        name, lines = begun.destination, [*begun.lines, *lines]
        call.card_drafts.drop()
        kept = f"I still have your earlier lines for {name}; !set cancel drops them. "
    else:
        name, kept = _changeable(call, _latest(call)).name, ""
    step = Step(lines, _VERB, begins=True, place=call.here, destination=name)
    call.reply(f"{kept}{call.card_drafts.take(step)}")


@commands.add("set done", "set end")
def done(call: ChatCall) -> None:
    """Reads the cards that you have sent since !set begin."""
    whole = call.card_drafts.take(Step((), _VERB, ends=True))
    if isinstance(whole, str):
        call.reply(whole)
        return
    own = call.engine.matches.sets.find(whole.destination) or _latest(call)
    _add(call, _changeable(call, own), "\n".join(whole.lines))
    call.card_drafts.drop()


@commands.add("set cancel")
def cancel(call: ChatCall) -> None:
    """Drops what you have sent since !set begin."""
    call.reply(str(call.card_drafts.take(Step((), _VERB, cancels=True))))


@commands.add("set remove CARD")
def remove(call: ChatCall) -> None:
    """Takes a card out of the set that you last named."""
    own = _changeable(call, _latest(call))
    if not key(call.text):
        raise Refusal("Name the card: !set remove CARD")
    name, rulebook = card_sets.card_in(own, call.text), _game_of(call, own)
    changed, form = own.without([name]), card_sets.form_of(rulebook)
    if not card_sets.faults_in(own, rulebook):  # A set that is broken already can always be mended.
        card_sets.added_to(rulebook.cards, changed, form)
    call.engine.matches.sets.save(changed)
    call.reply(f"{name} is removed. {own.name} has {plural(len(changed.cards), 'card')}.")


@commands.add("set show [NAME]", "set")
def show(call: ChatCall) -> None:
    """Shows a set's cards, and makes it the one that you last named. To make your own:
    !set new NAME GAME, and then !set add TEXT."""
    found = call.engine.matches.sets.named(call.text) if call.text else _latest(call)
    call.notes.put(_LATEST, found.name)
    rulebook, faults = _game_of(call, found), card_sets.faults_in(found, _game_of(call, found))
    if faults:
        lines: list[Block] = [f"{name} no longer works. {why}" for name, why in faults.items()]
    else:
        cards = card_sets.added_to(rulebook.cards, found, card_sets.form_of(rulebook))
        lines = [card_text(cards[cards.keys[key(name)]], cards) for name in found.names()]
    reply_at_length(call, [_summary(found), *lines])


def _summary(found: CardSet) -> Line:
    about = f"{plural(len(found.cards), 'card')} for {found.game}, by {safe_name(found.owner.name)}"
    return Line([Strong(found.name), f": {about}"])


@commands.add("set delete NAME")
def delete(call: ChatCall) -> None:
    """Deletes one of your sets. Matches that have begun keep its cards."""
    if not key(call.text):
        raise Refusal("Name the set: !set delete NAME")
    found = _changeable(call, call.engine.matches.sets.named(call.text))
    call.engine.matches.sets.delete(found)
    call.reply(f"The set {found.name} is deleted, with its {plural(len(found.cards), 'card')}.")


@commands.add("sets")
def sets(call: ChatCall) -> None:
    """Lists the players' own sets of cards, yours first."""
    games = [rulebook.info.name for rulebook in call.games.here()]
    found = [each for each in call.engine.matches.sets.all() if each.game in games]
    found.sort(key=lambda each: each.owner.key != call.person.key)
    lines = [Bullets([_summary(each)]) for each in found]
    reply_at_length(call, lines or ["There are no sets yet. !set new NAME GAME starts one."])


@commands.add("playtest CARD")
def playtest(call: ChatCall) -> None:
    """Has computers play with and without a card of the set that you last named, and gives its
    win rate. That takes about a minute."""
    if not key(call.text):
        raise Refusal("Name a card of your set: !playtest CARD")
    own, waiting = _latest(call), call.engine.errands.playtests
    name, rulebook = card_sets.card_in(own, call.text), _game_of(call, own)
    rulebook.check_computers_can_play()
    cards = card_sets.added_to(rulebook.cards, own, card_sets.form_of(rulebook))
    card = cards[cards.keys[key(name)]]
    if card.texts_by_hand():
        raise Refusal(f"I cannot tell: {card.name} has text by hand, which computers cannot apply.")
    if any(each.asker.person.key == call.person.key for each in waiting):
        raise Refusal("Your last playtest is still running.")
    if len(waiting) >= _MOST_PLAYTESTS:
        raise Refusal(f"{_MOST_PLAYTESTS} playtests are running. Try again in a few minutes.")
    waiting.append(Playtest(call.incoming, rulebook, cards, card.name))
    call.reply(f"Computers are playing with and without {card.name}. That takes about a minute.")
