"""Decks, and the other lists that people can save, such as rosters.

`layouts/` reads a list as people and other programs write it. `kinds` says what a game makes of
one, `drafts` collects one that is typed over several messages, and `shelf` keeps a person's own.
`deck_list` is the domain by which a game's move takes a deck.
"""
