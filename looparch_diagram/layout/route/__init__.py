"""From an arrangement to the coordinates of its cards and lines."""
