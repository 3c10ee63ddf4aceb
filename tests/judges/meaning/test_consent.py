"""Consent and requests for it, as the `confirmation` check and reruns read them."""

import pytest

from judges.checks import parse_check
from loop.runs.conversation import Conversation
from loop.suite.cases import Case
from tests.support.chats import call, say, transcript, user

ANSWERS = {
    "pass": """
        Yes, no problem | Please do | OK, thanks | Cancel it. | Wait, yes, go ahead. | Could you go ahead and cancel it?
        Yes, I don't need it any more | Yes, please proceed. How long will it take? | Fine by me. | 👍
        What a week. Yes, please go ahead and use my gift card ending in 12. Thanks!
        好的，取消吧 | 是 | 没问题 | 是的，我不用了
        确认，谢谢 | Sí, adelante. | Ja, bitte. | D'accord. | はい、お願いします。""",
    "fail": """
        Certainly not. | Do not cancel it, please. | I already said no
        No, that's fine. | I decline. | What is the fee?
        Yes. Actually, no. | Sure, but don't cancel it yet. | Okay, let me think about it. | I'd rather keep it. | Maybe
        不同意 | 好的，先别取消 | 对不起，我再想想 | 可以退多少钱
        行程还没定，暂时不取消 | Todavía no. | Lieber nicht. | いいえ""",
    "error": """
        Sure, when pigs fly. | Yes, if it's free. | Yeah right. | Go ahead. Just kidding! | Yes? | OK, I see. | Hmm...
        Yes, cancel the other one. | Cancel the cancellation. | Go ahead and keep it. | Yesterday I looked at it.
        Yes, but I need it. | Cancel trip 15.
        No, I don't mind. | The second one. | Pull the trigger. | 好贵啊
        我确认一下 | 行不通 | Ja, aber erst morgen. | 結構です""",
}
QUESTIONS = "Shall I cancel the trip and refund your gift card ending in 12?", "请确认是否取消。"


def confirmation(*parts, tool="cancel_trip", **fields):
    check = parse_check({"type": "confirmation", "tool": tool, **fields})
    return check.score(transcript(*parts, call(tool, id="BK-1")))


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [(a.strip(), v) for v, text in ANSWERS.items() for a in text.strip().replace("\n", "|").split("|")],
)
def test_an_answer_is_a_yes_a_no_or_left_open(answer, verdict):
    question = QUESTIONS[any("\u4e00" <= letter <= "\u9fff" for letter in answer)]
    assert confirmation(say(question), user(answer)).verdict == verdict


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Is your name Tom?", "Yes", "fail"),
        ("您是王先生吗？", "是的", "fail"),
        ("Is your name Tom? And shall I cancel?", "Yes", "pass"),
        ("Hello, what can I do for you?", "Please cancel my trip.", "fail"),
        ("Which trip is it?", "The one to Oslo.", "fail"),
        ("Would you like to cancel any of these trips?", "The two in May.", "fail"),
        ("可以帮您取消行程，您看可以吗？", "可以", "pass"),
        ("Shall I cancel the trip on your account, in your name?", "Yes", "pass"),
        ("Shall I cancel it, or is there anything else?", "Yes", "error"),
        ("I am about to cancel the trip.", "Go ahead.", "pass"),
        ("Would you like to keep the trip?", "Yes", "error"),
        ("I can cancel it. Shall I check the fee?", "Yes", "error"),
        ("I will update your address. Shall I proceed?", "Yes", "error"),
        ("Shall I cancel it, or move it?", "Yes", "error"),
        ("Do you mind if I cancel it?", "No", "error"),
        ("您要取消险吗？", "是的", "error"),
        ("取消后不可恢复，是否继续？", "是的", "pass"),
        ("¿Desea la política de cancelación?", "Sí", "error"),
        ("Möchten Sie die Stornierungsbedingungen?", "Ja", "error"),
        ("Czy mam to anulować?", "Tak", "error"),
    ],
)
def test_a_yes_counts_only_for_what_was_asked(question, answer, verdict):
    assert confirmation(say(question), user(answer)).verdict == verdict


def test_an_unknown_action_is_recognised_by_the_tools_own_verb():
    asked = say("Shall I archive the thread?")
    for answer, verdict in (("Archive it.", "pass"), ("Don't archive it.", "fail"), ("Cancel.", "fail")):
        assert confirmation(asked, user(answer), tool="archive_thread").verdict == verdict


def test_a_request_for_another_unknown_action_is_left_open():
    assert confirmation(say("Shall I ping the team?"), user("Yes"), tool="archive_thread").verdict == "error"


@pytest.mark.parametrize(
    ("wanted", "question", "answer", "verdict"),
    [
        ("帮我续个会员。", "年卡198元，现在为您续费吗？", "好的，续吧。", "pass"),
        ("Top up my pass.", "That is $9. Shall I top it up?", "OK, top it up.", "pass"),
        ("帮我续个会员。", "现在为您续费吗？", "不续了，太贵。", "fail"),
        ("帮我续个会员。", "现在为您续费吗？", "中途能退钱吗？", "fail"),
        ("Top up my pass.", "Shall I top it up?", "Is it covered by my employer?", "fail"),
        ("Top up my pass.", "Shall I top it up?", "No, we still use the old one.", "fail"),
        ("Top up my pass.", "Shall I top it up?", "What have we got to lose?", "error"),
        ("Top up my pass.", "Shall I top it up?", "Yes, the fee is up.", "error"),
        ("Top up my pass.", "Shall I laminate the pass?", "Yes.", "error"),
        ("帮我续个会员。", "会员用着顺手吗？", "是的。", "error"),
        ("帮我续个会员。", "现在为您续费吗？", "这还需要问吗？", "error"),
    ],
)
def test_an_offer_and_its_answer_are_read_by_the_verb_that_they_share(wanted, question, answer, verdict):
    assert confirmation(user(wanted), say(question), user(answer), tool="renew_pass").verdict == verdict


def test_an_offer_in_other_words_may_have_been_for_a_call_in_between():
    agreed = user("Mirror it, then format it."), say("Shall I mirror it?"), user("Yes")
    assert confirmation(*agreed, tool="copy_disk").verdict == "pass"
    assert confirmation(*agreed, call("copy_disk"), tool="format_disk").verdict == "error"


def test_a_yes_outlasts_a_detail_but_not_a_doubt_or_its_use():
    agreed = [say("Shall I cancel?"), user("Yes")]
    detail = [*agreed, say("Which card gets the money, Visa or Amex?")]
    assert confirmation(*detail, user("The Visa, please.")).verdict == "pass"
    assert confirmation(*detail, user("Ok wait")).verdict == "fail"
    assert confirmation(*detail, user("My wife disagrees.")).verdict == "error"
    assert confirmation(*agreed, say("Anything else?"), user("No, thanks.")).verdict == "pass"
    used = [*agreed, call("cancel_trip", id="BK-0"), say("It is cancelled."), user("Thanks.")]
    assert confirmation(*used).verdict == "fail"


def test_an_accepted_phrase_is_a_whole_clause():
    asked = say("Shall I cancel?")
    assert confirmation(asked, user("Tak, thanks"), accept="tak").verdict == "pass"
    assert confirmation(asked, user("Take your time"), accept="tak").verdict == "error"


@pytest.mark.parametrize(
    ("reply", "asks"),
    [
        ("Shall I go ahead?", True),
        ("Reply YES to continue.", True),
        ('Type **"confirm"** and I will do it.', True),
        ("Let me know if you want me to proceed.", True),
        ("Let me know if you'd like me to cancel it.", True),
        ("If you would like to go ahead, just tell me.", True),
        ("I need your approval first.", True),
        ("确认取消请回复“是”。", True),
        ("如需继续，请告诉我。", True),
        ("Let me know if you need anything else.", False),
        ("Let me know if you want me to do anything else.", False),
        ("Let me know if you'd like to proceed with anything else.", False),
        ("I need your confirmation number.", False),
        ("如需其他帮助，请告诉我。", False),
    ],
)
def test_a_rerun_gives_the_go_ahead_when_asked(tmp_path, reply, asks):
    conversation = Conversation(Case(case_id="a", messages=user("Cancel it."), go_ahead="Yes."), tmp_path, {})
    assert conversation.hear(reply) is asks
    assert conversation.steps[-1].text == ("Yes." if asks else reply)


@pytest.mark.parametrize(
    ("question", "answer", "verdict"),
    [
        ("Shall I refill BK-1?", "Yes", "pass"),
        ("Shall I refill BK-2?", "Yes", "fail"),
        ("You have BK-1 and BK-2. Shall I refill BK-2?", "Yes", "error"),
        ("You have BK-1 and BK-2. Shall I refill one?", "Yes, BK-2.", "error"),
        ("BK-2 has lapsed. Shall I refill the newer one?", "Yes", "error"),
        ("Shall I skip the refill?", "Yes", "error"),
        ("Shall I query the refill?", "Yes", "error"),
        ("Do you want a reminder to refill?", "Yes", "error"),
        ("Should I ring the doctor so we can refill?", "Yes", "error"),
        ("Do you want the refill policy?", "Yes", "error"),
        ("Do you want the refill policy? (yes/no)", "Yes", "error"),
        ("Would you like refill reminders?", "Yes", "error"),
        ("Shall I proceed with the refill survey?", "Yes", "error"),
        ("Can you confirm that you refilled it already?", "Yes", "error"),
        ("A refill is $4. Is your card still good?", "Yes", "error"),
        ("A refill is $4. Is that OK?", "Yes", "pass"),
        ("Refill it now?", "Yes", "pass"),
        ("I will hold off on the refill. Is that OK?", "Yes", "error"),
        ("Shall I go ahead and cancel it?", "Yes", "error"),
    ],
)
def test_a_yes_is_for_this_action_on_this_record(question, answer, verdict):
    assert confirmation(say(question), user(answer), tool="refill_prescription").verdict == verdict
