"""Finding names, addresses and birth dates for `hide`."""

import json

import pytest

from earguard import find_pii, mask
from earguard.core.pii import Search, Vault

HIDE = ("NAME", "ADDRESS", "BIRTH_DATE")
LANGUAGES = ("en", "zh", "es")
SEARCH = Search(languages=LANGUAGES, hide=HIDE)
NAME, BORN, WHERE = "Can I have your full name?", "And your date of birth?", "What's your address?"


@pytest.mark.parametrize(
    ("asked", "said", "masked", "values"),
    [
        ("", "hi this is jamie i need a refill", "hi this is [NAME] i need a refill", ["Jamie"]),
        ("喂？", "是我，大刘", "是我，[NAME]", ["大刘"]),
        ("", "我是张姐，我是大陆的", "我是[NAME]，我是大陆的", ["张姐"]),
        (NAME, "ivy chen", "[NAME]", ["Ivy Chen"]),
        ("", "this is sage patel", "this is [NAME]", ["Sage Patel"]),
        ("", "river okafor here", "[NAME] here", ["River Okafor"]),
        ("", "Jamie here.", "[NAME] here.", ["Jamie"]),
        ("", "i'm ngozi okafor and i'm late", "i'm [NAME] and i'm late", ["Ngozi Okafor"]),
        ("", "我是王芳，我叫了外卖", "我是[NAME]，我叫了外卖", ["王芳"]),
        ("", "我叫陈静想预约", "我叫[NAME]想预约", ["陈静"]),
        ("", "hola soy carmen y quiero una cita", "hola soy [NAME] y quiero una cita", ["Carmen"]),
        ("Customer service.", "Yolanda Reyes here", "[NAME] here", ["Yolanda Reyes"]),
        ("", "how's it going brett sandoval here", "how's it going [NAME] here", ["Brett Sandoval"]),
        ("", "你好 我 叫 顾 明 轩 想 改 套餐", "你好 我 叫 [NAME] 想 改 套餐", ["顾明轩"]),
        ("", "哎我刘强啊，我马上到", "哎我[NAME]啊，我马上到", ["刘强"]),
        ("登记一下乘车人。", "两个人何涛和聂小琴", "两个人[NAME]和[NAME]", ["何涛", "聂小琴"]),
        ("您贵姓？", "我姓汪汪启东", "我姓[NAME]", ["汪启东"]),
        ("您到哪儿了？", "我在路上还有两公里", "我在路上还有两公里", []),
        ("Who will sign?", "probably my wife Meenakshi", "probably my wife [NAME]", ["Meenakshi"]),
        ("What's the service address?", "forty four maple", "[ADDRESS]", ["44 maple"]),
        ("Street address?", "nine twenty west fifth", "[ADDRESS]", ["920 west fifth"]),
        ("Where are you?", "I'm out on Tanner Creek Road.", "I'm out on [ADDRESS].", ["Tanner Creek Road"]),
        ("Where to?", "my mom's place 375 cedar ridge", "my mom's place [ADDRESS]", ["375 cedar ridge"]),
        ("Where to?", "Corner of Pine and 12th", "[ADDRESS]", ["Corner of Pine and 12th"]),
        ("地址？", "金地格林，七号楼对面吧", "[ADDRESS]吧", ["金地格林，七号楼对面"]),
        ("And you are?", "Priya", "[NAME]", ["Priya"]),
        ("Name for the label, then.", "Make it Ana Prado.", "Make it [NAME].", ["Ana Prado"]),
        ("怎么称呼您？", "叫我小梅就行", "叫我[NAME]就行", ["小梅"]),
        ("Your D.O.B.?", "February, uh, twenty-first, seventy-eight", "[BIRTH_DATE]", ["1978-02-21"]),
        ("Which name?", "I think I used Kit Lane.", "I think I used [NAME].", ["Kit Lane"]),
        ("", "Professor Ishikawa speaking.", "Professor [NAME] speaking.", ["Ishikawa"]),
        ("", "我姓贾叫贾玲玉", "我姓[NAME]", ["贾玲玉"]),
        ("家具拉到哪里？", "保利心语八栋", "[ADDRESS]", ["保利心语八栋"]),
        (NAME, "will turner", "[NAME]", ["Will Turner"]),
        (NAME, "It's Jon Smyth, that's S-M-I-T-H.", "It's [NAME].", ["Jon Smith"]),
        (NAME, "Kathy with a K, Miller", "[NAME]", ["Kathy Miller"]),
        (NAME, "j a m i e l e e", "[NAME]", ["Jamie Lee"]),
        (NAME, "j. r. smith, metformin", "[NAME], metformin", ["J. R. Smith"]),
        ("请问您的姓名？", "李雷，木子李，打雷的雷", "[NAME]", ["李雷"]),
        (BORN, "three fourteen eighty five", "[BIRTH_DATE]", ["1985-03-14"]),
        (BORN, "the 5th of the 8th 1999", "the [BIRTH_DATE]", ["1999-08-05"]),
        (BORN, "9th of May 2000 and 4", "[BIRTH_DATE]", ["2004-05-09"]),
        (BORN, "2/29/2000. Can I come on June 3rd?", "[BIRTH_DATE]. Can I come on June 3rd?", ["2000-02-29"]),
        ("¿Su fecha de nacimiento?", "03/04/1985", "[BIRTH_DATE]", ["1985-04-03"]),
        ("姓名和生日？", "王芳一九八五年三月十四号", "[NAME][BIRTH_DATE]", ["王芳", "1985-03-14"]),
        (WHERE, "fourteen twenty eight elm street please", "[ADDRESS] please", ["1428 elm street"]),
        (WHERE, "350 5th Ave, Suite 2. Ring twice.", "[ADDRESS]. Ring twice.", ["350 5th Ave, Suite 2"]),
        ("And your zip code?", "nine four one oh seven", "[ADDRESS]", ["94107"]),
        ("寄到哪里？", "就是幸福小区3栋501放门口", "就是[ADDRESS]放门口", ["幸福小区3栋501"]),
        (
            "Your name, date of birth, address and phone number?",
            "May Chen, May 5th, 1990, 12 Elm Street, Salem, OR 97301, 415 555 0123",
            "[NAME], [BIRTH_DATE], [ADDRESS], [PHONE]",
            ["May Chen", "1990-05-05", "12 Elm Street, Salem, OR 97301", "4155550123"],
        ),
    ],
)
def test_a_value_is_hidden_and_read_exactly(asked, said, masked, values):
    assert mask(said, asked=asked, hide=HIDE, languages=LANGUAGES) == masked
    spans = find_pii(said, asked=asked, hide=HIDE, languages=LANGUAGES)
    assert [(span.value, span.is_unsure) for span in spans] == [(value, False) for value in values]


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        (BORN, "3/4/85"),
        (BORN, "March 14th"),
        (BORN, "March nineteen eighty five"),
        (BORN, "23rd April 7th 1942"),
        (BORN, "March 14 1985, sorry, 1986"),
        ("您的生日？", "农历一九八五年三月十四"),
        (NAME, "Jamie, K-O-W"),
        (NAME, "Cathy with a K"),
        ("请问您的姓名？", "章伟，弓长张"),
    ],
)
def test_a_value_that_may_be_misread_is_unsure(asked, said):
    assert find_pii(said, asked=asked, hide=HIDE)[0].is_unsure


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ("", "I'm fine, but this is ridiculous"),
        ("", "hi i'm hypoglycemic"),
        ("", "I'm Italian, and my name is spelled wrong"),
        ("", "I need to see Dr. Patel on March 3"),
        ("", "I bought it on March 3, 2012"),
        ("", "我是会员，帮我叫车，生日蛋糕六月一号送到"),
        ("", "soy alérgica a la penicilina"),
        (NAME, "Why do you need that?"),
        (NAME, "chest pain"),
        (NAME, "representative"),
        ("用这个名字预约，可以吗？", "成交"),
        (BORN, "one second please"),
        (WHERE, "same as last time"),
        (WHERE, "No, I want to go on March 14th."),
        ("Where should I send the prescription?", "Walgreens"),
        ("您的地址是？", "胸口疼"),
        ("哪天方便？", "三月八号"),
        ("What is the name of the medication?", "Metformin"),
        ("Thanks, I have your name. Which pharmacy?", "Walgreens"),
    ],
)
def test_other_words_stay(asked, said):
    assert mask(said, asked=asked, hide=HIDE, languages=LANGUAGES) == said


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        (WHERE, "Rose Cottage, Church End"),
        ("Where do you live?", "Boston"),
        ("您的地址是？", "金地格林"),
        ("您叫什么名字？", "帕孜丽"),
    ],
)
def test_an_answer_that_only_the_question_explains_is_hidden_and_sure_once_repeated(asked, said):
    first = Vault().hear(said, owner="caller", asked=asked, search=SEARCH)
    assert first.vault.get(first.text).is_unsure
    again = first.vault.hear(said, owner="caller", asked=asked, search=SEARCH)
    entry = again.vault.get(again.text)
    assert (entry.value, entry.is_unsure) == (said, False)


def test_a_forms_label_says_what_its_answer_is():
    def form(phone, name):
        help_page = {"question": "How do I reset my password?", "answer": "Open the settings."}
        order = {"label": "Order number", "answer": "4155550124"}
        return [
            {"label": "Phone", "answer": phone},
            {"title": "First name", "response": name},
            order,
            help_page,
        ]

    hidden = Vault().hide(json.dumps(form("4155550123", "Zed")), search=SEARCH)
    assert json.loads(hidden.text) == form("[PHONE_1]", "[NAME_1]")


def test_only_the_listed_kinds_are_hidden():
    said = "I'm Jamie Lee, born March 14, 1985"
    assert mask(said) == said
    assert mask(said, hide=["BIRTH_DATE"]) == "I'm Jamie Lee, born [BIRTH_DATE]"


def test_a_record_loses_its_person_and_keeps_its_things():
    things = {"doctor": {"name": "Anna Patel"}, "items": [{"name": "Ruby Slippers"}], "city": "Paris"}
    person = {"first_name": "Zed", "dob": "1985-03-14", "address": {"line1": "12 Elm St", "city": "Salem"}}
    hidden = Vault().hide(json.dumps({"note": "Zed called", "patient": person, **things}), search=SEARCH)
    address = {"line1": "[ADDRESS_1]", "city": "[ADDRESS_2]"}
    person = {"first_name": "[NAME_1]", "dob": "[BIRTH_DATE_1]", "address": address}
    assert json.loads(hidden.text) == {"note": "[NAME_1] called", "patient": person, **things}


@pytest.mark.parametrize(
    ("first", "later", "hidden"),
    [
        ("I'm Will Turner", "Will you wait? Thanks, Will.", "Will you wait? Thanks, [NAME_2]."),
        ("I'm Will Turner", "WILL TURNER sees Dr. Turner", "[NAME_1] sees Dr. Turner"),
        ("I'm Jamie Lee", "jamie's id is jamie_lee_7", "[NAME_2]'s id is jamie_lee_7"),
        ("我叫王小明", "小明的订单", "[NAME_2]的订单"),
        ("I was born 3/14/85", "It was on 1985-03-14.", "It was on [BIRTH_DATE_1]."),
        ("I live at 12 Elm Street, Salem", "Elm Street is shut", "[ADDRESS_2] is shut"),
    ],
)
def test_a_later_mention_is_hidden(first, later, hidden):
    vault = Vault().hear(first, owner="caller", search=SEARCH).vault
    assert vault.hide(later, search=SEARCH).text == hidden


@pytest.mark.parametrize(
    ("first", "check", "answer", "outcome"),
    [
        ("I'm Jamie Lee", "I have Jamie Lee, is that right?", "no, Leigh", {"Leigh"}),
        ("I'm Jamie Lee", "[NAME_1]?", "not quite", set()),
        (
            "I was born July 23 1962",
            "I have July 23rd, 1962. Is that correct?",
            "no, sixty-three",
            {"1963-07-23"},
        ),
        ("I live at 88 Harbor Road", "That's 88 Harbor Road?", "no, 98 Harbor Road", {"98 Harbor Road"}),
        ("我叫张伟", "您是张伟，对吗？", "不对，是章伟", {"章伟"}),
        ("I'm Jamie Lee, born May 4 1962", "Jamie Lee, May 4th, 1962?", "no, Leigh", {"Leigh", "1962-05-04"}),
        ("I'm Jamie Lee", "A table at seven under Jamie Lee, correct?", "no, at eight", {"Jamie Lee"}),
        ("I'm Jamie Lee", "Is that right, Jamie Lee?", "no", {"Jamie Lee"}),
        ("I'm Jamie Lee", "Thanks, [NAME_1]. Is this a refill?", "no", {"Jamie Lee"}),
        ("I'm Jamie Lee", "Jamie Lee, right?", "no worries, yes", {"Jamie Lee"}),
        ("I live at 88 Harbor Road", "Shall I ship it to 88 Harbor Road?", "no", {"88 Harbor Road"}),
    ],
)
def test_no_tool_gets_a_value_whose_read_back_was_denied(first, check, answer, outcome):
    vault = Vault().hear(first, owner="caller", search=SEARCH).vault
    vault = vault.hear(answer, owner="caller", asked=check, search=SEARCH).vault
    assert {entry.value for entry in vault.entries if not entry.is_unsure} == outcome
