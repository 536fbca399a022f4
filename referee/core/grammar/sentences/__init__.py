"""Reads a move from a sentence, where a line is in no form that its game has declared.

Nothing here knows a game or a list of sentence patterns. Three linear models, whose `weights` are
learnt from the labelled lines in `training/`, weigh the `features` of a line. `reader` leads it on:

1. The gate turns most talk away by its words alone, before any match is loaded.
2. `tokens` finds the names that the `position` offers and the words of the `lexicon`, and
   `mentions` joins each name with its owner and its count.
3. `ways` lists every way in which a run of clauses could be a move. The ranker scores them, and
   `parses` chains the best into readings of the whole line, in which other clauses are remarks.
4. The judge says how likely the best parse is to be what its writer meant. `safety` holds a parse
   back from being played, however likely it is.
5. `filling` asks the domains what is legal, and `meaning` concludes: a move to play, to offer, or
   to offer later; a part to ask for; a refusal; or nothing.

No model sees what is legal. So an illegal move is refused rather than taken for a legal one, and
whether and where a line is answered tells nothing of a hand.
"""
