"""What bridges make of people's messages: lines that are relayed by a bot, and edits."""

import re

from msgspec.structs import replace

from referee.core.values.messages import Incoming, Person

_EDIT = re.compile(r" *\* +(?P<rest>.*)")
"""A Matrix user's edit. Some clients and relays leave out the space in front."""
_EDITED = "Edits are never played. Send it as a new message, with no * in front."
_FORMS = [
    re.compile(f"{prefix} (?P<text>(?s:.*))")
    for prefix in (
        r"<(?P<name>[^<>]{1,64})>",
        # With a quotation in it, what follows `[name]` is the head of a reply and not a name.
        r'\[[^<>\[\]]{1,64}\] <(?![^<>]* ".*"> )(?P<name>[^<>]{1,64})>',
        r"\[(?P<name>[^<>\n]{1,64}?)\]",
        # Likewise, `name: "old" <- new` names whoever is replied to, and not the speaker.
        r'(?P<name>[^<>"\s][^<>"\n]{0,63}?):(?! ".*" <- )',
    )
]


def relayed(incoming: Incoming) -> Incoming | None:
    """Return the message that a bridge's line stands for, or `None` unless the line has one of the
    forms `<name> text`, `[network] <name> text`, `[name] text` and `name: text`."""
    for form in _FORMS:
        if found := form.fullmatch(incoming.text):
            bridge, name = incoming.person, found["name"]
            person = Person(bridge.network, f"{bridge.id} <{name}>", name, False, is_guest=True)
            return replace(incoming, person=person, text=found["text"], operator=False)
    return None


def without_edit_mark(incoming: Incoming) -> Incoming:
    found = _EDIT.fullmatch(incoming.text)
    # In private, where no relay can have dropped the space, `* Amber Imp` is part of a deck list.
    if not found or (incoming.room is None and incoming.text.startswith("*")):
        return incoming
    return replace(incoming, text=found["rest"], unplayable=_EDITED)
