"""Sizes past which input is refused. docs/reference/format.md and docs/reference/icons.md state them."""

INPUT_BYTES = 5 * 1024 * 1024
# An export of many workflows is one JSON file, and a scanned file may be as large.
JSON_BYTES = 64 * 1024 * 1024
LOOPS = 5_000
SYSTEMS = 5_000
LINKS = 50_000
INCLUDES = 2_000
NAMES_SEARCHED = 100_000
NESTING = 50
NODES = 1_000_000
# A scanned loop has some 650 values, with its prompt and its setup.
SCANNED_NODES = 5_000_000
MARKDOWN_LINES = 20_000
PNG_PIXELS = 100_000_000

ICON_BYTES = 1024 * 1024
ICON_PIXELS = 16_000_000
ICON_REDIRECTS = 5
ICON_SECONDS = 5.0
