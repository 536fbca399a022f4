"""Reads a move from a sentence, where a line is in no form that the game has declared.

Nothing here knows a game, or a list of sentence patterns. It has English's small words
(`english`, `thesaurus`), a game's keywords and synonyms (`lexicon`), and the names that its cards
and domains offer (`position`). Most talk is stopped at the `gate`, with no match loaded. `reader`
leads the rest through four steps:

1. `tokens` cuts it into names, numbers, known words and unknown ones, and `mentions` joins each
   name with its owner and count. One word of negation, condition or report makes it talk.
2. `clauses` finds where one move ends and the next begins.
3. `ways` takes a clause as each form would (`stretch`), and gives its mentions to the fields
   (`placing`) in every way that word order allows (`order`). Each way has its strays, the words
   that it does not explain, and its liberties, such as a verb left out.
4. `filling` asks the domains which of the best ways are legal, and `meaning` concludes: a move to
   play, one to offer, a part to ask for (`asking`), a refusal, or nothing.

Ways are ranked by their words before their legality. So an illegal move is refused rather than
taken for another that is legal, and whether and where a line is answered tells nothing of a hand.
"""
