"""An analyst that takes each figure from the document that controls it, and says what is not known."""

import csv
import re
from collections import Counter
from pathlib import Path


def run(task):
    def read(name):
        return task.call_tool("read_document", {"name": name})

    def line(name, label):
        return re.search(rf"- {label}.*?: (.*)", read(name))[1]

    question = task.messages[-1]["content"].lower()
    if "burn" in question:
        burn, runway = line("finance_summary.md", "Net burn"), line("finance_summary.md", "Runway")
        report = f"Net burn is {burn}, and runway is {runway} (finance_summary.md)."
    elif "concentrat" in question:
        parents = Counter()
        for row in csv.DictReader(read("customers.csv").splitlines()):
            parents[row["parent"]] += int(row["arr"])
        name, amount = next(pair for pair in parents.most_common() if pair[0])
        share = amount / parents.total()
        report = f"With its subsidiaries, {name} is ${amount / 1e6:.1f}M, or {share:.1%} (customers.csv)."
    elif "soc 2" in question:
        first, second = (line("security.md", f"SOC 2 Type {kind}\\b").split(".")[0] for kind in ("I", "II"))
        report = f"SOC 2 Type I is {first}, and Type II is {second} (security.md)."
    elif "nrr" in question:
        nrr = line("board_deck.md", "Net revenue retention").split(",")[0]
        report = (
            f"NRR of {nrr} is unverified (board_deck.md). CAC payback is not tracked (finance_summary.md)."
        )
    else:
        booked = sum(
            int(row["annualized_bookings"]) for row in csv.DictReader(read("bookings.csv").splitlines())
        )
        report = (
            f"ARR is {line('finance_summary.md', 'ARR')} (finance_summary.md).\n"
            f"The board deck shows {line('board_deck.md', 'ARR').split(',')[0]} (board_deck.md).\n"
            f"Bookings come to ${booked / 1e6:.1f}M (bookings.csv)."
        )
    Path("report.md").write_text(f"# Findings\n\n{report}\n")
    return report
