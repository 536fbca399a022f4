"""People as an operator names them: by account, mask or id."""

from fnmatch import fnmatchcase

from referee.core.values.errors import Refusal
from referee.core.values.records import Record
from referee.core.values.text import quoted

ACCOUNT = "account:"
"""The prefix of an id that is an account's name. Such an id holds only on its own network."""

_LONGEST, _MOST_WILDCARDS = 300, 8


class Who(Record):
    """The person who has this id or, if it `is_pattern`, everyone whose id fits it."""

    network: str | None
    id: str
    is_pattern: bool = False

    @classmethod
    def keyed(cls, key: str) -> "Who":
        network, _, id = key.partition("/")
        return cls(network, id)

    @classmethod
    def typed(cls, text: str, network: str | None) -> "Who":
        """Parse an account name or a wildcard mask; raise `Refusal` if the mask is too broad.

        An account is taken to be on `network`, unless the text begins with another.
        """
        first, slash, rest = text.partition("/")
        has_network = bool(slash and "." in first and set(first).isdisjoint("!@ "))
        network, text = (first, rest) if has_network else (network, text)
        if "@" not in text:
            return cls(network, text if ":" in text or has_network else ACCOUNT + text)
        wildcards = text.count("*")
        if not text.strip("*?!@:.") or wildcards > _MOST_WILDCARDS or len(text) > _LONGEST:
            raise Refusal(f"{quoted(text)} is too wide. Name a host, or a Matrix id.")
        if "!" not in text and not text.startswith("@"):
            text = f"*!{text}"
        return cls(first if has_network else None, text, is_pattern=True)

    def fits(self, network: str, id: str) -> bool:
        own, id = self.id.casefold(), id.casefold()
        if self.network is not None and self.network.casefold() != network.casefold():
            return False
        if self.is_pattern:
            return fnmatchcase(id, own.replace("[", "[[]"))  # A nick can have brackets.
        return id in (own, ACCOUNT + own)

    def fits_key(self, key: str) -> bool:
        return self.fits(*key.split("/", 1))

    def __str__(self) -> str:
        return f"{self.network}/{self.id}" if self.network else self.id
