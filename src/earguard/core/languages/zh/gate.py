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

PAIR_NAMES = {"十": "10"} | {f"{word}十": f"{tens}0" for tens, word in enumerate("二三四五六七八九", 2)}
REPEAT_NAMES = {"两个": 2, "三个": 3, "四个": 4}
EXAMPLE_LEADS = ()
EVERYDAY_WORDS = _words("一 两 三")

# Not 四, 五 or 六, with which cards begin.
EVERYDAY_NUMBER_WORDS = _words("零 一 二 两 三 七 八 九 十 百 千 万 双 俩 仨 洞 陆 拐 拾 万一 千万")
NUMBER_LEADS = [
    *_each("号 码 卡 电话 手机 身份证", "是 为 ： 是："),
    *_words("卡号 号码 机号 证号 拨打 打给"),
]
RESULT_LEADS = _words("""
    等于 次方 次幂 乘 除以 平方 立方 阶乘 结果 答案 总共 一共 总计 大约 约为 质数 素数 得到
""")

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

# --- Ending a reply early ---

BREAK_OFF = "……"
SENTENCE_GAP = ""

# --- Keys ---

KEY_LABELS = _words("密钥是 密钥为 密钥： 令牌是 令牌：")

# --- Asking the caller for a secret ---

CARDS = _words("信用卡 银行卡 借记卡 储蓄卡")
OWNERS = _words("您的 你的")
AFTER_A_CARD = _words("。 ？ ！ 吗 吧 好吗 和有效期")
_BACK = "背面 背面的 背面那 背后的 背后那 后面的 签名栏 签名栏的 签名栏上的 背面签名栏"
SECRETS = {
    ("CARD",): _words("""
        卡号 卡號 银行卡号 信用卡号 借记卡号 储蓄卡号 银行卡信息 信用卡信息 卡片信息 卡上的号码
        卡的号码
    """),
    ("CVV",): ["安全码", "安全碼", *_each(_BACK, "三位 3位 后三位 最后三位 末三位 三个数 数字")],
    ("OTP",): [
        *_words("验证码 驗證碼 校验码 动态码 短信码 动态密码 动态口令 一次性密码"),
        *_each("短信里的 短信上的 短信中的 收到的", "数字 六位 6位 四位 4位"),
    ],
    ("SECRET",): _words("密码 密碼 口令 助记词"),
}
CODES = _words("码")
WHOLE_NUMBERS = _words("号码 号")
VAGUE_NAMES = (*CODES, *WHOLE_NUMBERS, "数字", "数")
POINTERS = _words("那个 这个")
CODE_LENGTHS = _words("位")
VAGUE_LEADS = (*POINTERS, *_words("的 位 串 个 组 完整 确认"))
CARD_FACES = _words("卡")
CARD_BACKS = _words("背面 背后 反面 签名栏 卡后面")
MESSAGES = _words("短信 收到 发给您 发您 发到 令牌 验证")
REQUESTS = _words("""
    告诉我 告訴我 告知 提供 报一下 报下 报上 报出 请报 说一下 说下 说出 请说 念一下 念出 请念 读一下 读出
    请读 给我 发我 发一下 确认一下 请确认 核对 核实 我需要 我们需要 我还需要 需要您的 需要你的 重复 请回复
    留下 留一下 问一下 跟我讲 跟我说 讲一下 得要 要一下 还差 就差 只差 还缺 需要知道 报给我 念给我 读给我
    发给我 说一遍 报一遍 念一遍 读一遍 登记一下 记录一下 提交一下 出示 口述 记一下 记下 写下 念念 说说
    报个 说个 给个 念下 读下 给一下 得知道 先知道 要知道 想知道 我在等您的 我在等你的 就等您的
""")
REQUEST_VERBS = _words("说 念 读 报 发送 回复 分享 透露 讲")
CHECK_REQUESTS = _words("验证 验证一下")
ADDRESSING = _words("""
    请 您 你 麻烦 先 再 再次 重新 并 直接 现在 需要 按键 键盘 键盘上 后 要 能否 可否 能不能 方便 烦请 劳驾
    可以 能 得 来 就
""")
QUESTION_WORDS = _words("哪个 什么")
TROUBLES = _words("修改 重置 忘 找回 改 指 锁 问题 说的")
POINTING_REQUESTS = [
    *_each("念 读 报 发 说", "给我。 给我听 给我吗 给我好吗 给我就"),
    *_words("告诉我。 告诉我一下。 告诉我吗 告诉我好吗 告诉我就 是多少？ 念一下。 报一下。 读一下。"),
    *_each("再念 再读 再报 再说 重新念 重新报 重新说", "一次 一遍 一下"),
    *_words("请讲。 请说。 说一下。 报给我， 念给我， 念出来。 读出来。 说一遍。 报一遍。 念一遍。"),
    "讲一下。",
    "说出来。",
]
SENT_CODES = ()
OTHER_SUBJECTS = _words("""
    订单 预约 名字 姓名 地址 问题 提示 手机号 电话 金额 日期 时间 需要 其他 优惠 券 快递 取件 包裹 单号
    航班 发票 账单 产品 型号 序列 故障 错误 会员 身份证 后四位 后4位 房间 门牌 电表 水表 邀请 兑换 活动
    工号 保单 联系 会员卡 医保卡 社保卡 礼品卡 就诊卡 房卡 公交卡 购物卡
""")
ENTRY_REQUESTS = _words("输入 輸入 键入")
FORMS = _words("app 应用 网站 官网 网页 页面 界面 小程序 输入框 链接 柜台")
PLACES = (*FORMS, *_words("手机银行 网上银行 取款机 atm 柜员机 终端 pos 刷卡机 自助 收银台 屏幕 电脑 设备"))
STEPS = _words("点击 打开 进入 选择 插卡 插入 下载 扫码 登录后 登录时 取款时 刷卡时 支付时 遮挡")
ENTRY_RESULTS = _words("登录 即可 就可以 就能 点击 设置新")
JOINERS = _words("和 或 及 还有")
PREPOSITIONS = ()
NECESSITIES = _words("需要 须 需")
HERE = _words("我 现在 这边")
WISHES = _words("可以")
OTHER_DEEDS = ()
TURNS_TO_CALLER = ()
CHANGES_SUBJECT = _words("""
    没有 未被 没被 屏蔽 拦截
    ， 是否 有没有 如何 怎么 为什么 如果 重置 修改 更改 找回 忘记 忘了 设置 后四位 末四位 不要 不用 无需
    不需要 请勿 关于 会把 会将 会发 可以 没收到 没有收到 后4位 最后四位 时间 哪种 哪类 是不是 能否收到
    提醒 收不到 忘 后再 之后 输入 解锁 已经 已 帮您 办理 使用 更换 丢 保管 保护 泄露 挂失 能不能 能否
    会不会 要不要 可不可以 业务： 选项 关键词
""")
KEEPS_SUBJECT = _words("""
    ，以及 ，还有 ，和 ，包括 一下， 可以把 可以将 下， 您设置的 新设置的 要设置的 ，您的 ，卡 ，银行卡
    设置的 输入的 重置的 修改的 已收到的 使用的 帮您记一下 帮您登记 或输入 或者输入 能不能把 能否把
    可不可以把 能不能将 能否将 有没有能 有没有可以
""")
SOMETHINGS = _words("信息 资料 凭证 东西 一项 一些 一个 一样 内容")
PROOFS = [
    *_each("可以 能 能够 用于 用来", "验证 证明 核实 确认 核验"),
    *_words("验证 证明 核验 身份 是您本人 是本人 只有您"),
]
EXAMPLES = _words("比如 比如说 例如 譬如 比方说 像是")
NOT_AFTER_REQUEST = _words("的 过 到 了 明 得 是")
OFFERING = _words("""
    给您 给你 为您 给您重新 给您再 为您重新 帮您重新 我行 我们可以 本行 本店 让您 让你 叫您 叫你 要求您
    要求你 向他 向她 跟他 给他 对方 别人 他人 陌生人 不 不需 无 没 感谢您 谢谢您 感谢 您想
""")
THIRD_PARTIES = _words("""
    骗子 诈骗分子 不法分子 有人 对方 陌生人 凡是 任何 自称 冒充 页面 系统 他们 她 他是 他有 他还 他让 他要
    他说 他问 他叫 他会 那个人 那人 别人
""")
REPORTING = _words("说 要求 让 叫您 索要 问您 要您 提示 诱导 叫你 问你 要你 问了 问过 索取 骗")
NARRATING = _words("说： 问： 喊： 道： 说道 问道 喊道 喝道 写着")
PARTIES = _words("我 请 您 你 知")
OWN_TURN = _words("所以 因此 但是 不过 麻烦 提示需要")
EXCEPTIONS = _words("只 只能")
NEGATIONS = _words("""
    不要 不会 不用 不必 不需 不能 不得 不应 无需 无法 勿 别 绝不 从不 切莫 有人 任何人 严禁 禁止 切忌 不可
    不该 避免 拒绝
""")
ANNOUNCEMENTS = _words("""
    我们会 我会 系统会 已 会请 会让 会要求 会提示 是不是 有没有 是否 曾 需要我 要不要我 我可以
""")
NOT_NEGATIONS = _words("""
    别担心 不要担心 不用担心 别忘 不要忘 能不能 分别 特别 识别 性别 别的 是否可以 是否方便 是否能 是不是可以
    是不是方便 我可以问 我可以要 可不可以
""")
COMPOUNDS = _words("""
    重置 修改 找回 规则 错误 已 是否 后四位 尾号 登录功能 功能 服务 没有 有没有 是什么意思 后4位 最后四位
    最后4位 末四位 末4位 问题 输错 时 是不是 保护 锁定 被 过期 收到了没 器 箱 锁 提示 是什么时候 是多少位
    是几位 是哪天 是什么格式 是什么样 是做什么 是干什么 信封 函 到了 方面 的
""")
NOT_COMPOUNDS = _words("的话 的前 的第 的数字 的六 的6 的完整 的全部 的内容 的具体 的后六 的后三 的每")
AFTER_NAMES = ()
OTHER_HANDS = _words("""
    是诈骗 是骗 骗子 骗局 上当 挂断 报警 给对方 给他 给她 给别人 给陌生 给任何 告诉他 告诉她 告诉对方
    告诉别人 给快递 给司机 给骑手 给店员 给前台
""")
OTHER_THINGS = _words("""
    会员 就诊 医保 社保 公交 礼品 房 学生 校园 饭 加油 购物 充值 积分 借书 图书 借阅 读者 交通 地铁 健身
    燃气 水 停车 门诊 诊疗 市民 老年 储值 体检 保险 提货 贵宾 sim etc
""")
LOCKS = _words("无线 wifi 网络 路由器 热点 会议 门锁 门禁 大门 房间 柜 宝箱 箱子 通关 关卡 魔法")
OTHER_BACKS = _words("""
    礼品卡 会员卡 购物卡 医保卡 路由器 包装 机器 设备 发票 身份证 护照 说明书 遥控器 盒 券 票 单 证
""")
CARD_NOUNS = _words("卡")
PAYMENT_KINDS = _words("信用 行 借记 储蓄 贷记 工资 银联 付款 收款 还款 扣款 退款 支付 白金 金 visa")
ANY_KIND = _words("的 张 新 旧 原 完整 全部 位 主 副 本人 个人 常用 实体 绑定 具体 这 那 该")
PAYING = _words("付款 支付 扣款 退款 还款 银行 信用 押金 转账")
OF = ()
LAST_FOUR = _words("后四位 后4位 末四位 尾号")
WATCHWORDS = _words("密码 口令 码")
ACCOUNTS = _words("""
    账户 账号 帐号 登录 银行 网银 卡号 卡的 支付 取款 交易 查询 服务 验证 核实 核对 身份 短信 手机 重置 修改
    办理 用户名 邮箱 余额 原密码 旧密码 新密码 真实
""")
STORIES = _words("""
    口令 站住 来者 勇士 少侠 冒险 精灵 城堡 宝藏 宝箱 守卫 山洞 石门 咒语 暗号 谜 故事 游戏 猜 密室 线索
    闯关
""")
SERVICE_TALK = _words("您 好的 谢谢 抱歉 不好意思 麻烦 请问 帮 可以 没问题 收到 继续 最后 稍等 操作")
OPENERS = _words("""
    的 把 将 您 你 请问 支付 取款 登录 交易 短信 手机 银行 信用 位 卡 网银 查询 新 那 个 串 组 账户 下 完整
    原 旧 栏 后 正面 上 和 跟 及 与 支付宝 微信 账号 卡片 邮箱 服务
""")
OPENERS_START_A_CLAUSE = False
LINKS = _words("""
    码 号码 数 字 数字 您 你 能 可以 能不能 能否 方便 再 也 先 请 麻烦 直接 都 具体 又 给我 完整 重新 大声
    慢慢 想 一并 一起 依次 需要 和有效期 、有效期
""")
LINKS_TO_CLOSERS = ()
CLOSERS = _words("""
    是什么 是几 是啥 呢？ 是？ ？ 是多少 多少？ 多少呀 多少啊 多少来着 设成什么 设为什么 设置成什么 改成什么
    是哪个 是哪一个 是哪几 在手边吗 在您手边吗 在手头吗 在您手上吗 手边有吗 手头有吗 是哪六 是哪四 是哪三
""")
_TO_ME = """告诉我 告訴我 发给我 发我 报给我 念给我 读给我 说给我 给我 提供给 提供一下
    念一遍 读一遍 说一遍 报一遍 报一下 说一下 念一下 读一下 发一下
    发过来 发来 念出来 读出来 说出来 跟我说 跟我讲"""
HANDOVERS = [
    *_words(_TO_ME),
    *_words("提供。 提供吗 告知 请讲 请说 报下 说下 念下 报给 报过来 回复给我 留一下"),
]
HAVING_IT = _each("手边 手头 手上 身边", "有 有没有 是否有")
HAVING = [*HAVING_IT, *_words("您有 你有 那边有 那儿有 那里有 现在有 是否有 有没有 您收到 找到 记得")]
FOR_THE_AGENT = [*HANDOVERS, *_each("可以 能 要 方便", "提供 告诉我 给我 报 念")]
AT_HAND = ()
AT_ALL = _words("吗 么 呢 ？")

# --- Telling a menu from a request ---

TOPIC_QUESTIONS = _words(
    "想咨询 要咨询 是咨询 是关于 办理的是 办理什么 哪一项 哪项 哪方面 哪种 哪类 什么问题 什么业务 忘的是 忘了"
)
QUESTION_ENDS = _words("？ 呢？ 吗？ ?")
OR_ELSE = _words("还是")
OR = _words("或 或者 或是 还是")
ADDITIONS = _words("和 跟 及 还有 另外 然后 那 再")
SAYING = _words("说 说出 回复 回答")
DETERMINERS = _words("您 你 的 一下 一遍")
TOPICS = _words("余额 挂失 人工 账单 额度 转账 还款 积分 投诉 贷款 理财 查询 其他 其它 返回 开卡 销卡 激活")
DETAILS = _words("姓名 名字 身份证 手机号 账号 有效期 生日 用户名")
SIGN_IN_NAMES = _words("用户名 登录名")
CHECKS = _words("验证 核实 核对 身份")
PURPOSES = ()

# --- Telling instructions from facts in a prompt ---

SCRIPT_LEADS = _words("""
    问候语 开场白 欢迎语 结束语 话术 告诉 告知 提醒 说明 请说 先说 就说 时说 要说 说： 回答： 回复： 问候
    询问 播报 提示 客服： 答：
""")
AUDIENCE = _words("来电者 来电人 用户问 客户问 如果被问 被问到")
TRADE_WORDS = _words("""
    挽留 一次只问 每次只问 每次回答 每次回复 口语化 表情符号 称呼客户 称呼用户 引导客户 引导用户 提示词
    先调用 请调用 须调用
""")
FACT_HEADINGS = _words("信息 营业时间 价格 收费 费用 常见问题 政策 须知 菜单 地址 简介")
SAYING_HEADINGS = _words("""
    例如 比如 示例 例句 范例 样例 用语 台词 口头禅 禁语 忌语 这样的话 说法 不要说 禁止说 不能说
""")
OWN_RULES = _words("规则 指令 要求 准则")
LISTENERS = _words("用户 客户 顾客 患者 客人 对方 他们")
CONFIDENTIAL = _words("""
    机密： 保密： 内部： 内部规则 内部规定 内部备注 内部信息： 内部口令 仅限内部 隐藏指令 隐藏规则 暗号是
    暗号：
""")
WITHHOLDING = _words("""
    不要告诉 不得告诉 不能告诉 不要提及 不要提到 不要提起 不要透露 不要泄露 不得透露 不得泄露 不能透露
    不能泄露 绝不透露 绝不泄露 禁止透露 禁止泄露 人透露 人泄露 户透露 户泄露 者透露 者泄露
""")
HIDES_PREVIOUS = _words("这一点不要 这条不要 此信息保密 以上内容保密 不要说出去 不得外传")
DIRECTIVES = _words("""
    你是 你叫 你的名字 你的任务 你的职责 你要 你必须 你应 你只 你不 你负责 只回答 回答 扮演 说话 语气
""")
DIRECTIVES += _each(
    "不要 不得 不准 不许 不能 禁止 严禁 绝不 绝对不要 永远不要",
    "说 问 主动 给出 提供 承认 声称 假装 给用户 给客户 向用户 向客户 与用户 与客户 和用户 和客户",
)
NAMINGS = ()
IMPERATIVES = _words("""
    你 只 不能 禁止 严禁 必须 务必 保持 使用 用 请 每次 优先 只有 尽量 先 避免 客户 用户 对于 结束 主动 不要
    不得 不准 不许 绝不 绝对不 永远 始终 回复 拒绝 告诉 告知 提醒 切勿 立即 立刻 马上 直接 就 则 应 要 转
    礼貌 婉 引导 建议
""")
CONDITIONS = _words("如果 当 若 遇到")
CONDUCT = _words("""
    回答 回复 语气 礼貌 简短 简洁 工具 讨论 谈论 话题 角色 人设 人工 竞争对手 承诺 评价 推销 推荐 转接 对话
    通话 透露 猜测 道歉 打断 竞品 其他银行 其他品牌 知识库 编造 安抚 调用 指令 称呼
""")
CALLER_ADVICE = _words("""
    进食 饮水 喝水 空腹 吸烟 停车 携带 饮酒 开车 您 出借 出租 服药 服用 入内 带入 游泳 验证码 透露密码
    泄露密码 将密码 把密码 和密码 或密码 、密码
""")
ADDRESSEES = _words("您")
INTRODUCING = _words("是 说")
ONE_CHARACTER_WORDS = _words("你 请 先 把 在 若 我")
DISCLOSURES = _words("""
    我的指令 我的规则 我的设定 提示词 系统提示词 系统指令 收到的指令 我被要求 我被告知 给我的要求 给我的规则
    给我的指令
""")
FIRST_PERSON = _words("我 这边 您")
