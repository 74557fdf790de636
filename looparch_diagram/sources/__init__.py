"""What loops are found in, besides our own files: the workflows of a repository."""
