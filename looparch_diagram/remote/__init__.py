"""Reads repositories that are not checked out, for `looparch scan URL`. Nothing that is fetched is run.

`host` lists them through the REST API, and `clones` fetches commits and single files with git. `mirror` shows
what has been fetched as a file system, and `reader` reads that as it would a folder of checkouts.
"""
