"""What introduces personal data in Mandarin. The constants are explained in the English file.

Everything is in simplified characters; `VARIANTS` in numbers.py maps the traditional ones.
"""


def _list(text: str) -> list[str]:
    return text.split()


SAFE_FORMS = {"number": "尾号{}", "email": "{}的邮箱"}

CUES = {
    "PHONE": _list("""
        电话 手机 座机 固话 传真 热线 联系方式 联络方式 联系号码 的号码 我号码 新号码 区号 微信 小灵通
    """),
    "CARD": _list("卡 卡号 银行卡 信用卡 借记卡 储蓄卡 银联 万事达 运通 维萨"),
    "NATIONAL_ID": _list("""
        身份证 身分证 护照 身份证后六位 身份证后八位 身份号 证件 社保号 社会安全号 社安号 省份证 身份正
    """),
    "CVV": _list("""
        安全码 背面 背后 卡背 三位数 安全马 后三码 末三码 那三位 后面三位 后面那个码 后面的码 三个数
        签名栏 签名条 签名处 反面 卡后面 卡片后面 卡后三位
    """),
    "OTP": _list("""
        验证码 校验码 动态码 动态密码 动态口令 短信码 认证码 授权码 登录码 一次性密码 验证马 验正码 六位数
        六位码 四位码 数字码 短信密码
    """),
    "IBAN": _list("国际银行账号 国际银行账户"),
    "SECRET": _list("密码 口令 pin码 解锁码"),
}
MISHEARD_CUES: dict[str, list[str]] = {}
CUES_BY_SOUND: dict[str, list[str]] = {}
RESPELLINGS: list[tuple[str, str]] = []
ABBREVIATIONS: list[str] = []
HINTS = {
    "PHONE": _list("打 拨 致电 联系 联络 回电 来电 找我 留 记一下 记下"),
    "CARD": _list("付 刷 扣款 转到 转账 绑定"),
    "NATIONAL_ID": _list("实名"),
    "OTP": _list("短信 简讯 验证 收到 的码 个码 发来 发过来 上面写 上面显示"),
}
OTHER_CUES = _list("""
    订单 单号 快递 运单 物流 包裹 编号 编码 序列号 流水号 交易号 发票 发票号码 发票代码 票号 预订 预约号
    确认号 工单 保单 合同 型号 货号 批号 条码 条形码 学号 工号 会员 会员卡 会员卡号 礼品卡 房卡 饭卡 公交卡
    航班 车次 高铁 房间 房号 座位 车牌 邮编 邮政编码 取件码 取餐码 优惠码 兑换码 错误码 代码 版本 彩票
    双色球 大乐透 开奖 中奖 中奖号码 开奖号码 比分 圆周率 人口 价格 金额 总价 余额 额度 预算 工资 里程 读数
    数数 倒数 倒计时 报数 口号 节拍 有效期 日期 时间 分机 尺寸 股票 户号 病历号 案号 准考证 追踪号 参考号
    尺码 温度 成绩 分数 身高 体重 页码 排名 口诀 数到 序号 门牌 设备号 识别码 税号 批次 预定 取票 提货码
    顺丰 圆通 中通 申通 韵达 会议 直播间 群号 考号 档案 挂号单 处方 受理 申请 回执 凭证 柜 车架 发动机 表号
    图号 书号 专利 许可证 答案 评分 打分 简谱 谱子 节奏 数列 质数 奇数 偶数 阵型 球衣 坐标 经度 纬度 频率
    销量 播放量 产量
""")
AMOUNT_CUES = _list("价格 金额 总价 余额 额度 工资")
ENDING_CUES = _list("尾号 尾数 后四位 末四位")
LABELS = _list("号 码")
GLUE = _list("是 为 的 我 你 您 他 她 就 啊 呀 嗯 呃 哦 喔 吧 呢 那 这 个 了 给 看 记 一 下 等 前 位 开头")
PREPOSITIONS = _list("用 到 给")
COPULAS = _list("是 这是 就是 这个是 这就是 那是")
QUANTIFIERS = _list("约 大概 超过 将近 第 共 花了 扣了")
UNITS = _list("""
    元 块 毛 角 美元 美金 欧元 英镑 日元 港币 人 位 个 名 次 遍 件 张 台 辆 份 条 岁 年 月 日 号 天 周 点
    分 秒 小时 米 公里 千米 公斤 斤 克 吨 平 度 层 楼 页 步 多 左右 下 起 直 定 样 共 会 般 些
""")
SEPARATORS = _list("和 到 至 比 或 或者 跟 与 加 减 乘 除 乘以 除以 等于 得 还是 又 上 之")
LOST_ZEROS: list[str] = []
CODE_SOURCES = _list("短信上 短信里 短信发的 背面的")
CARD_TALK = _list("卡 有效期")
ACCOUNT_CUES = _list("账号 账户 帐号 帐户 银行 转账 转到 汇款 汇到 收款 退款")
DECIMAL_POINTS = ["点"]
PLUS_SIGNS = _list("加")
CHECK_LETTERS = _list("叉 艾克斯 埃克斯 爱克斯 乘号")
DATE_MARKS = _list("生日 生日是 年 月 日 号")
NOT_DIGITS = [
    "周[一二三四五六]",
    "星期[一二三四五六]",
    "礼拜[一二三四五六]",
    "五二零一三一四(?![零一二三四五六七八九])",
]
NOT_DIGITS += ["十有八九", "三三两两(?=[的地来去走])", "一二一一二一(?![零五六七八九])"]
NEW_QUESTIONS = _list("几位 几个 几点 几号 几岁 多少钱 多少人 多大 多久 哪天 哪个 什么时候 生日 地址")
QUESTION_WORDS = _list("哪 多少")
CLOSINGS = _list("就这样 没了 完了 好 对 谢谢")
HESITATIONS = _list("嗯 呃 那个 然后 好的 好 后面")
CARRY_ON = _list("继续 接着 后面 剩 然后呢 往下 请讲 请说 您说 在听 不着急 慢慢来 还有吗")

MISHEARD_EMAIL_CUES: list[str] = []
EMAIL_CUES = _list("邮箱 邮件 电邮 信箱 伊妹儿")
MISHEARD_SPELLING: list[str] = []
SENDING = _list("发")
WRITING: list[str] = []
MISHEARD_AT_SIGNS: list[str] = []
AT_SOUNDS: list[str] = []
DOT_SOUNDS: list[str] = []
ENDING_SOUNDS: list[str] = []
AT_SIGNS = _list("艾特 爱特 埃特 挨特 哎特 圈a 小老鼠")
DOTS = _list("点儿 点")
MISHEARD_DOTS = _list("典 电 店")
SYMBOLS = {
    "下划线": "_",
    "下画线": "_",
    "下滑线": "_",
    "下横杠": "_",
    **dict.fromkeys(_list("小横杠 短横杠 小横线 短横线 中横线 连字符"), "-"),
    "底线": "_",
    "下横线": "_",
    "横杠": "-",
    "横线": "-",
    "中划线": "-",
    "减号": "-",
    "杠": "-",
    "加号": "+",
}
MISHEARD_ENDINGS = {"com": _list("康姆 卡姆 康"), "net": _list("耐特")}
SPELLING_ASIDES = _list("""
    全小写 全部小写 都是小写 小写 小写的 大写 大写的 全拼 的全拼 拼音 的拼音 数字 数字的 字母 英文的 嗯 呃 啊
    那个 然后 然后是 后面是 再加 加上 加一个 一个 符号
""")
SPELLING_LINKS: list[str] = []
SPELLING_ALPHABET: list[str] = []
LEAD_INS = _list("是 为 到 给 发 箱 用 写 填 就")
DOMAIN_ENDINGS = _list("cn hk tw")
MAIL_PROVIDERS = _list("qq foxmail")
PROVIDER_NAMES = {
    **dict.fromkeys(_list("扣扣 球球 秋秋 腾讯"), "qq"),
    "新浪": "sina",
    "搜狐": "sohu",
    **dict.fromkeys(_list("网易 163 幺六三 一六三"), "163"),
    **dict.fromkeys(_list("126 幺二六 一二六"), "126"),
    **dict.fromkeys(_list("139 幺三九 一三九"), "139"),
    "雅虎": "yahoo",
    "谷歌": "gmail",
    "阿里云": "aliyun",
}
MAILBOXES: list[str] = []
ARTICLES: list[str] = []
PRONOUNS: list[str] = []
WORD_ENDINGS: list[str] = []
COMMON_WORDS: list[str] = []

PASSWORD_CUES = _list("密码 口令")
KEY_CUES = _list("密钥 秘钥 私钥 令牌")
PASSWORD_OWNERS: list[str] = []
PASSWORD_LINKS = _list("就是 应该是 是 为 改成 改为 设为 设成 设置为 设置成 换成")
PASSWORD_STATES: list[str] = []

NAME_CUES: list[str] = []
WEAK_NAME_CUES: list[str] = []
TITLES: list[str] = []
TITLE_WORDS: list[str] = []
_SURNAME = (
    "(?:欧阳|司马|上官|诸葛|[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁"
    "蔡蒋余杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏方邹熊白孟秦邱侯江尹薛闫"
    "雷龙史陶贺毛郝顾龚邵万戴严莫孔汤])"
)
_GIVEN = "(?:(?![的了是在想要和跟吧啊呀吗呢电手今请帮我你])[一-鿿]){1,2}"
_NAMING = "我叫|他叫|她叫|名叫|名字叫|名字是|姓名是|姓名:?|我是|收件人是?:?|联系人是?:?|户名是?"
NAME_PATTERNS = [
    rf"(?:{_NAMING}) ?(?P<value>{_SURNAME}{_GIVEN})",
    rf"(?:我姓|免贵姓|他姓|她姓)(?P<value>{_SURNAME}|[一-鿿])",
    rf"(?P<value>{_SURNAME}(?:{_GIVEN})??)(?:先生|女士|小姐|太太|医生|大夫|老师|经理|师傅)",
]
GIVEN_NAMES: list[str] = []
ADDRESS_CUES = _list("地址是 地址为 地址在 住址是 我住在 家住 住在 我家在 寄到 送到 邮编是")
CLAUSE_OPENERS = _list("电话 手机 谢谢 麻烦 请 然后 收件人 我的 生日")
_PLACE = "(?:(?![是在到的了我你去住])[一-鿿])"
ADDRESS_PATTERNS = [
    rf"{_PLACE}{{{{1,16}}}}(?:路|街|大道|巷|胡同|弄){{number}}号",
    rf"{_PLACE}{{{{0,8}}}}{{number}}(?:号楼|栋|幢|单元)(?:{{number}}(?:单元|层|楼|室)?){{{{0,3}}}}",
]
BIRTH_CUES = _list("生日 出生 生于")
DATE_WORDS: list[str] = []
DATE_LINKS = _list("年 月 日 号")
ASKS = {
    "NAME": _list("姓名 名字 贵姓 怎么称呼"),
    "ADDRESS": _list("住址 您的地址 你的地址 收货地址 住在哪 邮编"),
    "BIRTH_DATE": BIRTH_CUES,
}
FIELD_NAMES = {"NAME": ["姓名"], "ADDRESS": ["地址"]}
