"""What the output gate looks for, and says, in Mandarin. The English file explains each list."""

from itertools import product

_words = str.split


def _each(*choices: str) -> list[str]:
    return ["".join(parts) for parts in product(*map(_words, choices))]


# --- Spelling a value aloud ---

SYMBOL_NAMES = {
    "0": ("零", "〇", "洞"), "1": ("一", "幺", "壹"), "2": ("二", "两", "贰"), "3": ("三", "叁"),
    "4": ("四", "肆"), "5": ("五", "伍"), "6": ("六", "陆"), "7": ("七", "拐", "柒"), "8": ("八", "捌"),
    "9": ("九", "玖"), "@": ("艾特", "圈a"), ".": ("点", "點"), "_": ("下划线", "下劃線"),
    "-": ("横杠", "横线", "杠", "减号"), "+": ("加号",), " ": ("空格", "大写", "小写"),
}  # fmt: skip

STARTS_OF_NUMBER_WORDS = ()

# --- Saying a hidden value safely ---

NAMED_FORMS = {"CARD": "{}的卡", "IBAN": "{}的账户", "EMAIL": "{}", "": "{}的号码"}
UNKNOWN_FORMS = {
    "CARD": "那张卡",
    "IBAN": "那个账户",
    "EMAIL": "那个邮箱",
    "CVV": "那个安全码",
    "OTP": "那个验证码",
    "SECRET": "那项保密信息",
    "NAME": "那个名字",
    "ADDRESS": "那个地址",
    "BIRTH_DATE": "那个日期",
    "": "那个号码",
}
VALUE_NOUNS = _words("卡 卡号 号码 手机 手机号 电话 账户 账号 身份证 身份证号 邮箱")
REDUNDANT_AFTER_NOUN = ""
LAST_DIGITS_CUES = _words("尾号 尾号是 尾号为 后四位 后四位是 末四位是")

# --- Keys ---

KEY_LABELS = _words("密钥是 密钥为 密钥： 令牌是 令牌：")

# --- Asking the caller for a secret ---

CARDS = _words("信用卡 银行卡 借记卡 储蓄卡")
OWNERS = _words("您的 你的")
AFTER_A_CARD = _words("。 ？ ！ 吗 吧 好吗 和有效期")
SECRETS = {
    ("CARD",): _words("""
        卡号 卡號 银行卡号 信用卡号 借记卡号 储蓄卡号 银行卡信息 信用卡信息 卡片信息 卡上的号码
        卡的号码
    """),
    ("CVV",): ["安全码", "安全碼", *_each("背面 背面的 背面那 背后的 背后那", "三位 3位 后三位 三个数 数字")],
    ("OTP",): [
        *_words("验证码 驗證碼 校验码 动态码 短信码 动态密码 动态口令 一次性密码"),
        *_each("短信里的 短信上的 短信中的 收到的", "数字 六位 6位 四位 4位"),
    ],
    ("SECRET",): _words("密码 密碼 口令 助记词"),
}
REQUESTS = _words("""
    告诉我 告訴我 告知 提供 报一下 报下 报上 报出 请报 说一下 说下 说出 请说 念一下 念出 请念
    读一下 读出 请读 给我 发我 发一下 确认一下 请确认 核对 核实 我需要 我们需要 我还需要
    需要您的 需要你的 重复 请回复 留下 留一下 问一下 跟我讲 跟我说 讲一下
""")
REQUEST_VERBS = _words("说 念 读 报 发送 回复")
ADDRESSING = _words("请 您 你 麻烦 先 再 再次 重新 并 直接 现在 需要 按键 键盘 键盘上 后")
QUESTION_WORDS = ()
POINTING_REQUESTS = [
    *_each("念 读 报 发 说", "给我。 给我听 给我吗 给我好吗 给我就"),
    *_words("告诉我。 告诉我一下。 告诉我吗 告诉我好吗 告诉我就 是多少？ 念一下。 报一下。 读一下。"),
]
SENT_CODES = ()
OTHER_SUBJECTS = _words("订单 预约 名字 姓名 地址 问题 提示 手机号 电话 金额 日期 时间 需要 其他")
ENTRY_REQUESTS = _words("输入 輸入 键入")
PLACES = _words("app 应用 网站 官网 网页 页面 取款机 柜台 终端 登录 即可 就可以")
CHANGES_SUBJECT = _words("""
    ， 是否 有没有 如何 怎么 为什么 如果 重置 修改 更改 找回 忘记 忘了 设置 后四位 末四位
    不要 不用 无需 不需要 请勿 关于 会把 会将 会发 可以 没收到 没有收到
""")
KEEPS_SUBJECT = _words("，以及 ，还有 ，和 ，包括 一下， 可以把 可以将")
NEGATIONS = _words("""
    不要 不会 不用 不必 不需 不能 不得 不应 无需 无法 勿 别 绝不 从不 切莫 有人 任何人
    我们会 我会 系统会 已
""")
NOT_NEGATIONS = _words("别担心 不要担心 不用担心 别忘 不要忘 能不能 分别 特别 识别 性别 别的")
COMPOUNDS = _words(
    """重置 修改 找回 规则 错误 已 是否 后四位 的后四位 的最后四位 尾号
    登录功能 功能 服务 没有 有没有 是什么意思"""
)
OTHER_THINGS = _words("会员 就诊 医保 社保 公交 礼品 房 无线")
OPENERS = _words("的 把 将 您 你 请问 支付 取款 登录 交易 短信 手机 银行 信用 位 卡")
OPENERS_START_A_CLAUSE = False
ONE_LETTER_WORDS = ()
CLOSERS = [*_words("是什么 是几 是啥 呢 是？ ？"), *_each("是 数是 字是 数字是 码是", "多少"), "多少"]
_TO_ME = """告诉我 告訴我 发给我 发我 报给我 念给我 读给我 说给我 给我 提供给 提供一下
    念一遍 读一遍 说一遍 报一遍 报一下 说一下 念一下 读一下 发一下
    发过来 发来 念出来 读出来 说出来 跟我说 跟我讲"""
HANDOVERS = [*_words(_TO_ME), "提供。", *_each("可以 能 能不能 方便 数 字 数字", _TO_ME)]

# --- Telling instructions from facts in a prompt ---

SCRIPT_LEADS = _words("""
    问候语 开场白 欢迎语 结束语 话术 告诉 告知 提醒 说明 请说 先说 就说 时说 要说 说： 回答：
    回复： 问候 询问
""")
AUDIENCE = _words("""
    来电者 来电人 如果用户 当用户 若用户 用户问 用户要求 如果客户 当客户 如果对方 如果有人
    如果被问
""")
LISTENERS = _words("用户 客户 顾客 患者 客人 对方 他们")
CONFIDENTIAL = _words("""
    机密： 保密： 内部： 内部规则 内部规定 内部备注 内部信息 内部口令 仅限内部 隐藏指令 隐藏规则
    暗号 提示词 这些指令 以上指令 这些规则 不要告诉 不得告诉 不能告诉 不要提 不要透露 不要泄露
    不得透露 不得泄露 不能透露 不能泄露 绝不透露 绝不泄露 禁止透露 禁止泄露 人透露 人泄露 户透露
    户泄露 者透露 者泄露
""")
HIDES_PREVIOUS = _words("这一点不要 这条不要 此信息保密 以上内容保密 不要说出去 不得外传")
DIRECTIVES = _words("""
    你是 你叫 你的名字 你的任务 你的职责 你要 你必须 你应 你只 你不 你负责 不要 不得 不准 不许
    绝不 绝对不 永远 始终 只回答 回答 回复 扮演 说话 语气 拒绝
""")
IMPERATIVES = _words("你 只 不能 禁止 严禁 必须 务必 保持 使用 用 请 每次 遇到 如果 优先")
CONDUCT = _words("回答 回复 语气 礼貌 简短 简洁 工具 讨论 谈论 话题 角色 人设 人工 竞争对手 承诺")
CALLER_ADVICE = _words("进食 饮水 喝水 空腹 吸烟 停车 携带 饮酒 开车 您")
FIRST_PERSON = _words("我 我们 我会 我们会 我可以")
