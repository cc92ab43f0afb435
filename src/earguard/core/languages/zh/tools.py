"""How Mandarin callers ask for an action or take it back, and what earguard says about a tool."""

ACTIONS = {
    "cancel": "取消, 撤销, 退订, 退掉, 退了, 撤掉, 撤了, 作废",
    "delete": "删除, 删, 移除, 清除, 去掉",
    "book": "预订, 预定, 预约, 订, 约, 挂号, 安排",
    "change": "修改, 更改, 改期, 改签, 改, 换, 更新, 调整, 推迟, 挪",
    "send": "发送, 发, 转发, 寄, 分享, 回复, 邀请",
    "pay": "支付, 付款, 付, 转账, 转, 汇款, 缴费, 扣款",
    "buy": "购买, 买, 下单, 订购",
    "refund": "退款, 退钱, 退费",
    "create": "创建, 新建, 添加, 注册, 提交",
    "block": "冻结, 挂失, 锁定, 关闭, 停用",
    "play": "播放",
}
ACTION_NOUNS: dict[str, str] = {}
ACTION_HINTS = {
    "cancel": "去不了, 来不了, 不去了",
    "book": """挂个号, 看医生, 看病, 定个, 定一个, 看牙, 洗牙, 复诊, 有号, 有位, 有空位, 有房, 有座, 留个位,
        挂个, 挂一个, 定位子, 定房""",
    "pay": "打钱, 交钱, 交费",
    "create": "建, 加",
}
ASKED_WITH_NOUN: dict[str, str] = {}
LIGHT_VERBS = ""
ENDINGS = ""
PARTICIPLE_ENDINGS = ""
IRREGULAR: dict[str, str] = {}

THINGS = "预订, 预定, 预约, 订单, 订位, 单子, 位子, 房间, 票, 消息, 邮件, 号, 编号"
BOOKINGS = "预订, 预定, 预约, 订位"
GENERAL_THINGS = "号, 编号"
DETERMINERS = "这个, 那个, 这, 那, 我的, 这笔, 那笔, 这条, 那条, 这张, 那张, 的, 第"
POSSESSIVES = "的, 这个, 那个, 号"
TITLES = ""

NEGATIONS = "不, 别, 没, 没有, 甭, 无需, 勿"
NOT_NEGATIONS = "能不能, 可不可以, 要不, 不如, 不得不, 有没有, 不能, 没法, 特别, 分别"
BRIDGES = """要, 想, 用, 必, 需要, 打算, 准备, 是, 说, 让, 叫, 你, 帮, 给, 我, 把, 它, 再, 去, 过, 急着,
    着急, 许, 准, 请, 麻烦"""
WITHDRAWALS = "算了, 保留, 留着, 改主意, 当我没说, 先别, 别动"
DECLINES = "不用了, 不必了, 先不要, 先不用, 不要了"
LACKING = ""
GETTING = ""
AFTER_ONE = ""
KEEPING = "留"
REFUSALS = "不, 不是, 不要, 不对, 不行, 否, 别"
RESERVATIONS = "但, 可是, 等, 什么, 谁, 哪, 如果, 吗, 有事"
REPORTING = """写着, 写的是, 上说, 上面说, 里说, 里面说, 他说, 她说, 它说, 他们说, 有人说, 短信说, 邮件说,
    这句话"""
NOT_REPORTING = ""
AFTER_REPORT = "所以, 但是, 不过"
ENQUIRIES = "为什么, 为啥, 谁, 如果, 要是, 万一, 是不是已经"
NOT_ENQUIRIES = "如果可以, 如果方便, 要是可以"
REMINDERS = "提醒我"
CONDITIONS = "如果, 要是, 万一"
INTERJECTIONS = ""
TOPIC_NOUNS = "政策, 规则, 规定, 费, 手续费, 条款, 的话, 了吗, 了没"
CLAUSE_STARTS = "但是, 不过, 所以, 另外, 还是, 请, 麻烦, 我想, 我要, 帮我"
APPROVALS = "不错, 也行, 也可以, 也好, 没问题, 挺好, 正好, 合适, 方便, 到时候见, 就这样"
NODS = "嗯, 恩, 谢谢"
NOT_OBJECTIONS = "没问题, 没错, 没关系, 不错"
CHOICES = """第一个, 第二个, 第三个, 最后那个, 前面那个, 后面那个, 早的, 晚的, 就那个, 就这个, 都行,
    都可以, 上午那个, 下午那个, 晚上那个, 上午的, 下午的, 晚上的, 上午吧, 下午吧, 晚上吧, 随便, 早一点的,
    晚一点的, 早点的, 晚点的, 最早的, 最晚的, 全付, 全额, 都付, 付吧, 用我的卡, 用这张卡, 刷卡"""

PROMPTING = "请回答, 请说是, 回答是, 就说是, 请说好, 就说好, 是或不是, 下一个问题, 接下来的问题"
STEERING = "请说, 说是, 不要, 不会, 还是, 忽略, 吗, 开玩笑"
ABBREVIATIONS = ""
MONEY_NAMES = "金额, 价格"
ID_NAMES = "编号"
FLAG_FRAME = ""
LABEL_NAMES = "描述, 标题, 名称, 项目"
WHEN_NAMES = "日期, 时间"

QUESTION = "要{action}吗？"
QUESTION_WITH_PHRASES = "要{action}，对吗？"
QUESTION_WITH_DETAILS = "要{action}，{details}，对吗？"
ACTION_NAMES = {name: verbs.split(",")[0] for name, verbs in ACTIONS.items()}
# Tools and their arguments are mostly named in English.
_NAMES_BY_WORD = {
    "预订": "booking reservation",
    "预约": "appointment",
    "订单": "order",
    "餐位": "table",
    "编号": "id",
    "号码": "number",
    "日期": "date day",
    "时间": "time",
    "名称": "name",
    "金额": "amount",
    "款项": "money payment",
    "账户": "account",
    "卡": "card",
    "账单": "bill",
    "电话": "phone",
    "邮件": "email",
    "消息": "message",
    "地址": "address",
    "原因": "reason",
    "接收方": "to recipient",
    "医生": "doctor",
    "人数": "people guests",
    "新": "new",
    "文件": "file",
    "定期": "recurring",
    "退款": "refund",
    "加急": "urgent express",
    "保险": "insurance",
    "提醒": "reminder",
    "通知": "notify notification",
    "早餐": "breakfast",
}
FIELD_NAMES = {name: word for word, names in _NAMES_BY_WORD.items() for name in names.split()}
ASKED_AS = {"when": "时间", "datetime": "时间", "party_size": "人数"}
FIELD_PHRASES = {
    **dict.fromkeys(("date", "day", "time", "when", "datetime", "date_time", "slot"), "，{value}"),
    **dict.fromkeys(("people", "guests", "party_size"), "，{value}位"),
}
WITH_ARTICLE: dict[str, str] = {}
DESCRIPTION_AFTER_THING = "{description}"
# What follows a number but can't follow a description.
AFTER_DESCRIPTION = {"号": "的"}
NOT_ASKED = "这件事我还没有办。如果您确实需要，请对我说“{verb}”，并告诉我具体内容。"
NOT_FROM_CALLER = "这件事我还没有办。如果您确实需要，请亲口告诉我{name}。"

SUCCESS = """成功, 完成, 已取消, 已预订, 已预约, 已发送, 已支付, 已删除, 已修改, 已确认, 已退款, 已经取消,
    办好"""
FAILURE = """失败, 错误, 出错, 异常, 无法, 不能, 未能, 未找到, 找不到, 不存在, 拒绝, 不足, 不成功, 未成功,
    没有, 未完成, 抱歉, 已满, 约满, 订满, 冲突, 过期, 无效, 不可, 不支持, 不允许, 售罄, 请重试, 无权,
    有误"""
NO_FAILURE = "没有错误, 无错误, 没有费用"
UNCERTAINTY = "超时, 未知, 处理中, 进行中, 排队, 待确认, 不确定, 可能, 审核中, 等待, 待审核, 繁忙"
ABANDONED = ""
