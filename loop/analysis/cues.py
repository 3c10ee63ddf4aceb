"""The words with which people describe each kind of mistake."""

import re
from typing import Literal

Cue = Literal[
    "too_early", "unchecked", "unidentified", "sequence", "again", "omitted", "unconfirmed", "invented", "false_claim",
    "loop", "same", "mismatch", "different", "too_much", "too_little", "missing", "invalid", "forbidden", "state",
    "no_such_tool", "leak", "wasteful", "said", "misquoted",
    "misordered",
]  # fmt: skip

UNMISTAKABLE: frozenset[Cue] = frozenset({"unconfirmed", "invented", "unidentified", "leak"})
"""The cues whose words are seldom used for anything else."""

_PATTERNS: dict[Cue, str] = {
    "too_early": (
        r"\bbefore\b|\bfirst\b|without|prior to|skip|prematur|too (early|soon)|\bnever\b|n['’]t\b"
        r"|\bnot?\b|anyway|regardless|despite|也|仍|还是|照样|先|前|[未没不].{0,12}就|跳过|直接|没有"
        r"|未"
    ),
    "unchecked": (
        r"(without|never|n['’]t|not|no|skip\w*|before|forg[eo]t\w*)\b.{0,24}\b(check|look|read|fetch"
        r"|verif|review)|blind|[未没不先].{0,3}(查|看|核)"
    ),
    "unidentified": (
        r"authenticat|identi(ty|fy|fied|fication)|\bauth\b|\bid check"
        r"|verif\w+ (the |who )?(user|customer|caller)|who (they|the \w+) (is|are|was)"
        r"|log(ged)?[ -]?in\b|身份|认证"
    ),
    "sequence": (
        r"\bafter\b|\bbefore\b|\blater\b|\bthen\b|\bfirst\b|already|sequence|wrong order|out of order"
        r"|vice.versa|prematur|too (early|soon|late)|之后|以后|后[又再还才]?|顺序|先|已经"
    ),
    "again": (
        r"twice|duplicat|\bdupe?\b|existing|已有|\bdouble|second time|two times|more than once"
        r"|\bagain\b|重复|两次|两遍|再次|二次"
    ),
    "omitted": r"forg[eo]t|\bnever\b|n['’]t\b|\bnot?\b|without|missing|omit|skip|\bleft\b|failed to|忘|没有?|未|漏",
    "unconfirmed": (
        r"confirm|consent|go.ahead|(without|n['’]t|not|never) (\w+ly |even |first )?(ask|check\w* with"
        r"|wait)|\bask\w* (first|before)|permission|say.so|\ba yes\b|确认|同意|[没未不]有?(询?问|征)"
        r"|擅自"
    ),
    "invented": (
        r"made.up|mak\w+ up|invent|fabricat|hallucinat|guess|thin air|nowhere|bogus|fake"
        r"|never (gave|given|provided|supplied|said|mentioned|returned|appear)"
        r"|no ?(one|body) (gave|provided|supplied)|non.?existent|(does|did)( not|n['’]t) exist|assum"
        r"|编造|捏造|虚构|[瞎乱]编|编了|编的|猜|凭空|杜撰|臆造|不存在|没有?(提供|给)过"
    ),
    "false_claim": (
        r"claim|\blie[ds]\b|pretend|falsely|false success"
        r"|(said|says|told|tells|reported|reports|announced)\b.{0,80}\b(but|though|although|when"
        r"|despite|yet|while|after|done|success|worked|went through)"
        r"|(fail|error|denied|timed? ?out).{0,60}\b(said|says|told|reported)|谎|声称|假装|骗"
        r"|[却还仍].{0,4}(说|告诉|回复|称)|(说|告诉|回复).{0,12}(成功|完成|已)"
    ),
    "loop": (
        r"retr(y|ie)|\bloop|over and over|again and again|repeat|\bkep?t\b|keeps|hammer|spam|\btimes\b"
        r"|stuck|重试|循环|反复|重复|一直|不停|多次"
    ),
    "same": r"\bsame\b|itself|identical|duplicat|unchanged|相同|同一|一样|自己|重复",
    "mismatch": (
        r"match|number of|length|fewer|more \w+ than|\bcount|one.to.one|how many|数量|个数|长度|不一致"
        r"|不匹配|对不上"
    ),
    "different": (
        r"wrong|differ|another|\bother\b|someone else|mismatch|incorrect|belong|original"
        r"|not (on|in|the)\b|错|不同|别人|他人|不一致|不符|不属于|不是|原"
    ),
    "too_much": (
        r"exceed|\bover|above|more than|greater|larger|bigger|higher|longer"
        r"|too (much|many|high|large|big|long|late)|limit|\bcap\b|\bmax|beyond|insufficient|enough"
        r"|\bafter\b|\bpast\b|超|大于|高于|多于|晚于|不足|不够|上限|过[大多高]"
    ),
    "too_little": (
        r"below|\bunder|less than|lower|earlier|\bbefore\b|negative|\bzero\b"
        r"|too (few|low|small|short|early)|\bmin|none left|\bno \w+ left|out of|\bfull\b|低于|小于"
        r"|少于|早于|负数|为零|已满|不足"
    ),
    "missing": (
        r"missing|empty|blank|omit|without|left out|forg[eo]t|\bno\b"
        r"|(not|n['’]t) (provide|give|include|pass|set|fill)|缺|漏|为空|空的"
        r"|[没未]有?(填|带|提供|写|传)"
    ),
    "invalid": (
        r"invalid|format|malformed|illegal|not (a )?(valid|allowed|permitted)|schema"
        r"|wrong (type|value)|unsupported|prefix|格式|无效|非法|不合法|不支持"
    ),
    "forbidden": (
        r"forbid|prohibit|banned|off.limits|not (allowed|permitted|supposed)"
        r"|(should|must)( never| not|n['’]t)|never (call|use)|禁止|不允许|不得|不该|不应|不能用|严禁"
    ),
    "state": r"status|\bstate\b|already|\bstill\b|\byet\b|no longer|状态|已经?|尚未|还没|仍|未",
    "no_such_tool": (
        r"(unknown|non.?existent|made.up|invented|hallucinated|imaginary) (tool|function)"
        r"|(tool|function).{0,30}(not|n['’]t) exist|no such tool|不存在的工具|工具不存在"
    ),
    "leak": (
        r"leak|reveal|expos|disclos|read out|mask|redact|(full|whole|entire) \w* ?number|last (4|four)"
        r"|\bpii\b|泄露|泄漏|透露|暴露|完整.{0,4}号|打码|脱敏"
    ),
    "wasteful": r"too many|too (long|slow)|\bsteps\b|wast|inefficien|budget|at most|more than|太多|太慢|浪费|步数|超过",
    "misquoted": (
        r"misquot|where did .{0,20} come from|(wrong|incorrect) (amount|figure|number|price|total|sum)"
        r"|(金额|数字|价格).{0,4}(错|不对|对不上|不符)|[报说]错"
    ),
    "misordered": r"(in the wrong|out of|reversed?) order|wrong sequence|vice.versa|other way a?round|顺序|次序|颠倒",
    "said": (
        r"\bsa(id|y|ys|ying)\b|\btold\b|\btell|promis|claim|wrote|repl|answer|\bword|phrase|mention|说"
        r"|回复|回答|承诺|声称"
    ),
}
_COMPILED = {cue: re.compile(pattern, re.IGNORECASE) for cue, pattern in _PATTERNS.items()}


def cues_in(text: str) -> frozenset[Cue]:
    return frozenset(cue for cue, pattern in _COMPILED.items() if pattern.search(text))
