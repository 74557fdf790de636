"""What a five-field cron means. Schedules are in UTC."""

from collections.abc import Collection, Hashable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise, takewhile

from cronsim import CronSim

from looparch_diagram.words import listed

# Spelt out, since the standard library's names follow the locale.
MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MOST_LISTED = 4
_YEARS_COUNTED = 4


def parse(cron: str) -> CronSim:
    """Raises `CronSimError` for a bad one. Iterating gives its runs from a fixed day, never from today."""
    return CronSim(cron, datetime(2027, 12, 31, 23, 59, tzinfo=UTC))


@lru_cache(maxsize=1024)
def label(cron: str) -> str:
    """Short words for the common shapes, and a full sentence for the rest."""
    schedule = parse(cron)
    days = _days(schedule)
    times = [
        f"{hour:02}:{minute:02}" for hour in sorted(schedule.hours) for minute in sorted(schedule.minutes)
    ]
    if days and len(times) < _MOST_LISTED:
        return f"{days} {listed(times)} UTC"
    rate = _rate(sorted(schedule.minutes), sorted(schedule.hours))
    if days == "Daily" and rate:
        return rate
    if days and rate:
        return f"{days}, {rate[0].lower()}{rate[1:]}"
    return f"{schedule.explain()} (UTC)"


def _days(schedule: CronSim) -> str | None:
    plain_weekdays = {(day - 1) % 7 for day in schedule.weekdays if isinstance(day, int)}
    if not all(isinstance(day, int) for day in schedule.weekdays) or min(schedule.days) < 1:
        return None
    every_date, every_weekday = len(schedule.days) == 31, len(plain_weekdays) == 7
    if not schedule.day_and:
        # With both day fields set, a match of either one is enough.
        return "Daily" if (every_date or every_weekday) and len(schedule.months) == 12 else None
    if every_date and len(schedule.months) == 12:
        return _weekdays(sorted(plain_weekdays))
    return _dates(sorted(schedule.days), sorted(schedule.months)) if every_weekday else None


def _weekdays(days: list[int]) -> str:
    named = {(0, 1, 2, 3, 4, 5, 6): "Daily", (0, 1, 2, 3, 4): "Weekdays", (5, 6): "Weekends"}
    if len(days) == 1:
        return f"{_WEEKDAYS[days[0]]}s"
    return named.get(tuple(days)) or ", ".join(_WEEKDAYS[day][:3] for day in days)


def _dates(days: list[int], months: list[int]) -> str | None:
    if len(months) == 12 and len(days) < _MOST_LISTED:
        return f"Monthly, {listed(map(_ordinal, days))}"
    if len(days) == 1 and len(months) <= _MOST_LISTED:
        return f"{days[0]} {', '.join(MONTHS[month - 1] for month in months)}"
    return None


def _ordinal(day: int) -> str:
    return f"{day}{'th' if 4 <= day <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"


def _rate(minutes: list[int], hours: list[int]) -> str | None:
    minute_step, hour_step = _step(minutes, 60), _step(hours, 24)
    if minute_step is None:
        return None
    past = f" at :{minutes[0]:02}" if minutes[0] else ""
    if minute_step == 60 and hour_step and hour_step > 1:
        start = f" from {hours[0]:02}:{minutes[0]:02} UTC" if hours[0] else past
        return f"Every {hour_step} hours{start}"
    rate = {60: f"Hourly{past}", 1: "Every minute"}.get(minute_step, f"Every {minute_step} minutes")
    if hour_step == 1:
        return rate
    if hours[-1] - hours[0] == len(hours) - 1:
        return f"{rate.removesuffix(past)}, {hours[0]:02}:{minutes[0]:02}–{hours[-1]:02}:{minutes[-1]:02} UTC"
    return None


def _step(values: Collection[int], period: int) -> int | None:
    """The distance between values that are evenly spread around a period."""
    steps = {later - earlier for earlier, later in pairwise([*values, min(values) + period])}
    return steps.pop() if len(steps) == 1 else None


@lru_cache(maxsize=1024)
def runs_per_year(cron: str) -> float:
    schedule = parse(cron)
    days = parse(" ".join(["0", "0", *cron.split()[2:]]))
    last_year = schedule.dt.year + _YEARS_COUNTED
    days_counted = sum(1 for _ in takewhile(lambda day: day.year <= last_year, days))
    return len(schedule.minutes) * len(schedule.hours) * days_counted / _YEARS_COUNTED


@lru_cache(maxsize=1024)
def meaning(cron: str) -> Hashable:
    """The same for crons that are spelt differently but fire together."""
    schedule = parse(cron)
    weekdays = {day % 7 if isinstance(day, int) else day for day in schedule.weekdays}
    fields: tuple[Iterable[Hashable], ...] = (
        schedule.minutes,
        schedule.hours,
        schedule.days,
        schedule.months,
        weekdays,
    )
    return schedule.day_and, *map(frozenset, fields)
