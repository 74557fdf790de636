"""A trigger's text to a trigger."""

import re
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path

from cronsim import CronSimError

from looparch_diagram.model import schedule
from looparch_diagram.model.schedule import CRON_FOR_WORD
from looparch_diagram.model.trigger import LOCAL_TIME, MANUAL, Trigger
from looparch_diagram.words import count, nearest, quoted

_FOUR_KINDS = (
    'a trigger is a five-field cron ("0 6 * * *"), a timestamp (2027-07-05T09:00:00Z), '
    "a GitHub event (pull_request.opened) or manual"
)
_CRON_FIELDS = {
    "minute": "0-59",
    "hour": "0-23",
    "day of month": "1-31",
    "month": "1-12 or jan-dec",
    "day of week": "0-7 or sun-sat",
}
_CRON_PART = re.compile(r"[\d*?][\d*,/#LW-]*")
_EVENT = re.compile(r"[A-Za-z][\w-]*(?:\.[\w-]+)*", re.ASCII)
_DATE = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)(?!\d)", re.ASCII)
_TIME = re.compile(
    r"[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:Z|UTC|([+-]\d\d(?::?[0-5]\d)?))?", re.A | re.I
)


class TriggerError(ValueError):
    """A mistake in a trigger. `key` is where the mistake is, in a trigger that is a mapping."""

    def __init__(self, message: str, hint: str, key: str = "") -> None:
        super().__init__(message)
        self.hint, self.key = hint, key


@lru_cache(maxsize=1024)
def parse_trigger(written: str) -> Trigger:
    fields = written.split()
    text = " ".join(fields)
    if text.casefold() == "manual":
        return MANUAL
    if text[:1] in "“”‘’„" and len(text) > 1:
        raise TriggerError(
            f"{quoted(text)} is in curly quotes, which YAML reads as text", 'use straight ones: `"`'
        )
    parts = [part.strip() for part in text.split(", ")] if len(fields) > 1 else text.split(",")
    if len(parts) > 1 and all(_EVENT.fullmatch(part) or is_cron(part) for part in parts):
        items = ", ".join(part if _EVENT.fullmatch(part) else f'"{part}"' for part in parts)
        raise TriggerError(f"{quoted(text)} is read as one trigger", f"write a list: {quoted(f'[{items}]')}")
    if date := _DATE.match(text):
        return Trigger(type="once", value=_timestamp(text, date))
    if _EVENT.fullmatch(text):
        return Trigger(type="event", value=text)
    numeric = [bool(_CRON_PART.fullmatch(field)) for field in fields]
    # The last three fields may all be words, as in `0 0 L jan mon`.
    if len(fields) > 1 and (sum(numeric) * 2 > len(fields) or (len(fields) == 5 and all(numeric[:2]))):
        _check_cron(fields)
        return Trigger(type="schedule", value=text)
    if cron := CRON_FOR_WORD.get(text.removeprefix("@").casefold()):
        raise TriggerError(f"{quoted(text)} is not a five-field cron", f'write `"{cron}"`')
    hint = f"write {quoted(f'{{command: {text}}}')}" if re.fullmatch(r"/[\w-]+", text) else _FOUR_KINDS
    raise TriggerError(f"{quoted(text)} is not a trigger", hint)


def parse_timezone(written: str) -> str | None:
    """The IANA zone's name, or nothing for UTC, which is the default."""
    if written.casefold() in ("utc", "etc/utc"):
        return None
    if written == LOCAL_TIME or written in _timezones():
        return written
    by_city = {name.rpartition("/")[2].casefold(): name for name in _timezones()}
    meant = by_city.get(written.casefold().replace(" ", "_")) or nearest(written, _timezones(), cutoff=0.8)
    hint = f"did you mean `{meant}`?" if meant else "write an IANA name, such as `Europe/Berlin`"
    raise TriggerError(f"there is no time zone {quoted(written)}", hint, "timezone")


@cache
def _timezones() -> list[str]:
    """The zones of the tzdata package, so that a file is valid on every machine or on none."""
    import tzdata

    return Path(tzdata.__file__).with_name("zones").read_text(encoding="utf-8").split()


def is_cron(text: str) -> bool:
    try:
        return parse_trigger(text).type == "schedule"
    except TriggerError:
        return False


def _check_cron(fields: list[str]) -> None:
    cron = quoted(" ".join(fields))
    if len(fields) != len(_CRON_FIELDS):
        hint = f"write five: {', '.join(_CRON_FIELDS)}"
        if len(fields) < len(_CRON_FIELDS):
            detail = f"the {list(_CRON_FIELDS)[len(fields)]} field is missing"
        else:
            detail = "there is no field for seconds, a year or a time zone"
        raise TriggerError(f"the cron {cron} has {count(len(fields), 'field')}, not 5: {detail}", hint)
    if _fires(fields):
        return
    for index, (name, allowed) in enumerate(_CRON_FIELDS.items()):
        if not _fires([field if position == index else "*" for position, field in enumerate(fields)]):
            hint = f"the {name} field takes {allowed}, `*`, lists, rising ranges and steps"
            raise TriggerError(f"{quoted(fields[index])} is not a valid {name} in the cron {cron}", hint)
    raise TriggerError(
        f"the cron {cron} never fires: there is no such day", "choose a day that the month has"
    )


def _fires(fields: list[str]) -> bool:
    try:
        return next(schedule.parse(" ".join(fields)), None) is not None
    except (CronSimError, ValueError, TypeError, AssertionError):  # cronsim raises all of these.
        return False


def _timestamp(text: str, date: re.Match[str]) -> str:
    day = "{:0>4}-{:0>2}-{:0>2}".format(*date.groups())
    try:
        datetime.fromisoformat(day)
    except ValueError:
        raise TriggerError(
            f"there is no such day as {day}", "write the year, month and day of a real date"
        ) from None
    example = f"`{day}T09:00:00Z`"
    if date.end() == len(text):
        raise TriggerError(f"{quoted(text)} is a date with no time", f"add a time, as in {example}")
    if time := _TIME.fullmatch(text, date.end()):
        hour, minute, second, offset = time.groups()
        try:
            moment = datetime.fromisoformat(f"{day}T{hour:0>2}:{minute}:{second or '00'}{offset or 'Z'}")
            return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")
        except (ValueError, OverflowError):
            pass
    hint = f"write a 24-hour time, then Z or an offset such as +02:00, as in {example}"
    raise TriggerError(f"{quoted(text)} has no valid time", hint)
