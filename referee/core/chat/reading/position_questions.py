"""Recognises a player's question about a figure or a piece, which the sheet answers."""

from collections.abc import Iterator

from msgspec.structs import replace

from referee.core.chat.acting.meanings import Meaning, Show
from referee.core.chat.reading.line import ChatLine
from referee.core.match.live import LiveMatch
from referee.core.match.wording import sheet_of
from referee.core.values.documents import Side, laid_out
from referee.core.values.text import Words, key, split, squash
from referee.core.values.word_endings import singulars

_OPENINGS = frozenset(["how", "hows", "what", "whats"])
_OPENINGS_WITH_A_MARK = frozenset(["is", "are", "does", "do", "has"])
_OF_ANY_PIECE = split("health life stats status alive dead hurt wearing equipped doing cards")
_LONGEST_NAME = 4


def about_a_figure(line: ChatLine) -> Meaning | None:
    """Recognise a question that names both something on the sheet and one of its figures."""
    words = line.words
    is_marked = line.is_question and (len(words) < 4 or words[0] in _OPENINGS_WITH_A_MARK)
    is_asking = is_marked or not _OPENINGS.isdisjoint(words[:2])
    if "if" in words or not (line.is_own_words and is_asking):
        return None
    # `Sonic attack Knuckles?` has a figure's name in it, but it wonders about a move.
    for reader in (each.reader for each in line.attempts if each.reader and not each.declared):
        live = reader.live
        sides = [each for each in laid_out(sheet_of(live), full=False) if isinstance(each, Side)]
        if _figure_words(live, sides).isdisjoint(words):
            continue
        seats = set(reader.people.named_in(line.text))
        seats |= {reader.seat} if {"i", "my"}.intersection(words) else set()
        owned = [side for side in sides if side.seat in seats]
        named = _with_only_pieces(live, owned, words) or _with_only_pieces(live, sides, words)
        if named or owned:
            return Show(line.call, live, named or owned)
    return None


def _figure_words(live: LiveMatch, sides: list[Side]) -> set[str]:
    """Return the words for the sheet's figures, with those that the game's card search knows."""
    labels = {key(stat.label) for side in sides for piece in side.pieces for stat in piece.stats}
    labels |= {word for side in sides for text in side.summary for word in split(text)}
    synonyms = live.rulebook.info.cards.search_words if live.rulebook.info.cards else {}
    others = {word for word, meant in synonyms.items() if labels.intersection(meant)}
    return {*filter(str.isalpha, labels), *others, *_OF_ANY_PIECE}


def _with_only_pieces(live: LiveMatch, sides: list[Side], words: Words) -> list[Side]:
    """Return the sides that have a piece which the words name, cut down to those pieces."""
    names = {key(live.cards.keys.get(run, run)) for run in _runs(words)}
    cut = (
        replace(side, summary=[], notes=[], pieces=pieces)
        for side in sides
        if (pieces := [p for p in side.pieces if key(p.name.partition("#")[0]) in names])
    )
    return list(cut)


def _runs(words: Words) -> Iterator[str]:
    for start in range(len(words)):
        for run in (squash(words[start : start + n]) for n in range(1, _LONGEST_NAME + 1)):
            yield from (run, *singulars(run))
