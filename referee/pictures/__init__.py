"""Pictures of any game, drawn as SVG from its documents, and rendered as PNG for chat."""
