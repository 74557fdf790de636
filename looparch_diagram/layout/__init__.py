"""From a view to a scene: every size, position and line."""
