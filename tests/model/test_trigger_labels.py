"""A trigger's label says when it really runs."""

import calendar
import random
import re
from datetime import date, timedelta
from itertools import takewhile

import pytest
from support import architecture, lint, loop

from looparch_diagram import Trigger
from looparch_diagram.model import schedule
from looparch_diagram.read.formats.triggers import is_cron

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
WEEKDAY, MONTH = f"(?:{'|'.join(WEEKDAYS)})[a-z]*", f"(?:{'|'.join(MONTHS)})[a-z]*"
# A leap year and a common one.
DAYS = [date(2028, 1, 1) + timedelta(days) for days in range(366 + 365)]


def label(cron):
    return Trigger(type="schedule", value=cron).label


@pytest.mark.parametrize(
    ("cron", "expected"),
    {
        "* * * * *": "Every minute",
        "*/5 * * * *": "Every 5 minutes",
        "30 * * * *": "Hourly at :30",
        "0 */2 * * 1-5": "Weekdays, every 2 hours (UTC)",
        "15 1-23/6 * * *": "Every 6 hours from 01:15 UTC",
        "0 6,18 * * *": "Daily 06:00 and 18:00 UTC",
        "0 9 * * 7": "Sundays 09:00 UTC",
        "0 9 * * 6,0": "Weekends 09:00 UTC",
        "0 9 * * 1,3,5": "Mon, Wed, Fri 09:00 UTC",
        "0 4 1,22 * *": "Monthly, 1st and 22nd 04:00 UTC",
        "0 9 1 */3 *": "1 Jan, Apr, Jul, Oct 09:00 UTC",
        "*/10 8-18 * * *": "Every 10 minutes, 08:00–18:50 UTC",
        "0 0 L * *": "At 00:00 on the last day of every month (UTC)",
        "0 9 21 1-6 *": "At 09:00 on the 21st of Jan–Jun (UTC)",
        "0 0 31 3,6,9,12 *": "31 Mar, Dec 00:00 UTC",
        "0 0 31 * *": "At 00:00 on the 31st of Jan, Mar, May, Jul, Aug, Oct and Dec (UTC)",
        "0 0 30 * *": "At 00:00 on the 30th of every month but Feb (UTC)",
        "0 0 15,31 * *": "At 00:00 on the 15th and the 31st (where there is one) of every month (UTC)",
        "0 */6 * * 1-5": "Weekdays, every 6 hours (UTC)",
        "5/15 * * * *": "Every 15 minutes from :05",
        "0 9 1-31 1-3 1": "At 09:00 every day of Jan–Mar (UTC)",
        "0 9 */2 * 1-5": "At 09:00 on every 2nd day from the 1st of every month, if that is Monday–Friday "
        "(UTC; some schedulers run on either kind of day)",
    }.items(),
)
def test_a_schedule(cron, expected):
    assert label(cron) == expected


def test_an_uneven_or_either_way_schedule_gets_no_short_label():
    assert "Every 7 minutes" not in label("*/7 * * * *")
    assert "Monday" in label("0 9 1 * 1")


@pytest.mark.parametrize(
    ("event", "expected"),
    {
        "watch.started": "Repository starred",
        "create": "Branch or tag created",
        "pull_request_target": "On pull request (target)",
        "pull_request_target.synchronize": "Pull request updated (target)",
        "image_version": "On image version",
        "schedule": "On a schedule",
        "workflow_call": "Called by a workflow",
        "workflow_dispatch": "Manual, on GitHub",
    }.items(),
)
def test_an_event_is_known(event, expected):
    assert Trigger(type="event", value=event).label == expected
    assert not lint(architecture(loop("fix", "repo", "jira", trigger=event)))


@pytest.mark.parametrize(
    ("event", "rules"),
    [
        ("workflow_dispatch", []),
        ("workflow_call", []),
        ("workflow_run", ["runaway"]),
        ("pull_request_target", ["runaway"]),
    ],
)
def test_only_an_event_that_work_raises_can_run_away(event, rules):
    assert [
        finding.rule for finding in lint(architecture(loop("fix", "repo", "repo", trigger=event)))
    ] == rules


def crons(count):
    chance = random.Random(9)

    def field(low, high, *special):
        first, last = sorted(chance.choices(range(low, high + 1), k=2))
        step = chance.choice([2, 3, 5, 6, 7, 15])
        spellings = ["*", "*", "*", first, last, high, f"{first},{last}", f"{first}-{last}", f"{low}-{high}"]
        return str(chance.choice([*spellings, f"*/{step}", f"{first}-{high}/{step}", *special]))

    for _ in range(count):
        days = [
            field(1, 31, "L", "LW", "1,L", 29, 30),
            field(1, 12, 2, "*"),
            field(0, 7, "1#2", "5L,0", "*", "*"),
        ]
        if is_cron(cron := " ".join([field(0, 59, 0), field(0, 23), *days])):
            yield cron


def values(text, pattern, value=int):
    """All that a text names, alone or as `first–last`."""
    spans = re.findall(f"({pattern})(?:–({pattern}))?", text)
    return {n for first, last in spans for n in range(value(first), value(last or first) + 1)}


def times_said(text):
    """The minutes of the day."""
    clock = [int(hour) * 60 + int(minute) for hour, minute in re.findall(r"(\d\d):(\d\d)", text)]
    past = values(text, r"(?<!\d):\d\d", lambda minute: int(minute[1:]))
    rate = re.search(r"(?i)hourly|every minute|every (\d+) (minutes|hours)", text)
    step = 0
    if rate:
        step = 60 if rate[0].lower() == "hourly" else int(rate[1] or 1) * (60 if rate[2] == "hours" else 1)
    if found := re.search(r"of (every hour|hours? .*\d),", text):
        hours = values(found[1], r"\b\d\d\b") or range(24)
        return {hour * 60 + minute for hour in hours for minute in past or range(0, 60, step)}
    if not rate:
        return set(clock)
    return set(range(min(clock or past or [0]), clock[1] + 1 if len(clock) == 2 else 24 * 60, step))


def days_said(text):
    text = text.replace("Weekdays", "Mon–Fri").replace("Weekends", "Sat–Sun").replace("Monthly", "")
    months = values(text, MONTH, lambda name: MONTHS.index(name[:3]) + 1)
    months = set(range(1, 13)) - months if "month but" in text or not months else months
    nth_pattern = rf"the (last|\d)\w* ({WEEKDAY})"
    nth = {(week, WEEKDAYS.index(name[:3])) for week, name in re.findall(nth_pattern, text)}
    text = re.sub(nth_pattern, "", text)
    weekdays = values(text, WEEKDAY, lambda name: WEEKDAYS.index(name[:3]))
    dates = values(text, rf"\d+(?:st|nd|rd|th)|^\d+(?= {MONTH})", lambda day: int(day.rstrip("stndrh")))
    if stepped := re.search(r"every (\d+)\w\w day from the (\d+)", text):
        dates = set(range(int(stepped[2]), 32, int(stepped[1])))
    elif dates and "where there is one" not in text:
        assert all(max(dates) <= calendar.monthrange(2028, month)[1] for month in months), text

    def runs(day):
        length = calendar.monthrange(day.year, day.month)[1]
        last_weekday = max(n for n in range(length - 2, length + 1) if day.replace(day=n).weekday() < 5)
        tests = []
        if dates or "the last" in text:
            is_last = "last day" in text and day.day == length
            tests.append(day.day in dates or is_last or ("last weekday" in text and day.day == last_weekday))
        if weekdays or nth:
            weeks = [str((day.day + 6) // 7), "last" if day.day + 7 > length else ""]
            tests.append(day.weekday() in weekdays or any((week, day.weekday()) in nth for week in weeks))
        return any(tests) if "and also" in text else all(tests)

    return [day for day in DAYS if day.month in months and runs(day)]


def real_days(cron, last_year):
    midnights = schedule.parse(" ".join(["0", "0", *cron.split()[2:]]))
    return [run.date() for run in takewhile(lambda run: run.year <= last_year, midnights)]


def test_a_label_read_back_gives_the_real_runs():
    for cron in crons(200):
        text, parsed = label(cron), schedule.parse(cron)
        assert times_said(text) == {h * 60 + m for h in parsed.hours for m in parsed.minutes}, (cron, text)
        assert days_said(text) == real_days(cron, 2029), (cron, text)
        assert not re.search(r"(?<!1)[123]th", text), text
        assert "UTC" in text or (days_said(text) == DAYS and not re.search(r"\d:", text)), text


def test_the_pace_counts_the_real_runs():
    for cron in crons(12):
        parsed = schedule.parse(cron)
        runs = len(real_days(cron, 2055)) * len(parsed.hours) * len(parsed.minutes)
        assert schedule.paces(cron)[0].total == runs, cron
