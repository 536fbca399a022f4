"""Reads a move from a sentence, where a line is in no form that the game has declared.

Nothing here knows a game, or a list of sentence patterns. It has English's small words
(`english.py`), a game's keywords and synonyms (`lexicon.py`), and the names that its cards and
domains offer (`position.py`). A line goes through four steps, which `reader.py` leads:

1. `tokens.py` cuts it into names, numbers, known words and unknown ones, and `mentions.py` joins
   each name with its owner and count. One word of negation, condition or report makes it talk.
2. `clauses.py` finds where one move ends and the next begins.
3. `ways.py` gives a clause's mentions to a form's fields in every way that word order and
   prepositions allow. Each way has its strays, the words that it does not explain, and its
   liberties, such as a verb left out.
4. `filling.py` asks the domains which of the best ways are legal, and `meaning.py` concludes: a
   move to play, one to offer, a part to ask for, a refusal, or nothing.

Ways are ranked by their words before their legality. So an illegal move is refused rather than
taken for another that is legal, and whether and where a line is answered tells nothing of a hand.
"""
