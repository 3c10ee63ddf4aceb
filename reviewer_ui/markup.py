"""How text from traces, notes and models reaches a page.

Streamlit reads nearly every string as Markdown, which loads remote images and renders formulas. So such text
is never given to it: it goes into a tree of elements, which `assets/panel.js` draws as text nodes.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeAlias
from urllib.parse import urlencode

from loop.common.plurals import plural
from loop.views.highlights import matches
from loop.views.hints import without_commands


@dataclass(frozen=True)
class Element:
    tag: str
    attributes: dict[str, str]
    children: list["Element | str"]
    action: Callable[..., object] | None = None

    def does(self, action: Callable[..., object], *arguments: object) -> "Element":
        """A click calls `action`. The arguments travel with the click, so they are those that were on screen."""
        event = json.dumps([action.__qualname__, *arguments])
        return replace(self, attributes=self.attributes | {"data-event": event}, action=action)

    def plain(self, actions: dict[str, Callable[..., object]]) -> dict[str, Any]:
        """For the browser. What its clicks can call is added to `actions`."""
        if self.action:
            actions[self.action.__qualname__] = self.action
        children = [child if isinstance(child, str) else child.plain(actions) for child in self.children]
        return {"tag": self.tag, "attributes": self.attributes, "children": children}


Child: TypeAlias = "Element | str | Iterable[Child] | None"


def _flat(child: Child) -> list[Element | str]:
    if isinstance(child, Element | str):
        return [child] if child else []
    return [node for part in child or () for node in _flat(part)]


def el(name: str, *children: Child, **attributes: str | None) -> Element:
    """`name` is a tag and its classes, as in `p.muted`; with no tag it is a `div`. Empty children are left out."""
    tag, *classes = name.split(".")
    given = {key.replace("_", "-"): value for key, value in attributes.items() if value is not None}
    return Element(tag or "div", {"class": " ".join(classes), **given}, _flat(children))


def to(page: str, /, **query: object) -> dict[str, str]:
    """The attributes of an element that leads to a page of the app."""
    given = {name: str(value) for name, value in query.items() if value is not None}
    return {"href": f"{page}?{urlencode(given)}" if given else page}


def button(label: str, action: Callable[..., object], *arguments: object) -> Element:
    return el("button", label).does(action, *arguments)


def link(text: Child, page: str, /, **query: object) -> Element:
    return el("a", text, **to(page, **query))


def place(trace_id: str, step: int | None) -> Element:
    return link(trace_id + f", step {step}" * bool(step), "traces", trace=trace_id, step=step)


def badge(text: str, tone: str = "plain") -> Element:
    """The tones are `good`, `bad`, `warn`, `info`, `noted` and `plain`."""
    return el(f"span.badge.{tone}", text)


def callout(tone: str, heading: str, *body: Child) -> Element:
    """With no heading it is a message of Regrade's own, which may have been worded for a terminal."""
    if not heading:
        body = tuple(without_commands(part) if isinstance(part, str) else part for part in body)
    return el(f".callout.{tone}", el("b", f"{heading} ") if heading else None, body, role="note")


def card(heading: str, *body: Child) -> Element:
    return el("section.card", el("h3", heading), body)


def empty(heading: str, *advice: Child) -> Element:
    return el(".card.empty", el("h2", heading), el("p.muted", advice))


def grid(columns: str, *cells: Child) -> Element:
    return el(".grid", cells, style=f"--columns: {columns}")


def scroll(name: str, above: int, *body: Child, fit: bool = False) -> Element:
    """Fills the window but for `above` pixels. It keeps its place on a rerun, for as long as `name` stays."""
    return el(".scroll.stack" + ".fit" * fit, body, style=f"--above: {above}px", data_id=name, tabindex="0")


def fold(name: str, summary: Child, *body: Child, opened: bool = False) -> Element:
    return el(
        "details.fold", el("summary", summary), el(".stack", body), data_id=name, open="" if opened else None
    )


def pairs(rows: Iterable[tuple[str, Child]]) -> Element:
    return el("dl", ((el("dt", name), el("dd", value)) for name, value in rows if value))


def table(widths: dict[str, str], rows: Iterable[Element]) -> Element:
    """`widths` has each heading with its column's CSS width."""

    def named(row: Element) -> Element:
        """On a phone there is no row of headings, and a cell says what it is."""
        for name, cell in zip(widths, row.children, strict=False):
            if isinstance(cell, Element):
                cell.attributes["data-name"] = name
        return row

    head = el("tr", (el("th", name, style=f"width: {width}") for name, width in widths.items()))
    return el("table.listing", el("thead", head), el("tbody", map(named, rows)))


def row(*cells: Child, **attributes: str) -> Element:
    return el("tr", (el("td", cell) for cell in cells), **attributes)


def pager(page: int, size: int, total: int, noun: str, turn: Callable[[int], object]) -> Element:
    turns = (("Previous", page - 1, page > 1), ("Next", page + 1, page * size < total))
    shown = f"{(page - 1) * size + 1:,} to {min(page * size, total):,} of {plural(total, noun)}"
    buttons = (button(label, turn, target) for label, target, there in turns if there)
    return el(".row.spread", el("span.muted", shown), el(".row", buttons))


def marked(node: Element | str, query: str) -> Child:
    """With what a search matched marked, and the folds that hold it open."""
    if isinstance(node, str):
        cuts = [0, *(end for span in matches(node, query) for end in span), len(node)]
        return [el("mark", node[a:b]) if n % 2 else node[a:b] for n, (a, b) in enumerate(pairwise(cuts))]
    children = _flat(marked(child, query) for child in node.children)
    opened = {"open": ""} if node.tag == "details" and children != node.children else {}
    return replace(node, attributes=node.attributes | opened, children=children)


def distinct(labels: dict[str, str]) -> dict[str, str]:
    """The browser knows a choice by its label, so two that read the same get their ids."""
    times = Counter(labels.values())
    return {key: f"{label} ({key})" if times[label] > 1 else label for key, label in labels.items()}


def words(name: str) -> str:
    """A name from code, as a label."""
    return name.replace("_", " ").replace("-", " ").capitalize()
