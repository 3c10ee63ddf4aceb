"""Two people's changes to one eval, put together field by field."""

from typing import Any

Fields = dict[str, Any]
_LISTS = {"cases": ("case_id",), "sources": ("feedback_id", "point")}
"""What names an item, in the lists that are merged item by item."""
_NOT_CONTENT = ("approval", "format")


def in_order(fields: Fields) -> Fields:
    """With the held-back cases last, as they are when read from their own file."""
    if not (cases := fields.get("cases")):
        return fields
    return fields | {"cases": sorted(cases, key=lambda case: bool(case.get("held_back")))}


def differing(one: Fields, other: Fields) -> list[str]:
    """A form leaves an empty value where a file leaves the field out, and those are the same."""
    one, other = in_order(one), in_order(other)
    names = (name for name in {**one, **other} if name not in _NOT_CONTENT)
    return [name for name in names if (one.get(name) or None) != (other.get(name) or None)]


def merge(base: Fields, mine: Fields, theirs: Fields) -> tuple[Fields, Fields]:
    """Both sets of changes to `base`, with mine where they clash; and each clashing field, as they would have it."""
    merged, clashes, own = dict(mine), {}, differing(base, mine)
    for name in differing(base, theirs):
        ours = others = theirs.get(name)
        if name in own and name in _LISTS:
            was, a, b = (
                {str([item.get(key) for key in _LISTS[name]]): item for item in side.get(name) or ()}
                for side in (base, mine, theirs)
            )
            items, disputed = merge(was, a, b)
            ours, others = ([item for item in side.values() if item] for side in (items, items | disputed))
        elif name in own:
            ours = mine.get(name)
        merged[name] = ours
        if (ours or None) != (others or None):
            clashes[name] = others
    return {name: value for name, value in merged.items() if value is not None}, clashes
