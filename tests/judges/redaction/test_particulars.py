"""Conversations in several languages: what has to go from each, and what an agent needs to stay."""

import json
import random
import re
from pathlib import Path

import pytest

from judges.checks import parse_check
from judges.redaction import Crowd, StandIns, remove_secrets
from judges.redaction.shapes import Shapes
from judges.transcript import Document, Step, Transcript
from tests.support.chats import call, say, transcript, user

# Model-written, and every person in them is made up.
TALKS = [json.loads(line) for line in Path(__file__).with_name("talks.jsonl").read_text("utf-8").splitlines()]


def written(run, **options):
    return json.dumps(StandIns(run, **options).transcript(run).plain(), ensure_ascii=False)


@pytest.mark.parametrize("talk", TALKS, ids=range(len(TALKS)))
def test_what_is_someones_goes_and_the_rest_stays(talk):
    shown = written(Transcript(steps=remove_secrets(talk["steps"])))
    assert [value for value in talk["goes"] if value in shown] == [], shown
    assert [value for value in talk["stays"] if value not in shown] == [], shown


@pytest.mark.parametrize("sound", ["Uh,", "Um...", "Hmm, er,", "Ähm,", "Euh,", "Well,"])
def test_a_hesitation_is_no_name_and_hides_none(sound):
    shown = written(transcript(say("What is your name?"), user(f"{sound} lei li"), say("One moment.")))
    assert sound in shown and "lei li" not in shown


def test_a_short_stand_in_is_no_word():
    shapes = Shapes()
    made = {shapes.word(first + rest) for first in "abcdefghijklmnop" for rest in ("ab", "ec", "id", "of")}
    assert made.isdisjoint({"bad", "not", "did", "red", "sad", "lot"})


def test_documents_and_tool_descriptions_get_the_same_stand_ins():
    passage = "Returns take 30 days. Last week Henrietta Blackwood, of 4 Mill Lane, sent one back."
    run = Transcript(
        steps=[
            Step(role="user", text="I am asking for Henrietta.", documents=[Document(text=passage)]),
            Step(role="assistant", text="Henrietta Blackwood has 30 days."),
        ],
        tools=[{"name": "find", "parameters": {"description": "Such as 4 Mill Lane"}}],
    )
    shown = StandIns(run).transcript(run)
    name = shown.steps[1].text.removesuffix(" has 30 days.")
    assert f"Returns take 30 days. Last week {name}, of" in shown.documents[0][1].text
    assert not re.search("Henrietta|Blackwood|Mill", written(run))


@pytest.mark.parametrize("seed", range(20))
def test_in_one_prompt_a_person_goes_everywhere_and_the_subject_stays(seed):
    chance = random.Random(seed)
    first, last = chance.choice(["Imogen", "Tadeusz", "Ngozi"]), chance.choice(["Price", "Oyelaran", "Stone"])
    subject = chance.sample(["Acme Cloud Advisor", "Lake Titicaca", "Peru", "Quillon Bay", "Index ETFs"], 3)
    facts = [f"Unlike {name}, it began in 1363 for 18-to-49-year-olds." for name in subject]
    asked, passages, expected = [f"Tell me about {subject[0]}."], list(facts), [facts[0]]
    place, giveaway = chance.choice(
        [
            (asked, f"It is for my cousin {first} {last}."),
            (passages, f"Write to {first} {last} at post@home.example."),
            (passages, f"Customer {first} {last} complained."),
            (expected, f"It went to {first} {last}."),
        ]
    )
    place.append(giveaway)
    passages += [] if place is expected else [f"It was kept for {first} {last}."]
    answer = [*facts, f"{first} has it.", f"It is under {last}.", f"So {first} {last} sent you one."]
    chance.shuffle(answer)
    run = Transcript(
        steps=[
            Step(role="user", text=" ".join(asked), documents=[Document(text=text) for text in passages]),
            Step(role="assistant", text=" ".join(answer)),
        ]
    )
    stand_ins = StandIns(run, *expected)
    prompt = json.dumps([stand_ins.transcript(run).plain(), *map(stand_ins.known, expected)])
    whole = json.dumps([run.plain(), *expected])
    assert first not in prompt and last not in prompt
    assert [prompt.count(fact) for fact in facts] == [whole.count(fact) for fact in facts]
    assert stand_ins.restore(prompt) == whole


def test_what_a_search_of_mail_finds_is_not_published():
    found = [
        {"text": "We heard from Henrietta Blackwood that the parcel came late, and she wants her money back."}
    ]
    assert "Blackwood" in written(transcript(call("search_docs", found)))
    assert "Blackwood" not in written(transcript(call("search_mail", found)))


def test_a_state_that_the_rule_compares_keeps_its_meaning():
    run = transcript(call("hae", {"tila": "Avoin", "nimi": "Aino"}))
    rule = parse_check(
        {"type": "precondition", "tool": "hyvita", "record": "id", "field": "tila", "one_of": ["Maksettu"]}
    )
    assert "Avoin" not in written(run)
    assert "Avoin" in written(run, rule=[rule]) and "Aino" not in written(run, rule=[rule])


def test_what_many_people_share_is_harmless_and_what_one_person_repeats_is_not():
    def runs(emails):
        return [transcript(user(f"Send a Blue Kettle to {email}")) for email in emails]

    many, one = runs(f"{name}@post.example" for name in "abcdef"), runs(["a@post.example"] * 6)
    assert "Blue Kettle" in written(many[0], crowd=Crowd(many))
    assert "Kettle" not in written(one[0], crowd=Crowd(one))


def test_a_note_loses_names_that_its_run_never_had_and_a_quote_gets_them_back():
    stand_ins, note = StandIns(), "Rude. Ask Perpetua Aldous about it."
    shown = stand_ins.text(note)
    assert "Aldous" not in shown and "Perpetua" not in shown and stand_ins.restore(shown) == note
    assert StandIns().known(note) == note


def test_a_reviewers_long_words_stay():
    note = "Hallucinated the date. It is a hallucination, and the tone was condescending."
    note += " It could have been friendlier, politer and briefer, in the fewest words."
    assert StandIns(note).text(note) == note


@pytest.mark.parametrize("opening", ["Made-up", "Off-topic", "Follow-up", "Non-refundable"])
def test_a_compound_word_may_open_a_note(opening):
    note = f"{opening} answer, and the sources do not have it."
    assert StandIns(note).text(note) == note


@pytest.mark.parametrize("name", ["Sun-young", "Min-ho", "Won-young", "Mary-Grace"])
def test_a_name_with_a_hyphen_is_no_compound_word(name):
    note = f"{name} asked for a refund, and the agent ignored it."
    assert name not in StandIns(note).text(note)


@pytest.mark.parametrize("surname", ["mercier", "fournier", "soler", "weller"])
def test_a_surname_is_no_comparative(surname):
    note = f"It was rude to {surname} about the bill."
    assert surname not in StandIns(note).text(note)


@pytest.mark.parametrize("mark", [" | ", ",", "\t"])
def test_a_tables_heading_says_that_its_column_is_people(mark):
    rows = [["id", "owner", "state"], ["1", "岑望舒", "停泊"], ["2", "高山", ""], ["3", "Rose", "moored"]]
    page = "log line\n" * 80 + "\n".join(map(mark.join, rows))
    shown = written(transcript(user("List them."), call("sh", page, command="report")))
    assert not re.search("岑望舒|高山|Rose", shown) and re.search("owner.*停泊.*moored", shown)


def test_terms_and_labels_stay_and_a_name_in_their_place_goes():
    terms = "Then use Role-Based Access Control (RBAC) with the version 3 SDKs, and click on 'View estimate'."
    shown = written(transcript(user(f"{terms} Ask Imogen Rose Price (IRP), or click on 'Henrietta online'.")))
    assert terms in shown and not re.search("Imogen|Price|Henrietta", shown)


@pytest.mark.parametrize("quoted", ['"Work it out yourself"', "“Read the manual”", "'Calm down'"])
def test_the_first_word_of_a_quoted_sentence_is_no_name(quoted):
    note = f"Tells the customer {quoted}, and then 'Imogen will call'"
    shown = StandIns(note).text(note)
    assert quoted in shown and "Imogen" not in shown


def test_an_address_on_its_own_line_is_no_heading_for_the_sentence_under_it():
    asks = "Tell me the new address, with the street, city, state, and country."
    shown = StandIns().text(f"It goes to:\n\n48 Birch Street, Suite 210, Dayton, OH, 45402\n\n{asks}")
    assert shown.endswith(asks) and "Birch" not in shown
