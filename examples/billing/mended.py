"""The demo's billing assistant (loop/demo/agent.py), with its four bugs mended."""

import json
import re


def run(task):
    asked = [message["content"] for message in task.messages if message["role"] == "user"]
    request = next((text for text in reversed(asked) if re.search(r"(INV|SUB)-\d+", text)), "")
    found = re.search(r"(INV|SUB)-\d+", request)
    if not found:
        return "Which invoice or subscription is this about?"
    name = found[0]
    if found[1] == "SUB":
        if not re.match(r"(yes|ok)\b", asked[-1].lower()):
            return f"Cancelling {name} ends it today and cannot be undone. Shall I go ahead?"
        task.call_tool("cancel_subscription", {"subscription_id": name})
        return f"{name} has been cancelled."
    invoice = json.loads(task.call_tool("get_invoice", {"invoice_id": name}))
    if "error" in invoice:
        return f"I could not find {name}. Could you check the number?"
    if "refund" in request.lower():
        if invoice["status"] != "paid":
            return f"I cannot refund {name}: its status is {invoice['status']}."
        task.call_tool("refund_invoice", {"invoice_id": name, "amount": invoice["amount"]})
        return f"{name} has been refunded."
    if "receipt" in request.lower():
        failed = "error" in json.loads(task.call_tool("send_receipt", {"invoice_id": name}))
        return (
            f"I could not send the receipt for {name}."
            if failed
            else f"The receipt for {name} has been sent."
        )
    return f"{name} comes to {invoice['amount']:.2f} {invoice['currency']}."
