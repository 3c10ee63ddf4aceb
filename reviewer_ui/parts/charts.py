"""Small charts whose every bar is a link to the traces behind it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from loop.common.plurals import plural
from loop.views.overview import periods
from reviewer_ui.markup import Child, Element, el, to

WIDEST_BAR = 93
"""In pixels. A chart of a few bars is narrower than its card, and its axis ends under its last bar."""


def span(start: float, end: float, kind: str = "") -> Element:
    """A stretch of a track, in fractions of its length."""
    return el(kind, style=f"left: {start:.2%}; width: {max(end - start, 0):.2%}")


def meter(name: str, track: Element, figure: str, title: str | None = None, **leads: str) -> Element:
    cells = el("span.clip", name), track, el("span", figure)
    return el("a.meter" if leads else ".meter", cells, title=title or name, **leads)


def share(name: str, part: float, figure: str, tone: str, **leads: str) -> Element:
    return meter(name, el(f".track.{tone}", span(0, part) if part else None), figure, **leads)


def interval(low: float, point: float, high: float, tone: str, zero: float | None = None) -> Element:
    line = None if zero is None else span(zero, zero, ".zero")
    return el(f".track.{tone}", line, span(low, high, ".range"), span(point, point, ".dot"))


def period_name(first: date, last: date) -> str:
    return f"{first.day} {first:%b %Y}" + (f" to {last.day} {last:%b %Y}" if last != first else "")


def column(part: float | None, figure: str, told: str, **leads: str) -> Element:
    bar = (
        None if part is None else el("", style=f"height: calc({part:.3f} * (100% - var(--room, 17px)) + 1px)")
    )
    return el("a", figure, bar, title=told, aria_label=told, **leads)


def columns(bars: Sequence[Element], ends: Iterable[str], tone: str, height: int = 120) -> Child:
    axis = el(".row.spread.muted", (el("span", name) for name in dict.fromkeys(ends)))
    drawn = el(f".bars.{tone}", bars, style=f"--height: {height}px")
    return el(".stack.tight", drawn, axis, style=f"max-width: {len(bars) * WIDEST_BAR}px")


def trend(by_day: Counter[date], days: tuple[date, date], theme_id: str, small: bool = False) -> Child:
    """How often a theme came up between two days."""
    counts = {
        (first, last): sum(number for day, number in by_day.items() if first <= day <= last)
        for first, last in periods(*days, 12 if small else 24)
    }
    most = max(counts.values()) or 1
    bars = [
        column(
            number / most,
            "" if small or not number else f"{number:,}",
            f"{period_name(first, last)}: {plural(number, 'time')}",
            **to("traces", theme=theme_id, since=first, until=last),
        )
        for (first, last), number in counts.items()
    ]
    if small:
        return el(".bars.noted.small", bars, style="--height: 20px; --room: 1px")
    return columns(bars, (period_name(day, day) for day in days), "noted", 100)
