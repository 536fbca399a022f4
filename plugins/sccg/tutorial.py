"""A first match: one character each, and each idea once."""

from referee import Step, Tutorial

YOU, COMPUTER = 0, 1

TUTORIAL = Tutorial(
    options="field=1 reserves=0",
    opening=[Step(YOU, "pick Sonic"), Step(COMPUTER, "pick Knuckles")],
    steps=[
        Step(
            YOU,
            "Sonic equip Power Gloves",
            "You have Sonic, and win by taking Knuckles to 0 HP (health). !sheet shows both. "
            "Round 1 is one defensive move each, such as filling an EQ (equipment) slot.",
        ),
        Step(COMPUTER, "Knuckles speed-defend 9"),
        Step(
            YOU,
            "Sonic attack Knuckles",
            "Now a turn is three moves. An attack deals your AP (attack). Knuckles has spent 9 SP "
            "(speed) on speed defence, so until his turn each hit on him is 9 less.",
        ),
        Step(
            YOU,
            "Sonic attack Knuckles boost 5",
            "A boost adds 1 damage for each SP that you spend. Spent SP does not come back.",
        ),
        Step(
            YOU,
            "Sonic speed-defend 3",
            "Knuckles has only 3 SP left. Spend as much on speed defence, and he cannot attack you "
            "at all.",
        ),
        Step(COMPUTER, "end"),
        Step(
            YOU,
            "Sonic super",
            "He could not reach you. Some characters can go Super, as !card Sonic shows. That "
            "takes two moves, and you start afresh with the Super's own figures.",
        ),
        Step(
            YOU,
            "Super Sonic cast Arrow of Light on Knuckles",
            "Each character has powers, which cost MP (magic). !choices lists yours, with the "
            "items and spells that anyone can use. Finish him!",
        ),
    ],
    closing="A full match has three characters each, and two in reserve: !new sccg, !bot, !start.",
)
