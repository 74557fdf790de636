"""Text to trees that keep each value's position."""
