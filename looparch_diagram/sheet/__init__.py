"""What each view says: its cards, rows, tooltips and links, as plain values with no geometry.

Layout and the renderers read only a sheet, and an output's fingerprint digests it. So a sheet holds all that
its output shows of the model, and nothing else.
"""
