"""How a card of a player's own set is written: in the columns of the game's spreadsheet."""

import re
from collections.abc import Collection
from typing import Any

from referee import CardEnglish, Cards, Mark, Reader, Vocabulary, WrittenCard, key
from tabletop.card_types import TableCard

_ANY_KIND = "Card"


def english_for(cards: Collection[TableCard]) -> CardEnglish:
    """Return a reading in which the column of types, or else `Card`, gives a heading its kind."""
    labels = {(column, label): None for card in cards for column, label in card.labels.items()}
    columns = [column for column, _ in labels]
    kind = next((c for c in columns if key(c).endswith(("type", "kind"))), next(iter(columns), ""))
    figures = dict.fromkeys(column for card in cards for column in card.figures)
    marks = [Mark(_ANY_KIND, "kind", _ANY_KIND)]
    for column in figures:
        word = re.escape(column)
        marks.append(Mark(rf"{word} ?[:=]? ?(\d{{1,6}})|(\d{{1,6}}) ?{word}", f"={column}"))
    for column, label in labels:
        if any(map(str.isalpha, label)):
            pattern = rf"(?:{re.escape(column)}:? )?{re.escape(label)}"
            marks.append(Mark(pattern, "kind" if column == kind else f":{column}", label))

    def build(written: WrittenCard, reader: Reader, known: Cards) -> list[dict[str, Any]]:
        own = {field[1:]: label for field, label in written.marks.items() if field[0] == ":"}
        type_ = f"{written.label} {written.marks.get('kind', '')}".removesuffix(_ANY_KIND).strip()
        return [
            {
                "kind": "card",
                "name": written.name,
                "labels": ({kind or "Type": type_} if type_ else {}) | own,
                "figures": {f[1:]: number for f, number in written.marks.items() if f[0] == "="},
                "text": " ".join(written.text.split()),
            }
        ]

    model = max(cards, key=lambda card: len(card.figures))
    heading = [model.labels.get(kind, _ANY_KIND), *(f"{c} {n}" for c, n in model.figures.items())]
    example = " / ".join(["My Card", *heading, "What it does."])
    return CardEnglish(marks, lambda known, written: Vocabulary(), build, example)
