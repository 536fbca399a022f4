"""The ways in and out: each carries lines to the core and renders its documents."""
