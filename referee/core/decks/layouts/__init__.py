"""Lists of cards, as people type them and as other programs export them."""
