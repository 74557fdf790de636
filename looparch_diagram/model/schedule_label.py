"""A cron in plain words. They are made from its values, so its spelling does not show."""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from cronsim import CronSim

from looparch_diagram.model.schedule import MONTH_NAMES, MONTHS, is_disputed, parse, weekdays_of
from looparch_diagram.words import listed

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_LONGEST_MONTHS = dict(enumerate((31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31), 1))
_LAST_DAYS = {CronSim.LAST_WEEKDAY: "the last weekday", CronSim.LAST: "the last day"}
_MOST_LISTED = 4


class _Days(NamedTuple):
    """The dates, months and weekdays on which a cron can run. An empty one does not matter."""

    dates: list[int]
    months: list[int]
    weekdays: list[int]
    # Such as the second Monday, as a weekday and a week.
    nth_weekdays: list[tuple[int, int]]
    needs_both: bool

    @property
    def dates_always_exist(self) -> bool:
        """Whether each of the months has each of the dates, in every year."""
        shortest = min(28 if month == 2 else _LONGEST_MONTHS[month] for month in self.months)
        return max(self.dates) <= shortest


@lru_cache(maxsize=1024)
def schedule_label(cron: str) -> str:
    """Short words for the common shapes, and a full sentence for the rest."""
    schedule = parse(cron)
    minutes, hours, days = sorted(schedule.minutes), sorted(schedule.hours), _days(schedule)
    short_days, rate = _short_days(days), _rate(minutes, hours)
    times = [f"{hour:02}:{minute:02}" for hour in hours for minute in minutes]
    if short_days and len(times) < _MOST_LISTED:
        return f"{short_days} {listed(times)} UTC"
    if short_days == "Daily" and rate:
        return rate
    if short_days and rate:
        zone = "" if rate.endswith("UTC") else " (UTC)"
        return f"{short_days}, {rate[0].lower()}{rate[1:]}{zone}"
    if len(times) <= _MOST_LISTED:
        when = f"At {listed(times)}"
    else:
        when = rate.removesuffix(" UTC") if rate else _minutes_and_hours(minutes, hours)
    has_both = days.dates and (days.weekdays or days.nth_weekdays)
    doubt = "; some schedulers run on either kind of day" if has_both and is_disputed(cron) else ""
    return f"{when} {_long_days(days)} (UTC{doubt})"


def _days(schedule: CronSim) -> _Days:
    weekly, monthly = weekdays_of(schedule)
    months = sorted(schedule.months)
    longest = max(_LONGEST_MONTHS[month] for month in months)
    dates = sorted(day for day in schedule.days if day <= longest)
    is_any_date, is_any_weekday = schedule.days >= set(range(1, longest + 1)), len(weekly) == 7
    if not schedule.day_and and (is_any_date or is_any_weekday):
        is_any_date = is_any_weekday = True
    if schedule.day_and:
        months = [month for month in months if dates[0] <= _LONGEST_MONTHS[month]]
    return _Days(
        dates=[] if is_any_date else dates,
        months=months,
        weekdays=[] if is_any_weekday else sorted(weekly),
        nth_weekdays=[] if is_any_weekday else sorted(pair for pair in monthly if pair[0] not in weekly),
        needs_both=schedule.day_and,
    )


def _short_days(days: _Days) -> str | None:
    is_all_year = len(days.months) == 12
    if days.nth_weekdays:
        return None
    if not days.dates:
        return _short_weekdays(days.weekdays) if is_all_year else None
    if days.weekdays or days.dates[0] in _LAST_DAYS:
        return None
    if is_all_year and len(days.dates) < _MOST_LISTED and days.dates_always_exist:
        return f"Monthly, {listed(map(_ordinal, days.dates))}"
    if len(days.dates) == 1 and len(days.months) <= _MOST_LISTED:
        return f"{days.dates[0]} {', '.join(map(_month, days.months))}"
    return None


def _short_weekdays(weekdays: list[int]) -> str:
    named = {(): "Daily", (0, 1, 2, 3, 4): "Weekdays", (5, 6): "Weekends"}
    if len(weekdays) == 1:
        return f"{_WEEKDAYS[weekdays[0]]}s"
    return named.get(tuple(weekdays)) or ", ".join(_WEEKDAYS[day][:3] for day in weekdays)


def _long_days(days: _Days) -> str:
    months = _months(days.months)
    weekdays = _spans(days.weekdays, _WEEKDAYS.__getitem__)
    for weekday, week in days.nth_weekdays:
        weekdays.append(f"the {'last' if week == CronSim.LAST else _ordinal(week)} {_WEEKDAYS[weekday]}")
    if not days.dates and not weekdays:
        return "every day" if len(days.months) == 12 else f"every day of {months}"
    if not days.dates:
        is_every_week = len(days.months) == 12 and not days.nth_weekdays
        return f"on {listed(weekdays)}" if is_every_week else f"on {listed(weekdays)} in {months}"
    if not weekdays:
        return f"on {_dates(days)} of {months}"
    if days.needs_both:
        return f"on {_dates(days)} of {months}, if that is {listed(weekdays, 'or')}"
    return f"on {_dates(days)} and also on {listed(weekdays)}, in {months}"


def _dates(days: _Days) -> str:
    numbers = [day for day in days.dates if day not in _LAST_DAYS]
    last_days = [words for day, words in _LAST_DAYS.items() if day in days.dates]
    step = numbers[1] - numbers[0] if len(numbers) >= _MOST_LISTED else 0
    longest = max(_LONGEST_MONTHS[month] for month in days.months)
    if step > 1 and numbers == list(range(numbers[0], longest + 1, step)):
        return listed([f"every {_ordinal(step)} day from the {_ordinal(numbers[0])}", *last_days])
    dates = [f"the {span}" for span in _spans(numbers, _ordinal)]
    if not days.dates_always_exist:
        dates[-1] += " (where there is one)"
    return listed(dates + last_days)


def _months(months: list[int]) -> str:
    missing = [_month(month) for month in _LONGEST_MONTHS if month not in months]
    if len(months) == 1:
        return MONTH_NAMES[months[0] - 1]
    if len(missing) > 1:
        return listed(_spans(months, _month))
    return f"every month but {missing[0]}" if missing else "every month"


def _rate(minutes: list[int], hours: list[int]) -> str | None:
    minute_step, hour_step = _step(minutes, 60), _step(hours, 24)
    if minute_step is None:
        return None
    past = f" {'at' if minute_step == 60 else 'from'} :{minutes[0]:02}" if minutes[0] else ""
    if minute_step == 60 and hour_step and hour_step > 1:
        start = f" from {hours[0]:02}:{minutes[0]:02} UTC" if hours[0] else past
        return f"Every {hour_step} hours{start}"
    rate = {60: "Hourly", 1: "Every minute"}.get(minute_step, f"Every {minute_step} minutes")
    if hour_step == 1:
        return rate + past
    if hours[-1] - hours[0] == len(hours) - 1:
        return f"{rate}, {hours[0]:02}:{minutes[0]:02}–{hours[-1]:02}:{minutes[-1]:02} UTC"
    return None


def _minutes_and_hours(minutes: list[int], hours: list[int]) -> str:
    step = _step(minutes, 60)
    if step and len(minutes) > _MOST_LISTED and not minutes[0]:
        at = "Every minute" if step == 1 else f"Every {step} minutes"
    else:
        at = f"At {listed(_spans(minutes, ':{:02}'.format))}"
    if len(hours) == 24:
        return f"{at} of every hour,"
    return f"{at} of {'hour' if len(hours) == 1 else 'hours'} {listed(_spans(hours, '{:02}'.format))},"


def _step(values: Collection[int], period: int) -> int | None:
    """The distance between values that are evenly spread around a period."""
    steps = {later - earlier for earlier, later in pairwise([*values, min(values) + period])}
    return steps.pop() if len(steps) == 1 else None


def _spans(values: list[int], name: Callable[[int], str]) -> list[str]:
    """Their names, with three or more in a row as "first–last"."""
    spans = []
    for _, pairs in groupby(enumerate(values), lambda pair: pair[1] - pair[0]):
        names = [name(value) for _, value in pairs]
        spans += [f"{names[0]}–{names[-1]}"] if len(names) > 2 else names
    return spans


def _ordinal(number: int) -> str:
    endings = {} if 4 <= number <= 20 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def _month(month: int) -> str:
    return MONTHS[month - 1]
