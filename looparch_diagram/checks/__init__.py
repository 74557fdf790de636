"""Lint: what is valid, but probably not meant or not safe."""
