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
        Step(YOU, "end", "A unit cannot attack on the turn that it arrives."),
        Step(COMPUTER, "play Swordsman"),
        Step(COMPUTER, "end"),
        Step(
            YOU, "play Brute", "Level 2. Play cards first: your first attack ends your Play Phase."
        ),
        Step(YOU, "Archer attack tower", "Only the first structure that stands can be attacked."),
        Step(COMPUTER, "no block"),
        Step(YOU, "end", "Each unit attacks once a turn."),
        Step(COMPUTER, "Swordsman attack tower"),
        Step(
            YOU,
            "block Brute",
            "When your structure is attacked, your units can block. They lose the HP in its place, "
            "and damage stays from turn to turn.",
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
        Step(YOU, "end", "!sheet shows the board at any time."),
        Step(COMPUTER, "end"),
        Step(
            YOU,
            "all attack tower",
            "Units can attack together. Bring the tower down: that gains you a level, and draws "
            "its owner a card.",
        ),
        Step(COMPUTER, "no block"),
    ],
    closing="Play on for the Titan, or !resign and choose a real deck: !new smite2, !bot, !start.",
)
