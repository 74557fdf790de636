"""The combinations of values for which a job's matrix runs it."""

from itertools import product
from math import prod

from looparch_diagram.sources.github.syntax.values import Value

_MOST_COMBINATIONS = 20


def combinations(matrix: Value) -> list[dict[str, str]]:
    """By names such as `matrix.os`. There are none if it is built at run time, or has too many."""
    axes = {name: values for name, values in matrix.entries.items() if name not in ("include", "exclude")}
    count = prod(len(values.items) for values in axes.values()) + len(matrix["include"].items)
    if count > _MOST_COMBINATIONS or not all(values.is_list for values in matrix.entries.values()):
        return []
    choices = [[_named(f"matrix.{name}", item) for item in values.items] for name, values in axes.items()]
    found = [{name: text for part in parts for name, text in part.items()} for parts in product(*choices)]
    excluded = [_named("matrix", item).items() for item in matrix["exclude"].items]
    original = [each for each in found if each and not any(gone <= each.items() for gone in excluded)]
    result, of_axes = list(original), {name for each in original for name in each}
    for item in matrix["include"].items:
        added = _named("matrix", item)
        fitting = [each for each in original if all(each.get(n) == added[n] for n in of_axes & added.keys())]
        for each in fitting:
            each.update(added)
        if not fitting:
            result.append(added)
    return result


def _named(name: str, value: Value) -> dict[str, str]:
    if value.entries:
        return {f"{name}.{key}".lower(): entry.text for key, entry in value.entries.items() if entry.text}
    return {name.lower(): value.text} if value.text else {}
