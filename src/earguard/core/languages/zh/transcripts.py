"""How Mandarin transcripts are laid out. The English file explains each list."""

SPEAKERS = ("客服", "坐席", "助手", "客户", "用户", "顾客", "来电者", "说话人", "发言人")
ADDRESS_JOINTS = ("艾特", "点", "下划线")
