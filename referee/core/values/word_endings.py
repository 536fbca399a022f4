"""The regular endings of English verbs and nouns."""

from collections.abc import Iterator


def inflections(verb: str) -> Iterator[str]:
    """Yield `attacks` and `attacking` for `attack`. Some are not words, which does no harm."""
    yield f"{verb}es" if verb.endswith(("s", "h", "x", "z", "o")) else f"{verb}s"
    yield from (f"{verb.removesuffix('y')}ies", f"{verb.removesuffix('e')}ing")
    yield f"{verb}{verb[-1]}ing"


def singulars(noun: str) -> tuple[str, ...]:
    """Return the words of which `noun` may be the plural."""
    if noun.endswith("es"):
        return noun[:-1], noun[:-2], f"{noun[:-3]}y"
    return (noun[:-1],) if noun.endswith("s") else (noun.replace("men", "man"),)


def ending_of(word: str) -> str:
    """Return the `ing`, `ed`, `ly` or `s` that inflects a word, or nothing."""
    is_inflected = len(word) > 3 and not word.endswith(("eed", "ss"))
    return next((e for e in ("ing", "ed", "ly", "s") if is_inflected and word.endswith(e)), "")
