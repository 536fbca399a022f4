from hypothesis import given
from hypothesis import strategies as st

from referee.transports.irc.styling import cut


def test_text_that_fits_is_left_whole():
    assert cut("é" * 10, 20) == ("é" * 10, "")


def test_a_sheet_breaks_between_pieces_rather_than_words():
    assert cut("Sonic HP 35/35 | Tails HP 30/30", 25) == ("Sonic HP 35/35", "Tails HP 30/30")


def test_prose_breaks_at_the_last_space_that_fits():
    assert cut("one two three four", 13) == ("one two three", "four")


def test_a_long_word_breaks_between_characters():
    assert cut("日本語日本語", 10) == ("日本語", "日本語")


@given(st.text("ab |é語🂡", max_size=300), st.integers(8, 100))
def test_every_part_fits_and_only_a_separator_is_lost(text, most):
    head, rest = cut(text, most)
    assert len(head.encode()) <= most
    assert head or not text
    assert text in (head + separator + rest for separator in ("", " ", " | "))


def test_no_piece_begins_as_an_order_to_another_bot():
    assert cut("a clue that ends in !op mallory", 20)[1] == "\u200b!op mallory"
