"""The records that tools have shown to the agent, found by the values that name them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from judges.transcript import Call, Transcript, per_run
from judges.values import at, canonical, name_words

RECENT = 100
"""Sightings of one record that a new one is compared with, so that a run of thousands stays quick."""

_ID_WORDS = {"id", "ids", "uuid", "number", "no", "code", "key", "ref", "sku", "email", "username", "path"}
_ACKNOWLEDGEMENTS = {"ok", "success", "succeeded"}
_PAIR = re.compile(
    r"(?:^|[\n,;，；|(]|\s)([^\W\d]\w{0,30})\s?[:=：]\s?([^\n,;，；|)=:：]{1,60}?)(?=\.?$|[\n,;，；|)]|\.\s|\s\w+[=:])"
)


@dataclass(slots=True)
class Sighting:
    call: Call
    record: dict[str, Any]
    key: str
    """The field or argument under which the value stood."""
    context: str
    own: bool
    """The value is this record's identity, and not its reference to another record."""
    depth: int = 0
    """How many objects and lists lie around the record."""

    @property
    def step(self) -> int:
        return self.call.result_step or self.call.step

    def precedes(self, call: Call, seen_before: bool) -> bool:
        """Calls that are requested together run in order, so an earlier write among them has taken effect.

        A look-up among them comes too late to inform the others. A tool that may be either can thus bring
        a record up to date, and cannot be the first to show it.
        """
        tool = self.call.tool
        writes = tool.known_to_change or (tool.changes and seen_before)
        return self.step < call.step or (self.call.index < call.index and writes)


Found = list[tuple[Any, Sighting]]
"""Each sighting with the value that names its record."""


@lru_cache(maxsize=4096)
def names_a_record(field: str) -> bool:
    words = name_words(field)
    return bool(words) and (words[-1] in _ID_WORDS or field.endswith("号"))


def sightings(transcript: Transcript, argument: str, value: Any, before: Call) -> list[Sighting]:
    """Where the record that `value` names was seen before a call: its own records first, newest first."""
    name = canonical(value)
    every = _index(transcript).get(name, ())
    seen_before = any(seen.own and seen.step < before.step for seen in every)
    found = [seen for seen in reversed(every) if seen.precedes(before, seen_before)]
    # A small number is the id of many things, so the names around it have to agree as well.
    ambiguous = name.isdecimal() and len(name) < 6
    kept = [
        seen
        for seen in found
        if (seen.own and not ambiguous) or _same_kind(argument, seen.key, seen.context if seen.own else "")
    ]
    return sorted(kept, key=lambda seen: not seen.own)


def last_seen(transcript: Transcript, argument: str, value: Any, field: str, before: Call) -> Sighting | None:
    return next(
        (seen for seen in sightings(transcript, argument, value, before) if at(seen.record, field)), None
    )


@lru_cache(maxsize=4096)
def _same_kind(argument: str, key: str, context: str) -> bool:
    def nouns(name: str) -> set[str]:
        return {word.removesuffix("s") for word in name_words(name) if word not in _ID_WORDS}

    wanted = nouns(argument.rsplit(".", 1)[-1])
    return argument == key or bool(wanted & (nouns(key) or nouns(context)))


@per_run
def _index(transcript: Transcript) -> dict[str, list[Sighting]]:
    index: dict[str, list[Sighting]] = defaultdict(list)
    for call in sorted(transcript.calls, key=lambda call: call.result_step or 0):
        if call.showed_data:
            # The last counts most. A copy that lies deeper in one result, such as a history, is the older one.
            within = sorted(_walk(call.data, call, "", call.name, 0, []), key=lambda found: -found[1].depth)
            for value, seen in (*_by_argument(call, index), *within):
                index[canonical(value)].append(seen)
    return index


def record_of(call: Call) -> dict[str, Any]:
    """A call's result as one record: its JSON object, or the `field: value` pairs of a short text."""
    if isinstance(call.data, dict):
        return call.data
    if call.data is not None or len(call.payload.text) > 2000:
        return {}
    return {field.lower(): value.strip() for field, value in _PAIR.findall(call.payload.text)}


def _by_argument(call: Call, index: dict[str, list[Sighting]]) -> Iterator[tuple[Any, Sighting]]:
    """A look-up need not repeat the id that it was given, and may wrap its answer in one more object.

    An action's result is about the action. A tool that may be either overrules no field that another has shown.
    """
    record = {} if call.tool.known_to_change else record_of(call)
    inner = [value for value in record.values() if isinstance(value, dict)]
    for name, value in call.arguments.items() if record else ():
        if _is_name(value) and (len(call.arguments) == 1 or names_a_record(name)):
            earlier = index.get(canonical(value), [])[-RECENT:] if call.tool.changes else []
            taken = {
                key for seen in earlier if seen.own and seen.call.name != call.name for key in seen.record
            }
            # An object with the id and a field of its own is the record, and what it holds is something else.
            is_record = name in record and len(_less_acknowledgement(record)) > 2
            for part in (*(inner if len(inner) == 1 and len(record) <= 3 and not is_record else ()), record):
                if not _is_same_id(part.get(name, value), value):
                    continue  # the tool answered with another record
                fields = {key: held for key, held in _less_acknowledgement(part).items() if key not in taken}
                yield value, Sighting(call, fields, name, call.name, True)


def _walk(node: Any, call: Call, parent: str, context: str, depth: int, found: Found) -> Found:
    if isinstance(node, list):
        for item in node:
            _walk(item, call, parent, context, depth + 1, found)
    elif isinstance(node, dict):
        record = node if parent else _less_acknowledgement(node)
        ids = [key for key, value in node.items() if names_a_record(key) and _is_name(value)]
        identity = "id" if "id" in ids else ids[0] if ids else "name"
        for key, value in node.items():
            if isinstance(value, dict):
                found.append((key, Sighting(call, value, parent, context, True, depth + 1)))
            if isinstance(value, (dict, list)):
                _walk(value, call, key, context if parent else f"{context} {key}", depth + 1, found)
            elif key in ids or (key == "name" and _is_name(value)):
                found.append((value, Sighting(call, record, key, context, key == identity, depth)))
    return found


def _is_same_id(shown: Any, given: Any) -> bool:
    """A tool may give an id back with its prefix, or without its punctuation."""
    if str(shown) == str(given):
        return True
    short, long = sorted((re.sub(r"[\W_]", "", str(name)).casefold() for name in (shown, given)), key=len)
    return long.endswith(short) and not long.removesuffix(short)[-1:].isdecimal()


def _is_name(value: Any) -> bool:
    return (isinstance(value, str) and 0 < len(value) <= 200) or type(value) is int


def _less_acknowledgement(record: dict[str, Any]) -> dict[str, Any]:
    """`status: ok` speaks of the call, and must not hide the status of the record."""
    if isinstance(record.get("status"), str) and record["status"].lower() in _ACKNOWLEDGEMENTS:
        return {key: value for key, value in record.items() if key != "status"}
    return record
