"""What bridges make of people's messages: lines that are relayed by a bot, and edits."""

import re
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from referee.core.values.messages import Incoming, Person

USUAL_FORM = "<name> text"
_PARTS = {"network": ".{1,64}?", "name": "(?P<name>.{1,100}?)", "text": "(?P<text>(?s:.*))"}
_PART = re.compile(rf"\b({'|'.join(_PARTS)})\b")
_EDIT = re.compile(r" *\* +(?P<rest>.*)")
"""A Matrix user's edit. Some clients and relays leave out the space in front."""
_DIFFERENCE = re.compile(r"[+-](?P<rest>\S.*)")
"""An edit that only adds or removes words, as heisenbridge relays it."""
_EDITED = "Edits are never played. Send it as a new message, with no * in front."
_LOOKS_EDITED = "Edits are never played. Send it as a new message, with no + or - in front."


def form_faults(form: str) -> Iterator[tuple[str, str]]:
    """Yield what is wrong with a `bridge_form`, as a network's settings report it."""
    parts = _PART.findall(form)
    if parts.count("name") != 1 or parts.count("text") != 1 or not form.endswith("text"):
        yield "bridge_form", f'must have the word name, and end in text, such as "{USUAL_FORM}"'
    elif re.search(r"\b(name|network) +\w", form):
        yield "bridge_form", "needs a mark after name and network, since they may hold spaces"


@cache
def _pattern(form: str) -> re.Pattern[str]:
    return re.compile("".join(_PARTS.get(piece) or re.escape(piece) for piece in _PART.split(form)))


def relayed(incoming: Incoming, form: str) -> Incoming | None:
    """Return the message that a bridge's line stands for, or `None` if it has not the `form`."""
    if not (found := _pattern(form).fullmatch(incoming.text)):
        return None
    bridge, name = incoming.person, found["name"]
    person = Person(bridge.network, f"{bridge.id} <{name}>", name, reachable=False, is_guest=True)
    spoken = replace(incoming, person=person, text=found["text"], operator=False)
    if difference := _DIFFERENCE.fullmatch(spoken.text):
        return replace(spoken, text=difference["rest"], unplayable=_LOOKS_EDITED)
    return spoken


def without_edit_mark(incoming: Incoming) -> Incoming:
    found = _EDIT.fullmatch(incoming.text)
    # In private, where no relay can have dropped the space, `* Amber Imp` is part of a deck list.
    if not found or (incoming.room is None and incoming.text.startswith("*")):
        return incoming
    return replace(incoming, text=found["rest"], unplayable=_EDITED)
