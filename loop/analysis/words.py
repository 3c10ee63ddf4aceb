"""Notes and tool names as comparable terms, in English and Chinese."""

import re
import threading
from functools import lru_cache

from snowballstemmer import stemmer

from judges.values import name_words

# The everyday vocabulary of software. It lets a Chinese note, or a paraphrase, meet an English tool name.
_SYNONYMS = """
change modify update edit alter amend 修改 更改 更新 变更 改
delete remove drop erase purge wipe 删除 移除 删
create add 创建 新建 添加 新增
look lookup get check read fetch view inspect retrieve find search 查询 查看 检查 读取 搜索 查找 查
verify verification authenticate authentication auth otp 2fa mfa identity identify 验证 核实 核验 认证 身份 校验
send sent 发送 发出
notify notification inform 通知 告知
cancel cancellation 取消 撤销
close 关闭 结案 已关
open 打开 开启
approve approval authorize authorise signoff 批准 审批 授权 审核
review 评审 审查
assign 分配 指派
schedule 安排 排期 预约
submit 提交
save write 保存 写入
publish 发布
deploy 部署 上线
merge 合并
restart reboot 重启
reset 重置
renew 续期 续借 续
grant 授予
test 测试
backup snapshot 备份 快照
transfer 转账 转移 转接
escalate 升级 上报
pay paid payment 支付 付款 付费 缴
charge 扣款 收费
available availability 可用 空闲
active 激活 有效 活跃
valid 合法
eligible 资格
expire expiry expiration 过期 到期
lock 锁定 锁
freeze frozen 冻结
suspend 暂停 停用
block 封禁 屏蔽
disable 禁用
archive 归档
protect 保护
pending 待处理 待审
complete finish 完成
resolve 解决
fail failure 失败
pass 通过
draft 草稿
overdue 逾期
status state 状态
amount sum total 金额 总额
balance 余额
limit cap maximum max 上限 限额 额度
count quantity 数量 个数
price cost 价格 费用
currency 币种 货币
date 日期
time 时间
start begin 开始
end 结束
address 地址
email mail 邮件 邮箱
phone 电话 手机
password pw passcode 密码
account 账户 账号
owner 所有者 负责人
role 角色
admin administrator 管理员
priority 优先级
production prod 生产
file 文件
task 任务
record 记录
reason 原因 理由
"""
_FILLER = """
a an the and or but if of to in on at by for from with as is are was were be been being it its this that these those
which who he she they his her their them we you i do does did has have had not no so than then there here also only
just into out up about should would could can will must may t s didn doesn wasn isn couldn even while when because
however hence instead per any all one agent assistant bot model user step id ids tool call called
"""
_NEGATION = re.compile(r"(?:un|non|in|dis)(?=[a-z]{4})")
_HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]+")
_english = stemmer("english")
_stemming = threading.Lock()


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    with _stemming:
        return str(_english.stemWord(word))


_CONCEPT = {
    _stem(word): _stem(line.split()[0]) for line in _SYNONYMS.strip().splitlines() for word in line.split()
}
_CHINESE_CONCEPTS = re.compile(
    "|".join(sorted((word for word in _CONCEPT if _HAN.match(word)), key=len, reverse=True))
)
_FILLERS = set(_FILLER.split())


@lru_cache(maxsize=20_000)
def terms(text: str) -> tuple[str, ...]:
    """Stems, with synonyms folded together; for Chinese, character pairs and the concepts above."""
    found = [_CONCEPT[word] for word in _CHINESE_CONCEPTS.findall(text)]
    for run in _HAN.findall(text):
        found += [run[i : i + 2] for i in range(max(1, len(run) - 1))]
    for word in name_words(_HAN.sub(" ", text)):
        if word not in _FILLERS and not word.isdecimal():
            found.append(_CONCEPT.get(_stem(word), _stem(word)))
    return tuple(found)


def mentioned_terms(text: str) -> frozenset[str]:
    """The terms of a text, and those that it negates: "unpaid" speaks of being paid."""
    negated = [word[match.end() :] for word in name_words(text) if (match := _NEGATION.match(word))]
    return frozenset((*terms(text), *terms(" ".join(negated))))


def is_foreign(text: str, vocabulary: frozenset[str]) -> bool:
    """Whether a note is in another language than the tools, so that a lack of shared words shows nothing."""
    if _HAN.search(text):
        return not any(_HAN.match(term) for term in vocabulary)
    words = name_words(text)
    return (
        len(words) > 3 and not any(word in _FILLERS for word in words if len(word) > 2) and not text.isascii()
    )
