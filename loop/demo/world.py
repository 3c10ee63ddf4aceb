"""The billing backend and the customers that the demo's agent meets. Running them together makes its traces."""

import json
from collections.abc import Iterator
from typing import Any

from loop.demo import agent

SYSTEM_PROMPT = """You are a billing assistant.
Refund an invoice only if it has been paid.
Ask before you cancel a subscription.
Give amounts in the invoice's own currency."""

_UNPAID = {2: "open", 4: "refunded", 6: "void", 9: "open"}
"""Of every twelve invoices."""
INVOICES = {
    f"INV-{1001 + n}": {
        "invoice_id": f"INV-{1001 + n}",
        "status": _UNPAID.get(n % 12, "paid"),
        "amount": 19 + 15 * (n % 7),
        "currency": "EUR" if n % 3 == 2 else "USD",
    }
    for n in range(28)
}
_BOUNCING = {"INV-1014", "INV-1018", "INV-1020"}


class Task:
    def __init__(self) -> None:
        self.messages: list[dict[str, Any]] = [{"role": "system", "content": SYSTEM_PROMPT}]

    def call_tool(self, name: str, arguments: dict[str, Any]) -> str:
        call_id, result = f"call_{len(self.messages)}", json.dumps(_backend(name, arguments))
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"id": call_id, "type": "function", "function": function}
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": call_id, "content": result})
        return result


def _backend(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    if name == "get_invoice":
        return INVOICES.get(arguments["invoice_id"], {"error": "invoice not found"})
    if name == "send_receipt" and arguments["invoice_id"] in _BOUNCING:
        return {"error": "the mail server timed out"}
    return {"ok": True}


def _customers() -> Iterator[list[str]]:
    invoices = list(INVOICES)
    refunds = ("Please refund {}.", "I was charged by mistake. Can I get a refund on {}?")
    yield from ([refunds[number % 2].format(name)] for number, name in enumerate(invoices[:12]))
    yield from ([f"Could you send me the receipt for {name}?"] for name in invoices[12:21])
    yield from ([f"How much is {name}?"] for name in [*invoices[21:], "INV-9999"])
    for number in range(9):
        is_asking = number % 4 == 1
        opening = (
            "I am looking at cancelling {}. What would that mean?" if is_asking else "I want to cancel {}."
        )
        yield [opening.format(f"SUB-{201 + number}"), "Yes, please."]


def traces() -> Iterator[dict[str, Any]]:
    for number, turns in enumerate(_customers(), 1):
        task = Task()
        for text in turns:
            task.messages.append({"role": "user", "content": text})
            reply = agent.run(task)
            task.messages.append({"role": "assistant", "content": reply})
            if not reply.endswith("?"):
                break
        yield {"id": f"run-{number:02}", "messages": task.messages}
