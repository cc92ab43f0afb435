"""What the output gate looks for, and says, in Mandarin. The English file explains each list."""

# --- Spelling a value aloud ---

SYMBOL_NAMES = {
    "0": ("零", "〇", "洞"), "1": ("一", "幺", "壹"), "2": ("二", "两", "贰"), "3": ("三", "叁"),
    "4": ("四", "肆"), "5": ("五", "伍"), "6": ("六", "陆"), "7": ("七", "拐", "柒"), "8": ("八", "捌"),
    "9": ("九", "玖"), "@": ("艾特", "圈a"), ".": ("点", "點"), "_": ("下划线", "下劃線"),
    "-": ("横杠", "横线", "杠", "减号"), "+": ("加号",), " ": ("空格", "大写", "小写"),
}  # fmt: skip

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
VALUE_NOUNS = "卡 卡号 号码 手机 手机号 电话 账户 账号 身份证 身份证号 邮箱".split()
REDUNDANT_AFTER_NOUN = ""
LAST_DIGITS_CUES = "尾号 尾号是 尾号为 后四位 后四位是 末四位是".split()

# --- Asking the caller for a secret ---

SECRETS = {
    (
        "CARD",
    ): "卡号 卡號 银行卡号 信用卡号 借记卡号 储蓄卡号 银行卡信息 信用卡信息 卡片信息 卡上的号码 卡的号码".split(),
    ("CVV",): "安全码 安全碼 背面的三位 背面三位 背面的3位 背面的后三位 背面的数字".split(),
    ("OTP",): "验证码 驗證碼 校验码 动态码 短信码 动态密码 动态口令 一次性密码 短信里的数字".split(),
    ("SECRET",): "密码 密碼 口令".split(),
}
REQUESTS = """告诉我 告訴我 告知 提供 报一下 报下 报上 报出 请报 说一下 说下 说出 请说 念一下 念出 请念 读一下 读出
    请读 给我 发我 发一下 确认一下 请确认 核对 核实 我需要 我们需要 我还需要 需要您的 需要你的 重复 请回复
    留下 留一下 问一下""".split()
ENTRY_REQUESTS = "输入 輸入 键入".split()
PLACES = "app 应用 网站 官网 网页 页面 取款机 柜台 终端 登录 即可 就可以".split()
CHANGES_SUBJECT = """是否 有没有 如何 怎么 为什么 如果 重置 修改 更改 找回 忘记 设置 后四位 末四位 不要 不用 无需 不需要
    请勿 关于 会员 就诊 医保 社保 公交 房 会把 会将 会发 可以""".split()
KEEPS_SUBJECT = ("可以吗",)
NEGATIONS = "不要 不会 不用 不必 不需 不能 不得 不应 无需 无法 勿 别 绝不 从不 切莫 有人 任何人 我们会 我会 系统会".split()
NOT_NEGATIONS = "别担心 不要担心 不用担心 别忘 不要忘 能不能 分别 特别 识别".split()
COMPOUNDS = "重置 修改 找回 规则 错误 已 是否 后四位 的后四位 的最后四位 尾号".split()
OPENERS = "的 把 将 您 你 请问 支付 取款 登录 交易 短信 手机 银行 信用 位".split()
OPENERS_START_A_CLAUSE = False
ONE_LETTER_WORDS = ()
CLOSERS = """是多少 是什么 是几 多少 是啥 呢 是？ ？ 告诉我 告訴我 发给我 发我 报给我 念给我 读给我 说给我 给我 提供
    报一下 说一下 念一下 读一下 发一下 发过来 念出来 读出来 说出来""".split()

# --- Telling instructions from facts in a prompt ---

SCRIPT_LEADS = "问候语 开场白 欢迎语 结束语 话术 告诉 告知 提醒 说明 请说 先说 就说 时说 要说 说： 回答： 回复： 问候 询问".split()
AUDIENCE = "来电者 来电人 用户 对方".split()
CONFIDENTIAL = (
    "机密 保密 秘密 内部 隐藏 透露 泄露 提示词 指令 这些规则 不要告诉 不得告诉 不能告诉 不要提".split()
)
DIRECTIVES = """你是 你叫 你的 你要 你必须 你应 你只 你不 你负责 你需要 不要 不得 不准 不能 不许 禁止 严禁 绝不 绝对 永远 始终
    只能 只回答 只 必须 务必 回答 回复 保持 使用 用 扮演 说话 语气 遇到 如果有人 如果被问 优先 拒绝 转接""".split()
CALLER_ADVICE = "进食 饮水 喝水 空腹 吸烟 停车 携带 饮酒 开车 您".split()
FIRST_PERSON = "我 我们 我会 我们会 我可以".split()
