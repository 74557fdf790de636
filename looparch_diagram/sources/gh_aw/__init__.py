"""GitHub Agentic Workflows: Markdown sources, and the locks that `gh aw compile` makes of them."""
