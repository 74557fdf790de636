from dataclasses import FrozenInstanceError, field, replace

import pytest
from support import DEMO, load

from looparch_diagram.records import keyword_record


@keyword_record
class Point:
    x: int
    tags: list = field(hash=False)
    note: str = field(default="", compare=False, repr=False)


def test_a_record_compares_hashes_and_prints_as_a_dataclass_does():
    point = Point(x=1, tags=["a"])
    assert {point, replace(point, note="other")} == {point}
    assert point not in (replace(point, x=2), replace(point, tags=[]), (1, ["a"]))
    assert repr(point) == "Point(x=1, tags=['a'])"


def test_the_public_classes_refuse_a_change():
    whole = load(DEMO)
    for value in (whole, whole.systems[0], whole.loops[0], whole.loops[0].triggers[0]):
        with pytest.raises(FrozenInstanceError):
            value.name = "other"
