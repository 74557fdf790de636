"""`@record`: a frozen dataclass that is quick to define.

A frozen dataclass compiles six methods when its module is imported, and ours together took a tenth of a
small render. A record compiles only `__init__`, and leaves it to mypy to refuse a change to a field.
The public classes are true frozen dataclasses.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: _Class) -> _Class:
    return _record(cls, kw_only=False)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
def keyword_record(cls: _Class) -> _Class:
    """A record whose fields are given by name."""
    return _record(cls, kw_only=True)


def _record(made: _Class, kw_only: bool) -> _Class:
    cls: Any = made
    cls.__doc__ = cls.__doc__ or cls.__name__  # Otherwise `dataclass` works out a signature for it.
    dataclass(cls, repr=False, eq=False, kw_only=kw_only)
    compared = attrgetter("__class__", *(each.name for each in fields(cls) if each.compare))
    hashed = attrgetter(
        "__class__", *(each.name for each in fields(cls) if each.compare and each.hash is not False)
    )
    cls.__eq__ = lambda self, other: type(other) is type(self) and compared(self) == compared(other)
    cls.__hash__ = lambda self: hash(hashed(self))
    cls.__repr__ = _shown
    return made


def _shown(self: Any) -> str:
    values = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(values)})"
