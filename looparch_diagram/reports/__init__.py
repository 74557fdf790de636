"""Text for people and other programs: the results of analyses, and the exports."""
