"""What is known of each tool. Of a tool that is not listed: it may change things, and every argument matters."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from judges.values import at, canonical, show

ArgumentKind = Literal["exact", "wording", "shell", "sql"]
"""`wording` is text that an agent may phrase in its own way and still make the same call."""


def names_for(tool: str) -> tuple[str, ...]:
    """A host calls an MCP server's `refund` `mcp__shop__refund`, and a rule or a profile may name it either way."""
    return (tool, tool.split("__", 2)[-1]) if tool.startswith("mcp__") else (tool,)


class _Stated(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, frozen=True, defer_build=True)


class Sign(_Stated):
    """A mark on a result, in any letter case. Every part that is given has to hold."""

    starts: str | None = Field(None, min_length=1)
    contains: str | None = Field(None, min_length=1)
    field: str | None = Field(None, min_length=1)
    one_of: list[Any] = []
    """With none, the field only has to hold something."""

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.starts or self.contains or self.field) or (self.one_of and not self.field):
            raise ValueError("give `starts`, `contains`, or a `field` with the values that it is `one_of`")
        return self

    def clause(self) -> str:
        values = " or ".join(map(show, self.one_of))
        parts = (
            self.starts and f"starts with {show(self.starts)}",
            self.contains and f"contains {show(self.contains)}",
            self.field and (f"has {self.field} {values}" if values else f"has something in {self.field}"),
        )
        return " and ".join(filter(None, parts))

    def marks(self, text: str, data: Any) -> bool:
        if self.starts and not text.lstrip().casefold().startswith(self.starts.casefold()):
            return False
        if self.contains and self.contains.casefold() not in text.casefold():
            return False
        listed = set(map(canonical, self.one_of))
        return not self.field or any(
            canonical(value) in listed if listed else value for value in at(data, self.field)
        )


class ToolProfile(_Stated):
    stated_changes: bool | None = Field(None, alias="changes")
    fails_when: list[Sign] = []
    succeeds_when: list[Sign] = []
    otherwise: Literal["succeeded", "cannot_tell"] = "cannot_tell"
    """What a result means when no sign marks it and code cannot read it, such as the text of a document."""
    arguments: dict[str, ArgumentKind] = {}

    @property
    def changes(self) -> bool:
        """Whether a call may change something. It may, unless the profile says that it does not."""
        return self.stated_changes is not False

    @property
    def known_to_change(self) -> bool:
        return self.stated_changes is True

    def kind_of(self, argument: str) -> ArgumentKind:
        return self.arguments.get(argument, "exact")

    def arguments_of(self, kind: ArgumentKind) -> list[str]:
        return [name for name, stated in self.arguments.items() if stated == kind]


UNKNOWN_TOOL = ToolProfile()


class Profile(_Stated):
    tools: dict[str, ToolProfile] = {}

    def of(self, tool: str) -> ToolProfile:
        return self.tools.get(tool) or self.tools.get(names_for(tool)[-1], UNKNOWN_TOOL)

    def plain(self) -> dict[str, Any]:
        return {
            name: tool.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            for name, tool in self.tools.items()
        }

    def filled_from(self, other: "Profile") -> "Profile":
        """With the other's entries for the tools that this one lacks."""
        lacking = {name: tool for name, tool in other.tools.items() if name not in self.tools}
        return Profile(tools=self.tools | lacking) if lacking else self


NO_PROFILE = Profile()
