"""What changed between two revisions of an architecture."""
