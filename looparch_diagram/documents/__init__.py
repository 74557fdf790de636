"""Diagrams between the markers of a document."""
