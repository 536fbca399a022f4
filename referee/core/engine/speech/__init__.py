"""What the referee says, and to whom."""
