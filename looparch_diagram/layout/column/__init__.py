"""The parts of a repository's column."""
