"""What happens with nobody asking: timeouts, deliveries, recaps, and what follows a match."""
