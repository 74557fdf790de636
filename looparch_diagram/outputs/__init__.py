"""Files that we write: where they go, and whether they are still current."""
