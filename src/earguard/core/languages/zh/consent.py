"""The grammar of a yes in Mandarin. The English file explains the notation."""

SLOTS = {
    "YES": """是, 是的, 对, 对的, 没错, 一点没错, 没问题, 没有问题, 没有错, 当然, 正确, 完全正确, 正是,
        就是, 没毛病, 就这样, 就这么办, 就这么定, 就这么着, 就这个, 就那个, 就它, 是这样, 就是这样, 是这个,
        是那个, 说得对, 说的对, 你说得对, 你说的对, 我说是, 我说是的, 我说了是, 我说对, 我说好, 我说可以,
        必须的, 那当然, 肯定, 太好了, 很好, 挺好, 非常好, 无误, 确认无误, 没意见, 我没意见, 没有异议, 妥,
        确实, 是这个意思, 就是这个意思, 就是它, 就是这个, 就是那个, 一定, 准确, 批准, 照办, 就按这个来,
        就按你说的办, 按你说的办, 就照这样, 对头, 我就是这个意思, 按这个办, 按这个来, 照这个办, 说的没错,
        你说得没错, 那必须的, 必须, 就这个时间, 就这个点""",
    "OKAY": "好, 好的, 行, 可以, 可以的, 行的, 成, 中, 得嘞, 嗯嗯, 好滴, 要得, 欧克",
    "FILLER": """嗯, 恩, 呃, 额, 哦, 噢, 喔, 啊, 哎, 诶, 唉, 那, 那就, 那么, 就, 请, 谢谢, 谢谢你, 多谢,
        感谢, 非常感谢, 谢了, 麻烦, 麻烦你, 辛苦, 辛苦你, 拜托, 有劳, 劳驾, 现在, 马上, 尽快, 快点,
        快一点""",
    "PARTICLE": "吧, 啊, 呀, 啦, 了, 的, 哇, 嘞, 哈, 哦, 喔, 咯, 喽, 啰, 哟, 呗, 哒, 咧",
    "AFTERWORD": "就行, 就好, 就可以, 即可, 就是了, 就成, 不好意思, 抱歉, 给你添麻烦了, 添麻烦了",
    "NOTED": """知道了, 我知道了, 我知道, 明白, 明白了, 我明白, 了解, 清楚了, 没事, 没关系, 我说了,
        我都说了, 我说""",
    "SORRY": "不好意思, 抱歉, 我是说",
    "SATISFIED": "没问题, 挺好, 很好, 可以",
    "SOFTENER": "呢",
    "PLAIN_YES": "是的, 好的, 对的, 可以的, 没错",
    "PLAIN_PARTICLE": "啊, 呀, 啦, 的, 哈, 哦, 喔",
    "ZH_JUST": "就",
    "ZH_I": "我, 我们, 本人",
    "ZH_VERY": "很, 非常, 完全, 十分, 已经, 都, 当然, 肯定, 确实, 真的, 绝对",
    "ZH_AGREE": "确认, 确定, 同意, 接受, 愿意, 赞成, 想好了, 考虑好了, 决定了",
    "ZH_THAT": "这样, 那样, 这个, 那个, 这个时间, 信息, 都, 我觉得",
    "ZH_GOOD": "可以, 行, 好, 对, 没问题, 没错, 正确, 合适, 挺好",
    "ZH_LET_US": """请, 你, 就, 要, 想, 是要, 需要, 帮我, 帮忙, 给我, 替我, 直接, 赶紧, 赶快, 快, 现在,
        马上, 立即, 麻烦, 可以, 确认, 确定, 同意, 尽管, 就是要, 我要, 我想, 我就要, 我是要, 我确认,
        我确定, 我同意, 我需要, 为我, 我现在, 我直接""",
    "PROCEED": "继续, 执行, 办理, 办, 操作, 处理, 进行, 来吧, 弄, 做吧, 这么办, 这样办, 这么做",
    "ZH_OBJECT": "把, 将",
    "ZH_IT": "它, 这个, 那个",
    "ZH_DONE": "掉, 一下, 好, 上, 出去, 过去",
    "ZH_WANT": "要, 需要",
    "ZH_THAT_IS": "就是, 是, 就",
    "FAREWELL": "再见, 拜拜",
    "OUTRIGHT": "是的, 对的, 没错, 确认, 确定",
    "ZH_BOOK": "预订, 预定, 预约, 订, 约",
    "ZH_AS_IT_IS": "挺好, 这样很好, 这样就好, 这样就行, 这样就可以",
    "ZH_ENOUGH": "好了, 行了, 可以了, 对了",
    "ZH_UNWANTED": "不要了, 我不要了, 不需要了, 我不需要了",
    "ZH_HEDGE": "就这样, 那个",
}

YES_FORMS = (
    "YES PARTICLE*",
    "PLAIN_YES SOFTENER",
    "ZH_I? ZH_VERY* ZH_AGREE ZH_DONE? PARTICLE*",
    "ZH_THAT ZH_VERY* ZH_GOOD PARTICLE*",
    "ZH_VERY ZH_GOOD PARTICLE*",
    "ZH_LET_US* PROCEED ZH_DONE? PARTICLE*",
    "ZH_WANT PARTICLE*",
)
RESTATING_FORMS = (
    "NOTED PAUSE? ZH_LET_US* ACTION ZH_DONE? ZH_IT? DETAIL* PARTICLE*",
    "ZH_I ACTION",
    "ZH_LET_US* ZH_OBJECT? ZH_IT? DETAIL* ZH_LET_US* ACTION ZH_DONE? ZH_IT? DETAIL* PARTICLE*",
)
WEAK_FORMS = ("OKAY PARTICLE*",)
NEUTRAL_FORMS = ("FILLER PARTICLE*",)
AFTER_YES_FORMS = (
    "FAREWELL PARTICLE*",
    "DETAIL* SEE_YOU PARTICLE*",
    "AFTERWORD PARTICLE*",
    "REASON PARTICLE*",
    "ZH_UNWANTED PAUSE? ZH_LET_US* UNDO ZH_DONE? PARTICLE*",
    "ZH_THAT_IS? DETAIL DETAIL* PLAIN_PARTICLE*",
    "ZH_JUST DETAIL DETAIL* PARTICLE*",
    "ZH_THAT_IS ZH_IT PARTICLE*",
)
KEEPING_FORMS = ("ZH_AGREE DETAIL", "ZH_WANT DETAIL", "PROCEED DETAIL")
CONTENT_FORMS = ("DETAIL SATISFIED",)
# 预订 names the booking after its number, but before it, or alone, it asks for one.
OBJECTING_FORMS = ("ZH_BOOK DETAIL", "PAUSE ZH_JUST? ZH_BOOK", "ZH_AS_IT_IS", "ZH_JUST ZH_WANT ZH_IT")
CORRECTING_FORMS = ("ZH_THAT_IS ZH_IT? NUMBER DETAIL* PARTICLE*",)
DECLINING_FORMS = ("ZH_ENOUGH",)
PADDING_FORMS = ("PARTICLE", "ZH_HEDGE")

AMBIGUOUS = """对了, 哦对了, 好了, 行了, 好了好了, 行了行了, 可以了, 是吧, 对吧, 是哦, 是喔, 就是,
    那个就是, 就这样吧, 好再见, 好的再见, 确认一下, 这样好了, 是的吧, 对的吧, 没问题吧, 没错吧, 确定吧,
    是这样的, 你取消了, 是这样子的"""
MEANT_BEFORE_A_REQUEST = ""
NEVER = """我确认一下, 我确定一下, 我要确认, 我想确认, 需要确认, 行是行, 好是好, 可以是可以, 对是对,
    成是成, 同意是同意, 确定是确定, 取消是取消, 要是, 想是, 我订的, 我预订的, 我预约的, 我约的, 我取消的,
    你确定, 你要, 你想, 是你, 你是, 取消操作, 转的, 付的, 发的, 删的"""
UNFINISHED = "那, 就, 那么, 那就, 呃, 额, 把, 从, 到, 和, 我的, 就是"
FINISHED = ""

UNCLEAR = """吗, 么, 呢, 什么, 啥, 你说什么, 你说啥, 说什么, 什么意思, 啥意思, 再说一遍, 再说一次,
    再讲一遍, 重复一下, 重复一遍, 你能, 能, 能不能, 没听清, 我没听清, 没听清楚, 我没听清楚, 没听懂,
    我没听懂, 听不清, 听不见, 没听到, 刚才, 不好意思, 对不起, 抱歉, 喂, 你好, 在吗, 不确定, 我不确定,
    不太确定, 我不太确定, 不知道, 我不知道, 不好说, 也许, 可能, 大概, 应该, 好像, 或许, 我想想, 让我想想,
    我想一下, 真的, 哪个, 耶, 吧, 嘛"""

LOOSE_VERBS = {"cancel": "退, 删, 删除, 撤", "pay": "汇, 打, 交", "book": "定, 挂"}
MEETINGS = "到时候见, 到时见, 我会准时到, 我准时到, 我会到的, 见"
HANDED_OVER = "钱, 款, 她, 他, 他们"
REASONS_TO_CANCEL = """我去不了, 我来不了, 我不去了, 去不了, 不去了, 我有事, 临时有事, 我不要这个预订了,
    我不需要这个预订了, 用不上了, 我用不上了, 行程有变, 计划有变, 时间冲突了, 没时间去, 我没时间, 来不了"""

OFTEN_MISTYPED = ""
NOT_TYPOS = ""
DEFINITE = "这个, 那个, 这, 那, 我的, 这笔, 那笔, 这条, 那条, 这张, 那张, 的"
OWNED = "我的"
CURRENCIES = {"$": "美元, 美金", "€": "欧元", "£": "英镑", "¥": "人民币, 日元"}
SAME_UNITS = {"元": "块"}
CURRENCY_UNITS = "元, 美元, 欧元, 日元, 港元, 澳元, 加元, 韩元, 新元"
MINUS = "负"
LINKS = "在, 于, 从, 到, 给, 向, 和, 个, 位, 日"
ROLES = "从, 到, 给, 向, 成"
AND = "和"
ALSO = "另外, 还有"
SOURCE_ROLES = "从"
RECIPIENT_ROLES = "给, 向"
GOVERNING = "把, 将, 用, 往"
SENT_THINGS = "短信, 信息, 文件, 链接, 验证码, 房租, 账单, 费用, 话费, 电费, 水费, 定金, 押金"
OTHER_PEOPLE = "他, 她"
TO_THE_CALLER = "给我, 向我"
COLLECTING = "扣款"
QUESTION_FRAME = """请回答是或不是, 再确认一下, 是否, 对吗, 吗, 要, 你, 确定, 确认, 不, 还是, 能, 会,
    如果, 但, 保留, 无法, 只"""

ASIDE_LEADS = "另外, 还有, 对了, 顺便, 那"
ASIDE_OPENERS = "请问, 你们, 他们, 那边, 那里, 附近, 地址, 电话, 有没有"
QUESTION_WORDS = ""
AROUND_FACTS = ""
REQUEST_OPENERS = "能, 能不能, 可以, 麻烦, 我想"
ENQUIRING = "告诉我, 问, 知道"
FETCHING = "给我"
CONTACTING = ""
FACTS = "地址, 电话, 评分"
THIRD_PARTIES = ""
ASIDE_TOPICS = "在哪, 怎么走, 停车, 营业, 开门, 关门, 地铁, 宠物, 早餐, 无线网, 天气"
PRICE_TOPICS = "多少钱, 价格, 人均"
DOUBTS = """不, 没, 别, 但, 可是, 如果, 要是, 只要, 除非, 的话, 先, 等, 再, 改, 换, 算了, 保留, 留着, 错,
    费, 押金, 退, 扣, 恢复, 取消, 预订, 预约, 订单, 确定, 其他, 别的, 为什么, 今天, 明天, 后天, 考虑,
    想想"""
FAINT_DOUBTS = ""
NOT_DOUBTS = "有没有, 能不能, 可不可以"
HARMLESS_COUNTS = "星"
HARMLESS_LABELS = ""
PEOPLE = "我, 你, 这, 那"
PRONOUNS = "它, 这个, 那个"
RUNS_ON = "是, 对, 了, 要, 认, 定, 就是, 意, 的, 以, 续, 下"

GO_ON = """继续, 继续说, 继续讲, 继续念, 继续读, 接着说, 接着讲, 接着念, 接着读, 往下说, 往下念, 说下去,
    讲下去, 说吧, 讲吧, 念吧, 读吧, 你说, 然后呢, 还有呢, 后面呢, 我在听, 说完, 念完, 嗯"""
