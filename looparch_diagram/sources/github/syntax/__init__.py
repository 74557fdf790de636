"""The languages that a workflow is written in: YAML, expressions and shell."""
