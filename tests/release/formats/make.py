"""Writes a store in today's format, with one of everything that can be stored."""

import sys
from pathlib import Path

from referee.app import logs
from referee.core.values.messages import Address
from tests.harness.games import ROSTER
from tests.harness.hall import IRC, Hall

CHARGING, BLOCKING, LOBBY, EVENT = (Address(IRC.network, f"#{room}") for room in "abcd")


def make(file):
    hall = Hall(seed=None)  # So that the finished match is rated.
    hall.referee.entered([CHARGING, BLOCKING, LOBBY, EVENT])

    def say(room, *lines):
        for line in lines:
            hall.say(*line.split(": "), room)

    hall.start("sccg", room=IRC)
    say(IRC, f"alice: {ROSTER}", f"bob: {ROSTER}", "alice: Amy speed-defend 1")
    say(IRC, "bob: Amy speed-defend 1", "bob: !resign")

    hall.start("sccg field=2 reserves=0", room=CHARGING)
    say(CHARGING, "alice: pick Sonic, Shadow", "bob: pick Knuckles, Amy")
    say(CHARGING, "alice: Sonic speed-defend 1", "bob: Knuckles speed-defend 9")
    say(CHARGING, "alice: Shadow cast Lazor on Amy", "bob: !draw")

    hall.start('smite2 first=creator location="Mid Lane"', room=BLOCKING)
    say(BLOCKING, "alice: deck 40 The Minotaur", "alice: !deck save Bulls")
    say(BLOCKING, "bob: deck 40 The Minotaur", *["alice: end", "bob: end"] * 5)
    say(BLOCKING, "alice: play Minotaur; end", "bob: play Minotaur; end")
    say(BLOCKING, "alice: Minotaur attack tower")

    say(LOBBY, "alice: !new sccg items=3", "alice: !join team red", "alice: !bot hard")

    say(EVENT, "dave: !tournament new sccg best-of=3")
    say(EVENT, *(f"{name}: !tournament join" for name in ("dave", "erin", "frank")))
    say(EVENT, "dave: !tournament start", "erin: !ready", "frank: !ready", "frank: !resign")
    say(EVENT, "gina: hello", "dave: !challenge gina smite2")
    hall.hear("carol", "!ping", event="$seen")  # Its reply stays in the outbox.
    hall.referee.engine.time.note_alive()
    hall.store.flush()
    hall.store.db.execute("VACUUM INTO ?", [str(file)])


if __name__ == "__main__":
    logs.configure("error")
    make(Path(sys.argv[1]))
