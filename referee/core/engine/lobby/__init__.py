"""Who plays in a match: how it is opened, and how seats are taken and given up."""
