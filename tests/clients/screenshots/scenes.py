"""What is played and photographed, on each network, in order."""

import asyncio
from hashlib import sha256

from tests.harness.processes import hurried

# A picture's name, or None for no picture; then the lines that are typed, as in a pipe to
# `referee play --seed 1`. A picture whose name ends in "sheet" has its layout checked too, and
# one that ends in "computer" or "picture" waits for that.
SCENES = [
    ("help-commands", "alice: !help commands"),
    ("help-sccg", "alice: !help sccg"),
    ("sccg-cards", "alice: !cards characters"),
    ("sccg-card", "alice: !card Sonic"),
    # SCCG
    ("sccg-start", "alice: !new sccg", "bob: !join", "alice: !start"),
    (None, "alice: pick Metal Sonic, Sonic, Mephiles, Tails, Amy"),
    (None, "bob: pick Knuckles, Eggman, Shadow, Rouge, Vector"),
    (None, "alice: Metal Sonic equip Power Gloves", "bob: Knuckles equip Spiked Vest"),
    (None, "alice: Metal Sonic equip Chaos Emerald; Sonic attack Shadow; Sonic attack Eggman"),
    (None, "bob: Knuckles attack Metal Sonic; Shadow attack Sonic; Eggman attack Mephiles"),
    ("sccg-play", "alice: Metal Sonic attack Shadow; end", "bob: Knuckles speed-defend 4; end"),
    ("sccg-sheet", "alice: !sheet"),
    ("sccg-picture", "alice: !picture"),
    ("card-picture", "alice: !picture Knuckles"),
    ("sccg-moves", "alice: !moves"),
    ("sccg-choices", "alice: what can I do?"),
    (None, "bob: !handover bot normal", "alice: !yes"),
    ("sccg-computer", "alice: end"),
    (None, "alice: !resign"),
    # Smite 2
    ("smite2-start", "alice: !new smite2 first=creator", "bob: !join", "alice: !start"),
    (None, "alice: deck Swarm", "bob: deck Ambush", *["alice: end", "bob: end"] * 3),
    (None, "alice: play Reinforcements; play Swordsman; end", "bob: play Jing Wei; end"),
    ("smite2-play", "alice: play Champion; all attack tower", "bob: no block", "alice: end"),
    (None, "bob: play Centaur; Jing Wei attack Champion; end"),
    ("smite2-hand", "alice (private): !hand"),
    ("smite2-moves", "alice (private): !moves"),
    (None, "alice: play Bellona"),
    ("smite2-sheet", "alice: !sheet"),
    (None, "bob: !handover bot normal", "alice: !yes"),
    ("smite2-computer", "alice: end"),
    ("smite2-private-computer", "alice (private): end"),
]


def seeded(folder):
    """An environment in which every match has the seed of the first in `play --seed 1`."""
    # No key of the configuration sets a seed.
    seed = f"lambda *_: {sha256(b'1/1').digest()}"
    return hurried(folder, "referee.core.match.settings", "Settings.chosen_seed", seed)


async def perform(table):
    """Play the scenes at a network's table."""
    for name, *lines in SCENES:
        await table.clear()
        for line in lines:
            speaker, _, text = line.partition(": ")
            await table.say(speaker.split()[0], text, private=speaker.endswith("(private)"))
            if name and name.endswith(("computer", "picture")):
                # A pong can overtake either, and only the wording says when it has come.
                await asyncio.sleep(2)
            await table.ping()
        if name:
            await table.shoot(name)
