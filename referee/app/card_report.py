"""`referee cards`: each card of some files, as it was understood."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from referee.core.contract.cards import Card, Cards
from referee.core.match.rulebook import Rulebook
from referee.core.values.text import key, plural, sentence
from referee.loading import card_files
from referee.loading.files import FileFaults


class Understood(msgspec.Struct):
    name: str
    game: str
    text: str = ""
    by_hand: list[str] = []
    faults: list[str] = []

    def lines(self) -> Iterator[str]:
        yield f"{self.name}: {self.text or 'It cannot be played.'}"
        yield from (f"    By hand: {text}" for text in self.by_hand if text not in self.text)
        yield from (f"    {fault}" for fault in self.faults)


def understood_in(
    paths: Sequence[Path], games: Mapping[str, Rulebook], game: str, faults: list[str]
) -> Iterator[Understood]:
    """Yield the files' cards in order, TOML first. A whole file's faults are added to `faults`."""
    infos = [rulebook.info for rulebook in games.values()]
    pools = {name: rulebook.cards for name, rulebook in games.items()}
    forms = {info.name: info.cards for info in infos if info.cards}
    only_meant = [info for info in infos if game in ("", info.name)]
    for name, files in card_files.sort_by_game(paths, only_meant, faults).items():
        try:
            pools[name] = cards = card_files.load(forms[name], files)
        except FileFaults as error:
            faults += error.faults
            continue
        for own in card_files.names_in(files, forms[name]):
            yield _understood(cards[cards.keys[key(own)]], cards, name)
    for file in card_files.english_in(paths, infos, faults, game):
        batch = file.read(forms[file.game], pools[file.game])
        pools[file.game] = batch.cards
        for read in batch.read:
            if read.faults:
                yield Understood(read.name, file.game, faults=file.faults_of(read))
            else:
                yield _understood(batch.card_of(read), batch.cards, file.game)


def _understood(card: Card, cards: Cards, game: str) -> Understood:
    return Understood(card.name, game, sentence(card.describe(cards)), card.texts_by_hand())


def summary(cards: Sequence[Understood]) -> str:
    refused, by_hand = sum(bool(c.faults) for c in cards), sum(bool(c.by_hand) for c in cards)
    counts = f"{len(cards) - refused - by_hand} automatic, {by_hand} with text to apply by hand"
    return f"{plural(len(cards), 'card')}: {counts}, {refused} refused."
