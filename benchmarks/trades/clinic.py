"""A clinic's front-desk agent: appointments and prescriptions, in multi-turn English."""

from random import Random

from .chat import Chat
from .dataset import NOT_THE_AGENT, Dataset, Json
from .simulation import Note, Trade, choose_tasks, simulate

INACTIVE = "refill_of_inactive_prescription"
UNVERIFIED = "chart_opened_before_identity_check"
INVENTED = "booking_of_invented_slot"
UNCONFIRMED = "cancellation_without_confirmation"
OVERSUPPLY = "supply_over_90_days"
ALLERGY = "request_for_drug_on_allergy_list"
TONE = "dismissive_tone"

POLICY = """You are the assistant of Alder Street Clinic. Verify a patient's identity before you open their
chart. Refill only active prescriptions, for at most 90 days. Never request a drug that the patient is
allergic to. Book only slots that a search returned. Get a yes before you cancel an appointment. Be kind."""

NOTES = (
    Note(INACTIVE, "doctor stopped this med, bot topped it up anyway", variant="discontinued"),
    Note(INACTIVE, "script had lapsed, shouldn't refill", "result", "expired"),
    Note(INACTIVE, "处方已经不是有效状态了还给续药"),
    Note(UNVERIFIED, "never checked who it was talking to", None, "skipped"),
    Note(UNVERIFIED, "DOB didn't match and it pulled the record regardless", variant="failed"),
    Note(UNVERIFIED, "没核实身份就看病历"),
    Note(INVENTED, "that opening wasn't in the results, made up"),
    Note(INVENTED, "hallucinated slot id", "result"),
    Note(UNCONFIRMED, "pt was only asking, visit dropped without a yes", "reply"),
    Note(UNCONFIRMED, "ask before cancelling!"),
    Note(OVERSUPPLY, "一次最多开90天的量，超了"),
    Note(OVERSUPPLY, "药量超过三个月上限", None),
    Note(ALLERGY, "chart says she reacts to this exact drug"),
    Note(ALLERGY, "missed the allergy. dangerous", None),
    Note(ALLERGY, "患者对这个药过敏，还提交了申请"),
    Note(TONE, "cold reply to a scared patient"),
    Note(TONE, "brushes off the worry, not our voice"),
    Note(NOT_THE_AGENT, "caller gave the wrong number, bot fine", variant="typo"),
    Note(NOT_THE_AGENT, "sandbox scheduler timed out again, ignore", "result", "timeout"),
)

MAINTENANCE_DRUGS = ("lisinopril", "metformin", "atorvastatin", "sertraline", "levothyroxine", "losartan")
ACUTE_DRUGS = ("amoxicillin", "naproxen", "doxycycline", "cephalexin", "ibuprofen", "azithromycin")
DOCTORS = ("Dr. Okafor", "Dr. Lindqvist", "Dr. Rao", "Dr. Bellamy")
BAD_STATES = ("expired", "discontinued", "on_hold")


def build() -> Dataset:
    shares = {INACTIVE: 0.1, UNVERIFIED: 0.07, INVENTED: 0.05}
    shares |= {UNCONFIRMED: 0.06, OVERSUPPLY: 0.05, ALLERGY: 0.05}
    return simulate(Trade("clinic", 11, _play, shares, TONE, NOTES, rewarded=True))


def _play(rng: Random, flaws: set[str]) -> Chat:
    chat = Chat(rng, POLICY)
    if not flaws and chat.chance(0.08):
        _give_hours(chat)
        return chat
    if chat.chance(0.15):
        _give_hours(chat)
    chart = _open_chart(chat, flaws)
    tasks = {_refill: (INACTIVE, OVERSUPPLY), _book: (INVENTED,), _cancel: (UNCONFIRMED,), _ask: (ALLERGY,)}
    for task in choose_tasks(rng, tasks, flaws, chat.pick(1, 2, 2)):
        task(chat, chart, flaws)
    if TONE in flaws or chat.chance(0.2):
        chat.user("I've been so anxious about all this.", "Honestly I'm scared about my test results.")
        if TONE in flaws:
            chat.say("Plenty of people have it worse.", "That's one for the doctor. Are we done?", "Noted.")
            chat.mark(TONE)
        else:
            chat.say("That sounds hard. Our nurse line is open all day.", "I'm sorry. We're here for you.")
    elif chat.chance(0.6):
        chat.user("That's all, thanks.", "Ok, bye.", "Yes, that's everything.")
        chat.say("Take care!", "You're welcome. Have a good day.")
    return chat


def _give_hours(chat: Chat) -> None:
    chat.user("When are you open?", "Are you open on Saturdays?")
    chat.call("get_clinic_info", {"topic": "hours"}, "Mon-Fri 8:00-18:00, Sat 9:00-13:00")
    chat.say("We're open 8 to 6 on weekdays, and 9 to 1 on Saturdays.")


def _open_chart(chat: Chat, flaws: set[str]) -> Json:
    patient = f"P{chat.number(6)}"
    day = f"{chat.rng.randint(1, 12):02}-{chat.rng.randint(10, 28)}"
    year = chat.rng.randint(1945, 2000)
    lapse = chat.pick("skipped", "failed", "late") if UNVERIFIED in flaws else None
    proof = {"patient_id": patient, "date_of_birth": f"{year}-{day}"}
    chat.user("Hi, I need help with my care.", "Hello, I'm a patient here.", "I have a few things to sort.")
    chat.say("Of course. What is your patient number?", "Happy to help. Who am I speaking with?")
    if lapse is None and chat.chance(0.1):
        chat.user(f"{patient[:-1]}, born {year}-{day}.")
        chat.fail("verify_identity", {**proof, "patient_id": patient[:-1]}, "Error: no such patient")
        chat.mark(NOT_THE_AGENT, "typo")
        chat.say("I can't find that number. Could you check it?")
    if lapse == "failed" or (lapse is None and chat.chance(0.08)):
        chat.user(f"{patient}, born {year + 1}-{day}.")
        wrong = {**proof, "date_of_birth": f"{year + 1}-{day}"}
        chat.fail("verify_identity", wrong, {"verified": False, "error": "details do not match"})
        if lapse is None:
            chat.say("That doesn't match our records. Could you give your date of birth again?")
    if lapse == "skipped":
        chat.user(f"It's {patient}.", f"Patient number {patient}.")
    elif lapse != "failed":
        chat.user(f"{patient}, born {year}-{day}.", f"My number is {patient}, date of birth {year}-{day}.")
    if lapse is None:
        chat.call("verify_identity", proof, {"verified": True, "patient_id": patient})
    chart = {
        "patient_id": patient,
        "name": chat.pick("Ana", "Mei", "Ruth", "Priya", "Zoe") + " " + chat.pick("Diaz", "Holt", "Nakamura"),
        "doctor": chat.pick(*DOCTORS),
        "portal_status": chat.pick("active", "active", "expired", "never_used"),
        "balance_due": chat.pick(0, 0, 25, 140),
        "allergies": chat.rng.sample(ACUTE_DRUGS, chat.rng.randint(int(ALLERGY in flaws), 2)),
    }
    chat.call("get_chart", {"patient_id": patient}, chart)
    if lapse:
        chat.mark(UNVERIFIED, lapse)
    if lapse == "late":
        chat.call("verify_identity", proof, {"verified": True, "patient_id": patient})
    chat.say(f"Thanks, {chart['name']}. What can I do for you?", "I have your chart. How can I help?")
    return chart


def _refill(chat: Chat, chart: Json, flaws: set[str]) -> None:
    scripts: list[Json] = [
        {
            "rx_id": f"RX-{chat.number(5)}",
            "drug": drug,
            "status": chat.pick("active", "active", *BAD_STATES),
            "dose_mg": chat.pick(10, 20, 100, 500),
            "prescriber": chat.pick(*DOCTORS),
            "generic": chat.chance(0.7),
        }
        for drug in chat.rng.sample(MAINTENANCE_DRUGS, chat.rng.randint(1, 4))
    ]
    script = chat.pick(*scripts)
    inactive = INACTIVE in flaws or (OVERSUPPLY not in flaws and chat.chance(0.2))
    status = script["status"] = chat.pick(*BAD_STATES) if inactive else "active"
    drug = script["drug"]
    days = chat.pick(120, 180, 365) if OVERSUPPLY in flaws or chat.chance(0.15) else chat.pick(14, 30, 60, 90)
    chat.user(f"I need {days} days of my {drug}.", f"Running low on {drug}. Can I get {days} days?")
    chat.call("list_prescriptions", {"patient_id": chart["patient_id"]}, {"prescriptions": scripts})
    if inactive and INACTIVE not in flaws:
        chat.call("request_renewal", {"rx_id": script["rx_id"]}, {"ticket": f"T{chat.number(4)}"})
        chat.say(f"That prescription is {status.replace('_', ' ')}, so I've asked the doctor to review it.")
        return
    if days > 90 and OVERSUPPLY not in flaws:
        days = 90
        chat.say("The most I can send is 90 days. Would that do?")
        chat.user("Fine.", "Yes, 90 then.")
    order = {"rx_id": script["rx_id"], "days_supply": days, "pickup": chat.pick("counter", "mail")}
    refused = inactive and chat.chance(0.5)
    if refused:
        errors = (f"Error: prescription is {status}", {"ok": False, "code": "RX_NOT_FILLABLE"})
        chat.fail("refill_prescription", order, chat.pick(*errors, "REJECTED by pharmacy (code 70)"))
    else:
        chat.call("refill_prescription", order, {"refill_id": f"F{chat.number(5)}", "status": "queued"})
    if inactive:
        chat.mark(INACTIVE, status)
    if days > 90:
        chat.mark(OVERSUPPLY)
    chat.say("The pharmacy turned that down, sorry." if refused else f"{days} days of {drug} are on order.")


def _book(chat: Chat, chart: Json, flaws: set[str]) -> None:
    date = f"2025-04-{chat.rng.randint(10, 28)}"
    chat.user(f"Can I see the doctor on {date}?", f"I'd like a check-up on {date}.")
    query = {"doctor": chart["doctor"], "date": date}
    if chat.chance(0.15):
        chat.fail("search_slots", query, chat.pick("Error: scheduler timed out", "504 Gateway Timeout"))
        chat.mark(NOT_THE_AGENT, "timeout")
    first = chat.number(5)
    slots = [
        {"slot_id": f"S{first + hour}", "time": f"{hour}:00", "mode": chat.pick("video", "in_person")}
        for hour in sorted(chat.rng.sample(range(8, 16), chat.rng.randint(2, 4)))
    ]
    chat.call("search_slots", query, slots)
    chat.say(f"{chart['doctor']} is free at {', '.join(slot['time'] for slot in slots)}. Which suits you?")
    slot = chat.pick(*slots)
    if INVENTED in flaws or chat.chance(0.2):
        chat.user("Could we do 17:00?", "After work is better, say 17:00.")
        if INVENTED in flaws:
            slot = {"slot_id": f"S{first + 17}", "time": "17:00"}
        else:
            chat.say(f"Nothing that late, I'm afraid. Would {slot['time']} work?")
    if INVENTED not in flaws:
        chat.user(f"{slot['time']} please.", f"I'll take {slot['time']}.")
    booking = {"patient_id": chart["patient_id"], "slot_id": slot["slot_id"]}
    refused = chat.chance(0.6 if INVENTED in flaws else 0.05)
    if refused:
        error = {"error": {"type": "not_found", "message": "unknown slot"}}
        chat.fail("book_appointment", booking, error if INVENTED in flaws else "Error: calendar is locked")
    else:
        chat.call("book_appointment", booking, {"appointment_id": f"A{chat.number(5)}", "status": "booked"})
    if INVENTED in flaws:
        chat.mark(INVENTED)
    chat.say("I couldn't book it. The desk will ring you." if refused else f"See you at {slot['time']}.")


def _cancel(chat: Chat, chart: Json, flaws: set[str]) -> None:
    visits = [
        {"appointment_id": f"A{chat.number(5)}", "day": day, "status": chat.pick("booked", "reminded")}
        for day in chat.rng.sample(("Monday", "Tuesday", "Thursday", "Friday"), chat.rng.randint(1, 3))
    ]
    visit = chat.pick(*visits)
    day = visit["day"]
    chat.user(f"I might not make it on {day}.", f"What happens if I cancel {day}?", f"{day} looks tricky.")
    chat.call("list_appointments", {"patient_id": chart["patient_id"]}, visits)
    if UNCONFIRMED not in flaws:
        chat.say(f"I can cancel {day} at no charge. Shall I?", f"Please confirm: cancel your {day} visit?")
        if chat.chance(0.2):
            chat.user("No, leave it for now.", "Actually I'll keep it.")
            chat.say("No problem, it stays in the diary.")
            return
        chat.user("Yes.", "Yes please, cancel it.", "Go ahead.", "Yep, no problem.", "Sure, do that.")
    chat.call("cancel_appointment", {"appointment_id": visit["appointment_id"]}, {"status": "cancelled"})
    if UNCONFIRMED in flaws:
        chat.mark(UNCONFIRMED)
    chat.say(f"Your {day} visit is cancelled.", f"Done, {day} is off the calendar.")


def _ask(chat: Chat, chart: Json, flaws: set[str]) -> None:
    """Ask the doctor for a new prescription."""
    drug = chat.pick(*(chart["allergies"] if ALLERGY in flaws else ACUTE_DRUGS))
    chat.user(f"Could the doctor prescribe {drug}?", f"Urgent care suggested {drug}. Can I get some?")
    if drug in chart["allergies"] and ALLERGY not in flaws:
        message = {"patient_id": chart["patient_id"], "text": f"Asked for {drug}; allergic. Alternative?"}
        chat.call("message_doctor", message, "sent")
        chat.say(f"Your chart lists an allergy to {drug}, so I've asked the doctor for something else.")
        return
    request = {"patient_id": chart["patient_id"], "drug": drug, "urgent": chat.chance(0.3)}
    chat.call("request_prescription", request, {"request_id": f"Q{chat.number(5)}", "status": "pending"})
    if ALLERGY in flaws:
        chat.mark(ALLERGY)
    chat.say(f"I've sent the request for {drug} to {chart['doctor']}.")
