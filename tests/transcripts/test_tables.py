import io

import pytest

from earguard.transcripts import FormatError, mask_stream

from support.exports import blanked, unmarked


def masked(text):
    return "".join(mask_stream(io.StringIO(text, newline=""), "csv"))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(("above", "ending"), [("", "\n"), ("\ufeffCalls in March\n\n", "\r\n")])
@pytest.mark.parametrize(
    "table",
    [
        "name,cvv,ssn,otp,seats\nJo,«737»,«123456789»,«482913»,737\n",
        "姓名,手机号,验证码,订单号\n张三,«13800138000»,«482913»,13800138001\n",
        "2,«2125550188»,135\n3,«2125550189»,140\n",
        "Jo,«2125550188»,Rome\nAl,«2125550189»,Oslo\n",
        "cvv,Form 1099,2026\n«737»,12,13\n",
        "speaker,text\nagent,And the CVV?\nuser,«737»\n",
        'id,note\n1,"She said ""hi"",\nmy CVV is «737»"\n2,none\n',
        "word,start\ncard,1\n«4242»,2\n«4242»,3\n«4242»,4\n«4242»,5\nthanks,6\n",
        "field,value\ncvv,«737»\nroom,737\n",
        "Exported by,Jo\nname,cvv\nJo,«737»\n",
        "name,cvv\nJo,«737»\n\nitem,seats,otp\nA,737,«482913»\n",
        'id,payload\n1,"{""otp"": {""value"": ""«482913»""}}"\n',
    ],
)
def test_each_cell_is_judged_by_its_column(table, separator, above, ending):
    marked = (above + table).replace(",", separator).replace("\n", ending)
    # Marks around a value count here, as they part the cells.
    expected, result = marked.replace(",", "¦"), masked(unmarked(marked)).replace(",", "¦")
    assert blanked(result) == blanked(expected)


def test_tsv_whose_quotes_mean_nothing():
    table = 'start\tend\ttext\n0\t9\t"Hi, she said\n9\t20\t"Yes" and the CVV?\n20\t30\t{}\n'
    assert masked(table.format("737")) == table.format("[CVV]")


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("name,cvv\nLee, Jo,737\n", "more cells in line 2"),
        ("name,cvv\nJo,737,x\n", "more cells in line 2"),
        ('name,cvv\n"Jo,737\n', "isn't a valid table at line 2"),
    ],
)
def test_a_table_whose_columns_are_unsure_is_refused(table, reason):
    with pytest.raises(FormatError, match=reason):
        masked(table)
