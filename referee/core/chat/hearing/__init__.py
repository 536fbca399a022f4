"""The way of a message: it is parted into lines, and each is read, counted and acted on."""
