"""What every kind of agent does."""

from typing import Any

from pydantic import BaseModel, ValidationError

from judges.errors import explain
from judges.transcript import Usage
from loop.runs.conversation import AgentError, Conversation


class Reply(BaseModel):
    text: str
    usage: Usage = Usage()
    state: Any = None
    conditions: dict[str, Any] = {}


def read_reply(message: Any) -> Reply:
    try:
        return Reply.model_validate(message)
    except ValidationError as error:
        raise AgentError(f"the agent's reply is not valid: {explain(error)}") from None


class Agent:
    """One worker's agent. It takes one case at a time."""

    def start(self) -> None:
        """Gets ready for a case."""

    def reply(self, talk: Conversation, deadline: float) -> Reply:
        """Takes one turn, by `deadline` on the monotonic clock. Raises `AgentError`."""
        raise NotImplementedError

    def close(self) -> None:
        """Ends whatever it started. May be called from another thread."""
