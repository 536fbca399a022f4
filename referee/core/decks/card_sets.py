"""The rules for players' own sets, and the pool that a match gets from its sets and bans."""

from collections.abc import Sequence

from referee.core.card_text.layout import Unread
from referee.core.card_text.pools import with_cards, without_cards
from referee.core.card_text.reading import Batch, read_cards, written_in
from referee.core.contract.card_english import WrittenCard
from referee.core.contract.cards import CardFormat, Cards
from referee.core.match.rulebook import Rulebook
from referee.core.match.terms import Pool
from referee.core.storage.sets import CardSet, Sets
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.text import did_you_mean, key, listing, matching, plural, quoted

MOST_SETS, MOST_CARDS, MOST_SETS_IN_A_MATCH, MOST_BANS = 5, 100, 3, 30


def added_to(known: Cards, own: CardSet, form: CardFormat) -> Cards:
    """Return a pool with a set in it, or raise `Refusal` if one of its cards does not fit."""
    marked = [[card | {"from-set": own.name}, *brought] for card, *brought in own.cards]
    cards, faults = with_cards(marked, form, known)
    for at, messages in faults.items():
        raise Refusal(f"{own.names()[at]}, of the set {own.name}, would not work. {messages[0]}")
    return cards


def faults_in(own: CardSet, rulebook: Rulebook) -> dict[str, str]:
    """Return why any of a set's cards no longer fit, as when the operator's have changed."""
    _, faults = with_cards(own.cards, form_of(rulebook), rulebook.cards)
    return {own.names()[at]: messages[0] for at, messages in faults.items()}


def card_in(own: CardSet, typed: str) -> str:
    found = matching(key(typed), own.names(), lambda name: [name])
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(f"Which card: {listing(found, 'or', 10)}?")
    hint = did_you_mean(typed, own.names())
    raise Refusal(f"The set {own.name} has no card {quoted(typed)}.{hint}")


def form_of(rulebook: Rulebook) -> CardFormat:
    form = rulebook.info.cards
    if form is None or form.english is None:
        raise Refusal(f"{rulebook.info.title} has no cards that can be written in chat.")
    return form


def with_text(old: CardSet, rulebook: Rulebook, text: str) -> tuple[CardSet, Batch]:
    """Return a set with a text's cards added or replacing namesakes, and how each was read."""
    form = form_of(rulebook)
    written = written_in(text, form) or [Unread(text[:40], 1, "I found no kind or figures")]
    others = old.without([card.name for card in written if isinstance(card, WrittenCard)])
    if len(others.cards) + len(written) > MOST_CARDS:
        raise Refusal(f"A set can have {MOST_CARDS} cards, and {old.name} has {len(old.cards)}.")
    known, faults = with_cards(others.cards, form, rulebook.cards)
    if faults:  # One of the others needs a card that is being replaced.
        known, _ = with_cards(old.cards, form, rulebook.cards)
    batch = read_cards(written, form, known)
    sound = [card for card in batch.read if not card.faults]
    new = old.without([card.name for card in sound])
    new.cards += [list(card.data) for card in sound]
    added_to(rulebook.cards, new, form)
    return new, batch


class CardSets(Sets):
    def named(self, name: str) -> CardSet:
        if found := self.find(name):
            return found
        hint = did_you_mean(name, (each.name for each in self.all())) or " !sets lists them."
        raise Refusal(f"There is no set {quoted(name)}.{hint}")

    def create(self, name: str, rulebook: Rulebook, owner: Person) -> CardSet:
        form_of(rulebook)
        if taken := self.find(name):
            raise Refusal(f"{taken.owner.name} has a set {taken.name} already.")
        if sum(each.owner.key == owner.key for each in self.all()) >= MOST_SETS:
            raise Refusal(f"You can have {MOST_SETS} sets. Make room with: !set delete NAME")
        self.save(new := CardSet(name, rulebook.info.name, owner))
        return new

    def pool_for(self, rulebook: Rulebook, sets: Sequence[str], bans: Sequence[str]) -> Pool:
        """Return a match's cards, and pin them so that no later change reaches it."""
        cards, form = rulebook.cards, rulebook.info.cards
        if form is None:
            if sets or bans:
                raise Refusal(f"{rulebook.info.title} has no cards to add to or to ban.")
            return Pool(cards)
        for what, names, most in (("set", sets, MOST_SETS_IN_A_MATCH), ("ban", bans, MOST_BANS)):
            if len(names) > most:
                raise Refusal(f"A match can have {plural(most, what)}, not {len(names)}.")
        chosen = {each.name: each for each in map(self.named, sets)}
        for each in chosen.values():
            if each.game != rulebook.info.name:
                raise Refusal(f"The set {each.name} is for {each.game}.")
            if not each.cards:
                raise Refusal(f"The set {each.name} has no cards yet.")
            cards = added_to(cards, each, form)
        banned = tuple(dict.fromkeys(_card_named(name, cards) for name in bans))
        cards = without_cards(banned, form, cards) if banned else cards
        self.store.pin_cards(cards.digest, cards.encoded)
        return Pool(cards, tuple(chosen), banned)


def _card_named(typed: str, cards: Cards) -> str:
    if key(typed) not in cards.keys:
        hint = did_you_mean(typed, cards.keys.values()) or " Put commas between the names."
        raise Refusal(f"There is no card {quoted(typed)} to ban.{hint}")
    return cards.keys[key(typed)]
