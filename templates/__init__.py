"""Jinja templates, one for each output, and the explorer's styles and scripts."""
