"""A result is kept between runs, and never outlives what it was made from."""

import os
from pathlib import Path

import pytest

from looparch_diagram import memo


@pytest.fixture
def shout(tmp_path, monkeypatch):
    monkeypatch.setattr(memo, "_folder", lambda: tmp_path / "kept")
    Path("source").touch()

    def shout(text):
        shout.calls += 1
        return text.upper()

    shout.calls = 0
    return shout


def test_a_result_is_worked_out_once_for_each_argument(shout):
    assert [memo.remembered(shout)(text) for text in "abab"] == list("ABAB")
    assert shout.calls == 2


def test_a_changed_source_is_read_again(shout):
    memo.remembered(shout, Path("source"))("a")
    os.utime("source", (1, 1))
    memo.remembered(shout, Path("source"))("a")
    assert shout.calls == 2


def test_a_damaged_or_unwritable_store_costs_only_time(shout, tmp_path):
    memo.remembered(shout)("a")
    (kept,) = (tmp_path / "kept").iterdir()
    kept.write_bytes(kept.read_bytes()[:1])
    assert memo.remembered(shout)("a") == "A"
    kept.unlink()
    kept.mkdir()
    assert memo.remembered(shout)("a") == "A"
