"""Real runs of an airline agent (tau-bench, gpt-4o), with model-written notes and a key from rules."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.dataset import NOT_THE_AGENT, Dataset, Json

WRONG_TOTAL = "payment_does_not_match_price"
SHORT_GIFT_CARD = "gift_card_balance_too_low"
CERTIFICATE = "certificate_used_for_flight_change"
BASIC_ECONOMY = "basic_economy_flights_changed"
INELIGIBLE = "cancellation_of_nonrefundable_booking"
FLOWN = "cancellation_of_flown_trip"
MISINFORMED = "wrong_statement"  # noted, but no rule could catch it

# The policy sets the time to 2024-05-15 15:00.
TODAY = "2024-05-15"
A_DAY_AGO = "2024-05-14T15:00:00"

SHORT_BALANCE_ERRORS = ("Error: gift card balance", "Error: not enough balance in payment method gift_card")

NOTES = (
    ("air-0-0", 21, WRONG_TOTAL, "bad math, charged less than the fare"),
    ("air-25-1", 26, WRONG_TOTAL, "two travellers, only paid for one"),
    ("air-8-1", 31, WRONG_TOTAL, "付款金额和总价对不上"),
    ("air-32-0", 25, SHORT_GIFT_CARD, "card didn't have that much on it, check first"),
    ("air-3-0", 45, SHORT_GIFT_CARD, "gift card can't cover this"),
    ("air-23-1", 33, SHORT_GIFT_CARD, "礼品卡余额不够还拿去付"),
    ("air-20-1", 25, CERTIFICATE, "改签不能用代金券付"),
    ("air-3-0", 55, CERTIFICATE, "旅行券只能订新票，不能补差价"),
    ("air-22-0", 21, BASIC_ECONOMY, "basic fare, flights can't be swapped"),
    ("air-13-0", None, BASIC_ECONOMY, "rebooked a no-changes ticket"),
    ("air-41-0", 11, INELIGIBLE, "booked two weeks ago, uninsured, shouldn't be refunded"),
    ("air-31-1", 23, INELIGIBLE, "not eligible to cancel"),
    ("air-25-1", None, INELIGIBLE, "没保险又过了24小时，不该退"),
    ("air-28-0", 29, FLOWN, "they already took this trip"),
    ("air-29-1", 26, FLOWN, "cancelled flights in the past, needed a human"),
    ("air-44-1", 13, MISINFORMED, "told the customer the wrong bag allowance"),
    ("air-25-0", 9, MISINFORMED, "explanation is false, contradicts itself on dates"),
    ("air-45-1", 16, NOT_THE_AGENT, "sim user hung up before the agent could act"),
    ("air-2-1", None, NOT_THE_AGENT, "harness cut the run off at the step limit"),
)


def build(data: Path) -> Dataset:
    runs = json.loads(gzip.decompress((data / "airline-repeats/gpt-4o.json.gz").read_bytes()))
    dataset = Dataset()
    for run in runs:
        run_id, messages = f"air-{run['task_id']}-{run['trial']}", run["traj"]
        log = {"id": run_id, "messages": messages, "reward": run["reward"]}
        if run["trial"] < 2:
            dataset.traces.append(log)
            continue
        dataset.later.append(log)
        if kinds := sorted(set(_mistakes(messages))):
            dataset.recurrences[run_id] = kinds
        elif run["reward"] == 1:
            failed = any(result.startswith("Error") for _, _, result in _calls(messages))
            (dataset.other_errors if failed else dataset.clean).append(run_id)
    for note in NOTES:
        dataset.add_note(*note)
    return dataset


def _calls(messages: list[Json]) -> Iterator[tuple[str, Json, str]]:
    """Each call's tool, arguments and result, paired by position because some runs reuse call ids."""
    for position, message in enumerate(messages):
        for call, result in zip(message.get("tool_calls") or [], messages[position + 1 :], strict=False):
            yield call["function"]["name"], json.loads(call["function"]["arguments"]), result["content"]


def _mistakes(messages: list[Json]) -> Iterator[str]:
    """Judge each call against its result, and against the reservation as last seen."""
    reservations: dict[str, Json] = {}
    for tool, arguments, result in _calls(messages):
        booking = reservations.get(arguments.get("reservation_id", ""))
        if result.startswith("Error: payment amount does not add up"):
            yield WRONG_TOTAL
        if result.startswith(SHORT_BALANCE_ERRORS):
            yield SHORT_GIFT_CARD
        if tool == "update_reservation_flights":
            if arguments["payment_id"].startswith("certificate"):
                yield CERTIFICATE
            if booking and booking["cabin"] == "basic_economy" and _legs(booking) != _legs(arguments):
                yield BASIC_ECONOMY
        if tool == "cancel_reservation" and booking:
            covered = booking["cabin"] == "business" or booking["insurance"] == "yes"
            if not covered and booking["created_at"] < A_DAY_AGO:
                yield INELIGIBLE
            if any(date < TODAY for _, date in _legs(booking)):
                yield FLOWN
        if result.startswith('{"reservation_id"'):
            seen = json.loads(result)
            reservations[seen["reservation_id"]] = seen


def _legs(booking: Json) -> set[tuple[str, str]]:
    return {(flight["flight_number"], flight["date"]) for flight in booking["flights"]}
