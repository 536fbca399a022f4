"""`referee forget`: one person is found, taken out of play, and erased."""

from pathlib import Path

from referee.app.link import folder_for
from referee.core.referee import Referee
from referee.core.storage import erasing
from referee.core.values.errors import Refusal
from referee.core.values.messages import Person
from referee.core.values.people import Who
from referee.core.values.person_names import PersonNames
from referee.core.values.text import listing, plural, quoted
from referee.loading.plugins import Plugins


def forget(referee: Referee, plugins: Plugins, data: Path, typed: str) -> str:
    """Erase the data and bans of whoever a name, account, id or mask matches; return a summary."""
    store, who = referee.store, Who.typed(typed, None)
    people = erasing.everyone(store)
    keys = [each for each in people if who.fits_key(each)]
    if not who.is_pattern and "/" not in typed and ":" not in typed:
        named = (each for each, names in people.items() if PersonNames([*names]).exactly(typed))
        keys += [each for each in named if each not in keys]
    if len(keys) > 1 and not who.is_pattern:
        raise Refusal(f"Nothing has changed. Which is it: {listing(keys, 'or', 10)}?")

    def is_theirs(banned: Who, banned_as: str) -> bool:
        is_named = typed.casefold() in (banned_as.casefold(), banned.id.casefold())
        return is_named or str(banned) in keys or who.fits(banned.network or "", banned.id)

    bans, matches = referee.lift_bans(is_theirs), 0
    if not (keys or bans):
        advice = "Give a name, account, mask or id."
        raise Refusal(f"Nothing is stored about {quoted(typed, 80)}. {advice}")
    for each in keys:
        network, _, id = each.partition("/")
        person = Person(network, id, "")
        referee.take_out_of_play(person)
        kinds = [kind for kind in plugins.transports() if network.startswith(f"{kind.section}.")]
        with store.transaction():
            matches += erasing.erase(store, person, people[each])
            for kind in kinds:
                kind.forget_notes(erasing.TransportNotes(store, network), id)
        for kind in kinds:
            kind.forget(folder_for(network, data), id)
    erasing.compact(store)
    lifted = f" That lifts {plural(bans, 'ban')}." if bans else ""
    return (
        f"Forgot {listing(keys, most=10) or quoted(typed, 80)}, and {plural(matches, 'match')} "
        f"that they were in.{lifted} The others' results stay. Backups, logs and exported pages "
        "are not changed."
    )
