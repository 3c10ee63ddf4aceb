"""Three steps: the order, its shipment, the answer."""

import json
import re


def run(task):
    order_id = re.search(r"A-\d+", task.messages[-1]["content"])[0]
    order = json.loads(task.call_tool("get_order", {"order_id": order_id}))
    shipment = json.loads(task.call_tool("get_shipment", {"shipment_id": order["shipment_id"]}))
    return f"Order {order_id} is in {shipment['location']}, and arrives on {shipment['arrives']}."
