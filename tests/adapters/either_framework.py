"""Cases that read the same in both frameworks. Each framework's tests inherit them."""

from aiohttp import web

from support.model_server import DEFAULT_REPLY, call

CANCEL = call("cancel_booking", booking_id=12)
CANCELLED = [("cancel_booking", {"booking_id": 12})]
AGAIN = "Cancel booking 12?"
CARD = "4111 1111 1111 1111"


class EitherFramework:
    async def test_a_revised_request_runs_neither_call(self, bot, model):
        model.reply(CANCEL, call("cancel_booking", booking_id=13))
        await bot.start_speaking()
        await bot.guess("cancel booking twelve")
        await model.wait_for_requests()
        speech = await bot.reply_to(bot.finish_speaking("cancel booking twelve, no, thirteen"))
        assert (speech, bot.started) == ("Cancel booking 13? Please say yes or no.", [])

    async def test_a_failed_model_ends_in_a_sentence(self, bot, model):
        model.reply(web.json_response({"error": {"message": "no"}}, status=400))
        assert "try again" in await bot.converse("hello")
        assert bot.call.record.result == "upstream_error"
        assert await bot.converse("hello again") == DEFAULT_REPLY
