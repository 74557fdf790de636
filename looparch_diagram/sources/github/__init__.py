"""Reads the loops that a repository runs from .github/workflows. docs/reference/workflows.md has the rules.

    syntax/    YAML values and `${{ }}` expressions, with no meaning attached
    actions/   what GitHub Actions makes of them: starts, barriers, tokens, steps, calls and their effects

`plain` and `../gh_aw` each give drafts, and `reader` turns those into loops and systems.
"""
