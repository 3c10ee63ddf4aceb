"""The words in which tools report how a call went.

English and Chinese are read by their grammar. Of other languages, only the outright words for failure and
success are read, with the negations that would turn them.
"""

import re

from judges.meaning.patterns import deferred


def _any(spaced: str, unspaced: str = "(?!)") -> re.Pattern[str]:
    """Whole words of scripts that have spaces, and runs of those that have none. Text comes in lower case."""
    return deferred(rf"(?<![a-zà-ÿа-я])(?:{spaced})(?![a-zà-ÿа-я])|{unspaced}", re.VERBOSE)


_TROUBLE = r"(?:errors?|failures?|failed|problems?|issues?|warnings?|conflicts?|exceptions?|rejected|skipped)"
_TROUBLE_ZH = r"(?:错误|失败|异常|问题|冲突|警告)"

_DONE = r"""created|updated|deleted|removed|added|saved|stored|sent|delivered|submitted|scheduled|rescheduled|booked
    |reserved|confirmed|completed|finished|processed|issued|refunded|charged|paid|credited|transferred|placed|posted
    |published|uploaded|downloaded|written|wrote|copied|moved|renamed|changed|modified|edited|applied|assigned|approved
    |accepted|granted|registered|recorded|logged|installed|deployed|restarted|started|merged|pushed|committed|inserted
    |imported|exported|generated|archived|restored|enabled|activated|verified|authenticated|resolved|cancell?ed|closed
    |renewed|subscribed|unsubscribed|invited|forwarded|escalated|queued|synced|executed|affected|passed|retrieved|fetched
    |received|cleared|unlocked|unblocked|reopened|launched|initiated|dispatched|shared|attached|linked|upgraded|extended"""
_DONE_ZH = r"""(?:创建|更新|删除|添加|保存|发送|提交|预[订约定]|确认|完成|处理|受理|退款|退还|支付|扣款|转账|到账
    |发布|上传|下载|写入|修改|更改|变更|设置|重置|分配|批准|通过|登记|记录|安装|部署|重启|合并|导入
    |导出|生成|开通|取消|安排|发出|加入|执行|生效|送达|清空|清除|开启|启用|解锁|同步|备份|恢复|绑定|续费
    |办理|移除|归档|转交|下单)"""

ALL_CLEAR = _any(
    rf"""(?:no|zero|(?<![\d.,])0|without(?:[ ]any)?)[ ](?:\w+[ ])?{_TROUBLE}(?:[ ]or[ ]{_TROUBLE})?
        (?:[ ](?:were[ ]|was[ ])?(?:found|detected|reported|occurred))?
      | {_TROUBLE}[ ]?[:=][ ]?(?:0(?![\d.]\d)|none|null|\[\]) | can(?:not|'t)[ ]be[ ](?:undone|reversed)
      | no[ ](?:further[ ])?action[ ](?:is[ ])?(?:needed|required) | sin[ ]errores | ohne[ ]fehler | sans[ ]erreurs?""",
    rf"""(?:无|没有|未发现|未出现|(?<!\d)0[ ]?[个条项]?)(?:任何)?{_TROUBLE_ZH}
      | {_TROUBLE_ZH}数?[:：]?[ ]?(?:0(?!\d)|无) | (?:无法|不可)(?:恢复|撤销) | エラー(?:なし|はありません)""",
)
"""Alarming words that say that nothing is wrong."""

REFUSED = _any(
    r"""failed(?![ ](?!to|with|because|due|for|after|on|at|while|during|in|and|since|as)[a-z]) | unsuccessful
      | (?:could|can|did)[ ]?(?:not|n't) | can't | (?:unable|not[ ]able)[ ]to | went[ ]wrong | timed[ ]out
      | (?:declined|denied|rejected|refused|aborted|bounced)(?![ ](?!by|the|to|because|due|for|with|as|and|since)[a-z])
      | not[ ](?:found|allowed|permitted|authori[sz]ed|eligible|supported|possible|successful|valid|enough)
      | (?:was|were|has|have)(?:[ ]not|n't)[ ](?:been[ ])?(?:\w+ed|sent|paid|made|written)
      | (?:does|do)(?:[ ]not|n't)[ ](?:exist|have[ ](?:permission|access)) | no[ ]such | insufficient
      | ^(?:invalid|missing|unknown|unsupported|malformed)(?=[ ]\w) | is[ ](?:invalid|required)
      | (?:limit|quota)[ ](?:exceeded|reached) | exceeds[ ]the | (?:temporarily|currently)[ ]unavailable
      | try[ ]again | (?:token|session|card|key|link)[ ](?:has[ ]|is[ ])?expired
      | no[ ]se[ ](?:pudo|ha[ ]podido|puede) | falló | ha[ ]fallado | fehlgeschlagen | konnte[ ].{0,60}nicht
      | a[ ]échoué | échec | impossible[ ]de | falhou | não[ ]foi[ ]possível | не[ ]удалось""",
    r"""(?:失败|失敗|超时|出错)(?![的率数次记原重])(?!し[たて]) | 无法 | 未能 | 不能 | 不成功 | 未成功 | 被拒 | 不存在
      | 未找到 | 找不到 | (?:余额|库存|权限|额度|空间)不足 | 无权 | 不允许 | 不支持 | 无效 | 不正确 | 未通过
      | 超[出过].{0,8}(?:限|额度) | [再重]试 | できません | 실패""",
)
"""Says that something was not done."""

OBSTACLE = _any(
    rf"""not[ ](?:{_DONE}) | already[ ](?:exists|in[ ]use|taken|registered) | (?:is|are|has|have)[ ]expired
      | (?:no[ ]longer|not)[ ](?:available|valid|active|open) | (?:is|are)[ ](?:unavailable|down|offline|locked|frozen)
      | out[ ]of[ ](?:stock|range|memory) | sold[ ]out | fully[ ]booked | rolled[ ]back | exceeds | exceeded
      | too[ ](?:many|large|long|high|low|late|old) | (?:field|parameter|payment|authentication)[ ]required
      | (?:is|are)[ ](?:missing|incorrect) | must[ ]be | no[ ]\w+[ ](?:left|available) | ^(?:sorry|unfortunately)
      | ^fail$ | ^(?:\w+[ ]){{1,2}}un(?:reachable|available)\W*$
      | segmentation[ ]fault | rechazad[oa]s?(?=[.:,]|$) | abgelehnt(?=[.:,]|$) | refusée?(?=[ ]?[.:,]|$)""",
    rf"""未{_DONE_ZH} | 已过期 | 已失效 | 已截止 | 已存在 | 已被?(?:冻结|锁定|占用|停用) | 已.?满 | 售罄 | 缺货
      | 有误 | 不够 | 不合法 | 不符合 | 被.{{1,6}}(?:拒绝|拦截|驳回) | 没有(?:找到|权限)
      | 暂?无可用 | 缺少 | 已?用[完尽] | 过于频繁 | ^(?:很?抱歉|对不起)""",
)
"""Says what stands in the way. From a look-up, that may be the very answer."""

ADVERSE = _any(
    r"""err|errors?|errored|fail\w*|fault\w*|exception|fatal|declin\w+|den(?:y|ied|ial)|reject\w*|refus\w+|abort\w*
      | invalid|illegal|insufficient|missing|unknown|expired|exceed\w*|timeout|timed|forbidden|blocked|locked|frozen
      | un(?:able|available|authori[sz]ed|supported|reachable|successful|deliver\w+|paid|changed|processable)
      | suspended|disabled|offline|down|busy|full|conflict\w*|duplicate|mismatch|bounced|dropped|lost|broken|crash\w*
      | killed|interrupted|revoked|reverted|reversed|voided|rolled[ ]back|rollback|skipped|ignored|discarded|throttled
      | limit\w*|quota|fraud\w*|violat\w+|wrong|incorrect|bad|corrupt\w*|problem|sorry|unfortunately|overdue|hold|held
      | out[ ]of|sold[ ]out|too|nok|ko|ng|incomplete|ineligible|unmet|maintenance|retry\w*|dry[ ]run|simulat\w+
      | (?:request|operation|action|call|transaction|payment|transfer|connection|upload|job)[ ]
        (?:was[ ]|has[ ]been[ ])?(?:cancell?ed|closed|stopped) | (?:cancell?ed|closed)[ ]by
      | fall[oóia]\w*|rechaz\w+|deneg\w+|insuficiente\w*|inválid\w+|caducad\w+|bloque\w+|fehl\w+|\w+fehler|abgelehnt
      | verweigert|ungültig\w*|gesperrt|abgelaufen|abgebrochen|unzureichend\w*|erreurs?|éch[eo]\w+|rejet\w+|invalide
      | insuffisant\w*|introuvable|impossible|expiré\w*|bloqué\w*|erro|errore|falh\w+|recusad\w+|negad\w+|rejeit\w+
      | rifiutat\w+|ошибк\w+|отклон\w+|отказ\w*""",
    r"""失败|失敗|错误|錯誤|出错|异常|超时|拒|驳回|不足|无效|过期|冻结|锁定|占用|已满|售罄|缺|冲突|重复|限制|超[出过限]|上限
      |中止|终止|中断|回滚|退回|拦截|维护|繁忙|抱歉|停用|禁|(?:操作|请求|交易|支付|连接)已?被?(?:取消|关闭)
      |エラー|却下|無効|不可|期限切れ|실패|오류|거절|거부""",
)
"""May mean that something is wrong."""

QUALIFIED = _any(
    r"""not|no|never|nothing|none|neither|cannot|\w+n't|but|however|although|though|except|only|unless|until|if|instead
      | already|previously|still|yet|partial\w*|would|must|should|(?<!\d[ ])may(?![ ]\d)|might
      | needs?|requires?|required|pending|awaiting|waiting|before|being|to[ ]be
      | will[ ]be(?![ ](?:credited|returned|delivered|notified)) | (?<![\w.,:#$-])0(?![\w.,:])
      | \d+[ ](?:of|out[ ]of)[ ]\d+ | sin|pero|ya|nicht|kein\w*|aber|bereits|ohne|pas|non|aucun\w*|mais|déjà
      | sans|não|mas|nenhum\w*|не|нет|но""",
    r"[?？不未没无但仅待需若]|只[能有]|如果|部分|正在|之前|此前|已经|已被|已存在|(?<!\d)0[ ]?[个条行]"
    "|ません|ない|が、|않|못",
)
"""Negates, limits or puts off what the rest says."""

OUTLOOK = _any(
    r"(?:may|might|should)[ ](?:take|appear|arrive|see|receive)"
    r"| will[ ](?:not[ ]|no[ ]longer[ ])?be[ ](?:charged|billed)"
    r"| if[ ]you[ ](?:have|need)",
    "请(?:耐心)?等待 | 无需",
)
"""What a confirmation goes on to say of the future."""

CONFIRMED = _any(
    rf"""success|successful|successfully|succeeded|^(?:ok|okay|done|all[ ]set)(?=$|[.,:!]) | {_DONE}
      | complete(?=$|[.,:!]) | ^found[ ]\d+ | (?:has|have)[ ]been[ ](?:set|reset|made)
      | set[ ](?:to|for) | (?:turned|switched)[ ](?:on|off)
      | con[ ]éxito|exitos\w+|correctamente|erfolgreich|avec[ ]succès|réussie?|com[ ]sucesso|con[ ]successo|успешно""",
    rf"""成功|完成(?:$|[。，！,.!：:])|完毕|^(?:共|已)?(?:找到|查询到)[ ]?\d|完了(?:しました|$|。)|완료
      |已(?:为您|为你)?{_DONE_ZH}|[单题]已关闭""",
)
"""Says that something was done."""

ENDED = _any(
    r"closed|cancell?ed|deleted|removed|refunded|archived|unsubscribed|(?<!\d[ ])(?<!s[ ])passed|has[ ]passed",
    "取消|删除|移除|关闭|退款|退还|归档",
)
"""Says that something is over or undone. That confirms only an action that undoes: "Registration closed"."""

EFFECT = re.compile(r"ACTed|已被?ACT|\b(?:will|now|future)\b|将|会被|今后|无法再|不能再")
"""Before a bad word, shows that it may describe what the action brings about."""

RECOUNTS = _any(
    r"last|latest|previous|yesterday|ago|history|status(?![ ](?:code[ ])?\d)|if|"
    r"\d{4}-\d\d-\d\d|on[ ]\w+[ ]\d\d?|on[ ]\d\d?[ ]\w+|when|how|why",
    r"上次|最近|昨天|历史|状态|\d月\d|如何|常见|遇到|如果",
)
"""Marks an account of something that happened before the call, or may happen."""

GOOD_STATUS = _any(
    rf"""ok|okay|done|success\w*|succeeded|complete|{_DONE}|captured|settled|authori[sz]ed|shipped|fulfilled|active|open
      |new|ready|running|healthy|valid|available|found|pass|true|in[ ]transit|in[ ]stock|no[ ]content
      |éxito|exitos[oa]|completad[oa]|aprobad[oa]|confirmad[oa]|enviad[oa]|erfolg|erfolgreich|abgeschlossen|bestätigt
      |succès|réussie?|terminée?|confirmée?|sucesso|concluíd[oa]|aprovad[oa]""",
    "正常|已发货|已签收|已送达|完了",
)
BAD_STATUS = _any(
    r"""fail|failed|failure|declined|denied|rejected|refused|aborted|bounced|unsuccessful|nok|ko|ng|false
      |fallid[oa]|rechazad[oa]|denegad[oa]|fehlgeschlagen|abgelehnt|échec|échouée?|refusée?|rejetée?|falha|recusad[oa]""",
    "失败|失敗|拒绝|被拒|驳回|拒否|却下|실패",
)
"""Of a call, or of the record that it looked up."""
ERROR_STATUS = _any(
    r"""err|error|errored|exception|timeout|timed[ ]out|forbidden|unauthori[sz]ed|unauthenticated|not[ ]found
      |bad[ ]request|rate[ ]limited|permission[ ]denied|invalid[ ]\w+|insufficient[ ]\w+
      |fehler|erreur|erro|errore|ошибка""",
    "错误|超时|エラー|오류",
)
"""Seldom of anything but the call."""
UNDER_WAY = _any(r"pending|processing|in[ ]progress|requested|draft", "处理中|待处理|待发货")
