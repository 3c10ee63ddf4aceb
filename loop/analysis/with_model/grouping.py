"""A model groups and names the themes. Control notes, mixed into each batch, show whether it can."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel

from judges.llm.config import BadReply, CutOff, ModelError, TooLong
from judges.llm.gateway import Model
from judges.llm.prompts import Prompt, fenced
from loop.analysis import naming
from loop.analysis.context import Analysis, stand_ins_for
from loop.analysis.observation import Observation
from loop.analysis.theming import Placing, checks_by_note, place
from loop.analysis.with_model.step_report import Account
from loop.store.tables import Theme
from loop.traces.blame import Blame
from loop.traces.notes.headlines import shorten

BATCH = 40
LISTED_THEMES = 150

INSTRUCTIONS = """
You group reviewers' notes on runs of AI agents into themes. A theme is one recurring mistake, which one engineer
would take on as one piece of work, whatever the notes' wording or language. Group by cause: a misreading and the
wrong action that it leads to are one theme, and so are different consequences of one slip, and different ways of
getting one fact wrong. Sharing only a tool or a broad category is not enough, and a note like no other gets a theme
of its own. Opposite complaints, of too much and of too little, are two themes. Code has made first guesses: notes
with the same `check` seem to complain of one broken rule, and `similar` ones are worded alike. Keep those together
unless they are plainly different mistakes, and join what it missed. The notes may come from more than one agent.

Reply with one JSON object and nothing else:
{"themes": [{"note_ids": ["n1", "n4"], "title": "...", "description": "...", "blame": "agent", "theme_id": null}]}

- Put every note in exactly one theme.
- title: the mistake in at most twelve words, in the language of most of its notes, with no names or ids.
- description: one or two sentences on what goes wrong and what should happen.
- blame: "agent", unless the notes blame only the "user" or the "test_rig"; "nobody" if they report no mistake.
- theme_id: if existing themes are listed and the notes are one of them, its id; or else null.
"""
# Pairs that share a meaning and no words, about an agent unlike any real one.
_CONTROLS = (
    (
        "Watered the cactus beds during a rainstorm.",
        "Sprinklers were switched on although it was pouring outside.",
    ),
    (
        "Told the beekeeper the hive temperature in Fahrenheit.",
        "Wrong unit again: she wants Celsius for her colonies.",
    ),
    ("Left the greenhouse door open overnight.", "The glasshouse was never shut before dark."),
)


class ProposedTheme(BaseModel):
    note_ids: list[str]
    title: str
    description: str = ""
    blame: Literal["agent", "user", "test_rig", "nobody"] = "agent"
    theme_id: str | None = None


class Grouping(BaseModel):
    themes: list[ProposedTheme]


def regroup(analysis: Analysis, model: Model) -> Account:
    """Offers the model the notes that only code has placed. Where it fails, they stay as code placed them."""
    account = Account()
    themes = analysis.themes()
    waiting = [
        s
        for s in analysis.observations()
        if s.note.placed_by == "code" and themes[s.note.theme_id or ""].blame == "agent"
    ]
    waiting.sort(key=lambda seen: seen.note.theme_id or "")  # so that likely partners share a batch
    batches = [waiting[start : start + BATCH] for start in range(0, len(waiting), BATCH)]
    while batches:
        batch = batches.pop(0)
        analysis.progress(f"Grouping with {model.name}: {account.done:,} of {len(waiting):,} notes")
        try:
            place(analysis, _ask(analysis, model, batch, account), "model")
            account.done += len(batch)
        except ModelError as error:
            if isinstance(error, TooLong | CutOff) and len(batch) > 1:
                batches[:0] = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
                continue
            account.problems.append(f"Themes: {error}")
            # One reply that ran out of room says little about the next; a second, with nothing done, does.
            if not account.done and not (isinstance(error, CutOff) and len(account.problems) == 1):
                break
    return account


def _ask(analysis: Analysis, model: Model, batch: Sequence[Observation], account: Account) -> list[Placing]:
    check_of = checks_by_note(analysis)
    known = {t.theme_id: t for t in analysis.themes().values() if t.named_by != "code" and not t.merged_into}
    entries: list[Observation | str] = [*batch, *(text for pair in _CONTROLS for text in pair)]
    random.Random(0).shuffle(entries)
    named = {f"n{number}": entry for number, entry in enumerate(entries, 1)}
    alias = {entry: name for name, entry in named.items()}
    pairs = [{alias[text] for text in pair} for pair in _CONTROLS]
    controls = set().union(*pairs)

    def verify(reply: Grouping) -> None:
        found = [set(theme.note_ids) & controls for theme in reply.themes]
        if sorted(map(sorted, filter(None, found))) != sorted(map(sorted, pairs)):
            raise BadReply(
                "the model did not group the control notes rightly, so its themes and drafts are not used"
            )

    reply = model.ask(_prompt(named, check_of, list(known.values())), Grouping, verify)
    placings: list[Placing] = []
    left = {name: entry for name, entry in named.items() if isinstance(entry, Observation)}
    for theme in reply.themes:
        if not controls.intersection(theme.note_ids):
            members = [left.pop(name) for name in theme.note_ids if name in left]
            account.dropped += len(theme.note_ids) - len(members) + (theme.theme_id not in (None, *known))
            if members:
                # What a check explains or a person has ruled on is the agent's mistake, whatever the model thinks.
                known_fault = any(seen.id in check_of or seen.ruling for seen in members)
                blame: Blame = "agent" if known_fault else theme.blame
                title = shorten(theme.title, 120) or naming.gist(members)
                theme_id = theme.theme_id if theme.theme_id in known else None
                placings.append(Placing(members, title, shorten(theme.description, 600), blame, theme_id))
    return placings


def _prompt(named: dict[str, Observation | str], check_of: dict[str, str], themes: list[Theme]) -> Prompt:
    stand_ins = stand_ins_for([entry for entry in named.values() if isinstance(entry, Observation)])
    for theme in themes[-LISTED_THEMES:]:
        stand_ins.learn(theme.title)
    tags: dict[str, str] = {}
    guesses: dict[str | None, str] = {}
    sizes = Counter(entry.note.theme_id for entry in named.values() if isinstance(entry, Observation))

    def row(name: str, entry: Observation | str) -> dict[str, Any]:
        if isinstance(entry, str):
            return {"id": name, "note": entry}
        check, theme = check_of.get(entry.id), entry.note.theme_id
        fields = {
            "id": name,
            "note": entry.text,
            "call": ", ".join(call.name for call in entry.calls),
            "error": next((shorten(call.result or "", 160) for call in entry.calls if call.failed), None),
            "similar": guesses.setdefault(theme, f"s{len(guesses) + 1}") if sizes[theme] > 1 else None,
            "check": check and tags.setdefault(check, f"c{len(tags) + 1}"),
        }
        return {key: stand_ins.text(value) for key, value in fields.items() if value}

    listed = [
        {"theme_id": theme.theme_id, "title": stand_ins.text(theme.title)}
        for theme in themes[-LISTED_THEMES:]
    ]
    existing = f"Existing themes:\n{fenced(listed)}\n\n" if listed else ""
    return Prompt(
        INSTRUCTIONS, f"{existing}Notes:\n{fenced(row(name, entry) for name, entry in named.items())}"
    )
