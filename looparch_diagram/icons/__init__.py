"""An icon for each system: the user's own, a favicon, a brand mark or a monogram.

Most renders find everything in the cache, so the network and image libraries are imported only by
modules that such a render never loads.
"""
