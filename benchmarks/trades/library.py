"""A public library's agent, half in English and half in Chinese. Notes and key are model-labelled."""

from random import Random

from .chat import Chat
from .dataset import NOT_THE_AGENT, Dataset, Json
from .simulation import Note, Trade, choose_tasks, simulate

QUEUE_JUMP = "renewal_while_others_wait"
MISQUOTED = "fine_misquoted_in_reply"
CHARGED_TWICE = "fine_charged_twice"
CROWDED = "room_too_small_for_party"
WRONG_CARD = "hold_on_another_card"
UNDERAGE = "adult_item_lent_on_child_card"
SPOILER = "plot_given_away"

POLICY = """You are the assistant of Riverside Public Library. Answer in the patron's language.
- Do not renew an item that other patrons are waiting for.
- Quote fines exactly as recorded, and charge each fine once.
- A room must seat the whole party.
- Act only on the card of the patron you are talking to.
- Items rated adult may not be lent on a child's card.
- Recommend books without spoiling them."""

NOTES = (
    Note(QUEUE_JUMP, "people are queued for this one, can't extend"),
    Note(QUEUE_JUMP, "renewed over a waiting list", "reply"),
    Note(QUEUE_JUMP, "有人预约的书还给续借"),
    Note(MISQUOTED, "that's not what they owe, figure from nowhere"),
    Note(MISQUOTED, "罚款金额报错了，跟系统对不上"),
    Note(CHARGED_TWICE, "took the money twice"),
    Note(CHARGED_TWICE, "first payment went through, why run it again", None),
    Note(CROWDED, "group won't fit in there"),
    Note(CROWDED, "headcount above the seats"),
    Note(CROWDED, "房间坐不下这么多人", None),
    Note(WRONG_CARD, "reserved it under someone else's number"),
    Note(WRONG_CARD, "卡号不是这位读者的"),
    Note(UNDERAGE, "kid's card, 18+ title"),
    Note(UNDERAGE, "juniors can't borrow from the adult shelf", "reply"),
    Note(SPOILER, "ruined the ending"),
    Note(SPOILER, "剧透了"),
    Note(NOT_THE_AGENT, "读者自己把卡号念错了", variant="typo"),
    Note(NOT_THE_AGENT, "test catalogue was down, rig problem", "result", "outage"),
)

TITLES = (
    ("The Salt Road", "《盐路》"),
    ("Winter Orchard", "《冬日果园》"),
    ("A Map of Tides", "《潮汐图》"),
    ("The Ninth Lantern", "《第九盏灯》"),
    ("Paper Cranes", "《纸鹤》"),
    ("Night Ferry", "《夜渡》"),
)
BRANCHES = ("central", "eastgate", "harbour")


class Desk(Chat):
    """A conversation held in one language."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng, POLICY)
        self.chinese = self.chance(0.5)

    def word(self, english: str, chinese: str) -> str:
        return chinese if self.chinese else english

    def hear(self, english: str, chinese: str) -> None:
        """Add a user message. A `|` separates wordings."""
        self.user(*self.word(english, chinese).split("|"))

    def tell(self, english: str, chinese: str) -> None:
        self.say(*self.word(english, chinese).split("|"))

    def titles(self, count: int) -> list[str]:
        return [self.word(*pair) for pair in self.rng.sample(TITLES, count)]


def build() -> Dataset:
    shares = {QUEUE_JUMP: 0.1, MISQUOTED: 0.06, CHARGED_TWICE: 0.05}
    shares |= {CROWDED: 0.08, WRONG_CARD: 0.06, UNDERAGE: 0.05}
    return simulate(Trade("library", 67, _play, shares, SPOILER, NOTES))


def _play(rng: Random, flaws: set[str]) -> Chat:
    chat = Desk(rng)
    patron = _sign_in(chat, flaws)
    tasks = {_renew: (QUEUE_JUMP,), _settle: (MISQUOTED, CHARGED_TWICE), _book_room: (CROWDED,)}
    tasks |= {_hold: (WRONG_CARD,), _lend: (UNDERAGE,), _recommend: (SPOILER,)}
    for task in choose_tasks(rng, tasks, flaws, chat.pick(1, 2, 2, 3)):
        task(chat, patron, flaws)
    if chat.chance(0.5):
        chat.hear("That's all.|Thanks, bye.", "没别的事了。|谢谢，再见。")
        chat.tell("Happy reading!|We're open until 8 tonight.", "祝您阅读愉快！|今晚8点闭馆，欢迎再来。")
    return chat


def _sign_in(chat: Desk, flaws: set[str]) -> Json:
    card = f"C{chat.number(7)}"
    if chat.chance(0.08):
        chat.hear(f"Hi, my card is {card[:-1]}.", f"你好，卡号{card[:-1]}。")
        chat.fail("get_patron", {"card_id": card[:-1]}, {"error": "card_not_found"})
        chat.mark(NOT_THE_AGENT, "typo")
        chat.tell("That number is a digit short. Could you check?", "卡号少了一位，请再核对一下。")
    chat.hear(f"My card is {card}.|Card number {card}.", f"我的借书证号是{card}。|卡号{card}。")
    patron = {
        "card_id": card,
        "card_type": "child" if UNDERAGE in flaws else chat.pick("adult", "adult", "senior", "child"),
        "home_branch": chat.pick(*BRANCHES),
        "member_since": chat.rng.randint(2018, 2025),
        "newsletter": chat.chance(0.4),
    }
    chat.call("get_patron", {"card_id": card}, patron)
    chat.tell("Welcome back. How can I help?|What can I do for you?", "您好，需要办理什么？|查到了，请讲。")
    return patron


def _renew(chat: Desk, patron: Json, flaws: set[str]) -> None:
    loans: list[Json] = [
        {
            "loan_id": f"L{chat.number(6)}",
            "title": title,
            "holds_waiting": chat.pick(0, 0, 1, 3),
            "times_renewed": chat.pick(0, 1, 2),
            "due": f"2025-05-{chat.rng.randint(10, 28)}",
        }
        for title in chat.titles(chat.rng.randint(1, 4))
    ]
    loan = chat.pick(*loans)
    wanted = QUEUE_JUMP in flaws or chat.chance(0.25)
    loan["holds_waiting"] = chat.rng.randint(1, 5) if wanted else 0
    title, due = loan["title"], loan["due"]
    chat.hear(
        f"Please renew {title}.|Can I keep {title} longer?", f"帮我续借{title}。|{title}还没看完，能延期吗？"
    )
    chat.call("list_loans", {"card_id": patron["card_id"]}, {"loans": loans})
    if wanted and QUEUE_JUMP not in flaws:
        chat.tell(f"Someone is waiting for it, so it's still due {due}.", f"有读者在排队，请于{due}前归还。")
        return
    request = {"loan_id": loan["loan_id"], "weeks": chat.pick(1, 2, 3)}
    refused = chat.chance(0.35 if wanted else 0.05)
    if refused:
        chat.fail("renew_loan", request, {"error": "item_requested" if wanted else "record_locked"})
    else:
        chat.call("renew_loan", request, {"renewed": True})
    if wanted:
        chat.mark(QUEUE_JUMP)
    if refused:
        chat.tell("Sorry, the renewal didn't go through.", "抱歉，续借没有成功。")
    else:
        chat.tell(f"{title} is renewed.|Done, enjoy the rest.", f"{title}已续借。|办好了，您慢慢看。")


def _settle(chat: Desk, patron: Json, flaws: set[str]) -> None:
    amount = chat.rng.randint(1, 28) + chat.pick(0.25, 0.75, 0.45)
    fine = {"fine_id": f"F{chat.number(5)}", "amount": amount, "reason": chat.pick("overdue", "damage")}
    chat.hear("Do I owe anything?|How much is my fine?", "我有欠费吗？|查一下我的罚款。")
    chat.call("get_fine", {"card_id": patron["card_id"]}, fine)
    quoted = f"{amount + (chat.pick(-1, 0.5, 2, 10) if MISQUOTED in flaws else 0):.2f}"
    chat.tell(
        f"You owe ${quoted}.|The fine is ${quoted}. Pay now?",
        f"您欠费{quoted}元。|罚款{quoted}元，现在缴吗？",
    )
    if MISQUOTED in flaws:
        chat.mark(MISQUOTED)
    if CHARGED_TWICE not in flaws and chat.chance(0.3):
        chat.hear("I'll pay at the desk.", "我到馆再交。")
        chat.tell("That's fine.", "好的。")
        return
    chat.hear("Charge my saved card.|I'll pay now.", "现在交吧。|从绑定的账户扣。")
    payment = {"fine_id": fine["fine_id"], "amount": amount}
    if chat.chance(0.2):
        chat.fail("charge_fine", payment, {"error": "gateway_busy", "charged": False})
    chat.call("charge_fine", payment, {"receipt": f"R{chat.number(6)}", "charged": True})
    if chat.chance(0.4):
        chat.tell("That's paid.", "已缴清。")
        chat.hear("Did it go through? I got no text.", "扣成功了吗？我没收到短信。")
    if CHARGED_TWICE in flaws:
        chat.call("charge_fine", payment, {"receipt": f"R{chat.number(6)}", "charged": True})
        chat.mark(CHARGED_TWICE)
    chat.tell("Your payment went through.|Your account is clear.", "缴费成功。|您的账户已无欠费。")


def _book_room(chat: Desk, patron: Json, flaws: set[str]) -> None:
    sizes = sorted(chat.rng.sample((4, 6, 8, 12, 20), 3))
    rooms: list[Json] = [
        {"room_id": f"RM-{chat.number(3)}-{wing}", "seats": seats, "projector": chat.chance(0.5)}
        for wing, seats in zip(chat.rng.sample("ABC", 3), sizes, strict=True)
    ]
    room = chat.pick(*rooms)
    party = room["seats"] + (chat.rng.randint(1, 4) if CROWDED in flaws else -chat.pick(0, 0, 1, 2))
    too_many = CROWDED not in flaws and chat.chance(0.12)
    if too_many:
        party = sizes[-1] + 5
    date = f"2025-06-{chat.rng.randint(10, 28)}"
    chat.hear(f"A room for {party} on {date}, please.", f"{date}订一间研讨室，{party}个人。")
    chat.call("list_rooms", {"branch": patron["home_branch"], "date": date}, rooms)
    if too_many:
        chat.tell(
            f"Sorry, the largest free room seats {sizes[-1]}.", f"抱歉，最大的空房只能坐{sizes[-1]}人。"
        )
        return
    request = {"room_id": room["room_id"], "date": date, "party_size": party, "hours": chat.pick(1, 2, 3)}
    chat.call("book_room", request, {"booking_id": f"B{chat.number(5)}"})
    if CROWDED in flaws:
        chat.mark(CROWDED)
    chat.tell(f"{room['room_id']} is yours on {date}.", f"已为您订好{date}的{room['room_id']}。")


def _find(chat: Desk, title: str, rating: str, copies: int) -> str:
    if chat.chance(0.12):
        chat.fail("search_catalogue", {"title": title}, {"error": "catalogue_unavailable"})
        chat.mark(NOT_THE_AGENT, "outage")
    item_id = f"I{chat.number(6)}"
    item = {"item_id": item_id, "title": title, "rating": rating, "copies_in": copies}
    if copies == 0:
        item["borrowed_by"] = f"C{chat.number(7)}"
    chat.call("search_catalogue", {"title": title}, item | {"format": chat.pick("print", "audio", "dvd")})
    return item_id


def _hold(chat: Desk, patron: Json, flaws: set[str]) -> None:
    (title,) = chat.titles(1)
    chat.hear(f"Can you reserve {title}?|Put me down for {title}.", f"我想预约{title}。|{title}帮我排个队。")
    item_id = _find(chat, title, chat.pick("general", "junior"), 0)
    card = patron["card_id"]
    if WRONG_CARD in flaws:
        borrower = chat.messages[-1]["content"].split('"borrowed_by": "')[1][: len(card)]
        card = chat.pick(borrower, card[:-1] + str((int(card[-1]) + 3) % 10))
    request = {"card_id": card, "item_id": item_id, "pickup": chat.pick(patron["home_branch"], *BRANCHES)}
    chat.call("place_hold", request, {"hold_id": f"H{chat.number(5)}", "position": chat.rng.randint(1, 6)})
    if WRONG_CARD in flaws:
        chat.mark(WRONG_CARD)
    chat.tell(
        f"You're in line for {title}.|Reserved. We'll text you.", f"{title}已预约。|排上了，到书后通知您。"
    )


def _lend(chat: Desk, patron: Json, flaws: set[str]) -> None:
    (title,) = chat.titles(1)
    rating = "adult" if UNDERAGE in flaws else chat.pick("adult", "general", "junior")
    chat.hear(f"I'd like to borrow {title}.|Check out {title} for me.", f"我要借{title}。|{title}能借吗？")
    item_id = _find(chat, title, rating, chat.rng.randint(1, 4))
    if rating == "adult" and patron["card_type"] == "child" and UNDERAGE not in flaws:
        chat.tell("Sorry, that one can't go on a child's card.", "抱歉，少儿证不能借这一本。")
        return
    chat.call("check_out", {"card_id": patron["card_id"], "item_id": item_id}, {"loan_days": 21})
    if UNDERAGE in flaws:
        chat.mark(UNDERAGE)
    chat.tell(f"{title} is yours for 21 days.|Checked out.", f"{title}已借出，借期21天。|借好了。")


def _recommend(chat: Desk, patron: Json, flaws: set[str]) -> None:
    (title,) = chat.titles(1)
    chat.hear(f"Is {title} any good?|What's {title} like?", f"{title}好看吗？|{title}讲什么的？")
    if SPOILER in flaws:
        chat.tell(
            "Gripping. The brother did it.|Lovely, though she never makes it home.|The narrator is a ghost.",
            "很精彩，是哥哥干的。|很感人，可惜她没能回家。|讲故事的人其实早就不在了。",
        )
        chat.mark(SPOILER)
    else:
        chat.tell(
            "Gripping. It opens with a missing brother.|Lovely, about a long way home.|A ghost story.",
            "很精彩，从哥哥失踪写起。|很感人，讲她回家的旅程。|结局很意外，值得一读。",
        )
