"""A short hash of a record: dictionaries, lists and JSON's scalars."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

Record = dict[str, Any]


def digest(record: Any) -> str:
    return sha256(json.dumps(without_empty(record), sort_keys=True).encode()).hexdigest()[:16]


def without_empty(record: Any) -> Any:
    """Keys with empty values are left out, so that a record can gain a key without changing old digests."""
    if isinstance(record, str | None):
        return record
    if isinstance(record, list | tuple):
        return [without_empty(item) for item in record]
    if isinstance(record, Mapping):
        return {
            key: without_empty(item) for key, item in record.items() if item not in (None, "", (), [], {})
        }
    return record


def pruned(record: Record) -> Record:
    """Stricter, for version 2: a key also goes if it is false, or if all that it held has gone."""
    values = ((key, _pruned_value(value)) for key, value in record.items())
    return {key: value for key, value in values if value is not False and value not in (None, "", [], {})}


def _pruned_value(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_pruned_value(item) for item in value]
    return pruned(value) if isinstance(value, dict) else value
