"""Hearthstone's Classic minions that have text, laid out as Smite 2 cards.

The cards are Blizzard's. They come from the PyPI package hearthstone-data, and are never kept here.
"""

import re
import sys
from collections.abc import Iterator
from xml.etree import ElementTree

_CLASSIC, _MINION = "1646", "4"
_TRIBES = {"14": "Murloc", "15": "Demon", "17": "Mech", "18": "Elemental", "20": "Beast"}
_TRIBES |= {"21": "Totem", "23": "Pirate", "24": "Dragon"}


def minions() -> Iterator[str]:
    from hearthstone_data import get_carddefs_path

    for _, entity in ElementTree.iterparse(str(get_carddefs_path())):
        if entity.tag != "Entity":
            continue
        tags = {tag.get("name"): tag.get("value") or tag.findtext("enUS") for tag in entity}
        entity.clear()
        is_wanted = (tags.get("CARD_SET"), tags.get("CARDTYPE")) == (_CLASSIC, _MINION)
        if is_wanted and tags.get("COLLECTIBLE") and tags.get("CARDTEXT"):
            kind = f"Minion/{_TRIBES.get(tags.get('CARDRACE'), '')}".rstrip("/")
            figures = f"{tags.get('ATK', 0)}ATK/{tags['HEALTH']}HP/{tags.get('COST', 0)} COST"
            text = re.sub(r"</?[bi]>|\[x\]|[$#](?=\d)", "", tags["CARDTEXT"]).replace("_", " ")
            yield "\n".join([tags["CARDNAME"], kind, figures, text])


if __name__ == "__main__":
    sys.stdout.write("\n\n".join(minions()))
