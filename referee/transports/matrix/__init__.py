"""Matrix, through matrix-nio.

    sync -> reading -> inbox -> the core -> outbox -> sending -> rendering, encryption

`rooms` and `direct` know where things go, and `transport` keeps it all connected.
"""

from referee.core.hooks import hookimpl
from referee.transports.matrix.settings import MatrixSettings


@hookimpl
def referee_transports() -> list[type[MatrixSettings]]:
    return [MatrixSettings]
