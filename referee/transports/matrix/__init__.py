"""Matrix, through matrix-nio.

    sync -> reading -> inbox -> the core -> outbox -> sending -> rendering, encryption

`rooms` and `direct` know where things go, and `transport` keeps it all connected.
"""
