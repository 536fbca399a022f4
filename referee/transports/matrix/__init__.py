"""Matrix, through matrix-nio.

    sync -> reading -> inbox -> the core -> outbox -> sending -> rendering, encryption

`discovery`, `login` and `cross_signing` come first. `rooms` and `direct` know where things go, and
`transport` keeps it all connected.
"""
