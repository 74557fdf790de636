"""Frozen values that describe loops. Nothing here touches a file."""
