"""A first match, as far as the fall of a tower, with each idea once."""

from referee import Step, Tutorial

YOU, COMPUTER = 0, 1

TUTORIAL = Tutorial(
    options='first=creator location="Mid Lane"',
    opening=[
        Step(YOU, "deck 14 Archer, 13 Brute, 13 Centaur"),
        Step(COMPUTER, "deck 40 Swordsman"),
    ],
    steps=[
        Step(
            YOU,
            "play Archer",
            "You win by breaking three structures in order, and then hitting the Titan. Your "
            "cards are secret, so they come in private. Each turn you gain a level, and can "
            "spend that much on cards: now 1.",
        ),
        Step(YOU, "end", "2/2 is its attack and its HP. No unit attacks on the turn it arrives."),
        Step(COMPUTER, "play Swordsman"),
        Step(COMPUTER, "end"),
        Step(
            YOU, "play Brute", "Level 2. Play cards first: your first attack ends your Play Phase."
        ),
        Step(
            YOU, "Archer attack tower", "Structures fall in order, and the first tower is Tier 1."
        ),
        Step(COMPUTER, "no block"),
        Step(YOU, "end", "Each unit attacks once a turn."),
        Step(COMPUTER, "Swordsman attack tower"),
        Step(
            YOU,
            "block Brute",
            "When your structure is attacked, your units can block. They lose the HP in its place, "
            "and do not hit back. Damage stays from turn to turn.",
        ),
        Step(COMPUTER, "end"),
        Step(
            YOU,
            "play Centaur",
            "Many cards have effects, which cannot be blocked. !card Centaur shows this one's.",
        ),
        Step(
            YOU,
            "Brute attack Swordsman",
            "You can attack a unit instead. That cannot be blocked, and it does not strike back.",
        ),
        Step(YOU, "Archer attack Swordsman", "A unit dies at 0 HP."),
        Step(YOU, "end", "!sheet shows the board, and the location, which serves you both."),
        Step(COMPUTER, "play Swordsman"),
        Step(COMPUTER, "end"),
        Step(YOU, "play Centaur", "The tower is nearly down."),
        Step(
            YOU,
            "all attack tower",
            "Units can attack together, and what blockers cannot stop gets through. A structure's "
            "fall gains you a level, and draws its owner a card.",
        ),
        Step(COMPUTER, "block Swordsman"),
    ],
    closing="Play on for the Titan, or !resign and choose a real deck: !new smite2, !bot, !start.",
)
