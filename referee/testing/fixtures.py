"""The pytest plugin, which pytest finds wherever Referee is installed."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from typing import Any

import pytest

from referee.core.contract.game import AnyGame


@pytest.fixture
def chat_table() -> Iterator[Callable[..., Any]]:
    """Provide `chat_table(game, "alice", "bob")`: a `ChatTable` with their match started.

    `options` and `teams` are as for `ChatTable.start`, and other arguments as for `ChatTable`.
    """
    from referee.testing.table import ChatTable

    with ExitStack() as tables:

        def lay(
            game: type[AnyGame],
            *players: str,
            options: str = "",
            teams: Mapping[str, str] = {},
            **settings: Any,
        ) -> ChatTable:
            table = tables.enter_context(closing(ChatTable(game, **settings)))
            if players:
                table.start(*players, options=options, teams=teams)
            return table

        yield lay
