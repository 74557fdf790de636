"""The options of a command line."""

from collections.abc import Collection, Sequence


class Options:
    """`switches` take no value, and `lists` take every word up to the next option. Others take one."""

    def __init__(
        self, words: Sequence[str], switches: Collection[str] = (), lists: Collection[str] = ()
    ) -> None:
        self.positional: list[str] = []
        self._values: dict[str, list[str]] = {}
        waiting: str | None = None
        for word in words:
            name, equals, value = word.partition("=")
            if name.startswith("-") and name != "-" and not any(map(str.isspace, name)):
                self._values.setdefault(name, []).extend([value] if equals else [])
                waiting = None if equals or name in switches else name
            elif waiting:
                self._values[waiting].append(word)
                waiting = waiting if waiting in lists else None
            else:
                self.positional.append(word)

    def has_unknown(self, expected: int) -> bool:
        """Whether a variable stands beside the `expected` positional words, and so may hold options."""
        return len(self.positional) > expected and any(word.startswith("$") for word in self.positional)

    def has(self, *names: str) -> bool:
        return any(name in self._values for name in names)

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self._values.get(name, ())]

    def value(self, *names: str) -> str:
        return next(reversed(self.values(*names)), "")
