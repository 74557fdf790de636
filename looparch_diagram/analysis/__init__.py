"""Questions asked of a model: what to show, what changed, what depends on what."""
