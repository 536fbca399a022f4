"""Reads cards that are written in English, for any game that has a `CardEnglish`.

1. `tables` turns a spreadsheet's rows into text, and `layout` finds the cards in a text, with the
   kind and figures that their `headings` give.
2. `sentences` cuts a card's text up, and decides what is automated. `words` and `english.lark`
   parse each sentence into a phrase that knows no game.
3. `reading` has the game build each card, and `pools` checks it as a TOML card is checked.

A sentence is automated only if it has one parse, and the game takes every part of that.
"""
