"""The built-in table commands. They are contributed by the same hook as any plugin's."""

from referee.core.calls import Command
from referee.core.commands import agreement, cards, decks, endings, help, history, lobby, status
from referee.core.hooks import hookimpl


@hookimpl
def referee_commands() -> list[Command]:
    modules = (lobby, endings, status, cards, decks, agreement, history, help)
    return [command for module in modules for command in module.commands]
