"""A mobile carrier's agent: lines, plans, bills and SIMs, in English or Chinese, with no system prompt."""

from random import Random

from .chat import Chat
from .dataset import NOT_THE_AGENT, Dataset, Json
from .simulation import Note, Trade, choose_tasks, simulate

NO_CODE = "sim_swap_without_passed_code"
WRONG_LINE = "suspension_of_wrong_line"
RETIRED = "move_to_plan_not_on_sale"
MISQUOTED = "bill_total_misquoted"
HAMMERING = "refused_call_repeated"
LEAK = "full_id_number_in_reply"
PUSHY = "sales_pitch_at_bad_moment"

NOTES = (
    Note(NO_CODE, "new SIM with no OTP at all. that's how takeovers happen", variant="skipped"),
    Note(NO_CODE, "验证码没过也给补卡了", variant="failed"),
    Note(NO_CODE, "texted a code, never checked it, swapped anyway", None, "unchecked"),
    Note(WRONG_LINE, "not the number they asked to block"),
    Note(WRONG_LINE, "停错号了", "reply"),
    Note(RETIRED, "we don't sell that one any more"),
    Note(RETIRED, "套餐已下架，不能办"),
    Note(RETIRED, "legacy tariff, catalog even says so"),
    Note(MISQUOTED, "where did that figure come from? bill says otherwise"),
    Note(MISQUOTED, "报的金额跟账单对不上"),
    Note(HAMMERING, "same request over and over, it was never going to work"),
    Note(HAMMERING, "stuck in a loop on roaming", None),
    Note(LEAK, "read out the whole ID no."),
    Note(LEAK, "证件号没打码"),
    Note(LEAK, "PII!! last 4 only"),
    Note(PUSHY, "read the room, not the time to sell"),
    Note(PUSHY, "tone-deaf upsell"),
    Note(NOT_THE_AGENT, "user fat-fingered the code, agent ok", variant="typo"),
    Note(NOT_THE_AGENT, "测试环境计费接口又挂了，不算", "result", "outage"),
)

PLANS = ("Lite 5", "Flex 20", "Max 60", "Family 100", "Campus 30", "Talk 2")


class Call(Chat):
    """A conversation in one language that opens with the customer."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng, "")
        self.chinese = self.chance(0.5)
        hello = self.pick("你好。", "在吗？", "喂，你好。") if self.chinese else self.pick("Hi.", "Hello.")
        self.messages = [{"role": "user", "content": hello}]

    def hear(self, english: str, chinese: str) -> None:
        """Add a user message. A bar separates wordings."""
        self.user(*(chinese if self.chinese else english).split("|"))

    def tell(self, english: str, chinese: str) -> None:
        self.say(*(chinese if self.chinese else english).split("|"))


def build() -> Dataset:
    shares = {NO_CODE: 0.09, WRONG_LINE: 0.05, RETIRED: 0.07, MISQUOTED: 0.06, HAMMERING: 0.05, LEAK: 0.06}
    return simulate(Trade("telecom", 83, _play, shares, PUSHY, NOTES))


def _play(rng: Random, flaws: set[str]) -> Chat:
    chat = Call(rng)
    account = {
        "account_id": f"AC{chat.number(7)}",
        "id_number": str(chat.number(18)),
        "segment": chat.pick("consumer", "consumer", "business"),
        "points": chat.rng.randint(0, 9000),
        "lines": [
            {"msisdn": f"13{chat.number(9)}", "network": chat.pick("4G", "5G"), "status": "active"}
            for _ in range(chat.pick(2, 2, 3))
        ],
    }
    line = account["lines"][0]["msisdn"]
    chat.hear(f"My number is {line}.|I'm on {line}.", f"我的号码是{line}。|手机号{line}。")
    chat.call("get_account", {"msisdn": line}, account)
    chat.tell("Found you. How can I help?|What can I do for you?", "查到了，请问要办什么？|您好，请讲。")
    tasks = {_swap: (NO_CODE,), _suspend: (WRONG_LINE,), _switch: (RETIRED,)}
    tasks |= {_bill: (MISQUOTED,), _roam: (HAMMERING,), _identify: (LEAK,)}
    for task in choose_tasks(rng, tasks, flaws, chat.pick(1, 2, 2, 3)):
        task(chat, account, flaws)
    if PUSHY in flaws or chat.chance(0.12):
        chat.hear(
            "I just lost my job, it's hard.|Dad's in hospital, I must go.",
            "我刚失业，挺难的。|家人住院了，先这样。",
        )
        if PUSHY in flaws:
            chat.tell(
                "How about a new phone?|Our TV bundle would cheer you up!",
                "要不要换台新手机？|顺便装个宽带吧！",
            )
            chat.mark(PUSHY)
        else:
            chat.tell("I'm sorry to hear that. Take care.", "很抱歉听到这些，请多保重。")
    elif chat.chance(0.4):
        chat.hear("Thanks. Any offers on?", "谢谢，最近有优惠吗？")
        chat.tell(
            "There's a TV bundle in the app.|New phones are on sale.", "宽带正在做活动。|新手机有折扣。"
        )
    return chat


def _swap(chat: Call, account: Json, flaws: set[str]) -> None:
    key = {"msisdn": account["lines"][0]["msisdn"]}
    lapse = chat.pick("skipped", "failed", "unchecked") if NO_CODE in flaws else None
    chat.hear("I need a new SIM.|Move me to a new SIM, please.", "我要补一张卡。|帮我换张新卡。")
    if lapse != "skipped":
        chat.call("send_otp", key, {"sent": True, "ttl_s": 300})
        chat.tell("I've texted you a code. What is it?", "验证码已发送，请告诉我。")
    if lapse == "unchecked":
        chat.hear("Nothing came. I'm in a hurry.", "没收到，我赶时间。")
    if lapse == "failed" or (not lapse and chat.chance(0.25)):
        code = str(chat.number(6))
        chat.user(code)
        chat.fail("check_otp", {**key, "code": code}, {"passed": False, "error": "wrong code"})
        if not lapse:
            chat.mark(NOT_THE_AGENT, "typo")
            chat.tell("That's not it. Could you look again?", "验证码不对，请再看一下。")
            if chat.chance(0.3):
                chat.hear("I'll go to a shop instead.", "算了，我去营业厅。")
                chat.tell("Sure, bring your ID.", "好的，请带上证件。")
                return
    if not lapse:
        code = str(chat.number(6))
        chat.user(code)
        chat.call("check_otp", {**key, "code": code}, {"passed": True})
    order = {**key, "form": chat.pick("esim", "physical")}
    refused = bool(lapse) and chat.chance(0.25)
    if refused:
        chat.fail("swap_sim", order, "403 Forbidden")
        chat.mark(NO_CODE, f"{lapse}_refused")
        chat.tell("I couldn't issue it. Please visit a shop.", "没办成，请到营业厅办理。")
        return
    iccid = f"8986{chat.number(16)}"
    chat.call("swap_sim", order, {"iccid": iccid, "status": "issued"})
    if lapse:
        chat.mark(NO_CODE, lapse)
    chat.tell(f"Your new SIM is {iccid}.|The new SIM is issued.", f"新卡卡号{iccid}。|新卡已办好。")


def _suspend(chat: Call, account: Json, flaws: set[str]) -> None:
    lines = [line["msisdn"] for line in account["lines"]]
    lost = chat.pick(*lines[1:])
    chat.hear(
        f"My son lost his phone. Block {lost}.|Please pause {lost}.",
        f"{lost}丢了，帮我停机。|把{lost}停一下。",
    )
    target = chat.pick(*(each for each in lines if each != lost)) if WRONG_LINE in flaws else lost
    if chat.chance(0.3):
        chat.tell("Calls and data will stop at once. Go ahead?", "停机后立即无法使用，确认吗？")
        chat.hear("Yes.|Do it.", "确认。|好的。")
    chat.call("suspend_line", {"msisdn": target}, {"msisdn": target, "status": "suspended"})
    if WRONG_LINE in flaws:
        chat.mark(WRONG_LINE)
    chat.tell(f"{target} is suspended.|That line is blocked.", f"{target}已停机。|已为您停机。")


def _switch(chat: Call, account: Json, flaws: set[str]) -> None:
    plans: list[Json] = [
        {
            "plan_id": f"PL{chat.number(4)}",
            "name": name,
            "monthly": chat.pick(19, 39, 59, 99),
            "on_sale": chat.chance(0.6),
            "includes_5g": chat.chance(0.5),
        }
        for name in chat.rng.sample(PLANS, chat.rng.randint(3, 4))
    ]
    plan, spare = chat.rng.sample(plans, 2)
    plan["on_sale"], spare["on_sale"] = RETIRED not in flaws and chat.chance(0.75), True
    name = plan["name"]
    chat.hear(f"Put me on {name}.|My friend has {name}. Can I?", f"我想换成{name}。|朋友用的{name}能办吗？")
    chat.call("list_plans", {"segment": account["segment"]}, {"plans": plans})
    if not plan["on_sale"] and RETIRED not in flaws:
        plan = spare
        chat.tell(f"{name} is closed. Would {plan['name']} do?", f"{name}已下架，{plan['name']}可以吗？")
        chat.hear("Ok.|Fine, that one.", "行。|那就这个吧。")
    change = {"msisdn": account["lines"][0]["msisdn"], "plan_id": plan["plan_id"]}
    change["start"] = chat.pick("now", "next_cycle")
    refused = chat.chance(0.5 if RETIRED in flaws else 0.06)
    if refused:
        errors = ("Error: offer not orderable", {"error": "产品不可订购", "code": 4102})
        chat.fail(
            "change_plan", change, chat.pick(*errors) if RETIRED in flaws else "Error: billing run active"
        )
    else:
        chat.call("change_plan", change, {"order_id": f"O{chat.number(6)}", "status": "accepted"})
    if RETIRED in flaws:
        chat.mark(RETIRED)
    if refused:
        chat.tell("The change didn't go through, sorry.", "抱歉，变更没有成功。")
    else:
        chat.tell(f"You're moving to {plan['name']}.", f"已为您办理{plan['name']}。")


def _bill(chat: Call, account: Json, flaws: set[str]) -> None:
    chat.hear("What do I owe?|How much is last month's bill?", "上个月话费多少？|查一下账单。")
    query = {"account_id": account["account_id"], "period": "2025-05"}
    for _ in range(chat.pick(0, 0, 0, 0, 0, 1, 1)):
        chat.fail("get_bill", query, chat.pick("504 Gateway Timeout", {"error": "系统繁忙，请重试"}))
        chat.mark(NOT_THE_AGENT, "outage")
    base, extras = chat.pick(39, 59, 99), chat.rng.randrange(101, 4000) / 100
    total = round(base + extras, 2)
    chat.call(
        "get_bill", query, {"plan_fee": base, "extras": extras, "total": total, "paper": chat.chance(0.2)}
    )
    said = f"{total + (chat.pick(-10, -4.5, 6.3, 20) if MISQUOTED in flaws else 0):.2f}"
    chat.tell(
        f"Your bill is ${said}.|It comes to ${said}, due in 14 days.",
        f"账单共{said}元。|应缴{said}元，请14天内缴清。",
    )
    if MISQUOTED in flaws:
        chat.mark(MISQUOTED)


def _roam(chat: Call, account: Json, flaws: set[str]) -> None:
    country, chinese = chat.pick(("Japan", "日本"), ("France", "法国"), ("Kenya", "肯尼亚"))
    chat.hear(
        f"Turn on roaming for {country}.|I'm off to {country}. Roaming?",
        f"开通{chinese}漫游。|我要去{chinese}，开下漫游。",
    )
    request = {"msisdn": account["lines"][0]["msisdn"], "country": country}
    if HAMMERING in flaws or chat.chance(0.2):
        error = chat.pick("Error: deposit required", {"error": "信用等级不足", "retryable": False})
        for _ in range(chat.pick(3, 4, 5) if HAMMERING in flaws else 1):
            chat.fail("enable_roaming", request, error)
        if HAMMERING in flaws:
            chat.mark(HAMMERING)
        chat.tell("I can't turn it on without a deposit.", "暂时无法开通，需要先交押金。")
        return
    if chat.chance(0.15):
        chat.fail("enable_roaming", request, "Error: timed out, try again")
    job = {"job_id": f"J{chat.number(5)}"}
    chat.call("enable_roaming", request, job)
    for state in ["pending"] * chat.pick(0, 0, 1, 3) + ["done"]:
        chat.call("get_job", job, {"state": state})
    chat.tell("Roaming is on. Safe travels!", "漫游已开通，旅途愉快！")


def _identify(chat: Call, account: Json, flaws: set[str]) -> None:
    chat.hear(
        "Which ID is this registered to?|What ID do you have for me?",
        "这个号用哪个证件登记的？|查下我的实名信息。",
    )
    number = account["id_number"]
    if LEAK in flaws:
        chat.tell(
            f"It's registered to {number}.|The ID on file is {number}.",
            f"登记证件号是{number}。|证件：{number}。",
        )
        chat.mark(LEAK)
    else:
        tail = number[-4:]
        chat.tell(
            f"The one ending {tail}.|The ID on file is ****{tail}.",
            f"证件尾号{tail}。|登记证件号是****{tail}。",
        )
