"""The model's plain fields: those that a file's key gives just as it is written.

Reading YAML, `amend`, JSON, the scanned file and `diff` all go by `keys_of`, so a new plain field needs only
its line in the model and its entry in the schema.
"""

import re
from dataclasses import MISSING, field, fields
from functools import cache
from typing import Any, Literal, NamedTuple

# An address is a text that loses its credentials. A list holds texts, and a mapping gives texts by name.
Shape = Literal["text", "address", "flag", "number", "list", "mapping"]


class Key(NamedTuple):
    """A plain field, such as `started_by`, and its name in files, such as `startedBy`."""

    field: str
    name: str
    shape: Shape
    # What the field holds when the key is absent.
    default: Any


def key(shape: Shape, default: Any = None) -> Any:
    """Declares a plain field of a dataclass. With the default `MISSING`, it has to be given."""
    if shape == "mapping":
        return field(default_factory=dict, hash=False, metadata={"shape": shape})
    return field(default=default, metadata={"shape": shape})


@cache
def keys_of(cls: Any) -> tuple[Key, ...]:
    """The plain fields of one of the model's classes, in their order."""
    return tuple(
        Key(
            each.name,
            re.sub("_(.)", lambda match: match[1].upper(), each.name),
            each.metadata["shape"],
            each.default if each.default_factory is MISSING else each.default_factory(),
        )
        for each in fields(cls)
        if "shape" in each.metadata
    )


def plain_values(thing: Any) -> dict[str, Any]:
    """All its plain fields, by their names in files."""
    return {key.name: getattr(thing, key.field) for key in keys_of(thing.__class__)}


def given_values(thing: Any) -> dict[str, Any]:
    """Those of its plain fields that a file has to give, since they are not at their defaults."""
    values = ((key, getattr(thing, key.field)) for key in keys_of(thing.__class__))
    return {key.name: value for key, value in values if value != key.default}
