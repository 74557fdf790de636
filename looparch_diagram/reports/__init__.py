"""The results of analyses, as Markdown and JSON."""
