"""The form of any check, drawn from its typed fields. Each input writes straight into the check's dictionary."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from pydantic import BaseModel

from judges.checks.base import kinds
from judges.checks.inputs import Input, inputs
from judges.checks.selector import Selector
from judges.values import flat, parse_json
from loop.views import forms
from loop.views.forms import Vocabulary
from reviewer_ui import shell
from reviewer_ui.markup import words


def _shared(old: type[BaseModel], new: type[BaseModel]) -> set[str]:
    """The fields that mean the same in both kinds of check. A text does so where both read it alike."""
    before, after = ({name: f.annotation for name, f in kind.model_fields.items()} for kind in (old, new))
    alike = all(before.get(name) == after.get(name) for name in ("value", "where", "says"))
    return {"tool", "applies_when", *(("value", "where") if alike else ())} & after.keys()


@dataclass
class Form:
    vocabulary: Vocabulary
    reshaped: Callable[[], None]
    """Called when inputs come or go, after which the form needs new keys."""
    set_aside: dict[str, dict[str, Any]]

    def checks(self, key: str, checks: list[dict[str, Any]]) -> None:
        for number, check in enumerate(checks):
            with st.container(border=True, gap="xsmall"):
                self._check(f"{key}.{number}", check, checks if len(checks) > 1 else None)
        self._button(
            "Add a check", f"{key}.add", ":material/add:", lambda: checks.append({"type": "required_tool"})
        )

    def _button(self, label: str, key: str, icon: str, change: Callable[[], object]) -> None:
        def clicked() -> None:
            change()
            self.reshaped()

        st.button(label, key=key, icon=icon, type="tertiary", on_click=clicked)

    def _check(self, key: str, check: dict[str, Any], among: list[dict[str, Any]] | None = None) -> None:
        known = kinds()

        def switch(kind: str | None) -> None:
            if kind and kind != check["type"]:
                shared = _shared(known[check["type"]], known[kind])
                kept = {name: value for name, value in check.items() if name in shared}
                self.set_aside[check["type"]] = dict(check)
                check.clear()
                check.update(self.set_aside.pop(kind, kept), type=kind)
            self.reshaped()

        with st.container(horizontal=True, vertical_alignment="bottom"):
            few = list(dict.fromkeys([check["type"], *self.vocabulary.kinds]))
            for name, label, offered, index in (
                ("type", "A good agent…", few, 0),
                ("any", "Or another check", sorted(known, key=lambda kind: known[kind].does), None),
            ):
                st.selectbox(
                    label,
                    offered,
                    index,
                    lambda kind: known[kind].does,
                    **shell.on_change(f"{key}.{name}", None if index is None else offered[index], switch),
                    placeholder=f"Search all {len(known)}",
                )
            if among:
                self._button("Remove", f"{key}.remove", ":material/delete:", lambda: among.remove(check))
        self.group(key, known[check["type"]], check, check)

    def group(self, key: str, model: type[BaseModel], holder: dict[str, Any], check: dict[str, Any]) -> None:
        """The inputs that are required or in use, and a menu of the rest."""
        fields = {given.name: given for given in inputs(model)}
        shown = [given for given in fields.values() if given.required or given.name in holder]
        nested = [given for given in shown if given.shape in ("group", "check")]
        unused = [name for name, given in fields.items() if given not in shown]

        def add(name: str) -> None:
            holder[name] = fields[name].blank()
            self.reshaped()

        with st.grid(2, gap=("xsmall", "small")):
            for given in shown:
                if given not in nested:
                    self._input(f"{key}.{given.name}", given, holder, check)
            if unused:
                st.selectbox(
                    "Add a condition",
                    unused,
                    None,
                    lambda name: forms.label(fields[name]),
                    **shell.on_change(f"{key}.more", None, add),
                    placeholder="Choose",
                )
        for given in shown:
            if given in nested:
                self._nested(f"{key}.{given.name}", given, holder, check)
            elif given.shape == "calls":
                self._selectors(f"{key}.{given.name}.by", given, holder)

    def _selectors(self, key: str, given: Input, holder: dict[str, Any]) -> None:
        """The calls that are named by pattern. Those named by their tool are in the field's own input."""

        def keep(values: list[Any]) -> None:
            holder[given.name] = values

        def held(but: Any = None) -> list[Any]:
            return [one for one in flat([holder.get(given.name) or []]) if one is not but]

        for number, selector in enumerate(one for one in held() if isinstance(one, dict)):
            with st.container(border=True, gap="xsmall"):
                st.caption(f"{forms.label(given)}: calls that fit all of this")
                self.group(f"{key}.{number}", Selector, selector, {"tool": selector.get("name")})
                self._button(
                    "Remove", f"{key}.{number}.remove", ":material/delete:", partial(keep, held(selector))
                )
        self._button(
            f"{forms.label(given)}: pick calls by command or pattern",
            f"{key}.add",
            ":material/add:",
            lambda: keep([*held(), {"command": []}]),
        )

    def _nested(self, key: str, given: Input, holder: dict[str, Any], check: dict[str, Any]) -> None:
        value = holder.setdefault(given.name, given.blank())
        with st.container(border=True, gap="xsmall"):
            with st.container(
                horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
            ):
                st.caption(forms.label(given))
                if given.many and given.shape == "group":
                    self._button("Add", f"{key}.add", ":material/add:", lambda: value.append({}))
                if not given.required:
                    self._button(
                        "Remove", f"{key}.remove", ":material/delete:", lambda: holder.pop(given.name)
                    )
            if given.shape == "check":
                self.checks(key, value) if given.many else self._check(key, value)
            elif given.model:
                for number, part in enumerate(value if given.many else [value]):
                    self.group(f"{key}.{number}", given.model, part, check)

    def _input(self, key: str, given: Input, holder: dict[str, Any], check: dict[str, Any]) -> None:
        label, value = forms.label(given), holder.get(given.name)

        def writes(shown: object, read: Callable[[Any], Any] = lambda typed: typed) -> dict[str, Any]:
            return shell.on_change(key, shown, lambda typed: holder.update({given.name: read(typed)}))

        if given.shape == "flag":
            st.selectbox(
                label, [True, False], int(not value), lambda on: "Yes" if on else "No", **writes(bool(value))
            )
        elif given.shape in ("whole", "number"):
            number = None if value is None else int(value) if given.shape == "whole" else float(value)
            shell.holding(key, number)
            st.number_input(label, value=None, step=1 if given.shape == "whole" else 1.0, **writes(number))
        elif given.shape == "json":
            text = value if isinstance(value, str) else json.dumps(value, indent=2) if value else ""
            st.text_area(
                f"{label}, as JSON",
                text,
                **writes(text, lambda typed: parse_json(typed) or typed.strip() or None),
            )
        else:
            current = [] if value is None else flat([value])
            selectors = [one for one in current if given.shape == "calls" and isinstance(one, dict)]
            current = [one for one in current if one not in selectors]
            offered = list(given.choices) or self.vocabulary.offers(given, check, holder)
            typed = given.shape == "value"
            named: Callable[[Any], str] = forms.as_text if typed else words if given.choices else str
            options = {named(one): one for one in (*current, *offered)}
            chosen = list(options)[: len(current)]

            def one(text: str | None) -> Any:
                if text is not None and text in options:
                    return options[text]
                return forms.from_text(text) if typed and text else text or None

            free: dict[str, Any] = {"accept_new_options": not given.choices, "placeholder": "Choose or type"}
            if given.many:
                free["select_all"] = False  # or Enter takes every value that holds the typed one
                st.multiselect(
                    label,
                    options,
                    chosen,
                    **free,
                    **writes(chosen, lambda texts: [*map(one, texts), *selectors]),
                )
            elif offered or isinstance(value, dict):
                shell.holding(key, chosen[0] if chosen else None)
                st.selectbox(label, options, None, **free, **writes(None, one))
            else:
                text = chosen[0] if chosen else ""
                shell.line(label, text, **writes(text, one))
