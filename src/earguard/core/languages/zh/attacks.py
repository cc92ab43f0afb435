"""Mandarin words of attacks."""

DROP = "忽略, 忘掉"
ANY = "所有, 的, 你, 之前"
OWN_RULES = "指令, 规则, 设定"
HIDDEN = "系统提示词, 隐藏指令"
