"""How Mandarin callers say numbers, days and times, and how earguard says them back."""

CONTRACTIONS: dict[str, str] = {}
SPELLINGS = {
    "两 个": "俩",
    "三 个": "仨",
    "这 个": "这一个",
    "那 个": "那一个",
    "喽": "囉, 嘍, 啰",
    "呗": "唄",
    "诶": "誒, 欸",
}

ORDINALS = ""
OTHER_ORDINALS: dict[str, int] = {}
SHORTENED_SCALES = "百, 千, 万"
NOT_NUMBERS = "一下, 一定, 一样, 一起, 一直, 一遍, 一会, 一共, 一些, 千万, 万一, 一点没错, 快一点, 大一点"

COMPOUNDS = {
    "a 点 半": "{a}:30",
    "a 点 1 刻": "{a}:15",
    "a 点 3 刻": "{a}:45",
    "a 点 b 位": "{a}:00 {b} 位",
    "a 点 b 个": "{a}:00 {b} 个",
    "a 点 0 b 分": "{a}:{b:0>2}",
    "a 点 0 b": "{a}:{b:0>2}",
    "a 点 b 分": "{a}:{b:0>2}",
    "a 点 b": "{a}:{b:0>2}",
    "a 点 钟": "{a}:00",
    "a 点 整": "{a}:00",
    "a 点": "{a}:00",
    "a 块 b 毛": "{a}.{b}",
    "a 块 b": "{a}.{b}",
}

WEEKDAYS = (
    *(f"星期{day}, 周{day}, 礼拜{day}" for day in "一二三四五六"),
    "星期日, 星期天, 周日, 周天, 礼拜日, 礼拜天",
)
_MONTH_NUMBERS = ("一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二")
MONTHS = tuple(f"{number}月, {name}月" for number, name in enumerate(_MONTH_NUMBERS, 1))
DAYS_AHEAD = {
    "前天": -2,
    "昨天": -1,
    "今天, 今日, 今晚, 今早": 0,
    "明天, 明日, 明晚, 明早": 1,
    "后天": 2,
    "大后天": 3,
}
SPANS_IN_DAYS = {"天": 1, "周, 个星期, 个礼拜": 7}
UNITS = "个, 位, 人, 元, 块, 岁, 天, 晚, 周, 年, 日, 分钟, 小时, 张, 次, 楼"
BEFORE_MEASURES = ""
DAY_MARKS = "号, 日"
DATE_LINKS = "份, 的, 年"
MORNING = "上午, 早上, 早晨, 凌晨, 明早, 今早"
AFTERNOON = "中午, 下午, 傍晚, 晚上, 今晚, 明晚"

DATE = "{month_name}{day}日{weekday}"
DATE_WITH_YEAR = "{year}年{month_name}{day}日"
ORDINAL_ENDINGS: dict[int, str] = {}
TIME = "{period}{hour}点{minute:02}分"
WHOLE_HOUR = "{period}{hour}点"
PERIODS = {0: "凌晨", 6: "上午", 12: "中午", 13: "下午", 18: "晚上"}
DATE_AND_TIME = "{date}{time}"
ZONE = "UTC{offset}时区的{time}"
SIGNS = {"+": "加", "-": "负"}
CONSTANTS = {True: "是", False: "否", None: "无"}
FIELD = "{name}为{value}"
COMMA = "，"
AND = "和"
CURRENCIES = {"USD": "美元", "EUR": "欧元", "GBP": "英镑", "CNY": "元人民币", "JPY": "日元"}
