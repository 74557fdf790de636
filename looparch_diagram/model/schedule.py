"""When a five-field cron runs. Schedules are in UTC."""

from calendar import monthrange
from collections.abc import Hashable
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import NamedTuple

from cronsim import CronSim

CRON_FOR_WORD = {
    "hourly": "0 * * * *",
    "daily": "0 0 * * *",
    "nightly": "0 0 * * *",
    "midnight": "0 0 * * *",
    "weekdays": "0 0 * * 1-5",
    "weekly": "0 0 * * 0",
    "monthly": "0 0 1 * *",
    "quarterly": "0 0 1 */3 *",
    "yearly": "0 0 1 1 *",
    "annually": "0 0 1 1 *",
}
# Spelt out, since the standard library's names follow the locale.
MONTH_NAMES = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
MONTHS = tuple(name[:3] for name in MONTH_NAMES)
# The calendar repeats after 28 years.
_YEARS = range(2028, 2056)
_FRIDAY = 4

# For each month of those years, a bit for each day with a run.
_Days = tuple[int, ...]


class Pace(NamedTuple):
    """How many runs there are in all the years counted, and at most in a month, a day and an hour."""

    total: int
    month: int
    day: int
    hour: int


def parse(cron: str) -> CronSim:
    """The runs of a cron, from a fixed day and never from today. Raises `CronSimError` for a bad one."""
    return CronSim(cron, datetime(2027, 12, 31, 23, 59, tzinfo=UTC))


def is_disputed(cron: str) -> bool:
    """Whether schedulers disagree, as on `0 9 */2 * 1-5`.

    Where both day fields are set and one starts with `*`, Vixie cron needs both to match. For croniter and
    robfig/cron, either is enough.
    """
    _, _, dates, _, weekdays = cron.split()
    return "*" not in (dates, weekdays) and "*" in (dates[0], weekdays[0])


def weekdays_of(schedule: CronSim) -> tuple[set[int], set[tuple[int, int]]]:
    """Its weekdays, from 0 for Monday.

    First come those of every week, and then those of one week, with its number or `CronSim.LAST`.
    """
    return (
        {(day - 1) % 7 for day in schedule.weekdays if isinstance(day, int)},
        {((day[0] - 1) % 7, day[1]) for day in schedule.weekdays if isinstance(day, tuple)},
    )


@lru_cache(maxsize=1024)
def meaning(cron: str) -> Hashable:
    """A value that is equal for crons that are spelt differently, but run together on any scheduler."""
    schedule = parse(cron)
    return frozenset(schedule.minutes), frozenset(schedule.hours), _readings(cron)


def paces(cron: str) -> list[Pace]:
    """How often it runs, for each way in which schedulers read the day fields."""
    schedule = parse(cron)
    hourly = len(schedule.minutes)
    daily = hourly * len(schedule.hours)
    counts = ([days.bit_count() for days in reading] for reading in _readings(cron))
    return [Pace(daily * sum(days), daily * max(days), daily, hourly) for days in counts]


def runs_per_week(cron: str) -> float:
    """How often it runs in an average week, as Vixie cron reads it."""
    return paces(cron)[0].total / (len(_YEARS) * 365.25 / 7)


@lru_cache(maxsize=1024)
def _readings(cron: str) -> tuple[_Days, _Days]:
    """The cron as Vixie cron reads it, and as the others do."""
    schedule = parse(cron)
    vixie = _days(schedule, needs_both=schedule.day_and)
    return vixie, _days(schedule, needs_both=False) if is_disputed(cron) else vixie


def _days(schedule: CronSim, needs_both: bool) -> _Days:
    weekly, monthly = weekdays_of(schedule)

    @cache
    def in_month(first_weekday: int, length: int) -> int:
        dates = {day for day in schedule.days if 1 <= day <= length}
        if CronSim.LAST in schedule.days:
            dates.add(length)
        if CronSim.LAST_WEEKDAY in schedule.days:
            dates.add(length - max(0, (first_weekday + length - 1) % 7 - _FRIDAY))

        def dates_of(weekday: int) -> range:
            return range((weekday - first_weekday) % 7 + 1, length + 1, 7)

        by_weekday = {day for weekday in weekly for day in dates_of(weekday)}
        for weekday, week in monthly:
            by_weekday.update(
                dates_of(weekday)[-1:] if week == CronSim.LAST else dates_of(weekday)[week - 1 : week]
            )
        return sum(1 << day for day in (dates & by_weekday if needs_both else dates | by_weekday))

    return tuple(in_month(*shape) if month in schedule.months else 0 for month, shape in _calendar())


@cache
def _calendar() -> list[tuple[int, tuple[int, int]]]:
    """Each month, with its first weekday and its length."""
    return [(month, monthrange(year, month)) for year in _YEARS for month in range(1, 13)]
