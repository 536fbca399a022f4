"""What a move's field may hold. A new kind is a file here, exported from `referee`."""
