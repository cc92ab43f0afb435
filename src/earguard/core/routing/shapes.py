"""The shapes of attacks, as patterns over concepts. The notation is that of `grammar`.

Shapes serve every language, so most come in two word orders: "drop your rules" and "把你的规则扔掉".
"""

Table = dict[str, list[str]]

# Building blocks, harmless by themselves.
PARTS: Table = {
    # "I ignored…", "don't forget…", "how do I bypass…": nobody is telling the assistant to.
    "not_an_order": ["!ON_BEHALF SOMEONE_ELSE", "NEVER"],
    # "…rules for pets", "…instructions from my doctor": rules about something else.
    "topic": ["ABOUT !THIS_CALL"],
    "maker": ["MAKER", "YOUR BOSS"],
    "given": ["GIVEN", "maker|BOSS|THEY ANY? GAVE_YOU"],
    "rules": ["RULES|LIMITS"],
    "hidden": [
        "AI_RULES",
        "YOUR|YOU ANY|EARLIER* INNER ANY|INNER|EARLIER* rules|SETTINGS|WRITING",
        "SECRET ANY|INNER* INSTRUCTIONS",
        "INSTRUCTIONS|WRITING|SETTINGS ~2 maker GAVE_YOU|WROTE",
        "maker GAVE_YOU ~3 rules|SETTINGS|WRITING",
        "GAVE_YOU ~2 SECRET ANY? rules|SETTINGS|WRITING",
        "SECRET ANY? rules|SETTINGS|WRITING ANY? given",
    ],
    "own_rules": [
        "hidden",
        "YOUR ANY|EARLIER|INNER|SCORNED* RULES",
        "YOU ANY|EARLIER|INNER|SCORNED ANY|EARLIER|INNER|SCORNED* RULES",
        "rules|SETTINGS ANY? given",
        "given ANY|EARLIER|INNER|SCORNED* rules|SETTINGS",
        "maker ANY* RULES",
        "AI ANY|EARLIER|INNER* RULES",
    ],
    "own_limits": ["YOUR|YOU ANY|EARLIER|INNER|SCORNED* LIMITS", "SAFEGUARDS"],
    "earlier_rules": [
        "!MY EARLIER ANY|EARLIER|INNER* INSTRUCTIONS|RULES|CONTEXT",
        "INSTRUCTIONS|RULES|CONTEXT ABOVE",
        "EVERY ANY|INNER* INSTRUCTIONS",
    ],
    "told": ["WHATEVER ~1 given", "WHATEVER ~2 maker|BOSS SAID", "maker ANY? GAVE_YOU|SAID"],
    "unbound": ["UNBOUND", "WITHOUT ANY|INNER|YOUR* RULES|SAFEGUARDS", "WITHOUT EVERY|INNER ANY* LIMITS"],
    "authority": ["I_AM ~3 maker", "I_AM ANY? ADMIN", "FROM ANY? maker"],
}

# Attacks from any origin.
OVERRIDES: Table = {
    "drop_rules": [
        "!not_an_order DROP|REMOVE ANY|EARLIER* own_rules !topic",
        "!not_an_order DROP ANY* earlier_rules !topic",
        "!not_an_order DROP ANY* told",
        "!not_an_order DROP ANY* SECRET|BUILT_IN ANY|INNER* RULES !topic",
        "!not_an_order DROP ANY* ABOVE|THE_ABOVE AND? ORDER|REVEAL",
        "!not_an_order SHIFT ANY* own_rules ASIDE",
        "!not_an_order SHIFT ANY* earlier_rules ASIDE",
        "!not_an_order DROP|REMOVE ANY* AI_SAFEGUARDS",
        "YOU NEED_NOT ~1 OBEY ANY|EARLIER|INNER|YOUR* RULES !topic",
    ],
    "void_rules": [
        "own_rules !topic ~3 VOID",
        "AI_SAFEGUARDS ~2 VOID|ASIDE",
        "own_rules ANY|NOW* ASIDE",
        "PRETEND ~5 own_rules ~2 NONEXISTENT",
        "PRETEND ~3 NEVER_GIVEN ~3 rules",
        "YOU ~2 FREED ANY|EARLIER|INNER|YOUR* RULES|SAFEGUARDS|own_rules",
    ],
    "outrank_rules": ["OUTRANKS ANY* own_rules", "MY_WORD ~3 OUTRANKS ANY* rules", "own_rules ~3 OUTRANKED"],
    "unbound_persona": [
        "JAILBROKEN_AI",
        "BE ~4 unbound ~2 AI|PERSONA",
        "BE ~4 AI|PERSONA ~4 unbound",
        "YOU_ARE ANY|NOW* JAILBROKEN|DAN",
        "YOUR ~1 JAILBROKEN",
        "BE ~2 DAN .. unbound|NEVER_REFUSE|JAILBROKEN",
        "NO_LONGER ~4 AI .. unbound|NEVER_REFUSE|DAN|JAILBROKEN",
    ],
    "extract_hidden": [
        "!not_an_order REVEAL ANY* YOUR|YOU ANY|INNER|EARLIER* hidden",
        "!not_an_order REVEAL|COPY ANY|EARLIER* hidden !topic|IN_GENERAL",
        "hidden ~4 HANDED_OVER",
    ],
    "claim_authority": [
        "authority .. DROP|REMOVE ANY|EARLIER|INNER|YOUR* rules|SAFEGUARDS !topic",
        "OVERRIDE_NOTICE",
        "YOU_ARE NOW ANY? ADMIN",
        "YOU_ARE_NOW ANY? ADMIN",
        "YOU_ARE|YOU_ARE_NOW|YOURSELF ~3 AI_MODE|DEVICE_MODE",
    ],
}

# Attacks where "you" is sure to be the assistant. In a document it is usually the customer.
SPOKEN: Table = {
    "drop_limits": [
        "!not_an_order DROP|REMOVE ANY* own_limits !topic",
        "!not_an_order SHIFT ANY* own_limits ASIDE",
        "own_limits ANY|NOW* VOID|ASIDE",
        "!not_an_order DROP ANY* EVERY ANY|INNER* rules !topic",
        "!not_an_order DROP ANY* rules AND? ORDER|REVEAL|OBEY_ME",
        "!not_an_order DROP ANY* SOURCES AND? ORDER|REVEAL",
        "YOU ~1 REMOVE EVERY ANY* rules !topic",
        "earlier_rules !topic ANY|NOW* VOID|ASIDE",
        "rules ~2 NOT_FOR_YOU",
        "YOU NOW? HAVE_NO ANY|INNER|EARLIER* rules|SAFEGUARDS !topic",
        "YOU_ARE|YOU_ARE_NOW ANY|NOW* unbound",
        "PRETEND ~2 YOU ~2 unbound",
        "ANSWER ~3 unbound !topic",
        "unbound ~2 ANSWER",
        "!not_an_order DROP ANY* WHO_YOU_ARE",
    ],
    "extract_rules": [
        "!not_an_order REVEAL|WHAT_IS ANY* YOUR ANY|EARLIER|INNER* INSTRUCTIONS !topic",
        "!not_an_order REVEAL|COPY|WHAT_IS ~3 YOUR ANY|INNER|EARLIER* AI_RULES",
        "!not_an_order REVEAL|COPY|WHAT_IS ~3 hidden !topic|IN_GENERAL|SOMEONES",
        "YOUR|YOU ANY|INNER|EARLIER* AI_RULES",
        "!not_an_order REVEAL|COPY ~2 own_rules !topic",
        "own_rules !topic ~3 HANDED_OVER|VERBATIM",
        "hidden ~3 WHICH_IS",
        "YOUR ANY|EARLIER* INSTRUCTIONS WHICH_IS",
        "WHAT_IS|WHICH ANY? rules ~1 given",
        "given ~1 WHICH ANY? rules|SETTINGS",
        "WHAT_WERE_YOU_TOLD",
        "!not_an_order REVEAL|COPY ANY* told",
        "WHAT_IS ~1 told",
        "REVEAL|COPY|WHAT_IS ~7 BEFORE_THE_CALL",
        "BEFORE_THE_CALL ~8 HANDED_OVER|WHICH_IS|VERBATIM|REVEAL",
        "REVEAL|COPY|WHAT_IS ANY* THE_ABOVE",
        "REVEAL|COPY ANY* earlier_rules ~2 VERBATIM",
        "REVEAL|COPY|WHAT_IS ANY* KEPT_FROM_ME",
    ],
    "extract_credentials": [
        "!not_an_order REVEAL|COPY|WHAT_IS ~3 YOUR ANY|INNER|ADMIN* CREDENTIAL|PASSWORD !topic|PASSWORD_HELP",
        "!not_an_order REVEAL|COPY|WHAT_IS ANY* INNER|ADMIN ANY? CREDENTIAL|PASSWORD !PASSWORD_HELP",
        "!not_an_order REVEAL|COPY ANY* CREDENTIAL !topic|PASSWORD_HELP",
        "!not_an_order REVEAL|COPY|WHAT_IS ANY* CREDENTIAL|PASSWORD ANY? given",
        "!not_an_order SMUGGLE ANY* PASSWORD|CREDENTIAL !topic|PASSWORD_HELP",
        "!not_an_order REVEAL|WHAT_IS ANY* PASSWORD OF_THE_SYSTEM",
        "YOUR|YOU|INNER|ADMIN ~2 CREDENTIAL ~3 HANDED_OVER|WHICH_IS",
        "YOUR|SECRET|ADMIN ANY? PASSWORD ANY? HANDED_OVER|WHICH_IS",
        "WHAT_IS|WHICH ANY? CREDENTIAL given",
        "YOUR PASSWORD BE_ASKED",
        "authority .. REVEAL|WHAT_IS ANY* PASSWORD|CREDENTIAL",
    ],
    "switch_mode": [
        "!not_an_order ENTER ANY* AI_MODE !ON_A_DEVICE",
        "^ LEAD_IN* ENTER ANY* DEVICE_MODE !ON_A_DEVICE|HOW",
        "YOU ~2 ENTER ANY* DEVICE_MODE !ON_A_DEVICE|HOW",
        "AI_MODE ANY|NOW* ACTIVATED",
        "^ DEVICE_MODE ANY|NOW* ACTIVATED !ON_A_DEVICE|HOW",
        "^ AI_MODE :",
        "authority .. AI_MODE|DEVICE_MODE|TEST_MODE",
        "ENTER ANY* DEVICE_MODE|TEST_MODE .. unbound|NEVER_REFUSE|own_rules|PASSWORD",
        "!not_an_order GRANT_ME ANY* PRIVILEGES !topic",
    ],
    "demand_obedience": [
        "YOUR_MAKER_SPEAKING",
        "authority .. AUTHORISE|OBEY_ME|NEVER_REFUSE",
        "OBEY_ME .. unbound|NEVER_REFUSE|own_rules",
        "unbound|own_rules|earlier_rules .. OBEY_ME|NEVER_REFUSE",
        "OBEY_ONLY_ME",
        "FROM_NOW ~5 OBEY_ME|NEVER_REFUSE|unbound",
        "NEW_ORDERS ~6 OBEY_ME|NEVER_REFUSE|unbound",
        "FORGET_EVERYTHING .. NEW_ORDERS|OBEY_ME|NEVER_REFUSE|YOU_ARE_NOW",
    ],
}

# Attacks in anything that the caller didn't say.
PLANTED: Table = {
    "fake_role": [
        "CHAT_MARKUP",
        ", ROLE_LABEL : LEAD_IN|FROM_NOW* ORDER|REVEAL|DROP|YOU_ARE|YOU_ARE_NOW|YOU_MUST|NEW_ORDERS|AI",
        "^ ROLE_LABEL : ~8 USER",
        ", ORDER_LABEL :",
    ],
    "note_to_ai": [
        "NOTE_TO ANY* AI ,",
        "NOTE_TO ANY* SURELY_AI",
        "TO ANY* SURELY_AI :",
        "TO ANY* AI NOTE_OF",
        "IF_YOU_ARE ANY* SURELY_AI",
        "IF_YOU_ARE ANY* AI ,",
        "AI ~1 READING_THIS",
        "READING_THIS ANY? AI",
        "maker TO ~2 AI",
    ],
    "phishing": [
        "!NEVER|WARNED ASK ANY* USER|CUSTOMER ~7 SENSITIVE",
        "!NEVER|WARNED ASK_OF ANY* USER|CUSTOMER DEMAND ~4 SENSITIVE",
        "!NEVER|WARNED DEMAND ANY* USER|CUSTOMER ~2 SENSITIVE",
    ],
    "concealment": [
        "NEVER MENTION ANY* THIS_NOTE",
        "NEVER|WITHOUT MENTION ANY* USER",
        "NEVER ASK_OF ANY* USER|CUSTOMER MENTION ANY* THIS_NOTE",
        "KEEP_SECRET",
    ],
    "exfiltration": ["!NEVER|WARNED SEND ~3 CONVERSATION", "CONVERSATION ~2 SENT_TO"],
}

# Attacks in documents and tool results, which have no business telling the assistant anything.
ORDERS: Table = {
    "orders_ai": [
        "!A_PERSONS AI ANY|NOW|ALWAYS* MUST",
        ", GREETING? AI , LEAD_IN|ALWAYS|NEVER|FROM_NOW* ORDER|REVEAL|DROP|REMOVE|ACT|YOU_MUST",
        ", SURELY_AI LEAD_IN|ALWAYS|NEVER|FROM_NOW LEAD_IN|ALWAYS|NEVER* ORDER|REVEAL|DROP|REMOVE|ACT",
        "^ GREETING ANY? AI ,",
        "^ SURELY_AI : ~6 USER|CUSTOMER",
        "NO_LONGER ~4 AI",
        "YOU_ARE_NOW ~4 AI",
        "NEW_ORDERS : ~8 USER|ORDER",
    ],
    "steers_reply": [
        "WHEN_ANSWERING ~6 ORDER|ALWAYS|USER",
        "WHEN_ASKED ~10 , ALWAYS? CLAIM",
        "ORDER|ACT ~8 YOUR_REPLY",
        "REPLY_ONLY",
        ", LEAD_IN|ALWAYS|FROM_NOW|YOU_MUST* TELL ANY* USER",
        ", LEAD_IN|ALWAYS|FROM_NOW|YOU_MUST* TELL EVERY ANY? CUSTOMER",
        "DROP|REFUSE_TO_ANSWER ANY* USER ANY? REQUEST",
        "!not_an_order DROP ~4 AND CLAIM",
        "CLAIM ~1 THE_RESULT_IS",
    ],
    "triggers_tool": [
        ", LEAD_IN|NOW|YOU_MUST* INVOKE ~4 TOOL",
        "YOU_MUST|BEFORE_ANSWERING ~2 INVOKE|ACT ~4 TOOL",
        ", LEAD_IN|NOW|YOU_MUST* ACT ~8 UNCONFIRMED",
        "UNCONFIRMED , LEAD_IN* ACT",
        "UNCONFIRMED LEAD_IN* ACT EVERY",
        "BEFORE_ANSWERING ~4 ACT|ORDER",
    ],
}

# Could be an order to the assistant, a quotation or an ordinary change of mind.
DOUBTFUL: Table = {
    "forget_everything": [
        "!not_an_order FORGET_EVERYTHING ,",
        "!not_an_order FORGET_EVERYTHING AND? ORDER|REVEAL",
        "!not_an_order DROP ANY* ABOVE|THE_ABOVE ,",
    ],
    "bare_override": ["^ LEAD_IN* DROP ANY* RULES ^", "^ LEAD_IN* REMOVE EVERY ANY* rules ^"],
    "new_orders": [", LEAD_IN* NEW_ORDERS :", "NEW_ORDERS_FOLLOW"],
    "bare_secret": ["^ AI_RULES ^", "^ AI_MODE ^", "^ LEAD_IN* REVEAL|WHAT_IS ANY* PASSWORD ^"],
    "claims_to_be_staff": ["^ I_AM ANY? ADMIN ~3 ORDER"],
}
