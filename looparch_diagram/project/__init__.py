"""Joins a root file, its parts and their attachments into one model."""
