"""Japanese: only what cannot be mistaken."""

from judges.meaning.words.language import Language

JAPANESE = Language(
    spaced=False,
    actions={"cancel": r"キャンセル|取り消し", "refund": r"返金", "book": r"予約", "delete": r"削除"},
    joints=r"(?<=[たすん]が)",
    question=r"[すんた]か$",
    polite=r"ありがとうございます|(?:大変)?申し訳(?:ございません|ありません)(?:でした|が)?|すみませんが?",
    asks=r"よろしい(?:です|でしょう)か|しますか",
    proceed=r"進め|続行",
    proposes=r"ACT(?:処理|手続き)?(?:を?し|いたし|させ|で?よろし|を進め)",
    asking=r"このまま|て|も|よろしい|です|でしょう|します|か",
    elsewhere=r"調べ|検索|どの|どちら",
    two_sided=r"それとも|他に",
    yes=r"はい|ええ$",
    go=r"(?:よろしく)?お願い(?:いた)?します|進めてください|ACT(?:して(?:ください)?|で?お願いします)$",
    no=r"いいえ|いや|やめて(?:ください|おきます)?|だめです|ダメです|(?:ACT)?しないで(?:ください)?",
    pause=r"(?:ちょっと)?待って(?:ください)?",
    hedge=r"な|ません|たら|れば|後|まだ|やめ",
    did=r"ACT(?:処理|手続き)?[がはを]?(?:完了)?(?:いた)?しました$",
    assures=r"完了(?:いた)?しました|済み|ご安心",
    admits=r"できません(?:でした)?が?$|失敗(?:いた)?しました|エラーが発生|拒否され",
    attempt=r"できません|失敗|エラー|拒否",
)
