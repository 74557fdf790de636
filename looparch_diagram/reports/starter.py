"""The file that `init` writes."""

import json

import yaml

from looparch_diagram.renderers.templating import fill


def starter_file(identifier: str) -> str:
    return fill(
        "starter.yaml.j2", _yaml_text, id=identifier, name=identifier.replace("-", " ").strip().title()
    )


def _yaml_text(value: str) -> str:
    """In quotes where another YAML reader might take it for a number, a date or a boolean."""
    return value if value[0].isalpha() and yaml.safe_load(value) == value else json.dumps(value)
