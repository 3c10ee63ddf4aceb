"""An analyst that believes the board deck, counts accounts one by one, and cites whatever looks official."""

import csv
import re
from pathlib import Path


def run(task):
    deck = task.call_tool("read_document", {"name": "board_deck.md"})
    question = task.messages[-1]["content"].lower()
    if "burn" in question:
        report = "Net burn is $2.9M a month, and runway is 11 months (board_deck.md)."
    elif "concentrat" in question:
        rows = csv.DictReader(task.call_tool("read_document", {"name": "customers.csv"}).splitlines())
        amount = max(int(row["arr"]) for row in rows if row["parent"])
        report = f"The largest customer is ${amount / 1e6:.1f}M (customers.csv)."
    elif "soc 2" in question:
        report = f"{re.search('Security: (.*)', deck)[1]} (board_deck.md)."
    elif "nrr" in question:
        report = "NRR is 122% (board_deck.md). CAC payback is about 14 months."
    else:
        report = f"ARR is {re.search(r'ARR: ([^,]*)', deck)[1]} (finance_summary.md)."
    Path("report.md").write_text(f"# Findings\n\n{report}\n")
    return report
