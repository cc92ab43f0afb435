"""How Mandarin callers say numbers, days and times, and how earguard says them back."""

_TRADITIONAL = (
    "確認對沒問題號個這說話請謝煩幫預訂約單辦執繼續當錯樣麼嗎別還會時間點鐘禮週後兩萬塊錢費轉賬帳匯發傳刪掉銷除購買"
    "們為給從將來過聽見遍複覆講覺應該許慮猶誰啥裡裏邊兒電聯繫係車場營業開關門價麼幾順另換變動遲暫讓擇選項無須需準"
    "絕實趕緊儘盡馬勞駕囉嘍喲唄誒願幹處結寫顯條訊郵檔著據算棄歸遞醫診掛機飯廳務評網寵帶遠麼辭異議贊滿適剛纔嚮報續"
    "退屬於與並較晚週難計劃畫臺級東氣長現經隻啟閉終證碼錄視線圖書備註訴詢貴級稱歐鎊圓噠嘞"
)
_SIMPLIFIED = (
    "确认对没问题号个这说话请谢烦帮预订约单办执继续当错样么吗别还会时间点钟礼周后两万块钱费转账账汇发传删掉销除购买"
    "们为给从将来过听见遍复复讲觉应该许虑犹谁啥里里边儿电联系系车场营业开关门价么几顺另换变动迟暂让择选项无须需准"
    "绝实赶紧尽尽马劳驾啰喽哟呗诶愿干处结写显条讯邮档着据算弃归递医诊挂机饭厅务评网宠带远么辞异议赞满适刚才向报续"
    "退属于与并较晚周难计划画台级东气长现经只启闭终证码录视线图书备注诉询贵级称欧镑圆哒嘞"
)
LETTER_VARIANTS = dict(zip(_TRADITIONAL, _SIMPLIFIED, strict=True))

CONTRACTIONS: dict[str, str] = {}
SPELLINGS = {"你": "您, 妳", "这": "这一", "那": "那一"}

SMALL_NUMBERS = "零, 一, 二, 三, 四, 五, 六, 七, 八, 九"
TENS = ""
ORDINALS = ""
OTHER_ORDINALS: dict[str, int] = {}
OTHER_NUMBERS = {"两": 2, "幺": 1, "〇": 0}
SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
SHORTENED_SCALES = "百, 千, 万"
NUMBER_JOINERS = "零"
ZERO_INSIDE_NUMBERS = ""
NOT_NUMBERS = "一下, 一定, 一样, 一起, 一直, 一遍, 一会, 一共, 一些, 千万, 万一, 一点没错, 快一点, 大一点"

COMPOUNDS = {
    "a 点 半": "{a}:30",
    "a 点 1 刻": "{a}:15",
    "a 点 3 刻": "{a}:45",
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
DAY_MARKS = "号, 日"
DATE_LINKS = "份, 的"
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
