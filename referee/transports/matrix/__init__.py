"""Matrix, through matrix-nio.

    sync -> event_text -> inbox -> the core -> outbox -> sending -> rendering, encryption

`discovery`, `device_login` and `cross_signing` come first. `rooms` and `direct` know where things
go, and `connection` keeps it all connected.
"""
