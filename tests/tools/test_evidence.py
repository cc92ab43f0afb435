"""What a platform's history and a tool's result are taken to show."""

import pytest

from earguard.core.tools import holds_question, speaking_time_ms, status_of

BOOK = "Book Dr. Smith on Friday, January 8th at 10:30 AM"


@pytest.mark.parametrize(
    ("history", "question"),
    [
        ("Cancel booking 12? Please say yes or no.", "Cancel booking 12"),
        ("One moment. CANCEL BOOKING TWELVE...", "Cancel booking 12"),
        ("Cancel booking one two", "Cancel booking 12"),
        ("book doctor Smyth on Friday January eighth at ten thirty a.m. please say", BOOK),
        ("Pay twelve dollars and fifty cents", "Pay $12.50"),
        ("Pay with the card ending in 1, 1, 1, 1?", "Pay with the card ending in 1111"),
        ("Cancel your checkup", "Cancel your check-up"),
        ("Cancel booking twelve. One moment.", "Cancel booking 12"),
        ("要取消十二號預訂嗎", "要取消12"),
        ("要预约一月八号周五上午十点半", "要预约1月8日星期五上午10点30分"),
    ],
)
def test_history_holds_the_question(history, question):
    assert holds_question(history, question)


@pytest.mark.parametrize(
    ("history", "question"),
    [
        ("", "Cancel booking 12"),
        ("Cancel booking...", "Cancel booking 12"),
        ("Cancel booking 1", "Cancel booking 12"),
        ("Cancel booking 120?", "Cancel booking 12"),
        ("Cancel booking twenty", "Cancel booking 25"),
        ("We open at 12", "Cancel booking 12"),
        ("Book Dr. Smith on Friday, January 8th at ten", BOOK),
        ("Book Dr. Smith on Monday, January 8th at 10:30 AM", BOOK),
        ("Send the parcel over to Robin", "Send the parcel over to Robinson"),
        ("要取消十", "要取消12"),
        ("anything", ""),
    ],
)
def test_history_lacks_the_question(history, question):
    assert not holds_question(history, question)


def test_speaking_time_counts_each_script_at_its_own_rate():
    assert speaking_time_ms("") == 0
    assert speaking_time_ms("a" * 34) == 2000
    assert speaking_time_ms("取消预订吗" + "a" * 17) == 2000


@pytest.mark.parametrize(
    ("result", "status"),
    [
        ("ok", "succeeded"),
        ("Booking 12 cancelled.", "succeeded"),
        ('{"status": "cancelled"}', "succeeded"),
        ('{"success": true, "error": null}', "succeeded"),
        ('{"cancelled": 12}', "succeeded"),
        ('{"result": {"ok": true}}', "succeeded"),
        ('{"ok": true, "refunded": false}', "succeeded"),
        ('{"ok": true, "message": "Cancelled. Do not reply."}', "succeeded"),
        ('{"code": 0, "msg": "成功"}', "succeeded"),
        ("已取消", "succeeded"),
        ("all_day: false\nid: '27'\nstatus: confirmed", "succeeded"),
        ("id: 27\nroom: 4\nerror:\n  code: 17", "failed"),
        ("id: 27\nroom: 4\nsuccess: false", "failed"),
        ("Error: no such booking", "failed"),
        ("The booking wasn't cancelled", "failed"),
        ('{"success": false}', "failed"),
        ('{"cancelled": false}', "failed"),
        ('{"error": {"code": 17}}', "failed"),
        ('{"statusCode": 404}', "failed"),
        ("取消失败", "failed"),
        ("Fax line busy", "failed"),
        ('{"success": "false"}', "failed"),
        ('{"code": "404"}', "failed"),
        ('{"response": {"status": "failed"}}', "failed"),
        ('[{"type": "text", "text": "Error: no such card"}]', "failed"),
        ('{"结果": "失败"}', "failed"),
        ("对方系统拒收", "failed"),
        ('{"frozen": false, "reason": "card is closed"}', "failed"),
        ('{"error": false}', "succeeded"),
        ("Maintenance visit booked", "succeeded"),
        ("Cancelled. You will not be billed again.", "succeeded"),
        ('{"status": "success", "message": "Refund started, and processing takes a week"}', "succeeded"),
        ("", "unknown"),
        ("CANCELLED", "unknown"),
        ("IN_PROGRESS", "unknown"),
        ('{"error": "request timed out"}', "unknown"),
        ('{"ok": true, "status": "pending"}', "unknown"),
        ('{"status": 504}', "unknown"),
        ('{"id": 12}', "succeeded"),
        ('[{"id": 12, "day": "Tuesday"}]', "succeeded"),
        ("Reference BK-12, Tuesday at ten", "succeeded"),
        ('[{"id": 12}, {"error": "no room"}]', "failed"),
        ("Sorry, that slot is taken", "failed"),
        ("ValueError: bad date", "failed"),
        ("该时段已满", "failed"),
        ('{"code": 10013}', "unknown"),
        ('{"status": 202}', "unknown"),
        ("null", "unknown"),
        ("{}", "unknown"),
        ("请求超时", "unknown"),
        pytest.param("[" * 5000, "unknown", id="deep"),
        pytest.param("[" * 600 + "]" * 600, "unknown", id="deep but whole"),
    ],
)
def test_status_of_a_result(result, status):
    assert status_of(result) == status
