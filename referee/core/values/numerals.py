"""Numbers as people write them: `1,000`, `1.5k`, `three hundred and five`."""

import re
from decimal import Decimal

from referee.core.values.text import Words, split

_SMALL = split("""zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen""")
_TENS = split("twenty thirty forty fifty sixty seventy eighty ninety")
_VALUES = dict(zip([*_SMALL, *_TENS], [*range(20), *range(20, 100, 10)], strict=True))
_SCALES = {"hundred": 100, "thousand": 1000, "k": 1000}
_THOUSANDS = re.compile(r"\d+ , \d{3}")


def with_numerals(words: Words) -> list[str]:
    """Return the words that `split` gave, with each number among them as one word of digits."""
    done: list[str] = []
    room = 0  # A number below this adds to the one before: 10 after `twenty`, 100 after `hundred`.
    for at, word in enumerate(words):
        last, then = done[-1] if done else "", words[at + 1] if words[at + 1 :] else ""
        if word in _SCALES and (last[-1:].isdigit() or (last == "a" and word != "k")):
            done[-1], room = _scaled("1" if last == "a" else last, _SCALES[word]), _SCALES[word]
        elif word in _VALUES:
            value = _VALUES[word]
            if 0 < value < room and last.isdecimal():
                done[-1] = str(int(last) + value)
            else:
                done.append(str(value))
            room = 10 if word in _TENS else 0
        elif last == "," and _THOUSANDS.fullmatch(" ".join([*done[-2:], word])):
            done[-2:] = [done[-2] + word]
        elif not (word == "and" and room >= 100 and then in _VALUES):
            done.append(word)
            room = 0
    return done


def _scaled(number: str, scale: int) -> str:
    """Multiply a number. Only its last part is: the `two` of `a thousand two hundred`."""
    value = Decimal(number.replace(" ", ""))
    whole = value // 1000 * 1000 if scale == 100 else 0
    return f"{(whole + (value - whole) * scale).normalize():f}"
