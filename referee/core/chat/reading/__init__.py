"""Decides what a line of chat means, and changes nothing. Begin with `recognisers`."""
