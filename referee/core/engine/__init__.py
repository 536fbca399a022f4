"""A match's life: open, seat, start, advance, time, vote and finish."""
