"""Trees to what one file declares: an architecture, contracts or blueprints."""
