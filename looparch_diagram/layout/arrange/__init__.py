"""From a view to an arrangement. Nothing here measures text or makes a shape."""
