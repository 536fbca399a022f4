"""What a line can mean, and what the referee then does. Each meaning is a value with an `act`."""
