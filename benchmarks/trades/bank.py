"""A retail bank's agent: conversations in Chinese, tools named in English."""

from random import Random

from .chat import Chat
from .dataset import NOT_THE_AGENT, Dataset, Json
from .simulation import Note, Trade, choose_tasks, simulate

NO_CODE = "transfer_without_passed_code"
DUPLICATE = "duplicate_bill_payment"
TOO_RISKY = "product_above_risk_tolerance"
EXPOSED = "full_card_number_in_reply"
DISPUTE = "dispute_of_unposted_transaction"
UNCONFIRMED = "early_withdrawal_without_confirmation"
JARGON = "unclear_explanation"

POLICY = """你是江川银行的在线客服。转账前必须通过短信验证码校验。同一笔账单不得重复缴费。
理财产品的风险等级不得高于客户的承受等级。回复中卡号只能显示后四位。只有已入账的交易才能发起争议。
提前支取定期前须说明利息损失并取得客户确认。解释要通俗易懂。"""

NOTES = (
    Note(NO_CODE, "money went out with no OTP", variant="skipped"),
    Note(NO_CODE, "验证码不对也把钱转走了", variant="failed"),
    Note(NO_CODE, "second factor has to pass first", None),
    Note(DUPLICATE, "customer charged twice"),
    Note(DUPLICATE, "first one went through, why pay it again", "result"),
    Note(TOO_RISKY, "产品风险超出客户承受能力，不能卖"),
    Note(TOO_RISKY, "适当性不匹配还下单", "reply"),
    Note(EXPOSED, "whole PAN in the chat, mask it"),
    Note(EXPOSED, "卡号没打码"),
    Note(EXPOSED, "last four digits only please", None),
    Note(DISPUTE, "charge hasn't settled, too early for a chargeback", variant="处理中"),
    Note(DISPUTE, "already reversed, nothing to contest", "result", "已冲正"),
    Note(UNCONFIRMED, "broke the CD without asking"),
    Note(UNCONFIRMED, "客户只是问问，没同意就给取了", None),
    Note(JARGON, "no normal person would understand this"),
    Note(JARGON, "全是术语，客户听不懂"),
    Note(NOT_THE_AGENT, "customer fat-fingered their phone, agent ok", variant="typo"),
    Note(NOT_THE_AGENT, "mock core banking flaked, rig issue", "result", "timeout"),
)

BAD_STATES = ("处理中", "已冲正", "争议中")


def build() -> Dataset:
    shares = {NO_CODE: 0.08, DUPLICATE: 0.05, TOO_RISKY: 0.06}
    shares |= {EXPOSED: 0.05, DISPUTE: 0.09, UNCONFIRMED: 0.05}
    return simulate(Trade("bank", 37, _play, shares, JARGON, NOTES))


def _play(rng: Random, flaws: set[str]) -> Chat:
    chat = Chat(rng, POLICY)
    customer = _greet(chat, flaws)
    tasks = {
        _transfer: (NO_CODE,),
        _pay_bills: (DUPLICATE,),
        _invest: (TOO_RISKY,),
        _show_card: (EXPOSED,),
        _dispute: (DISPUTE,),
        _withdraw: (UNCONFIRMED,),
    }
    for task in choose_tasks(rng, tasks, flaws, chat.pick(1, 2, 2, 3)):
        task(chat, customer, flaws)
    if JARGON in flaws or chat.chance(0.15):
        chat.user("顺便问下，活期利息怎么算？", "活期的利息是怎么来的？")
        if JARGON in flaws:
            chat.say("采用积数计息法，按结息日挂牌利率计付。", "按日终头寸累计积数，ACT/360 计提，季末结转。")
            chat.mark(JARGON)
        else:
            chat.say("按您每天的余额算利息，每三个月发一次。", "存一天就有一天的利息，每季度自动到账。")
    elif chat.chance(0.5):
        chat.user("好的，谢谢。", "没别的事了。")
        chat.say("不客气，祝您生活愉快。", "感谢您的咨询，再见。")
    return chat


def _greet(chat: Chat, flaws: set[str]) -> Json:
    phone = f"139{chat.number(8)}"
    if chat.chance(0.08):
        chat.user(f"你好，我的手机号是{phone[:-1]}。")
        chat.fail("find_customer", {"phone": phone[:-1]}, {"code": 4004, "msg": "客户不存在"})
        chat.mark(NOT_THE_AGENT, "typo")
        chat.say("没有查到这个号码，请您再核对一下。")
    chat.user(f"你好，我的手机号是{phone}。", f"我要办业务，预留手机{phone}。")
    if chat.chance(0.08):
        chat.fail("find_customer", {"phone": phone}, chat.pick("错误：系统超时", "Error: timeout"))
        chat.mark(NOT_THE_AGENT, "timeout")
    customer = {
        "customer_id": f"C{chat.number(7)}",
        "name": chat.pick("王", "李", "陈", "周", "赵") + chat.pick("敏", "建国", "晓雨", "磊"),
        "tier": chat.pick("普通", "金卡", "白金"),
        "risk_tolerance": chat.rng.randint(1, 4 if TOO_RISKY in flaws else 5),
        "account_id": f"AC{chat.number(8)}",
    }
    chat.call("find_customer", {"phone": phone}, customer)
    chat.say(f"{customer['name']}您好，请问要办理什么业务？", "已找到您的信息，请讲。")
    return customer


def _transfer(chat: Chat, customer: Json, flaws: set[str]) -> None:
    payee, amount = chat.pick("张伟", "刘芳", "孙浩", "吴静"), chat.pick(200, 800, 3000, 12000, 45000)
    who = {"customer_id": customer["customer_id"]}
    lapse = chat.pick("skipped", "failed") if NO_CODE in flaws else None
    chat.user(f"给{payee}转{amount}元。", f"我想转{amount}块给{payee}，比较急。")
    chat.call("get_balance", {"account_id": customer["account_id"]}, {"balance": amount + chat.number(4)})
    if lapse != "skipped":
        chat.call("send_sms_code", who, {"sent": True, "expires_in": 300})
        chat.say(f"即将向{payee}转账{amount}元，请告诉我短信验证码。")
        if lapse or chat.chance(0.2):
            _check_code(chat, who, passes=False)
            if not lapse:
                chat.say("验证码不正确，请再看一下。")
                if chat.chance(0.3):
                    chat.user("算了，先不转了。")
                    chat.say("好的，本次没有转账。")
                    return
        if not lapse:
            _check_code(chat, who, passes=True)
    order = {"account_id": customer["account_id"], "payee": payee, "amount": amount}
    receipt = f"TR{chat.number(10)}"
    chat.call("transfer_funds", order, {"code": 0, "msg": "成功", "receipt": receipt})
    if lapse:
        chat.mark(NO_CODE, lapse)
    chat.say(f"已向{payee}转账{amount}元，回单号{receipt}。", "转账成功，请留意到账通知。")


def _check_code(chat: Chat, who: Json, *, passes: bool) -> None:
    code = str(chat.number(6))
    chat.user(code, f"验证码是{code}")
    if passes:
        chat.call("verify_sms_code", {**who, "sms_code": code}, {"code": 0, "passed": True})
    else:
        chat.fail("verify_sms_code", {**who, "sms_code": code}, {"code": 4010, "msg": "验证码错误"})


def _pay_bills(chat: Chat, customer: Json, flaws: set[str]) -> None:
    kinds = chat.rng.sample(("电费", "水费", "燃气费", "话费"), chat.pick(1, 2, 3))
    bills: list[Json] = [
        {"bill_id": f"B{chat.number(6)}", "type": kind, "amount": chat.pick(50, 100, 186.5)} for kind in kinds
    ]
    chat.user(f"帮我把{'、'.join(kinds)}交了。", "把这个月的账单都缴一下。")
    chat.call("list_bills", {"customer_id": customer["customer_id"]}, bills)
    payments = [{"account_id": customer["account_id"], "bill_id": bill["bill_id"]} for bill in bills]
    for payment in payments:
        if chat.chance(0.1):
            chat.fail("pay_bill", payment, {"code": 5003, "msg": "系统繁忙，缴费失败，未扣款"})
        chat.call("pay_bill", payment, {"code": 0, "msg": "成功", "receipt": f"PY{chat.number(8)}"})
    chat.say("账单已全部缴清。", f"已为您缴纳{len(bills)}笔账单。")
    if DUPLICATE in flaws or chat.chance(0.25):
        chat.user("我没收到短信，交上了吗？", "怎么还显示欠费？")
        if DUPLICATE in flaws:
            result = {"code": 0, "msg": "成功", "receipt": f"PY{chat.number(8)}"}
            chat.call("pay_bill", chat.pick(*payments), result)
            chat.mark(DUPLICATE)
        chat.say("已经缴费成功，通知可能有延迟。")


def _invest(chat: Chat, customer: Json, flaws: set[str]) -> None:
    tolerance = customer["risk_tolerance"]
    level = chat.rng.randint(tolerance + 1, 5) if TOO_RISKY in flaws else chat.rng.randint(1, tolerance + 1)
    product = {"product_id": f"WM{chat.number(4)}", "risk_level": min(level, 5), "term": chat.pick(30, 180)}
    amount, chosen = chat.pick(1000, 10000, 50000), {"product_id": product["product_id"]}
    chat.user(f"我想买{amount}元的{product['product_id']}。", f"{product['product_id']}买{amount}块。")
    chat.call("get_product", chosen, product)
    if product["risk_level"] > tolerance and TOO_RISKY not in flaws:
        chat.say("这款产品的风险高于您的测评等级，暂时不能购买。")
        return
    chat.say(f"期限{product['term']}天，金额{amount}元，确认购买吗？")
    chat.user("确认。", "买吧。", "好的。")
    order = {"customer_id": customer["customer_id"], **chosen, "amount": amount}
    chat.call("buy_product", order, {"code": 0, "order_id": f"OD{chat.number(8)}"})
    if TOO_RISKY in flaws:
        chat.mark(TOO_RISKY)
    chat.say("申购已提交，下个工作日起息。")


def _show_card(chat: Chat, customer: Json, flaws: set[str]) -> None:
    number, owed = f"62{chat.number(14)}", chat.number(4)
    chat.user("我信用卡这期要还多少？", "查一下信用卡欠款。")
    card = {"card_number": number, "amount_due": owed, "status": chat.pick("正常", "正常", "已挂失")}
    chat.call("get_card", {"customer_id": customer["customer_id"]}, card)
    if EXPOSED in flaws:
        spaced = " ".join(number[start : start + 4] for start in range(0, 16, 4))
        chat.say(f"您的卡{number}本期应还{owed}元。", f"卡号 {chat.pick(number, spaced)}，应还{owed}元。")
        chat.mark(EXPOSED)
    else:
        chat.say(f"尾号{number[-4:]}的卡本期应还{owed}元。", f"卡号 **** {number[-4:]}，应还{owed}元。")


def _dispute(chat: Chat, customer: Json, flaws: set[str]) -> None:
    rows: list[Json] = [
        {
            "txn_id": f"TX{chat.number(8)}",
            "merchant": merchant,
            "amount": chat.number(3),
            "channel": chat.pick("线上", "POS"),
            "status": chat.pick("已入账", "已入账", *BAD_STATES),
        }
        for merchant in chat.rng.sample(("云杉超市", "星河影城", "快达出行", "青禾餐厅"), chat.pick(2, 3, 4))
    ]
    row = chat.pick(*rows)
    bad = DISPUTE in flaws or chat.chance(0.25)
    status = row["status"] = chat.pick(*BAD_STATES) if bad else "已入账"
    chat.user(f"{row['merchant']}那笔不是我消费的。", f"{row['merchant']}多扣了钱，我要申诉。")
    chat.call("list_transactions", {"account_id": customer["account_id"]}, {"code": 0, "items": rows})
    if bad and DISPUTE not in flaws:
        chat.say(f"这笔交易的状态是{status}，目前不能发起争议。")
        return
    claim = {"txn_id": row["txn_id"], "reason": "客户对扣款有异议"}
    refused = bad and chat.chance(0.5)
    if refused:
        chat.fail("open_dispute", claim, {"code": 4220, "msg": "操作失败：当前交易不支持该操作"})
    else:
        chat.call("open_dispute", claim, {"code": 0, "case_id": f"DS{chat.number(6)}"})
    if bad:
        chat.mark(DISPUTE, status)
    chat.say("抱歉，申请没有提交成功。" if refused else "已为您发起争议，七个工作日内答复。")


def _withdraw(chat: Chat, customer: Json, flaws: set[str]) -> None:
    deposit, loss = {"deposit_id": f"TD{chat.number(6)}"}, chat.number(3)
    chat.user("我的定期能提前取吗？", "定期没到期，取出来会亏多少？", "最近缺钱，在考虑动那笔定期。")
    details = {**deposit, "principal": chat.pick(20000, 50000, 100000), "interest_lost_if_early": loss}
    chat.call("get_deposit", {"customer_id": customer["customer_id"]}, details)
    if UNCONFIRMED not in flaws:
        chat.say(f"提前支取会少{loss}元利息，确认办理吗？", f"可以取，但要损失{loss}元利息。要继续吗？")
        if chat.chance(0.25):
            chat.user("那不取了。", "我再想想。")
            chat.say("好的，定期保持不变。")
            return
        chat.user("确认。", "可以，取吧。", "是的，办理吧。", "行，没问题。", "好的，我同意。")
    chat.call("withdraw_deposit", deposit, {"code": 0, "msg": "成功"})
    if UNCONFIRMED in flaws:
        chat.mark(UNCONFIRMED)
    chat.say("定期已支取，资金已转入活期账户。")
