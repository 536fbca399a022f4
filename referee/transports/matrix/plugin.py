"""The entry point for Matrix, which imports nio only when it is needed."""

from pathlib import Path

from referee.transports.base import Link, Transport, hookimpl, secret_in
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


@hookimpl
def referee_transports() -> list[type[MatrixNetwork]]:
    return [MatrixNetwork]
