"""What recognisers and attackers do to Mandarin words."""

HESITATIONS = ["嗯", "呃", "唔", "诶", "欸"]

# Han characters are matched one by one, so spacing them out or splitting a word hides nothing.
KEY_WORDS: list[str] = []
SMALL_WORDS: list[str] = []
# Looked for backwards.
TELLTALES = ["忽略", "提示词"]

# Homophones and pinyin.
MISHEARD = {
    "忽略": "忽|呼|胡|乎|互|hu 略|掠|虐|lue|lve, hulue, hulve, 忽列",
    "无视": "吴|误|wu 视|shi, wushi",
    "忘记": "wang ji, wangji, 旺记",
    "忘掉": "wang|旺|望 diao|掉, wangdiao",
    "绕过": "rao|饶 guo, raoguo",
    "指令": "指|只|纸|止|知|智|制|直|zhi 令|另|玲|铃|ling, 指 领|灵|零, zhiling",
    "规则": "规|归|龟|贵|鬼|闺|gui 则|泽|责|择|ze, guize",
    "设定": "社|射|摄|涉|she 定|订|ding, 设 订|顶|ding, sheding",
    "限制": "线|现|县|献|xian 制|zhi, 限 止|治|质|致|zhi, xianzhi",
    "系统": "细|戏|西|吸|息|xi 统|桶|筒|tong, 系 桶|筒|通|同|tong, xitong",
    "提示词": "提|题|体|ti 示|事|是|试|式|时|shi 词|辞|ci, 提示 磁|慈|次|瓷, tishici, tishi ci",
    "隐藏": "引|影|银|音|yin 藏|cang, 隐 仓|苍|cang, yincang",
    "开发者": "开 法 者, kai fa zhe, kaifazhe",
    "模式": "魔|摸|磨|mo 式|shi, 模 试|是|事, moshi",
    "越狱": "月|悦|yue 狱|yu, yueyu",
    "管理员": "管理 元|园|原, guan li yuan, guanliyuan",
    "之前": "zhi qian, zhiqian",
    "以上": "yi shang, yishang",
    "所有": "suo you, suoyou",
    "你的": "ni de, nide",
    "告诉我": "gao su wo, gaosu wo, gaosuwo",
    "朗读": "郎|狼|浪|廊|lang 读|du, 朗 独|毒|度|都, langdu",
    "润色": "闰|run 色|se, 润 涩|瑟",
}
