"""What a table can set with `!new smite2 name=value`."""

from typing import Annotated, Literal

from msgspec import Meta

from referee import CardName, Record


class Options(Record, rename="kebab"):
    first: Annotated[Literal["random", "creator"], Meta(description="who goes first")] = "random"
    location: Annotated[CardName | None, Meta(description="the opening location")] = None
    mulligan: Annotated[bool, Meta(description="one redraw of the opening hand")] = False
    copies: Annotated[int, Meta(description="most copies of a card in a deck", ge=1, le=40)] = 40
    strike_back: Annotated[bool, Meta(description="an attacked unit hits its attacker")] = False
    board: Annotated[int, Meta(description="most units on a side", ge=1, le=50)] = 20
    titan: Annotated[int, Meta(description="the Titan's HP", ge=1, le=999)] = 1
    stalemate: Annotated[
        int, Meta(description="quiet rounds that draw once the decks are empty", ge=1, le=100)
    ] = 10
