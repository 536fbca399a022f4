"""The entry point for Matrix, which imports nio only when it is needed."""

from pathlib import Path

from referee.transports.base import Link, NetworkNotes, Transport, hookimpl, secret_in
from referee.transports.matrix.matrix_settings import MatrixSettings


class MatrixNetwork(MatrixSettings):
    def transport(self, link: Link, folder: Path) -> Transport:
        secret = secret_in(self.token_env or self.password_env or "")

        from referee.transports.matrix.connection import MatrixTransport

        return MatrixTransport(self, secret, link, folder)

    @classmethod
    def forget(cls, folder: Path, person: str) -> None:
        from referee.transports.matrix.client import forget_devices

        forget_devices(folder, person)

    @classmethod
    def forget_notes(cls, notes: NetworkNotes, person: str) -> None:
        from referee.transports.matrix.inbox import Position
        from referee.transports.matrix.rooms import Directory

        # A key begins with the referee's own user id, and the network may have had several.
        for key in notes.keys():  # noqa: SIM118
            if key.endswith(f"/unreached/{person}"):
                notes.remember(key, None)
            elif key.endswith("/rooms") and (directory := notes.recall(key, Directory)):
                directory.forget(person)
                notes.remember(key, directory)
            elif key.endswith("/position") and (position := notes.recall(key, Position)):
                position.forget(person)
                notes.remember(key, position)


@hookimpl
def referee_transports() -> list[type[MatrixNetwork]]:
    return [MatrixNetwork]
